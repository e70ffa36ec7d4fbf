#include "ai/lua/freeze.h"

#include "ai/lua/operators.h"

#include <string.h>

enum { STEPS_PER_ENTRY = 4 };

/* Their addresses are keys in the registry, of tables that lead from a frozen table to something, or back. */
static const char SHADOWS, OWNERS, METATABLES;

void freeze_open(lua_State *lua)
{
    const char *const keys[] = {&SHADOWS, &OWNERS, &METATABLES};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        lua_newtable(lua);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, keys[i]);
    }
}

/* Pushes what the value at `index` leads to, or nil. */
static bool push_related(lua_State *lua, const char *relation, int index)
{
    index = lua_absindex(lua, index);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, relation);
    lua_pushvalue(lua, index);
    bool is_found = lua_rawget(lua, -2) != LUA_TNIL;
    lua_remove(lua, -2);
    return is_found;
}

static void relate(lua_State *lua, const char *relation, int from, int to)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, relation);
    lua_pushvalue(lua, from);
    lua_pushvalue(lua, to);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

static bool is_frozen(lua_State *lua, int index)
{
    bool has_shadow = push_related(lua, &SHADOWS, index);
    lua_pop(lua, 1);
    return has_shadow;
}

void freeze_push_contents(lua_State *lua, int index)
{
    index = lua_absindex(lua, index);
    if (!push_related(lua, &SHADOWS, index))
        lua_copy(lua, index, -1);
}

#define WHERE_STATE_GOES "use a local, or to keep a value, a key of the blackboard or an action's memory"

static int refuse_write(lua_State *lua)
{
    if (lua_type(lua, 2) == LUA_TSTRING)
        sandbox_error(lua, "cannot set '%.60s': globals, and tables that were made while loading, are read-only; %s",
                      lua_tostring(lua, 2), WHERE_STATE_GOES);
    sandbox_error(lua, "this table was made while loading, and is read-only; %s", WHERE_STATE_GOES);
}

void freeze_expect_writable(lua_State *lua, int index)
{
    if (is_frozen(lua, index)) {
        lua_settop(lua, 0);
        refuse_write(lua);
    }
}

const char *freeze_reason_for_lack(const char *name)
{
    static const char *const LACKS[][2] = {
        {"io", "scripts cannot reach files"},
        {"dofile", "scripts cannot reach files; share code with require"},
        {"loadfile", "scripts cannot reach files; share code with require"},
        {"package", "scripts cannot reach files; share code with require"},
        {"load", "scripts cannot compile code; share it with require"},
        {"os", "scripts have no clock or system; the world's time is npcd.time()"},
        {"debug", "it would get round the limits"},
        {"collectgarbage", "npcd collects between calls"},
        {"coroutine", "a checkpoint could not hold one; use an action's tick and memory"},
    };
    for (size_t i = 0; i < COUNT_OF(LACKS); i++) {
        if (strcmp(name, LACKS[i][0]) == 0)
            return LACKS[i][1];
    }
    return NULL;
}

int freeze_refuse_unknown_global(lua_State *lua)
{
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "?";
    const char *reason = freeze_reason_for_lack(name);
    if (reason)
        sandbox_error(lua, "there is no '%s': %s", name, reason);
    sandbox_error(lua, "there is no variable '%.60s'; check its spelling, or declare it with local", name);
}

static void check_metamethods(lua_State *lua, int contents)
{
    static const char UNCOUNTED[] = "which would act outside the script's own steps";
    static const char *const REFUSED[][2] = {
        {"__gc", UNCOUNTED}, {"__mode", UNCOUNTED}, {"__close", UNCOUNTED}, {"__pow", "as ^ is only for numbers"}};
    for (size_t i = 0; i < COUNT_OF(REFUSED); i++) {
        lua_pushstring(lua, REFUSED[i][0]);
        if (lua_rawget(lua, contents) != LUA_TNIL)
            sandbox_error(lua, "a metatable cannot have %s, %s; remove it", REFUSED[i][0], REFUSED[i][1]);
        lua_pop(lua, 1);
    }
}

/* Pushes the metatable that a script gave the table, or nil. */
static bool push_own_metatable(lua_State *lua, int index)
{
    if (is_frozen(lua, index))
        return push_related(lua, &METATABLES, index);
    if (!lua_getmetatable(lua, index)) {
        lua_pushnil(lua);
        return false;
    }
    if (push_related(lua, &OWNERS, -1))
        lua_remove(lua, -2);
    else
        lua_pop(lua, 1);
    return true;
}

int freeze_get_metatable(lua_State *lua)
{
    luaL_checkany(lua, 1);
    if (!lua_istable(lua, 1))
        lua_pushnil(lua);
    else if (luaL_getmetafield(lua, 1, "__metatable") == LUA_TNIL)
        push_own_metatable(lua, 1);
    return 1;
}

/* Lua looks for metamethods without __index, so in place of a frozen metatable it must be given the shadow. */
int freeze_set_metatable(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    freeze_expect_writable(lua, 1);
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL)
        sandbox_error(lua, "this table's metatable is protected by __metatable");
    lua_settop(lua, 2);
    freeze_push_contents(lua, 2);
    if (lua_istable(lua, 3))
        check_metamethods(lua, 3);
    lua_setmetatable(lua, 1);
    lua_settop(lua, 1);
    return 1;
}

