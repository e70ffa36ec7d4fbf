/*
 * A scenario: a world, a cast, things that happen, and what is expected of the cast. server/scenario plays it.
 *
 * Names of places are resolved with the content's own, by content_bind, once the level has loaded.
 * After that it does not change, and any number of threads may play it.
 */
#pragma once

#include "config/scenario/origin.h"
#include "config/scenario/verb.h"

#define NO_GROUP UINT32_MAX

enum { MAX_SEEDS = 100000, MAX_TICK_RATES = 8, MAX_SCENARIO_S = 86400 };

typedef enum { GROUP_ACTORS, GROUP_PLAYER, GROUP_RECORDED, GROUP_ARCHETYPE } GroupKind;

/* Those whom one name stands for. They are all of one archetype. */
typedef struct {
    const char *name;
    GroupKind kind;
    uint16_t archetype;
    uint32_t number; /* among the content's NPC spawns, or the scenario's players */
    uint32_t size;   /* how many there are when all have appeared */
    EntityId id;     /* in the recording */
} Group;

/* Asked of one entity. Every part must hold; with none, it asks only whether the entity is in the world. */
typedef struct {
    const char *const *states; /* any one of them: its state, or the label of a task that it is running */
    uint32_t state_count;
    const struct Question *question; /* an expression, or NULL */
    const char *replied;             /* part of a line that it spoke in the last tick, or NULL */
    const char *emitted;             /* the game's own event, of the last tick, that names it or nobody; or NULL */
    bool wants_absence;              /* only with no part */
} Condition;

static inline bool condition_is_of_presence(const Condition *condition)
{
    return condition->state_count == 0 && !condition->question && !condition->replied && !condition->emitted;
}

typedef enum { OF_EACH, OF_ALL, OF_ANY, OF_COUNT, QUANTIFIER_COUNT } Quantifier;

typedef struct {
    Quantifier quantifier;
    uint32_t group;             /* NO_GROUP, with OF_EACH, if the claim is an expression about the world alone */
    uint32_t at_least, at_most; /* for OF_COUNT */
} Subject;

/* True or false of the world at any one tick. */
typedef struct {
    Subject subject;
    Condition condition;
} Claim;

/* A part of the file, for quoting in a failure. */
typedef struct {
    Location at;
    const char *text;
} Quote;

typedef enum { STAGE_WITHIN, STAGE_ALWAYS, STAGE_NEVER } StageKind;

/* Its window counts from when the stage before it was met, or from the start of the run. */
typedef struct {
    Quote quote;
    StageKind kind;
    Claim claim;
    float opens_s, closes_s;
    bool is_open_ended; /* it closes with the run */
    float earliest_s;   /* for STAGE_WITHIN: to hold in the window but before this is a failure */
} Stage;

typedef struct {
    const Stage *stages;
    uint32_t stage_count;
    uint32_t each_of; /* a group whose members each go through the stages on a clock of their own, or NO_GROUP */
} Expectation;

/* One use of a verb. Which of the arguments is set depends on what the verb takes. */
typedef struct Act {
    Quote quote;
    const Verb *verb;
    const void *options; /* the struct that the verb's options describe */

    float seconds, amount;
    const char *name;
    Vec3 point;
    uint32_t group; /* or NO_GROUP, where a target is a point; also what the option `target` names */
    uint16_t number;
    uint32_t name_kind;
    uint32_t by; /* the group that the option `by` names, or NO_GROUP */
    Claim claim;
    const struct Assignment *assignments;
    const YamlNode *arguments; /* may be NULL */
    bool is_check;             /* it says how it must turn out, so a run must not end without it */
} Act;

typedef struct {
    const Act *act;
    uint32_t group; /* whom it is done to, or NO_GROUP */
    float at_s, after_s;
    bool has_trigger;
    Claim trigger;
} Step;

typedef struct {
    uint32_t group;
    uint32_t spawn; /* among the content's player spawns */
    bool starts_present;
    const Act *script;
    uint32_t act_count;
} ScriptedPlayer;

typedef struct {
    Arena arena;
    const char *name;
    Location at;
    Content *content;
    const YamlNode *world; /* what the content was read from */

    const ScenarioOrigin *origin; /* NULL unless it starts from a recording */
    uint32_t first_player;        /* the number of the first scripted one; those below are the recording's */

    const char *world_name;
    bool has_replaced_level; /* that of its world, for which that world's places and brains were written */
    float duration_s;        /* 0: until the expectations are met */
    uint32_t seed_count;
    uint32_t tick_rates[MAX_TICK_RATES];
    uint32_t tick_rate_count;
    const char *expected_error; /* part of the message of a run-time error that must happen, or NULL */
    Quote expected_error_quote;

    ARRAY_OF(Group) groups;
    ARRAY_OF(ScriptedPlayer) players;
    ARRAY_OF(Step) steps;
    ARRAY_OF(Expectation) expectations;
} Scenario;

/* NULL after any error. What it is given must outlive the result. `origin` is NULL unless it has a recording. */
Scenario *scenario_load(const ScenarioSource *source, const Vocabulary *vocabulary, const ScenarioOrigin *origin,
                        Bundle *bundle, Diagnostics *diagnostics);
void scenario_destroy(Scenario *scenario);

/* Whether a level that was loaded for one of them, from the same bundle, would do for the other. */
bool scenarios_share_level(const Scenario *one, const Scenario *other);

/* Whether a key at the top of a file is a scenario's own, and not a world's. */
bool scenario_has_key(const char *key);

/* The keys of each part of a scenario, for docs and schemas. One whose type is text may say more in `placeholder`. */
extern const Fields SCENARIO_FIELDS;
extern const Fields SCENARIO_SECTIONS; /* lists and mappings; a scenario also has all the sections of a world */
extern const Fields INLINE_LEVEL_KEYS;
extern const Fields ACTOR_KEYS; /* and those of a spawn */
extern const Fields PLAYER_KEYS;
extern const Fields SUBJECT_FIELDS;
extern const Fields CONDITION_KEYS;
extern const Fields WINDOW_FIELDS;
extern const Fields STAGE_KEYS;
extern const Fields STEP_FIELDS;
extern const Fields STEP_KEYS;
