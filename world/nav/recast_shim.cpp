#include "world/nav/recast_shim.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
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

constexpr unsigned char AREA_BELOW = RECAST_LAST_FREE_AREA + 1;
constexpr unsigned char AREA_ABOVE = RECAST_LAST_FREE_AREA + 2;

/* Heights in cells above the bottom of the tile. It keeps floors from `low` up to `high`. */
struct Slab {
    int bottom, low, high, top;
    Owned<rcPolyMesh> mesh{rcAllocPolyMesh(), rcFreePolyMesh};
    Owned<rcPolyMeshDetail> detail{rcAllocPolyMeshDetail(), rcFreePolyMeshDetail};
};

bool rasterise(rcContext *context, const RecastTileInput &input, const Slab &slab, rcHeightfield &solid)
{
    float border_m = static_cast<float>(input.border_cells) * input.cell_m;
    float bottom = input.min[1] + static_cast<float>(slab.bottom) * input.cell_height_m;
    float top = input.min[1] + static_cast<float>(slab.top) * input.cell_height_m;
    float min[3] = {input.min[0] - border_m, bottom, input.min[2] - border_m};
    float max[3] = {input.max[0] + border_m, top, input.max[2] + border_m};
    int side = input.tile_cells + 2 * input.border_cells;
    if (!rcCreateHeightfield(context, solid, side, side, min, max, input.cell_m, input.cell_height_m))
        return false;

    std::vector<unsigned char> areas(input.triangle_count);
    for (uint32_t i = 0; i < input.triangle_count; i++)
        areas[i] = input.is_floor[i] ? RECAST_AREA_PLAIN : RECAST_AREA_NONE;
    if (!rcRasterizeTriangles(context, input.corners, areas.data(), static_cast<int>(areas.size()), solid,
                              input.step_cells))
        return false;

    rcFilterLowHangingWalkableObstacles(context, input.step_cells, solid);
    rcFilterLedgeSpans(context, input.height_cells, input.step_cells, solid);
    rcFilterWalkableLowHeightSpans(context, input.height_cells, solid);
    return true;
}

void apply_marks(rcContext *context, const RecastTileInput &input, bool blocking, rcCompactHeightfield &open)
{
    for (uint32_t m = 0; m < input.mark_count; m++) {
        const RecastMark &mark = input.marks[m];
        if ((mark.area == RECAST_AREA_NONE) != blocking)
            continue;
        float corners[4][3];
        for (int i = 0; i < 4; i++) {
            corners[i][0] = mark.corners[i][0];
            corners[i][1] = mark.min_y;
            corners[i][2] = mark.corners[i][1];
        }
        if (mark.radius_m > 0.0f)
            rcMarkCylinderArea(context, corners[0], mark.radius_m, mark.max_y - mark.min_y, mark.area, open);
        else
            rcMarkConvexPolyArea(context, corners[0], 4, mark.min_y, mark.max_y, mark.area, open);
    }
}

bool find_regions(rcContext *context, const RecastTileInput &input, const Slab &slab, rcHeightfield &solid,
                  rcCompactHeightfield &open)
{
    if (!rcBuildCompactHeightfield(context, input.height_cells, input.step_cells, solid, open))
        return false;
    apply_marks(context, input, true, open);
    if (!rcErodeWalkableArea(context, input.radius_cells, open))
        return false;
    apply_marks(context, input, false, open);

    for (int i = 0; i < open.spanCount; i++) {
        int height = slab.bottom + open.spans[i].y;
        if (open.areas[i] != RECAST_AREA_NONE && (height < slab.low || height >= slab.high))
            open.areas[i] = height < slab.low ? AREA_BELOW : AREA_ABOVE;
    }
    return rcBuildDistanceField(context, open) &&
           rcBuildRegions(context, open, input.border_cells, input.min_region_cells, input.merge_region_cells);
}

/*
 * Empties the outlines of the overlap. Returns a sum over the ends of the edges that faced it, positive above and
 * negative below; so the sums of all the slabs cancel if they agree on where they meet.
 */
