/*
 * As much of Lua's standard library as is safe here. What would differ from run to run is replaced, and whatever loops
 * in C charges steps for it. Private to ai/lua/; all of it is within a run.
 */
#pragma once

#include "ai/lua/sandbox.h"

/* Each adds its names to the table of globals on the top of the stack. */
void library_open_base(lua_State *lua);
void library_open_table(lua_State *lua);
void library_open_text(lua_State *lua);
void library_open_math(lua_State *lua, lua_CFunction random);

/* Sets each name in the table on the top of the stack to what it is in the table under that. The list ends with NULL.
 */
void library_keep(lua_State *lua, const char *const *names);

/* Pushes what math.pow would give, and returns 1. */
int library_give_power(lua_State *lua, double base, double power);

/* As tostring does: with no address in it. */
void library_push_as_text(lua_State *lua, int index);
