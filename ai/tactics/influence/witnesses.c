#include "ai/tactics/influence/witnesses.h"

#include "ai/ai.h"

/* So that an army on the other side of a wall does not cast a ray each. */
enum { MOST_RAYS = 16 };

static bool could_witness(const Ai *ai, uint32_t archetype, const Allegiance *own, const Allegiance *whose)
{
    return ai->def.brains[archetype].senses && !(whose && (are_allies(own, whose) || are_enemies(own, whose)));
}

Witnesses witnesses_of(const Ai *ai, const World *world, Vec3 point, const Allegiance *whose, uint64_t *steps)
{
    Witnesses witnesses = {0};
    float farthest_m = 0.0f;
    for (uint32_t archetype = 0; archetype < world->def.body_count; archetype++) {
        const Allegiance *own = &world->def.bodies[archetype].allegiance;
        if (could_witness(ai, archetype, own, *world->globals.turncoats == 0 ? whose : NULL))
            farthest_m = max_f32(farthest_m, ai->def.brains[archetype].senses->sight.range_m);
    }

    const Entities *entities = &world->entities;
    GridWindow window = grid_window(&world->grid, vec3_ground(point), farthest_m);
    uint32_t rays = 0;
    for (uint32_t row = window.min_row; row <= window.max_row && farthest_m > 0.0f; row++) {
        RankRun run = grid_row_run(&world->grid, &window, row);
        *steps += 1 + (run.end - run.begin) / SOURCES_PER_STEP;
        for (uint32_t rank = run.begin; rank < run.end && rays < MOST_RAYS; rank++) {
            uint32_t slot = world->grid.slots[rank];
            const Allegiance *own = world_allegiance(world, slot);
            if (entities->is_dead[slot] || !could_witness(ai, entities->archetype[slot], own, whose) ||
                witnesses_include(witnesses, faction_number(own)) ||
                vec3_distance(entities->position[slot], point) >=
                    ai->def.brains[entities->archetype[slot]].senses->sight.range_m)
                continue;
            rays++;
            if (world_sight_is_clear(world, world_eyes(world, slot), point)) {
                witnesses.factions |= own->member_of;
                witnesses.factionless |= own->member_of == 0;
            }
        }
    }
    *steps += (uint64_t)rays * STEPS_PER_RAY;
    return witnesses;
}
