#include "ai/reload.h"

#include "ai/catalog.h"
#include "ai/lua/scripting.h"
#include "world/core/memory.h"

#include <string.h>

#define NAME_GONE UINT32_MAX

/* A declared key whose name and scope are the same. */
typedef struct {
    const Key *before, *after;
    bool is_kept;
} KeyPair;

typedef struct {
    Ai *to;
    const Ai *from;
    const World *world;
    const Renumbering *numbers;

    ARRAY_OF(KeyPair) keys[SCOPE_COUNT];
    bool has_same_keys;        /* the same ones, in the same places, with the same watch bits */
    uint32_t *states, *events; /* for each old one, the new number or NAME_GONE */
    uint64_t shared_changes;   /* the watch bits of squads' and the world's keys that took a new first value */
} Carry;

bool brain_runs_on(const BrainDef *before, const BrainDef *after)
{
    if (!before->program || !after->program)
        return before->program == after->program;
    return before->program->fingerprint == after->program->fingerprint;
}

bool ai_is_on_a_route(const Ai *ai, const World *world, uint32_t slot)
{
    Mind mind = ai_mind(ai, world, slot, NULL);
    return mind.def->program && task_is_in(mind.def->program->root, &mind, PATROL_TASKS.types[0].name);
}

bool key_keeps_value(const Key *before, const Key *after)
{
    return before->scope == after->scope && before->initial.type == after->initial.type &&
           before->is_flag == after->is_flag && before->room == after->room;
}

static void pair_keys(Carry *carry)
{
    const Schema *old_schema = &carry->from->def.schema;
    const Schema *schema = &carry->to->def.schema;
    carry->has_same_keys = old_schema->count == schema->count;
    for (uint32_t i = 0; i < schema->count; i++) {
        const Key *after = &schema->keys[i];
        const Key *before = schema_find(old_schema, after->name);
        bool is_kept = before && key_keeps_value(before, after);
        if (before && before->scope == after->scope)
            ARRAY_PUSH(&carry->keys[after->scope], ((KeyPair){before, after, is_kept}));
        carry->has_same_keys &= is_kept && before->offset == after->offset && before->watch_bit == after->watch_bit;
    }
}

static uint32_t *pair_names(NameList before, NameList after)
{
    uint32_t *numbers = memory_alloc(before.count, sizeof *numbers);
    for (uint32_t old = 0; old < before.count; old++) {
        numbers[old] = NAME_GONE;
        for (uint32_t i = 0; i < after.count && numbers[old] == NAME_GONE; i++) {
            uint32_t number = (old + i) % after.count;
            if (strcmp(before.items[old], after.items[number]) == 0)
                numbers[old] = number;
        }
    }
    return numbers;
}

/* `board` starts with its first values. Returns the watch bits of the keys that now hold something else than before. */
static uint64_t carry_keys(const Carry *carry, Scope scope, uint8_t *board, const uint8_t *old_board)
{
    uint64_t changes = 0;
    for (uint32_t i = 0; i < carry->keys[scope].count; i++) {
        const KeyPair *pair = &carry->keys[scope].items[i];
        const Entry *old = board_read(old_board, pair->before);
        Entry *entry = board_entry(board, pair->after);
        if (pair->is_kept && old->writes > 0) {
            memcpy(entry, old, key_bytes(pair->after));
            continue;
        }

        /* Tasks tell by the count of changes whether to look again. */
        bool is_same = pair->is_kept && entry->length == old->length &&
                       memcmp(entry->value, old->value, value_room(entry_value(old))) == 0;
        entry->changes = (uint16_t)(old->changes + !is_same);
        changes |= is_same ? 0 : pair->after->watch_bit;
    }
    return changes;
}

static void carry_shared_boards(Carry *carry)
{
    Ai *to = carry->to;
    const Ai *from = carry->from;
    carry->shared_changes = carry_keys(carry, SCOPE_WORLD, to->world.board, from->world.board);
    for (uint32_t old = 0; old < from->def.squads.count; old++) {
        uint32_t squad = carry->numbers->squads[old];
        if (squad != SQUAD_GONE)
            carry->shared_changes |=
                carry_keys(carry, SCOPE_SQUAD, ai_squad_board(to, squad), ai_squad_board(from, old));
    }
}

