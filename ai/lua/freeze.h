/*
 * Makes tables read-only, so that no call can leave anything behind for the next. All of it is within a run.
 *
 * Lua calls __newindex only for a key that is absent. So a frozen table is emptied, its contents go to a *shadow* that
 * no script can reach, and a *guard*, as its metatable, reads from the shadow and refuses writes. It keeps its identity
 * and its own metamethods.
 */
#pragma once

#include "ai/lua/sandbox.h"

/* Is given each Lua function that is reachable, on the top of the stack, and leaves the stack as it was. */
typedef void (*FunctionVisitor)(lua_State *lua);

/* Before any other, once for a state. */
void freeze_open(lua_State *lua);

/*
 * Freezes all that can be reached from the value on the top of the stack, which it pops: by keys, values, metatables
 * and captured variables. Raises an error for what cannot be frozen, such as an iterator. The visitor may be NULL.
 */
void freeze_all(lua_State *lua, FunctionVisitor visit);

/* Pushes what holds a table's contents: its shadow, or else itself. */
void freeze_push_contents(lua_State *lua, int index);

/* Raises an error if the table is frozen. */
void freeze_expect_writable(lua_State *lua, int index);

/* getmetatable and setmetatable, which hide guards and shadows, and refuse metamethods that depend on the collector. */
int freeze_get_metatable(lua_State *lua);
int freeze_set_metatable(lua_State *lua);

/* The __index of a file's globals, which refuses names that have no value. */
int freeze_refuse_unknown_global(lua_State *lua);

/* Why scripts do without one of Lua's usual globals, or NULL. */
const char *freeze_reason_for_lack(const char *name);
