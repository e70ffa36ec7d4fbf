/*
 * Detour and DetourCrowd on the same tiles as one of our meshes: an independent judge for tests, and the baseline for
 * benchmarks. Polygons are given and returned by our ids, as a tile's number and an index within it. Points are x, y,
 * z.
 */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "world/core/base.h"

typedef struct DetourPeer DetourPeer;

typedef struct {
    uint32_t tile, index;
} PeerPoly;

DetourPeer *detour_peer_create(const Bytes *tiles, uint32_t tile_count, float origin_x, float origin_z, float tile_m);
void detour_peer_destroy(DetourPeer *peer);

/* Seen from above; infinite if the mesh is over 2 m away. Also gives the height there, if `height` is not NULL. */
float detour_peer_distance_to_mesh(const DetourPeer *peer, const float *point, float *height);

/* The number of polygons that Detour links this one to. */
uint32_t detour_peer_link_count(const DetourPeer *peer, PeerPoly poly);

/* moveAlongSurface and getPolyHeight. */
void detour_peer_slide(const DetourPeer *peer, PeerPoly *poly, float *position, const float *to);

/* findPath with 65,535 nodes, then findStraightPath. Negative if the path is partial. */
float detour_peer_path_length(const DetourPeer *peer, PeerPoly start_poly, const float *start, PeerPoly goal_poly,
                              const float *goal);

/* A crowd with the demo application's settings, at its highest avoidance quality. */
void detour_peer_start_crowd(DetourPeer *peer, uint32_t capacity, float radius_m, float speed_m_s, float acceleration);
void detour_peer_add_agent(DetourPeer *peer, const float *start, const float *goal, const PeerPoly *corridor,
                           uint32_t corridor_length);
void detour_peer_step_crowd(DetourPeer *peer, float seconds);
void detour_peer_agent_position(const DetourPeer *peer, uint32_t agent, float *position);

#ifdef __cplusplus
}
#endif
