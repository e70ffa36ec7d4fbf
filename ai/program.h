/* A brain as it is run: its tasks, and the layout of the memory that an agent needs for them. Shared and immutable. */
#pragma once

#include "ai/blackboard.h"
#include "ai/events.h"
#include "ai/routine/venue.h"
#include "ai/sense/definition.h"
#include "ai/tactics/influence/layer.h"
#include "ai/tactics/squads/rules.h"

typedef struct {
    const struct Task *root;
    const char *name; /* as the content called it: a machine's name or a file's path */

    /* An agent's memory is the declared keys, then the program's own keys, its events, and its tasks'. */
    uint32_t memory_bytes; /* a multiple of 8 */
    const uint8_t *initial_memory;

    /* The keys that are not declared. Those of the main tree's own blackboard come first. */
    Key *const *keys;
    uint32_t key_count, root_key_count;

    /* Those of `keys` that may hold an entity. */
    const Key *const *entity_keys;
    uint32_t entity_key_count;

    bool is_scripted; /* it calls Lua, so its agents think on one thread */
    bool has_events;
    EventSet events;        /* those that it waits for */
    uint32_t events_offset; /* of an EventSet of those that have come since its last turn */

    /* Equal for two programs that behave alike, and whose memory after the declared keys means the same. */
    uint64_t fingerprint;
} Program;

enum { MAX_OBSERVATIONS = 64 };

/* Something that a controller on the link is shown. */
typedef struct {
    const char *name;
    const struct Script *expression;
} NamedExpression;

typedef struct {
    const NamedExpression *items;
    uint32_t count;
} Observations;

/* How one archetype thinks. All zero does not. */
typedef struct {
    const Program *program;
    const uint8_t *initial_keys; /* the declared keys as it starts with them; NULL for the schema's own */
    float think_rate_hz;
    const struct Steering *steering;   /* may be NULL if no task is a Steer */
    const SensesDef *senses;           /* NULL for one that knows the truth */
    const struct Character *character; /* NULL unless it has intents or a persona */
    Observations observations;
} BrainDef;

typedef struct {
    const char *const *items;
    uint32_t count;
} NameList;

/* All that content says about thinking. What it points to must outlive the Ai. */
typedef struct {
    const BrainDef *brains; /* by archetype */
    Schema schema;
    SensingDef sensing;
    InfluenceDef influence;
    SquadRules squad_rules;
    uint32_t plan_budget;  /* GOAP search nodes in each tick; 0 if no brain is one */
    uint32_t query_budget; /* work on position queries in each tick; 0 if no brain runs one */
    NameList archetypes, states, events, squads;
    Venues venues;
    const struct LuaScripts *scripts; /* NULL if there are none */
} AiDef;

/* The events that have come for an agent whose program has some. */
static inline EventSet *program_events(const Program *program, uint8_t *memory)
{
    return (EventSet *)(memory + program->events_offset);
}

/* An agent's memory as it starts. */
void brain_init_memory(const BrainDef *def, const Schema *schema, uint8_t *memory);
