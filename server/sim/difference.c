#include "server/sim/difference.h"

#include <stdio.h>
#include <string.h>

typedef enum { PRESENCE, STATE, ACTION, HEALTH, GOAL, POSITION, YAW, ASPECT_COUNT } Aspect;

static const char *const ASPECT_NAMES[ASPECT_COUNT] = {"presence", "state",    "action", "health",
                                                       "goal",     "position", "yaw"};

/* A name, or else numbers. */
typedef struct {
    const char *name;
    float numbers[3];
    uint32_t count;
} Trait;

static Trait trait_of_point(Vec3 point)
{
    return (Trait){.numbers = {point.x, point.y, point.z}, .count = 3};
}

static bool is_there(const Sim *sim, uint32_t slot)
{
    return slot < sim->world->entities.table.rows && sim->world->entities.kind[slot] != ENTITY_NONE;
}

static Trait trait_of(const Sim *sim, uint32_t slot, Aspect aspect)
{
    if (!is_there(sim, slot))
        return (Trait){"absent"};
    const World *world = sim->world;
    const Actions *actions = &world->combat.actions;
    const Fighter *fighter = world_fighter(world, slot);
    switch (aspect) {
    case PRESENCE:
        return (Trait){world->entities.is_on_site[slot]
                           ? sim->content->archetypes.items[world->entities.archetype[slot]]
                           : "off site"};
    case STATE:
        return (Trait){sim->content->states.items[sim->ai->brains.state[slot]]};
    case ACTION:
        return (Trait){actions_is_running(actions, slot) ? sim->content->actions.items[actions->name[slot]] : "none"};
    case HEALTH:
        return (Trait){.numbers = {fighter->max_health - fighters_wounds_now(&world->combat.fighters, slot, fighter,
                                                                             world_tick(world), world->def.tick_rate)},
                       .count = 1};
    case GOAL:
        return world->movers.status[slot] == MOVE_RUNNING ? trait_of_point(world->movers.goal[slot]) : (Trait){"none"};
    case POSITION:
        return trait_of_point(world->entities.position[slot]);
    default:
        return (Trait){.numbers = {world->entities.yaw[slot]}, .count = 1};
    }
}

static bool traits_are_equal(Trait a, Trait b)
{
    return texts_are_equal(a.name, b.name) && a.numbers[0] == b.numbers[0] && a.numbers[1] == b.numbers[1] &&
           a.numbers[2] == b.numbers[2];
}

static void trait_write(Trait trait, TextBuffer *text)
{
    const float *numbers = trait.numbers;
    if (trait.name)
        snprintf(text->bytes, sizeof text->bytes, "%s", trait.name);
    else if (trait.count == 1)
        snprintf(text->bytes, sizeof text->bytes, "%.7g", (double)numbers[0]);
    else
        snprintf(text->bytes, sizeof text->bytes, "[%.7g, %.7g, %.7g]", (double)numbers[0], (double)numbers[1],
                 (double)numbers[2]);
}

bool sims_differ(const Sim *before, const Sim *after, Difference *difference)
{
    Aspect first = ASPECT_COUNT;
    uint32_t first_slot = 0, count = 0;
    for (uint32_t slot = 0; slot < max_u32(before->world->entities.table.rows, after->world->entities.table.rows);
         slot++) {
        Aspect aspect = 0;
        while (aspect < ASPECT_COUNT && traits_are_equal(trait_of(before, slot, aspect), trait_of(after, slot, aspect)))
            aspect++;
        count += aspect < ASPECT_COUNT;
        if (aspect < first) {
            first = aspect;
            first_slot = slot;
        }
    }
    if (count == 0)
        return false;

    const Sim *home = is_there(before, first_slot) ? before : after;
    *difference = (Difference){
        .agent = entities_id(&home->world->entities, first_slot),
        .archetype = home->content->archetypes.items[home->world->entities.archetype[first_slot]],
        .aspect = ASPECT_NAMES[first],
        .agents_differing = count,
    };
    trait_write(trait_of(before, first_slot, first), &difference->before);
    trait_write(trait_of(after, first_slot, first), &difference->after);
    return true;
}

static uint16_t find_usable(const CombatRules *rules, const char *name)
{
    for (uint32_t i = 0; i < rules->usable_count; i++) {
        if (strcmp(rules->usables[i].name, name) == 0)
            return (uint16_t)i;
    }
    return NAME_UNKNOWN;
}

void input_renumber(Input *input, const Content *before, const Level *level_before, const Sim *after)
{
    Deed *deed = &input->deed;
    if (deed->item > 0 && deed->item <= before->items.count) {
        uint16_t item = names_find(&after->content->items, before->items.items[deed->item - 1]);
        deed->item = item == NAME_UNKNOWN ? NAME_UNKNOWN : item + 1;
    }
    if (deed->kind == DEED_USE && deed->number < before->combat.usable_count)
        deed->number = find_usable(&after->content->combat, before->combat.usables[deed->number].name);
    if (deed->kind == DEED_USE_DOOR && deed->number < level_before->places.of[PLACE_DOOR].count)
        deed->number = places_find(&after->world->def.level->places, PLACE_DOOR,
                                   level_before->places.of[PLACE_DOOR].items[deed->number].name);
}