static void carry_events(const Carry *carry, const Program *before, const Program *after, uint32_t slot)
{
    if (!after || !after->has_events)
        return;
    EventSet *pending = program_events(after, ai_memory(carry->to, slot));
    *pending = (EventSet){0};
    if (!before || !before->has_events)
        return;

    const EventSet *old_pending = program_events(before, ai_memory(carry->from, slot));
    for (EventId old = 0; old < carry->from->def.events.count; old++) {
        uint32_t event = carry->events[old];
        if (events_have(old_pending, old) && event != NAME_GONE && events_have(&after->events, (EventId)event))
            events_add(pending, (EventId)event);
    }
}

/* Whether what an agent watches, and when it means to wake, still hold for a brain that runs on. */
static bool may_sleep_on(const Carry *carry, const BrainDef *before, const BrainDef *after)
{
    if (!carry->has_same_keys || before->think_rate_hz != after->think_rate_hz)
        return false;
    for (uint32_t i = 0; i < after->program->key_count; i++) {
        if (before->program->keys[i]->watch_bit != after->program->keys[i]->watch_bit)
            return false;
    }
    return true;
}

static void carry_own_memory(const Carry *carry, const Program *before, const Program *after, uint32_t slot)
{
    uint32_t old_start = carry->from->def.schema.bytes[SCOPE_AGENT];
    uint32_t start = carry->to->def.schema.bytes[SCOPE_AGENT];
    assert(before->memory_bytes - old_start == after->memory_bytes - start && before->key_count == after->key_count &&
           "equal fingerprints promise one layout");
    memcpy(ai_memory(carry->to, slot) + start, ai_memory(carry->from, slot) + old_start, after->memory_bytes - start);
}

static void carry_mind(const Carry *carry, uint32_t slot)
{
    Ai *to = carry->to;
    uint16_t archetype = carry->world->entities.archetype[slot];
    const BrainDef *before = &carry->from->def.brains[archetype];
    const BrainDef *after = &to->def.brains[carry->numbers->archetypes[archetype]];
    brain_init_memory(after, &to->def.schema, ai_memory(to, slot));
    uint64_t changes = carry_keys(carry, SCOPE_AGENT, ai_memory(to, slot), ai_memory(carry->from, slot));
    if (!after->program) {
        to->brains.wake_tick[slot] = TICK_NEVER;
        to->brains.watched[slot] = 0;
        to->brains.state[slot] = 0;
        return;
    }

    bool runs_on = brain_runs_on(before, after);
    if (runs_on)
        carry_own_memory(carry, before->program, after->program, slot);
    carry_events(carry, before->program, after->program, slot);

    /* A task repeats what it waits for at every turn, so one turn puts it all right. */
    if (!runs_on || !may_sleep_on(carry, before, after) ||
        (to->brains.watched[slot] & (changes | carry->shared_changes)))
        to->brains.wake_tick[slot] = world_tick(carry->world);
}

static void carry_row(const Carry *carry, uint32_t slot)
{
    const Brains *old = &carry->from->brains;
    Brains *brains = &carry->to->brains;
    uint32_t state = carry->states[old->state[slot]];
    uint32_t squad = carry->numbers->squads[old->squad[slot]];
    table_use_row(&brains->table, slot);
    brains->wake_tick[slot] = old->wake_tick[slot];
    brains->watched[slot] = old->watched[slot];
    brains->wants_plan[slot] = old->wants_plan[slot];
    brains->has_begun[slot] = old->has_begun[slot];
    brains->is_first_in_line[slot] = old->is_first_in_line[slot];
    brains->state[slot] = state == NAME_GONE ? 0 : (StateId)state;
    brains->last_move_end[slot] = old->last_move_end[slot];
    brains->last_ticket[slot] = old->last_ticket[slot];
    brains->squad[slot] = squad == SQUAD_GONE ? 0 : squad;
    brains->home[slot] = old->home[slot];

    /* What the departed left in a free row means nothing, but it is part of the state's hash. */
    if (carry->world->entities.kind[slot] == ENTITY_NONE) {
        if (carry->has_same_keys && brains->table.wide_cell_bytes == old->table.wide_cell_bytes)
            memcpy(ai_memory(carry->to, slot), ai_memory(carry->from, slot), brains->table.wide_cell_bytes);
        senses_carry_over(carry->to, carry->from, carry->world, slot, NULL, NULL);
        return;
    }

    uint16_t archetype = carry->world->entities.archetype[slot];
    carry_mind(carry, slot);
    senses_carry_over(carry->to, carry->from, carry->world, slot, carry->from->def.brains[archetype].senses,
                      carry->to->def.brains[carry->numbers->archetypes[archetype]].senses);
}

