/*
 * What a search for one of Lua's patterns will cost.
 *
 * Lua's matcher backtracks, can take exponential time, and cannot be interrupted. So the search is first rehearsed
 * here, trying the same things in the same order and charging a step for each, and Lua makes it only if it was
 * affordable.
 */
#pragma once

#include "ai/lua/sandbox.h"

typedef enum {
    SEARCH_FIRST,      /* find and match */
    SEARCH_EVERY,      /* gsub */
    SEARCH_UNANCHORED, /* gmatch, to which ^ is an ordinary character */
} SearchKind;

/* Returns how many matches there are. Where the pattern is malformed it stops, as Lua's matcher will. */
uint32_t pattern_rehearse(lua_State *lua, Bytes subject, size_t start, Bytes pattern, SearchKind kind);
