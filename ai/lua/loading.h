/*
 * Running a world's files in a new state. Each has globals of its own, and calls the functions of `npcd` that define
 * things. Those only make a list here; config/lua/ checks it.
 *
 * Loading has no random numbers and no world, so it gives the same list every time.
 */
#pragma once

#include "ai/lua/freeze.h"
#include "ai/lua/scripts.h"

/* A state with the library in it. It reads the files and the constants, which must outlive the result. */
Sandbox *loading_begin(const LuaScripts *scripts);

/* Does nothing to a file that another has required already. */
bool loading_run_file(Sandbox *sandbox, uint32_t file, LuaLimits limits, LuaOutcome *outcome);

/* Freezes all that the definitions can reach. The visitor, which may be NULL, finds `details` in its Call. */
bool loading_finish(Sandbox *sandbox, FunctionVisitor visit, void *details, LuaLimits limits, LuaOutcome *outcome);

/* The rest are within a run. */

typedef struct {
    ScriptedKind kind;
    Location at;
} Definition;

uint32_t loading_count(lua_State *lua);

/* Pushes its name, or a timer's period, or nil; and then its table, or for a rule its function. */
Definition loading_push_definition(lua_State *lua, uint32_t number);

/* Or nil, if it has none for that stage. */
void loading_push_function(lua_State *lua, uint32_t number, ScriptStage stage);

/* Pushes the table that was given to one call of npcd.declare. False past the last. */
bool loading_push_declaration(lua_State *lua, uint32_t number, Location *at);

/* As the function that defines one is called. */
const char *loading_kind_name(ScriptedKind kind);
