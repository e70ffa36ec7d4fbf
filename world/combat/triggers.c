#include "world/combat/triggers.h"

#include "world/world.h"

/* The grid is as the tick began. One who has come further than this is noticed a tick late. */
#define GRID_SLACK_M 2.0f
#define KNEE_M 0.5f

static const Volume *volume_of(const World *world, const TriggerRule *rule)
{
    return &world->def.level->places.of[PLACE_TRIGGER].items[rule->place - 1].volume;
}

static bool is_inside(const World *world, const TriggerRule *rule, uint32_t slot)
{
    const Entities *entities = &world->entities;
    if (!entities->is_on_site[slot] || entities->is_dead[slot] ||
        (rule->by != 0 && rule->by != entities->archetype[slot] + 1))
        return false;
    const Volume *volume = volume_of(world, rule);
    Vec3 knee = entities->position[slot];
    knee.y += min_f32(KNEE_M, 0.5f * volume->size.y);
    return volume_contains(volume, knee);
}

static void announce(World *world, const TriggerRule *rule, uint16_t event, EntityId who)
{
    if (event == 0 || (!rule->tells_everyone && entity_id_is_nobody(who)))
        return;
    happenings_add(&world->happenings, (Happening){HAPPENED_EVENT, who, rule->tells_everyone ? NOBODY : who,
                                                   volume_of(world, rule)->base, .name = (uint16_t)(event - 1)});
}

/* Returns how many of those who were inside have been found there still. */
static uint32_t admit(World *world, uint32_t number, uint32_t *entered)
{
    const TriggerRule *rule = &world->def.combat.triggers[number];
    const Volume *volume = volume_of(world, rule);
    const Grid *grid = &world->grid;
    float radius_m = volume->radius_m > 0.0f ? volume->radius_m : 0.5f * vec2_length(vec3_ground(volume->size));
    GridWindow window = grid_window(grid, vec3_ground(volume->base), radius_m + GRID_SLACK_M);
    uint32_t stayed = 0;
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(grid, &window, row);
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            uint32_t slot = grid->slots[rank];
            if (!is_inside(world, rule, slot))
                continue;
            if (occupants_has(&world->combat.occupants, slot, number)) {
                stayed++;
                continue;
            }
            occupants_flip(&world->combat.occupants, slot, number);
            announce(world, rule, rule->on_enter, entities_id(&world->entities, slot));
            (*entered)++;
        }
    }
    return stayed;
}

/* `expected` were inside or have just entered. Returns how many are left. */
static uint32_t see_out(World *world, uint32_t number, uint32_t expected)
{
    const TriggerRule *rule = &world->def.combat.triggers[number];
    Occupants *occupants = &world->combat.occupants;
    uint32_t found = 0;
    uint32_t remaining = 0;
    for (uint32_t slot = 0; slot < occupants->table.rows; slot++) {
        if (!occupants_has(occupants, slot, number))
            continue;
        found++;
        if (is_inside(world, rule, slot)) {
            remaining++;
            continue;
        }
        occupants_flip(occupants, slot, number);
        announce(world, rule, rule->on_leave, entities_id(&world->entities, slot));
    }
    if (found < expected)
        announce(world, rule, rule->on_leave, NOBODY);
    return remaining;
}

void triggers_step(World *world)
{
    for (uint32_t number = 0; number < world->def.combat.trigger_count; number++) {
        uint32_t *count = &world->combat.occupancy.count[number];
        uint32_t entered = 0;
        uint32_t stayed = admit(world, number, &entered);
        *count = stayed < *count ? see_out(world, number, *count + entered) : *count + entered;
    }
}
