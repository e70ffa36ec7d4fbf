#include "server/sim/difference.h"

#include "ai/reload.h"
#include "world/change/redefine.h"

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

/* The content's own brains, with another fingerprint for each that the edit restarts. */
static BrainDef *mark_edited_brains(const Content *content, const Content *edited, const Pairing *pairing, Arena *arena)
{
    BrainDef *brains = arena_copy(arena, content->brains.items, content->brains.count, sizeof *brains);
    for (uint32_t before = 0; before < content->brains.count; before++) {
        uint16_t after = pairing->archetypes[before];
        if (!brains[before].program || after == NAME_UNKNOWN ||
            (brain_runs_on(&brains[before], &edited->brains.items[after]) &&
             body_keeps_moves(&content->bodies.items[before], &edited->bodies.items[after])))
            continue;
        Program *program = arena_copy(arena, brains[before].program, 1, sizeof *program);
        program->fingerprint++;
        brains[before].program = program;
    }
    return brains;
}

static bool has_same_layers(const Content *content, const Content *edited)
{
    Layers before = content->ai.influence.layers, after = edited->ai.influence.layers;
    bool is_same = before.count == after.count;
    for (uint32_t i = 0; is_same && i < after.count; i++)
        is_same = strcmp(before.items[i].name, after.items[i].name) == 0;
    return is_same;
}

static void wake_as_early(Sim *sim, const Sim *edited)
{
    const Entities *entities = &sim->world->entities;
    Tick *wake_ticks = sim->ai->brains.wake_tick;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        if (entities->kind[slot] == ENTITY_NPC && sim->content->brains.items[entities->archetype[slot]].program &&
            entities_exists(&edited->world->entities, entities_id(entities, slot)) &&
            edited->ai->brains.wake_tick[slot] < wake_ticks[slot])
            wake_ticks[slot] = edited->ai->brains.wake_tick[slot];
    }
}

/* It reloads to a decoy and back. The decoy differs only in what a reload looks at to decide whom to disturb. */
void sim_disturb_like(Sim *sim, const Sim *edited, const Pairing *pairing)
{
    const Content *content = sim->content;
    const Level *level = sim->world->def.level;
    Arena arena = {0};
    Content decoy = *content;
    decoy.ai.brains = decoy.brains.items = mark_edited_brains(content, edited->content, pairing, &arena);

    /* Other numbers for archetypes or layers begin the influence map afresh. */
    decoy.ai.archetypes = has_same_layers(content, edited->content) ? edited->content->ai.archetypes : (NameList){0};
    Level decoy_level = *level;
    decoy_level.places.of[PLACE_ROUTE] = edited->world->def.level->places.of[PLACE_ROUTE];

    Pairing same;
    pairing_init(&same, content, content);
    sim_reload(sim, &decoy, &decoy_level, &same);
    sim_reload(sim, content, level, &same);
    wake_as_early(sim, edited);
    pairing_release(&same);
    arena_release(&arena);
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
