#include "world/nav/detour_shim.h"

#include <DetourNavMesh.h>

#include <cmath>
#include <cstring>

static_assert(DETOUR_MAX_CORNERS == DT_VERTS_PER_POLYGON, "Detour was built with another polygon size");

namespace {

constexpr size_t LINK_BYTES_32 = 12, LINK_BYTES_64 = 16;
constexpr float MAX_AGENT_M = 1000.0f;

/* Twice as far as a level may reach, so that no tile that was baked from one is refused. */
constexpr float FARTHEST_M = 32768.0f;

struct Point {
    float xyz[3];
};

struct DetailTriangle {
    unsigned char corners[3];
    unsigned char flags;
};

/* Where each array of a tile starts. The header's counts must not be negative. */
struct Layout {
    const dtMeshHeader *header;
    size_t vertices, polygons, details, detail_vertices, triangles, connections, end;

    explicit Layout(Bytes bytes) : header(reinterpret_cast<const dtMeshHeader *>(bytes.data))
    {
        /* A build with 64-bit references leaves more room for each link, and only the tile's size shows it. */
        measure(LINK_BYTES_64);
        if (end != bytes.size)
            measure(LINK_BYTES_32);
    }

    void measure(size_t link_bytes)
    {
        auto size = [](int count, size_t item) { return static_cast<size_t>(count) * item; };
        vertices = sizeof(dtMeshHeader);
        polygons = vertices + size(header->vertCount, sizeof(Point));
        details = polygons + size(header->polyCount, sizeof(dtPoly)) + size(header->maxLinkCount, link_bytes);
        detail_vertices = details + size(header->detailMeshCount, sizeof(dtPolyDetail));
        triangles = detail_vertices + size(header->detailVertCount, sizeof(Point));
        connections = triangles + size(header->detailTriCount, sizeof(DetailTriangle)) +
                      size(header->bvNodeCount, sizeof(dtBVNode));
        end = connections + size(header->offMeshConCount, sizeof(dtOffMeshConnection));
    }

    template <typename T> const T &at(size_t array, size_t index) const
    {
        return reinterpret_cast<const T *>(reinterpret_cast<const uint8_t *>(header) + array)[index];
    }
};

bool counts_are_sane(const dtMeshHeader &header)
{
    const int counts[] = {header.polyCount,       header.vertCount,       header.maxLinkCount,
                          header.detailMeshCount, header.detailVertCount, header.detailTriCount,
                          header.bvNodeCount,     header.offMeshConCount, header.offMeshBase};
    for (int count : counts) {
        if (count < 0)
            return false;
    }
    return header.offMeshBase == header.polyCount - header.offMeshConCount &&
           header.detailMeshCount >= header.offMeshBase;
}

bool points_are_in_reach(const Layout &layout, size_t array, int count)
{
    for (int i = 0; i < count; i++) {
        for (float coordinate : layout.at<Point>(array, static_cast<size_t>(i)).xyz) {
            if (!(std::fabs(coordinate) <= FARTHEST_M))
                return false;
        }
    }
    return true;
}

bool tile_is_in_reach(const Layout &layout)
{
    for (int i = 0; i < layout.header->offMeshConCount; i++) {
        size_t ends = layout.connections + static_cast<size_t>(i) * sizeof(dtOffMeshConnection);
        if (!points_are_in_reach(layout, ends, 2))
            return false;
    }
    return points_are_in_reach(layout, layout.vertices, layout.header->vertCount) &&
           points_are_in_reach(layout, layout.detail_vertices, layout.header->detailVertCount);
}

bool agent_is_sane(const dtMeshHeader &header)
{
    auto is_length = [](float metres) { return metres >= 0.0f && metres <= MAX_AGENT_M; };
    return is_length(header.walkableClimb) && is_length(header.walkableRadius) && is_length(header.walkableHeight);
}

bool polygon_is_sane(const Layout &layout, size_t index)
{
    const dtMeshHeader &header = *layout.header;
    const auto &polygon = layout.at<dtPoly>(layout.polygons, index);
    if (polygon.vertCount < 3 || polygon.vertCount > DT_VERTS_PER_POLYGON)
        return false;
    for (int i = 0; i < polygon.vertCount; i++) {
        bool is_inner = (polygon.neis[i] & DT_EXT_LINK) == 0;
        if (polygon.verts[i] >= header.vertCount || (is_inner && polygon.neis[i] > header.offMeshBase))
            return false;
    }

    const auto &detail = layout.at<dtPolyDetail>(layout.details, index);
    if (int64_t{detail.vertBase} + detail.vertCount > header.detailVertCount ||
        int64_t{detail.triBase} + detail.triCount > header.detailTriCount)
        return false;
    for (size_t t = 0; t < detail.triCount; t++) {
        for (unsigned char corner : layout.at<DetailTriangle>(layout.triangles, detail.triBase + t).corners) {
            if (corner >= polygon.vertCount + detail.vertCount)
                return false;
        }
    }
    return true;
}

} // namespace

