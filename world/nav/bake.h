/* Bakes a level's triangles into a navmesh. The result depends only on the triangles and the agent. */
#pragma once

#include "world/core/parallel.h"
#include "world/geometry.h"
#include "world/nav/mesh.h"

/* Beyond this a float no longer resolves a millimetre. */
#define MAX_LEVEL_COORDINATE_M 16384.0f

typedef struct {
    float radius_m;
    float height_m;
    float step_m;
    float slope_degrees;
} NavAgent;

#define NAV_DEFAULT_AGENT ((NavAgent){.radius_m = 0.4f, .height_m = 1.8f, .step_m = 0.5f, .slope_degrees = 45.0f})

/* Called from any worker after each tile. Returning false abandons the bake. */
typedef struct {
    bool (*tile_done)(void *context, uint32_t tile_count);
    void *context;
} BakeProgress;

/* NULL, with the reason, if the level is too large or has nowhere to walk. `progress` may be NULL. */
NavMesh *nav_bake(const Geometry *geometry, const NavAgent *agent, Executor *executor, const BakeProgress *progress,
                  Problem *problem);
