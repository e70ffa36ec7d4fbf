/* The functions of the table `npcd`. Each file of them ends with the table of its own. */
#pragma once

#include "ai/lua/call.h"

/* What a function's first argument names, besides the kinds of binder.h. */
enum { NAME_OF_EVENT = NAME_KIND_COUNT, NAME_OF_NOTHING };

typedef struct {
    const char *name;
    const char *parameters; /* as the manual shows them */
    const char *help;
    Occasion occasions; /* where it may be called */
    lua_CFunction function;
    uint32_t first_names; /* where that is written out, it is declared or checked as content loads */
} ApiFunction;

typedef struct {
    const ApiFunction *functions;
    uint32_t count;
} ApiFamily;

extern const ApiFamily DEFINING_API, COMMON_API, ACTION_API, RULE_API;

/* NULL past the last one. */
const ApiFunction *api_at(uint32_t index);

/* "actions and rules", and so on. */
const char *api_describe_occasions(Occasion occasions);

/* Pushes the table. */
void api_push(lua_State *lua, const LuaScripts *scripts);

/* math.random and print. */
int api_random(lua_State *lua);
int api_print(lua_State *lua);

/* These are in both actions and rules, and work differently in each. */
int action_say(lua_State *lua);
int action_noise(lua_State *lua);
int action_raise(lua_State *lua);
int rule_say(lua_State *lua);
int rule_noise(lua_State *lua);
int rule_raise(lua_State *lua);

#define LOUDEST_M 10000.0
#define LONGEST_S 1e6
#define LARGEST_AMOUNT 1e9

/* The argument as a place that must be known. */
Vec3 api_read_known_place(lua_State *lua, int index);
