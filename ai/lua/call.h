/* One call into a script, and what the functions of `npcd` can reach during it. Private to ai/lua/ and config/lua/. */
#pragma once

#include "ai/lua/effects.h"
#include "ai/lua/scripting.h"
#include "ai/lua/scripts.h"
#include "ai/lua/turns.h"

/* A bit for each kind of code. */
typedef enum {
    IN_LOADING = 1,
    IN_ACTION = 2,
    IN_QUESTION = 4, /* a condition or a consideration */
    IN_RULE = 8,
    IN_BRAIN = IN_ACTION | IN_QUESTION,
    IN_PLAY = IN_BRAIN | IN_RULE,
    IN_ANY = IN_PLAY | IN_LOADING,
} Occasion;

/* An entry of a board as it was before a call wrote it. */
typedef struct {
    Entry *entry;
    const Key *key;
    uint32_t slot;
    uint8_t bytes[sizeof(Entry) + MAX_DECLARED_TEXT_BYTES];
} Overwritten;

typedef struct Scripting {
    Sandbox *sandbox;
    const LuaScripts *scripts;
    struct Ai *ai;
    int (*functions)[STAGE_COUNT]; /* by definition: references in the registry, or LUA_REFNIL */
    uint32_t kinds;                /* a bit for each ScriptedKind that there is */
    Turns turns;

    /* Counted afresh in each tick, so they are not state. */
    Tick counted_tick;
    uint64_t *spent; /* by definition: steps taken outside turns to think */
    uint32_t rule_draws;

    ARRAY_OF(Overwritten) overwritten; /* by the call that is running */
    RuleEffects effects;
    Fault printed[MAX_PRINTS_KEPT];
    uint32_t printed_count;
    TextBuffer result; /* the text that a consideration last gave */
} Scripting;

typedef struct {
    Occasion occasion;
    Scripting *scripting; /* NULL while loading, as are all below */
    const World *world;
    const Scripted *scripted;
    ScriptStage stage;
    EntityId subject;     /* the agent, or whom a rule is about; may be nobody */
    Mind *mind;           /* NULL in a rule */
    const TaskCall *task; /* NULL unless it is a node */
    void *details;        /* for the body */

    bool has_drawn;
    Random random;
} Call;

static inline Call *call_of(lua_State *lua)
{
    return sandbox_of(lua)->context;
}

/*
 * Runs `body`, which pushes the script's function and its arguments, calls it and reads what it gave. If that fails,
 * all that it wrote, sent and queued is undone, and the outcome says where and why.
 */
bool call_run(Call *call, lua_CFunction body, LuaOutcome *outcome);

/* The same, and reports a failure as a fault. */
bool call_run_or_fault(Call *call, lua_CFunction body);

void call_push_function(lua_State *lua);

/* Must come before any write to an entry. `slot` is that of the agent whose board it is, or whose squad's. */
void call_note_write(lua_State *lua, Entry *entry, const Key *key, uint32_t slot);

/* Raises an error if the turn has sent too many commands or requests. */
void call_expect_sent(lua_State *lua, bool is_sent);

/* The number of the thing of that kind, a PlaceKind or a NAME_OF_, that the argument names. */
uint16_t call_read_name(lua_State *lua, int index, uint32_t kind);
EventId call_read_event(lua_State *lua, int index);