/* Whether the numbers of layers and archetypes mean what they did. */
static bool keeps_influence_numbers(const AiDef *before, const AiDef *after)
{
    bool is_same = before->archetypes.count == after->archetypes.count &&
                   before->influence.layers.count == after->influence.layers.count;
    for (uint32_t i = 0; is_same && i < after->archetypes.count; i++)
        is_same = strcmp(before->archetypes.items[i], after->archetypes.items[i]) == 0;
    for (uint32_t i = 0; is_same && i < after->influence.layers.count; i++)
        is_same = strcmp(before->influence.layers.items[i].name, after->influence.layers.items[i].name) == 0;
    return is_same;
}

/* Their entries point into the old content, so they go on empty. */
static void move_journals(Ai *to, Ai *from)
{
    if (!from->journals)
        return;
    to->journals =
        memory_extend(from->journals, from->brains.table.capacity, to->brains.table.capacity, sizeof(Journal *));
    from->journals = NULL;
    for (uint32_t slot = 0; slot < to->brains.table.capacity; slot++) {
        if (to->journals[slot])
            *to->journals[slot] = (Journal){0};
    }
}

void ai_carry_over(Ai *to, Ai *from, const World *world, const Renumbering *numbers)
{
    Carry carry = {
        .to = to,
        .from = from,
        .world = world,
        .numbers = numbers,
        .states = pair_names(from->def.states, to->def.states),
        .events = pair_names(from->def.events, to->def.events),
    };
    pair_keys(&carry);
    *to->world.departures_seen = *from->world.departures_seen;
    *to->world.first_to_look = *from->world.first_to_look;
    carry_shared_boards(&carry);
    for (uint32_t slot = 0; slot < from->brains.table.rows; slot++)
        carry_row(&carry, slot);
    bool has_same_numbers = keeps_influence_numbers(&from->def, &to->def);
    influence_map_carry_over(to->influence, from->influence, has_same_numbers);
    detours_carry_over(to, from, has_same_numbers);
    squads_carry_over(to, from, world, numbers->squads);
    scripting_carry_over(to->scripting, from->scripting, numbers->archetypes);
    move_journals(to, from);
    to->outboxes[0].stats = ai_stats(from);
    to->sense_stats = from->sense_stats;
    to->plan_stats = from->plan_stats;
    spots_carry_over(&to->spots, &from->spots);

    /* A plan is filed under its whole problem, so one for a problem that was edited is merely never asked for again. */
    if (to->planning.table.rows > 0 && from->planning.table.rows > 0)
        *to->planning.desk = *from->planning.desk;

    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        free(carry.keys[scope].items);
    free(carry.states);
    free(carry.events);
}

void ai_carry_keys(Ai *to, const Ai *from, const World *world, const uint32_t *squads)
{
    Carry carry = {.to = to, .from = from, .numbers = &(Renumbering){.squads = squads}};
    pair_keys(&carry);
    for (uint32_t i = 0; i < carry.keys[SCOPE_AGENT].count; i++)
        carry.keys[SCOPE_AGENT].items[i].is_kept &= !carry.keys[SCOPE_AGENT].items[i].after->is_sensed;

    carry_shared_boards(&carry);
    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        if (world->entities.kind[slot] != ENTITY_NONE)
            carry_keys(&carry, SCOPE_AGENT, ai_memory(to, slot), ai_memory(from, slot));
    }
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        free(carry.keys[scope].items);
}

void ai_change_squad(Ai *ai, const World *world, EntityId id, uint32_t squad)
{
    assert(squad < ai->def.squads.count);
    if (ai->brains.squad[id.slot] == squad)
        return;
    squads_leave(ai, world, id);
    ai->brains.squad[id.slot] = squad;
    squads_join(ai, world, id);
    if (ai->def.brains[world->entities.archetype[id.slot]].program)
        ai->brains.wake_tick[id.slot] = world_tick(world);
}
