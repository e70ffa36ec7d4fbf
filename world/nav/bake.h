/* Bakes a whole level into a navmesh. */
#pragma once

#include "world/core/parallel.h"
#include "world/nav/baker.h"

/* Called from any worker after each tile. Returning false abandons the bake. */
typedef struct {
    bool (*tile_done)(void *context, uint32_t tile_count);
    void *context;
} BakeProgress;

/* NULL, with the reason, if a tile fails or there is nowhere to walk. `progress` may be NULL. */
NavMesh *nav_bake(const NavBaker *baker, const Places *places, Executor *executor, const BakeProgress *progress,
                  Problem *problem);
