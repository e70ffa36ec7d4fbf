/*
 * Two of Lua's operators would make a replay differ. `#` of a list with holes depends on how the table happened to
 * grow, and so on hashes; `^` is libm's. Lua calls no metamethod for either on plain values, so a script is respelt as
 * it is compiled, and booleans are given a __pow:
 *
 *     #x       true^x          gives the length
 *     a ^ b    a ^false^ b     false^b notes the exponent, and gives a marker whose own __pow raises a to it
 *
 * `^` groups to the right and is all that binds tighter than `#`, so neither changes how anything parses, and no line
 * moves. Private to ai/lua/; all of it is within a run.
 */
#pragma once

#include "ai/lua/sandbox.h"

/* Before any script runs, once for a state. */
void operators_open(lua_State *lua);

/* Pushes the file as a function, or raises its syntax error. */
void operators_compile(lua_State *lua, const LuaFile *file);

/* In place of lua_rawlen, for a table. It depends only on which items there are. */
lua_Integer operators_raw_length(lua_State *lua, int table);

/* In place of luaL_len. */
lua_Integer operators_length(lua_State *lua, int index);
