#include "world/nav/recast_shim.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

namespace {

template <typename T> using Owned = std::unique_ptr<T, void (*)(T *)>;

/* Recast logs some failures, such as running out of floors in a column, and then returns success. */
class ErrorCatcher : public rcContext {
public:
    explicit ErrorCatcher(Problem *problem) : problem_(problem)
    {
    }

    bool check(bool succeeded)
    {
        if (!succeeded && !failed_)
            return problem_set(problem_, "Recast gave no reason");
        return !failed_;
    }

protected:
    void doLog(const rcLogCategory category, const char *message, const int length) override
    {
        if (category != RC_LOG_ERROR || failed_)
            return;
        failed_ = true;
        problem_set(problem_, "%.*s", length, message);
    }

private:
    Problem *problem_;
    bool failed_ = false;
};

bool rasterise(rcContext *context, const RecastTileInput &input, rcHeightfield &solid)
{
    float border_m = static_cast<float>(input.border_cells) * input.cell_m;
    float min[3] = {input.min[0] - border_m, input.min[1], input.min[2] - border_m};
    float max[3] = {input.max[0] + border_m, input.max[1], input.max[2] + border_m};
    int side = input.tile_cells + 2 * input.border_cells;
    if (!rcCreateHeightfield(context, solid, side, side, min, max, input.cell_m, input.cell_height_m))
        return false;

    std::vector<unsigned char> areas(input.triangle_count);
    for (uint32_t i = 0; i < input.triangle_count; i++)
        areas[i] = input.is_floor[i] ? RC_WALKABLE_AREA : RC_NULL_AREA;
    if (!rcRasterizeTriangles(context, input.corners, areas.data(), static_cast<int>(areas.size()), solid,
                              input.step_cells))
        return false;

    rcFilterLowHangingWalkableObstacles(context, input.step_cells, solid);
    rcFilterLedgeSpans(context, input.height_cells, input.step_cells, solid);
    rcFilterWalkableLowHeightSpans(context, input.height_cells, solid);
    return true;
}

bool find_regions(rcContext *context, const RecastTileInput &input, rcHeightfield &solid, rcCompactHeightfield &open)
{
    return rcBuildCompactHeightfield(context, input.height_cells, input.step_cells, solid, open) &&
           rcErodeWalkableArea(context, input.radius_cells, open) && rcBuildDistanceField(context, open) &&
           rcBuildRegions(context, open, input.border_cells, input.min_region_cells, input.merge_region_cells);
}

bool write_tile(const RecastTileInput &input, const rcPolyMesh &mesh, rcPolyMeshDetail &detail, uint8_t **tile,
                size_t *size)
{
    /* Recast lifts the detail mesh by one cell, which would leave agents floating. */
    for (int i = 0; i < detail.nverts; i++)
        detail.verts[3 * i + 1] -= input.cell_height_m;
    std::vector<unsigned short> flags(static_cast<size_t>(mesh.npolys), 1);

    dtNavMeshCreateParams params = {};
    params.verts = mesh.verts;
    params.vertCount = mesh.nverts;
    params.polys = mesh.polys;
    params.polyAreas = mesh.areas;
    params.polyFlags = flags.data();
    params.polyCount = mesh.npolys;
    params.nvp = mesh.nvp;
    params.detailMeshes = detail.meshes;
    params.detailVerts = detail.verts;
    params.detailVertsCount = detail.nverts;
    params.detailTris = detail.tris;
    params.detailTriCount = detail.ntris;
    params.tileX = input.column;
    params.tileY = input.row;
    rcVcopy(params.bmin, input.min);
    rcVcopy(params.bmax, input.max);
    params.walkableHeight = static_cast<float>(input.height_cells) * input.cell_height_m;
    params.walkableRadius = static_cast<float>(input.radius_cells) * input.cell_m;
    params.walkableClimb = static_cast<float>(input.step_cells) * input.cell_height_m;
    params.cs = input.cell_m;
    params.ch = input.cell_height_m;
    params.buildBvTree = true;

    unsigned char *data = nullptr;
    int data_size = 0;
    if (!dtCreateNavMeshData(&params, &data, &data_size))
        return false;
    *size = static_cast<size_t>(data_size);
    *tile = static_cast<uint8_t *>(std::malloc(*size));
    assert(*tile && "out of memory");
    std::memcpy(*tile, data, *size);
    dtFree(data);
    return true;
}

} // namespace

bool recast_bake_tile(const RecastTileInput *input, uint8_t **tile, size_t *size, Problem *problem)
{
    *tile = nullptr;
    *size = 0;
    ErrorCatcher context(problem);

    rcHeightfield solid;
    rcCompactHeightfield open;
    if (!context.check(rasterise(&context, *input, solid) && find_regions(&context, *input, solid, open)))
        return false;

    rcContourSet outlines;
    if (!context.check(
            rcBuildContours(&context, open, input->max_outline_error_cells, input->max_edge_cells, outlines)))
        return false;
    if (outlines.nconts == 0)
        return true;

    rcPolyMesh mesh;
    if (!context.check(rcBuildPolyMesh(&context, outlines, DT_VERTS_PER_POLYGON, mesh)))
        return false;
    if (mesh.npolys == 0)
        return true;

    Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    return context.check(
        rcBuildPolyMeshDetail(&context, mesh, open, input->detail_spacing_m, input->max_detail_error_m, *detail) &&
        write_tile(*input, mesh, *detail, tile, size));
}
