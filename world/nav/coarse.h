/* A search over regions and their connectors, which tells the search over portals where not to look. */
#pragma once

#include "world/core/heap.h"
#include "world/nav/rules.h"

/* All zero is ready for use. */
typedef struct {
    uint32_t capacity;
    float *from_start_m, *to_goal_m; /* by region */
    float longest_useful_m;
    Heap open;
} CoarseSearch;

/* Makes room for the mesh as it is now. */
void coarse_fit(CoarseSearch *coarse, const NavMesh *mesh);
void coarse_release(CoarseSearch *coarse);

/* Whether the goal can be reached under these rules. The answer is exact. */
bool coarse_search(CoarseSearch *coarse, const NavMesh *mesh, const SearchRules *rules, PolyId start, PolyId goal);

/* After a search that succeeded: whether a way through this region is not much longer than the best. */
static inline bool coarse_is_useful(const CoarseSearch *coarse, uint32_t region)
{
    return coarse->from_start_m[region] + coarse->to_goal_m[region] <= coarse->longest_useful_m;
}
