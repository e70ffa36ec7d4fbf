#include "ai/beliefs.h"

#include "world/crowd/avoid.h"

#define FIRST_RADIUS_M 4.0f

static Belief belief_of(const World *world, uint32_t slot)
{
    const Entities *entities = &world->entities;
    return (Belief){entities_id(entities, slot), entities->position[slot], entities->velocity[slot],
                    world_body(world, slot)->radius_m, world_footing(world, slot).position};
}

bool beliefs_about(const Mind *mind, EntityId id, Belief *out)
{
    if (!entities_is_alive(&mind->world->entities, id))
        return false;
    *out = belief_of(mind->world, id.slot);
    return true;
}

Vec3 beliefs_position(const Mind *mind, EntityId id)
{
    Belief belief;
    return beliefs_about(mind, id, &belief) ? belief.position : NOWHERE;
}

typedef struct {
    float distance_sq;
    uint32_t slot;
} Candidate;

/* The best so far, in order. */
typedef struct {
    Candidate items[MAX_BELIEFS_FOUND];
    uint32_t count, wanted;
} Shortlist;

static bool is_before(Candidate a, Candidate b)
{
    return a.distance_sq < b.distance_sq || (a.distance_sq == b.distance_sq && a.slot < b.slot);
}

static void shortlist_offer(Shortlist *list, Candidate candidate)
{
    if (list->count < list->wanted)
        list->count++;
    else if (!is_before(candidate, list->items[list->count - 1]))
        return;

    uint32_t i = list->count - 1;
    for (; i > 0 && is_before(candidate, list->items[i - 1]); i--)
        list->items[i] = list->items[i - 1];
    list->items[i] = candidate;
}

static void search_within(const Mind *mind, BeliefQuery query, float radius_m, Shortlist *list)
{
    const Grid *grid = &mind->world->grid;
    const Entities *entities = &mind->world->entities;
    Vec3 here = mind_position(mind);
    GridWindow window = grid_window(grid, vec3_ground(here), radius_m);
    list->count = 0;

    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(grid, &window, row);
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            uint32_t slot = grid->slots[rank];
            if (entities->archetype[slot] != query.archetype || slot == mind->self.slot || entities->is_dead[slot])
                continue;
            if (query.is_own_floor_only && fabsf(entities->position[slot].y - here.y) > AVOID_SAME_FLOOR_M)
                continue;
            float distance_sq = vec3_distance_sq(entities->position[slot], here);
            if (distance_sq <= square(radius_m))
                shortlist_offer(list, (Candidate){distance_sq, slot});
        }
    }
}

/* The search widens only while it has too few, so in a crowd a long range costs no more than a short one. */
uint32_t beliefs_nearest(const Mind *mind, BeliefQuery query, Belief *out, uint32_t wanted)
{
    assert(wanted > 0 && wanted <= MAX_BELIEFS_FOUND);
    Shortlist list = {.wanted = wanted};
    float radius_m = 0.0f;
    while (list.count < wanted && radius_m < query.range_m) {
        radius_m = min_f32(max_f32(2.0f * radius_m, FIRST_RADIUS_M), query.range_m);
        search_within(mind, query, radius_m, &list);
    }
    for (uint32_t i = 0; i < list.count; i++)
        out[i] = belief_of(mind->world, list.items[i].slot);
    return list.count;
}