bool detour_tile_open(Bytes bytes, DetourTile *tile, Problem *problem)
{
    const auto *header = reinterpret_cast<const dtMeshHeader *>(bytes.data);
    if (bytes.size < sizeof(dtMeshHeader) || header->magic != DT_NAVMESH_MAGIC)
        return problem_set(problem, "it is not a Detour tile");
    if (header->version != DT_NAVMESH_VERSION)
        return problem_set(problem, "it has Detour tile version %d, not %d", header->version, DT_NAVMESH_VERSION);
    if (!counts_are_sane(*header))
        return problem_set(problem, "its header has impossible counts");

    Layout layout(bytes);
    if (layout.end != bytes.size)
        return problem_set(problem, "it has %zu bytes where its header describes %zu", bytes.size, layout.end);
    if (!agent_is_sane(*header))
        return problem_set(problem, "it was baked for an agent of an impossible size");
    if (!tile_is_in_reach(layout))
        return problem_set(problem, "it has a coordinate that is not a finite number, or is too far from the origin");
    for (int i = 0; i < header->offMeshBase; i++) {
        if (!polygon_is_sane(layout, static_cast<size_t>(i)))
            return problem_set(problem, "its polygon %d has an index out of range", i);
    }

    *tile = DetourTile{bytes,
                       header->x,
                       header->y,
                       static_cast<uint32_t>(header->offMeshBase),
                       header->walkableClimb,
                       header->walkableRadius,
                       header->walkableHeight,
                       header->layer,
                       static_cast<uint32_t>(header->offMeshConCount)};
    return true;
}

void detour_tile_polygon(const DetourTile *tile, uint32_t index, DetourPolygon *polygon)
{
    Layout layout(tile->bytes);
    const auto &source = layout.at<dtPoly>(layout.polygons, index);
    uint32_t count = source.vertCount;
    polygon->corner_count = count;
    polygon->area = source.getArea();
    polygon->triangle_count = layout.at<dtPolyDetail>(layout.details, index).triCount;

    /* Detour winds the other way. */
    for (uint32_t i = 0; i < count; i++) {
        std::memcpy(polygon->corners[i], &layout.at<Point>(layout.vertices, source.verts[count - 1 - i]),
                    sizeof(Point));
        unsigned short across = source.neis[(2 * count - 2 - i) % count];
        bool is_on_border = (across & DT_EXT_LINK) != 0;
        polygon->neighbours[i] = is_on_border ? -1 : across - 1;
        polygon->sides[i] = static_cast<uint8_t>(is_on_border ? (across & 7) / 2 : SIDE_NONE);
    }
}

void detour_tile_triangle(const DetourTile *tile, uint32_t polygon, uint32_t index, float corners[3][3])
{
    Layout layout(tile->bytes);
    const auto &source = layout.at<dtPoly>(layout.polygons, polygon);
    const auto &detail = layout.at<dtPolyDetail>(layout.details, polygon);
    const auto &triangle = layout.at<DetailTriangle>(layout.triangles, detail.triBase + index);
    for (int i = 0; i < 3; i++) {
        size_t corner = triangle.corners[i];
        const Point &point = corner < source.vertCount ? layout.at<Point>(layout.vertices, source.verts[corner])
                                                       : layout.at<Point>(layout.detail_vertices,
                                                                          detail.vertBase + corner - source.vertCount);
        std::memcpy(corners[i], &point, sizeof point);
    }
}

void detour_tile_connection(const DetourTile *tile, uint32_t index, DetourConnection *connection)
{
    Layout layout(tile->bytes);
    const auto &source = layout.at<dtOffMeshConnection>(layout.connections, index);
    std::memcpy(connection->from, &source.pos[0], sizeof(Point));
    std::memcpy(connection->to, &source.pos[3], sizeof(Point));
    connection->is_one_way = (source.flags & DT_OFFMESH_CON_BIDIR) == 0;
}
