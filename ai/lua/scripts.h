/*
 * What a world's Lua files define: nodes, functions for expressions, and rules. Shared and immutable.
 *
 * It holds no Lua state. The files are run once as content loads, to make this, and again by each simulation, which
 * finds the same definitions in the same order.
 */
#pragma once

#include "ai/lua/sandbox.h"
#include "ai/script/functions.h"
#include "ai/task.h"

typedef enum {
    SCRIPTED_ACTION,
    SCRIPTED_CONDITION,
    SCRIPTED_CONSIDERATION,
    RULE_DAMAGE,
    RULE_DEATH,
    RULE_JOIN,
    RULE_LEAVE,
    RULE_COMMAND,
    RULE_EVENT,
    RULE_LINE,
    RULE_TIMER,
    SCRIPTED_KIND_COUNT,
} ScriptedKind;

typedef enum { DATA_BOOL, DATA_INTEGER, DATA_NUMBER, DATA_TEXT, DATA_ENTITY, DATA_POSITION, DATA_DURATION } DataType;

/* An action has all three. Anything else has only the first. */
typedef enum { STAGE_MAIN, STAGE_START, STAGE_HALT, STAGE_COUNT } ScriptStage;

typedef struct Scripted {
    ScriptedKind kind;
    const char *name; /* of a node, a function, a command or an event; otherwise of its kind */
    Location at;
    uint32_t number;    /* its place among the world's */
    bool hides_builtin; /* npcd has a node or a function of this name */

    /* Of a node. */
    TaskType task;
    DataType port_types[MAX_PORTS];
    const void *blank_ports; /* they start with a pointer to this definition; see nodes.h */
    const Key *memory;       /* each with its offset in the task's */
    uint32_t memory_count;
    const Key *const *watched;
    uint32_t watched_count;
    EventSet events;    /* that an action waits for, or the one that a rule is for */
    uint64_t signature; /* of all that a brain's layout and a running action depend on, which is not its code */

    /* Of a consideration. */
    Function function;
    DataType takes[MAX_OPERANDS];
    Key result;

    float period_s; /* of a timer */
} Scripted;

typedef struct {
    const char *name;
    Value value;
} LuaConstant;

typedef struct LuaScripts {
    const LuaFile *files;
    const LuaConstant *constants;
    const Scripted *items;
    uint32_t file_count, constant_count, count;
    LuaLimits limits; /* of a call */
    uint32_t budget;  /* steps in a tick */
} LuaScripts;

/* A key that is on no board, and takes values as a declared one of that type does. */
Key scripted_key(const char *name, DataType type);
