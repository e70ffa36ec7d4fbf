#include "tests/support/detour_peer.h"

#include <DetourCommon.h>
#include <DetourCrowd.h>
#include <DetourNavMeshQuery.h>

#include <cmath>
#include <cstring>
#include <vector>

namespace {

constexpr int MAX_NODES = 65535;
constexpr int MAX_PATH = 16384;
constexpr int REFERENCE_BITS = 22;
constexpr unsigned char HIGHEST_QUALITY = 3;

void require(bool holds)
{
    assert(holds);
}

} // namespace

struct DetourPeer {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    std::vector<dtPolyRef> tile_bases;
    mutable std::vector<dtPolyRef> path = std::vector<dtPolyRef>(MAX_PATH);
    mutable std::vector<float> corners = std::vector<float>(3 * MAX_PATH);
    dtCrowd crowd;
    dtCrowdAgentParams agent = {};

    dtPolyRef reference(PeerPoly poly) const
    {
        return tile_bases[poly.tile] | poly.index;
    }
};

DetourPeer *detour_peer_create(const Bytes *tiles, uint32_t tile_count, float origin_x, float origin_z, float tile_m)
{
    auto *peer = new DetourPeer;
    auto tile_bits = static_cast<int>(dtIlog2(dtNextPow2(tile_count)));
    dtNavMeshParams params = {
        {origin_x, 0.0f, origin_z}, tile_m, tile_m, 1 << tile_bits, 1 << (REFERENCE_BITS - tile_bits)};
    require(dtStatusSucceed(peer->mesh.init(&params)));

    for (uint32_t t = 0; t < tile_count; t++) {
        auto *copy = static_cast<unsigned char *>(dtAlloc(tiles[t].size, DT_ALLOC_PERM));
        std::memcpy(copy, tiles[t].data, tiles[t].size);
        dtTileRef added = 0;
        require(
            dtStatusSucceed(peer->mesh.addTile(copy, static_cast<int>(tiles[t].size), DT_TILE_FREE_DATA, 0, &added)));
        peer->tile_bases.push_back(peer->mesh.getPolyRefBase(peer->mesh.getTileByRef(added)));
    }
    require(dtStatusSucceed(peer->query.init(&peer->mesh, MAX_NODES)));
    return peer;
}

void detour_peer_destroy(DetourPeer *peer)
{
    delete peer;
}

float detour_peer_distance_to_mesh(const DetourPeer *peer, const float *point, float *height)
{
    const float reach[3] = {2.0f, 1.0f, 2.0f};
    dtPolyRef poly = 0;
    float nearest[3];
    peer->query.findNearestPoly(point, reach, &peer->filter, &poly, nearest);
    if (poly == 0)
        return INFINITY;
    if (height)
        *height = nearest[1];
    return dtVdist2D(point, nearest);
}

uint32_t detour_peer_link_count(const DetourPeer *peer, PeerPoly poly)
{
    const dtMeshTile *tile = nullptr;
    const dtPoly *polygon = nullptr;
    require(dtStatusSucceed(peer->mesh.getTileAndPolyByRef(peer->reference(poly), &tile, &polygon)));
    uint32_t count = 0;
    for (unsigned int link = polygon->firstLink; link != DT_NULL_LINK; link = tile->links[link].next)
        count++;
    return count;
}

void detour_peer_slide(const DetourPeer *peer, PeerPoly *poly, float *position, const float *to)
{
    dtPolyRef visited[16];
    int count = 0;
    float reached[3];
    peer->query.moveAlongSurface(peer->reference(*poly), position, to, &peer->filter, reached, visited, &count, 16);
    peer->query.getPolyHeight(visited[count - 1], reached, &reached[1]);
    dtVcopy(position, reached);
    *poly = PeerPoly{peer->mesh.decodePolyIdTile(visited[count - 1]), peer->mesh.decodePolyIdPoly(visited[count - 1])};
}

float detour_peer_path_length(const DetourPeer *peer, PeerPoly start_poly, const float *start, PeerPoly goal_poly,
                              const float *goal)
{
    int count = 0;
    dtStatus status = peer->query.findPath(peer->reference(start_poly), peer->reference(goal_poly), start, goal,
                                           &peer->filter, peer->path.data(), &count, MAX_PATH);
    if (status != DT_SUCCESS)
        return -1.0f;

    int corner_count = 0;
    float *corners = peer->corners.data();
    peer->query.findStraightPath(start, goal, peer->path.data(), count, corners, nullptr, nullptr, &corner_count,
                                 MAX_PATH);
    float length = 0.0f;
    for (int i = 1; i < corner_count; i++)
        length += dtVdist(&corners[3 * (i - 1)], &corners[3 * i]);
    return length;
}

void detour_peer_start_crowd(DetourPeer *peer, uint32_t capacity, float radius_m, float speed_m_s, float acceleration)
{
    require(peer->crowd.init(static_cast<int>(capacity), radius_m, &peer->mesh));
    dtObstacleAvoidanceParams avoidance = *peer->crowd.getObstacleAvoidanceParams(0);
    avoidance.velBias = 0.5f;
    avoidance.adaptiveDivs = 7;
    avoidance.adaptiveRings = 3;
    avoidance.adaptiveDepth = 3;
    peer->crowd.setObstacleAvoidanceParams(HIGHEST_QUALITY, &avoidance);

    dtCrowdAgentParams &agent = peer->agent;
    agent.radius = radius_m;
    agent.height = 1.8f;
    agent.maxAcceleration = acceleration;
    agent.maxSpeed = speed_m_s;
    agent.collisionQueryRange = 12.0f * radius_m;
    agent.pathOptimizationRange = 30.0f * radius_m;
    agent.updateFlags =
        DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
    agent.obstacleAvoidanceType = HIGHEST_QUALITY;
}

void detour_peer_add_agent(DetourPeer *peer, const float *start, const float *goal, const PeerPoly *corridor,
                           uint32_t corridor_length)
{
    for (uint32_t i = 0; i < corridor_length; i++)
        peer->path[i] = peer->reference(corridor[i]);

    dtCrowdAgent *agent = peer->crowd.getEditableAgent(peer->crowd.addAgent(start, &peer->agent));
    agent->corridor.reset(peer->path[0], start);
    agent->corridor.setCorridor(goal, peer->path.data(), static_cast<int>(corridor_length));
    agent->targetRef = peer->path[corridor_length - 1];
    dtVcopy(agent->targetPos, goal);
    agent->targetState = DT_CROWDAGENT_TARGET_VALID;
}

void detour_peer_step_crowd(DetourPeer *peer, float seconds)
{
    peer->crowd.update(seconds, nullptr);
}

void detour_peer_agent_position(const DetourPeer *peer, uint32_t agent, float *position)
{
    dtVcopy(position, const_cast<dtCrowd &>(peer->crowd).getAgent(static_cast<int>(agent))->npos);
}