/* What has been found, as a list and as a set, by their places on the stack. */
typedef struct {
    lua_State *lua;
    int list, set;
    lua_Integer count;
} Walk;

/* Pops a value. */
static void meet(Walk *walk)
{
    lua_State *lua = walk->lua;
    sandbox_charge(lua, STEPS_PER_ENTRY);
    lua_pushvalue(lua, -1);
    bool is_new = lua_rawget(lua, walk->set) == LUA_TNIL;
    lua_pop(lua, 1);
    if (!is_new || !(lua_isfunction(lua, -1) || (lua_istable(lua, -1) && !is_frozen(lua, -1)))) {
        lua_pop(lua, 1);
        return;
    }
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, walk->list, ++walk->count);
    lua_pushboolean(lua, true);
    lua_rawset(lua, walk->set);
}

static void look_into_table(Walk *walk, int table)
{
    lua_State *lua = walk->lua;
    for (lua_pushnil(lua); lua_next(lua, table);) {
        meet(walk);
        lua_pushvalue(lua, -1);
        meet(walk);
    }
    push_own_metatable(lua, table);
    meet(walk);
}

/* The library's closures capture one function or nothing. Any other C closure is an iterator, and has a position. */
static void look_into_function(Walk *walk, int function, FunctionVisitor visit)
{
    lua_State *lua = walk->lua;
    if (lua_iscfunction(lua, function)) {
        if (lua_getupvalue(lua, function, 2))
            sandbox_error(lua, "an iterator of pairs or gmatch is kept from loading, and would remember its place; "
                               "make it in the function that uses it");
        return;
    }
    if (visit)
        visit(lua);
    for (int i = 1; lua_getupvalue(lua, function, i); i++)
        meet(walk);
}

static void copy_entries(lua_State *lua, int from, int to)
{
    for (lua_pushnil(lua); lua_next(lua, from);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, to);
    }
}

static void make_shadow(lua_State *lua, int table)
{
    push_own_metatable(lua, table);
    relate(lua, &METATABLES, table, table + 1);
    lua_newtable(lua);
    copy_entries(lua, table, table + 2);
    relate(lua, &SHADOWS, table, table + 2);
    relate(lua, &OWNERS, table + 2, table);
}

static int give_length(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(1));
    return 1;
}

/* The script's own __index must be given the frozen table, and never the shadow. */
static int index_then_ask(lua_State *lua)
{
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL)
        return 1;
    lua_settop(lua, 2);
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_insert(lua, 1);
    lua_call(lua, 2, 1);
    return 1;
}

static void guard_reads(lua_State *lua, int guard, int shadow)
{
    lua_pushvalue(lua, shadow);
    int kind = lua_getfield(lua, guard, "__index");
    if (kind == LUA_TNIL) {
        lua_pop(lua, 1);
    } else if (kind == LUA_TTABLE || lua_tocfunction(lua, -1) == freeze_refuse_unknown_global) {
        lua_createtable(lua, 0, 1);
        lua_insert(lua, -2);
        lua_setfield(lua, -2, "__index");
        lua_setmetatable(lua, shadow);
    } else {
        lua_pushcclosure(lua, index_then_ask, 2);
    }
    lua_setfield(lua, guard, "__index");
}

static void make_guard(lua_State *lua, int table)
{
    int shadow = table + 1, guard = table + 2;
    freeze_push_contents(lua, table);
    lua_newtable(lua);
    if (push_own_metatable(lua, table)) {
        freeze_push_contents(lua, -1);
        check_metamethods(lua, lua_gettop(lua));
        copy_entries(lua, lua_gettop(lua), guard);
    }
    guard_reads(lua, guard, shadow);
    lua_pushcfunction(lua, refuse_write);
    lua_setfield(lua, guard, "__newindex");
    if (lua_getfield(lua, guard, "__len") == LUA_TNIL) {
        lua_pushinteger(lua, operators_raw_length(lua, table));
        lua_pushcclosure(lua, give_length, 1);
        lua_setfield(lua, guard, "__len");
    }

    lua_settop(lua, guard);
    lua_setmetatable(lua, table);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_copy(lua, -2, -1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
}

static void for_each_table(const Walk *walk, void (*change)(lua_State *lua, int table))
{
    for (lua_Integer i = 1; i <= walk->count; i++) {
        if (lua_rawgeti(walk->lua, walk->list, i) == LUA_TTABLE)
            change(walk->lua, walk->set + 1);
        lua_settop(walk->lua, walk->set);
    }
}

void freeze_all(lua_State *lua, FunctionVisitor visit)
{
    int root = lua_gettop(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_newtable(lua);
    lua_newtable(lua);
    Walk walk = {lua, root + 1, root + 2};
    lua_pushvalue(lua, root);
    meet(&walk);
    for (lua_Integer i = 1; i <= walk.count; i++) {
        if (lua_rawgeti(lua, walk.list, i) == LUA_TTABLE)
            look_into_table(&walk, walk.set + 1);
        else
            look_into_function(&walk, walk.set + 1, visit);
        lua_settop(lua, walk.set);
    }

    /* A table may be another's metatable, so none is emptied until all have been copied. */
    for_each_table(&walk, make_shadow);
    for_each_table(&walk, make_guard);
    lua_settop(lua, root - 1);
}
