#include "ai/news.h"

#include "ai/sense/senses.h"
#include "world/core/memory.h"

#include <string.h>

enum { AGENTS_PER_SWEEP = 4096 };

typedef struct {
    uint64_t changes; /* the watch_bit of each key */
    EventSet events;
} Bulletin;

typedef struct News {
    bool has_changes, has_events;
    Bulletin world;
    Bulletin *squads;
    ARRAY_OF(const Key *) entity_keys[SCOPE_COUNT]; /* of those that are declared */
} News;

News *news_create(const AiDef *def)
{
    News *news = memory_alloc(1, sizeof *news);
    news->squads = memory_alloc(def->squads.count, sizeof(Bulletin));
    for (uint32_t i = 0; i < def->schema.count; i++) {
        const Key *key = &def->schema.keys[i];
        if (key->types & TYPES_ENTITY)
            ARRAY_PUSH(&news->entity_keys[key->scope], key);
    }
    return news;
}

void news_destroy(News *news)
{
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        free(news->entity_keys[scope].items);
    free(news->squads);
    free(news);
}

static const Program *program_of(const Ai *ai, const World *world, uint32_t slot)
{
    const Entities *entities = &world->entities;
    return entities->kind[slot] == ENTITY_NPC && !entities->is_dead[slot]
               ? ai->def.brains[entities->archetype[slot]].program
               : NULL;
}

static void tell_of_events(Ai *ai, const World *world, uint32_t slot, const EventSet *events)
{
    const Program *program = program_of(ai, world, slot);
    if (program && program->has_events &&
        events_add_among(program_events(program, ai_memory(ai, slot)), events, &program->events))
        ai->brains.wake_tick[slot] = world_tick(world);
}

static Bulletin *bulletin_for(const Ai *ai, Scope scope, uint32_t squad)
{
    return scope == SCOPE_WORLD ? &ai->news->world : &ai->news->squads[squad];
}

static uint8_t *board_for(const Ai *ai, Scope scope, uint32_t squad)
{
    return scope == SCOPE_WORLD ? ai->world.board : ai_squad_board(ai, squad);
}

static void post_changes(Ai *ai, Scope scope, uint32_t squad, uint64_t watch_bits)
{
    bulletin_for(ai, scope, squad)->changes |= watch_bits;
    ai->news->has_changes |= watch_bits != 0;
}

void news_apply(Ai *ai, const World *world, const Request *request)
{
    if (request->kind != REQUEST_RAISE) {
        const Key *key = request->key;
        if (request_write(request, board_for(ai, key->scope, request->squad)))
            post_changes(ai, key->scope, request->squad, key->watch_bit);
    } else if (request->audience != SCOPE_AGENT) {
        events_add(&bulletin_for(ai, request->audience, request->squad)->events, request->event);
        ai->news->has_events = true;
    } else if (entities_exists(&world->entities, request->actor)) {
        EventSet events = {0};
        events_add(&events, request->event);
        tell_of_events(ai, world, request->actor.slot, &events);
    }
}

void news_note_change(Ai *ai, const World *world, uint32_t slot, const Key *key)
{
    if (key->scope == SCOPE_AGENT)
        news_wake_watcher(ai, world, slot, key->watch_bit);
    else
        post_changes(ai, key->scope, ai->brains.squad[slot], key->watch_bit);
}

void news_deliver(Ai *ai, const World *world)
{
    News *news = ai->news;
    if (!news->has_changes && !news->has_events)
        return;

    for (uint32_t slot = 0; slot < ai->brains.table.rows; slot++) {
        const Bulletin *squad = &news->squads[ai->brains.squad[slot]];
        news_wake_watcher(ai, world, slot, news->world.changes | squad->changes);
        if (news->has_events) {
            tell_of_events(ai, world, slot, &news->world.events);
            tell_of_events(ai, world, slot, &squad->events);
        }
    }
    memset(news->squads, 0, ai->def.squads.count * sizeof(Bulletin));
    news->world = (Bulletin){0};
    news->has_changes = false;
    news->has_events = false;
}

typedef struct {
    uint64_t changes; /* the watch bits of the keys that were cleared */
    bool has_names_left;
} Clearing;

static void clear_departed(const World *world, uint8_t *board, const Key *const *keys, uint32_t count,
                           Clearing *clearing)
{
    for (uint32_t i = 0; i < count; i++) {
        Entry *entry = board_entry(board, keys[i]);
        Value value = entry_value(entry);
        if (value.type != VALUE_ENTITY || entity_id_is_nobody(value.entity))
            continue;
        if (entities_is_alive(&world->entities, value.entity)) {
            clearing->has_names_left = true;
        } else {
            entry_store(entry, keys[i], value_entity(NOBODY));
            clearing->changes |= keys[i]->watch_bit;
        }
    }
}

static Clearing clear_declared(const Ai *ai, const World *world, Scope scope, uint8_t *board)
{
    Clearing clearing = {0};
    clear_departed(world, board, ai->news->entity_keys[scope].items, ai->news->entity_keys[scope].count, &clearing);
    return clearing;
}

static void clear_own_keys(Ai *ai, const World *world, uint32_t slot)
{
    uint8_t *memory = ai_memory(ai, slot);
    const Program *program = program_of(ai, world, slot);
    Clearing clearing = clear_declared(ai, world, SCOPE_AGENT, memory);
    if (program)
        clear_departed(world, memory, program->entity_keys, program->entity_key_count, &clearing);
    news_wake_watcher(ai, world, slot, clearing.changes);
    if (clearing.changes != 0)
        ai->traces[slot] |= TRACE_UNPUBLISHED;
    if (!clearing.has_names_left)
        ai->traces[slot] &= (uint8_t)~TRACE_NAMES;
}

typedef struct {
    Ai *ai;
    const World *world;
} Sweep;

static void sweep_agents(void *context, Chunk slots)
{
    const Sweep *sweep = context;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        if (sweep->ai->traces[slot] & TRACE_AWARE)
            senses_drop_departed(sweep->ai, sweep->world, slot);
        if (sweep->ai->traces[slot] & TRACE_NAMES)
            clear_own_keys(sweep->ai, sweep->world, slot);
    }
}

void news_forget_departed(Ai *ai, const World *world, Executor *executor)
{
    if (*ai->world.departures_seen == *world->globals.departures)
        return;
    *ai->world.departures_seen = *world->globals.departures;

    parallel_for(executor, ai->brains.table.rows, AGENTS_PER_SWEEP, sweep_agents, &(Sweep){ai, world});
    post_changes(ai, SCOPE_WORLD, 0, clear_declared(ai, world, SCOPE_WORLD, ai->world.board).changes);
    for (uint32_t squad = 0; squad < ai->def.squads.count; squad++)
        post_changes(ai, SCOPE_SQUAD, squad, clear_declared(ai, world, SCOPE_SQUAD, ai_squad_board(ai, squad)).changes);
    news_deliver(ai, world);
}
