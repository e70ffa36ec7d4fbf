#include "server/net/interest.h"

#include <string.h>

#define LEAVE_FACTOR 1.1f
#define LEAST_VIEW_M 0.5f

enum {
    RINGS = 64,
    MOST_TO_ADMIT = NPCD_MAX_IN_VIEW * 3 / 4, /* leaves room for those in the outer band, and those leaving */
};

void interest_scratch_init(InterestScratch *scratch, uint32_t slot_capacity)
{
    scratch->is_near = memory_alloc(divide_round_up(slot_capacity, 64), sizeof(uint64_t));
    scratch->merged = memory_alloc(NPCD_MAX_IN_VIEW, sizeof(ViewEntry));
}

void interest_scratch_release(InterestScratch *scratch)
{
    free(scratch->is_near);
    free(scratch->merged);
}

/* Marks everyone within the distance, and counts them in rings of equal area. */
static void mark_near(const Published *published, Vec3 eye, float distance_m, uint64_t *is_near, uint32_t rings[RINGS])
{
    const Grid *grid = &published->grid;
    float rings_per_m2 = RINGS / square(distance_m);
    memset(rings, 0, RINGS * sizeof *rings);

    GridWindow window = grid_window(grid, vec3_ground(eye), distance_m);
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(grid, &window, row);
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            uint32_t slot = grid->slots[rank];
            float ring = vec3_distance_sq(published->position[slot], eye) * rings_per_m2;
            if (ring < RINGS) {
                rings[(uint32_t)ring]++;
                is_near[slot / 64] |= (uint64_t)1 << (slot % 64);
            }
        }
    }
}

static float distance_that_fits(const uint32_t rings[RINGS], float distance_m)
{
    uint32_t total = rings[0];
    uint32_t ring = 1;
    while (ring < RINGS && total + rings[ring] <= MOST_TO_ADMIT)
        total += rings[ring++];
    return distance_m * sqrtf((float)ring / RINGS);
}

typedef struct {
    const Published *published;
    EntityId avatar;
    Vec3 eye;
    float enter_sq, leave_sq;
    const ViewEntry *old, *old_end;
    ViewEntry *merged;
    uint32_t count;
    uint32_t room; /* for new entries; the last place is kept for the avatar */
} Merge;

static void keep_old_before(Merge *merge, uint32_t slot)
{
    for (; merge->old < merge->old_end && merge->old->id.slot < slot; merge->old++) {
        ViewEntry *entry = &merge->merged[merge->count++];
        *entry = *merge->old;
        if (!entry->is_leaving &&
            vec3_distance_sq(merge->published->position[entry->id.slot], merge->eye) > merge->leave_sq)
            view_entry_leave(entry);
    }
}

/* Most of those who are near are in view already, and their generations are not worth a trip to memory. */
static EntityId id_in(const Merge *merge, uint32_t slot)
{
    return (EntityId){slot, merge->published->entities[slot].generation};
}

static void admit(Merge *merge, uint32_t slot)
{
    if (vec3_distance_sq(merge->published->position[slot], merge->eye) > merge->enter_sq)
        return;
    keep_old_before(merge, slot);

    if (merge->old < merge->old_end && merge->old->id.slot == slot) {
        ViewEntry *entry = &merge->merged[merge->count++];
        *entry = *merge->old++;
        if (entry->is_leaving)
            view_entry_enter(entry, id_in(merge, slot));
    } else if (merge->room > (entity_id_equal(id_in(merge, slot), merge->avatar) ? 0 : 1)) {
        merge->room--;
        ViewEntry *entry = &merge->merged[merge->count++];
        entry->may_be_held = false;
        view_entry_enter(entry, id_in(merge, slot));
    }
}

void interest_refresh(View *view, const Published *published, const Eye *eye, float view_distance_m,
                      InterestScratch *scratch)
{
    uint32_t rings[RINGS];
    float enter_m = view_distance_m;
    do {
        /* If even the innermost ring holds too many, count again within that. */
        mark_near(published, eye->position, enter_m, scratch->is_near, rings);
        enter_m = distance_that_fits(rings, enter_m);
    } while (rings[0] > MOST_TO_ADMIT && enter_m > LEAST_VIEW_M);

    Merge merge = {
        .published = published,
        .avatar = eye->avatar,
        .eye = eye->position,
        .enter_sq = square(enter_m),
        .leave_sq = square(enter_m * LEAVE_FACTOR),
        .old = view->entries,
        .old_end = view->entries + view->count,
        .merged = scratch->merged,
        .room = NPCD_MAX_IN_VIEW - view->count,
    };

    /* Reading the bits in order gives the slots in order, with no sorting. */
    for (uint32_t word = 0; word < divide_round_up(published->slot_count, 64); word++) {
        for (uint64_t bits = scratch->is_near[word]; bits; bits &= bits - 1)
            admit(&merge, word * 64 + (uint32_t)__builtin_ctzll(bits));
        scratch->is_near[word] = 0;
    }
    keep_old_before(&merge, UINT32_MAX);

    memcpy(view->entries, merge.merged, merge.count * sizeof(ViewEntry));
    view->count = merge.count;
    view->range_m = enter_m;
}