uint64_t leave_out_overlap(rcContourSet &outlines)
{
    std::vector<unsigned char> areas;
    for (int c = 0; c < outlines.nconts; c++) {
        const rcContour &outline = outlines.conts[c];
        areas.resize(std::max<size_t>(areas.size(), outline.reg + 1U));
        areas[outline.reg] = outline.area;
    }

    uint64_t seam = 0;
    for (int c = 0; c < outlines.nconts; c++) {
        rcContour &outline = outlines.conts[c];
        if (outline.area == AREA_BELOW || outline.area == AREA_ABOVE)
            outline.nverts = 0;
        for (int i = 0; i < outline.nverts; i++) {
            auto across = static_cast<size_t>(outline.verts[4 * i + 3] & RC_CONTOUR_REG_MASK);
            if (across >= areas.size() || (areas[across] != AREA_BELOW && areas[across] != AREA_ABOVE))
                continue;
            for (const int *end : {&outline.verts[4 * i], &outline.verts[4 * ((i + 1) % outline.nverts)]}) {
                auto place = static_cast<uint64_t>(end[0]) << 16 | static_cast<uint64_t>(end[2]);
                uint64_t hash = (place + 1) * (place + 1) * (place + 1);
                seam += areas[across] == AREA_ABOVE ? hash : 0 - hash;
            }
        }
    }
    return seam;
}

bool bake_slab(rcContext *context, const RecastTileInput &input, Slab &slab, uint64_t &seam)
{
    rcHeightfield solid;
    rcCompactHeightfield open;
    rcContourSet outlines;
    if (!rasterise(context, input, slab, solid) || !find_regions(context, input, slab, solid, open) ||
        !rcBuildContours(context, open, input.max_outline_error_cells, input.max_edge_cells, outlines))
        return false;
    seam += leave_out_overlap(outlines);
    if (std::none_of(outlines.conts, outlines.conts + outlines.nconts,
                     [](const rcContour &c) { return c.nverts >= 3; }))
        return true;

    rcPolyMesh &mesh = *slab.mesh;
    if (!rcBuildPolyMesh(context, outlines, DT_VERTS_PER_POLYGON, mesh) ||
        !rcBuildPolyMeshDetail(context, mesh, open, input.detail_spacing_m, input.max_detail_error_m, *slab.detail))
        return false;
    for (int i = 0; i < mesh.nverts; i++)
        mesh.verts[3 * i + 1] = static_cast<unsigned short>(mesh.verts[3 * i + 1] + slab.bottom);
    return true;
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

    auto height = static_cast<int>(std::ceil((input->max[1] - input->min[1]) / input->cell_height_m));
    std::vector<Slab> slabs;
    uint64_t seam = 0;
    for (int low = 0, high = input->first_cut_cells; low <= height; low = high, high += input->slab_cells) {
        Slab slab{std::max(low - input->overlap_cells, 0), low, high, std::min(high + input->overlap_cells, height)};
        if (!context.check(bake_slab(&context, *input, slab, seam)))
            return false;
        if (slab.mesh->npolys > 0)
            slabs.push_back(std::move(slab));
    }
    if (seam != 0)
        return problem_set(problem, "it is so tall that it is baked in slabs, and they do not meet");
    if (slabs.size() <= 1)
        return slabs.empty() || context.check(write_tile(*input, *slabs[0].mesh, *slabs[0].detail, tile, size));

    std::vector<rcPolyMesh *> meshes;
    std::vector<rcPolyMeshDetail *> details;
    for (const Slab &slab : slabs) {
        meshes.push_back(slab.mesh.get());
        details.push_back(slab.detail.get());
    }
    Slab whole{0, 0, height, height};
    auto count = static_cast<int>(slabs.size());
    return context.check(rcMergePolyMeshes(&context, meshes.data(), count, *whole.mesh) &&
                         rcMergePolyMeshDetails(&context, details.data(), count, *whole.detail) &&
                         write_tile(*input, *whole.mesh, *whole.detail, tile, size));
}
