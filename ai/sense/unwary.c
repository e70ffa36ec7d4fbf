/* Avoidance knows where everyone is. This keeps it from giving away a player whom an NPC has not seen. */
#include "ai/ai.h"
#include "world/crowd/avoid.h"
#include "world/crowd/crowd.h"

static bool overlooks(const Ai *ai, const World *world, uint32_t slot, EntityId avatar)
{
    if (!ai->def.brains[world->entities.archetype[slot]].senses ||
        !are_enemies(world_allegiance(world, slot), world_allegiance(world, avatar.slot)))
        return false;
    const Contact *contact = perception_find(&ai->perceptions.perception[slot], avatar);
    return !contact || !contact->is_noticed || contact->visibility == 0.0f;
}

void ai_mark_unwary(const Ai *ai, World *world, EntityId avatar)
{
    if (ai->perceptions.table.rows == 0 || !entities_is_alive(&world->entities, avatar))
        return;
    const Grid *grid = &world->grid;
    Vec3 here = world->entities.position[avatar.slot];
    float range_m = crowd_notice_m(world->crowd);
    GridWindow window = grid_window(grid, vec3_ground(here), range_m);
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(grid, &window, row);
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            uint32_t slot = grid->slots[rank];
            Vec3 apart = vec3_sub(world->entities.position[slot], here);
            bool is_near = vec2_length_sq(vec3_ground(apart)) < square(range_m) && fabsf(apart.y) < AVOID_SAME_FLOOR_M;
            if (is_near && overlooks(ai, world, slot, avatar))
                crowd_mark_unwary(world->crowd, slot);
        }
    }
}
