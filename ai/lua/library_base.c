/* The basic functions. Tables are walked in the order of their keys, as that of their hashes differs from run to run.
 */
#include "ai/lua/freeze.h"
#include "ai/lua/library.h"
#include "ai/lua/operators.h"

#include <lualib.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS_PER_ERROR = 100, STEPS_PER_KEY = 8 };

void library_keep(lua_State *lua, const char *const *names)
{
    for (; *names; names++) {
        lua_getfield(lua, -2, *names);
        lua_setfield(lua, -2, *names);
    }
}

typedef enum { RANK_BOOLEAN, RANK_NUMBER, RANK_TEXT, RANK_ENTITY, RANK_NONE } Rank;

typedef struct {
    Rank rank;
    bool is_fraction;
    lua_Integer whole; /* also of a boolean or an entity */
    double number;
    const char *text; /* the table keeps it alive */
    size_t length;
} SortKey;

static SortKey sort_key_of(lua_State *lua, int index)
{
    SortKey key = {RANK_NONE};
    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN:
        return (SortKey){RANK_BOOLEAN, .whole = lua_toboolean(lua, index)};
    case LUA_TNUMBER:
        return (SortKey){RANK_NUMBER, !lua_isinteger(lua, index), lua_tointeger(lua, index), lua_tonumber(lua, index)};
    case LUA_TSTRING:
        key.rank = RANK_TEXT;
        key.text = lua_tolstring(lua, index, &key.length);
        return key;
    case LUA_TLIGHTUSERDATA:
        return (SortKey){RANK_ENTITY, .whole = (lua_Integer)(uintptr_t)lua_touserdata(lua, index)};
    default:
        return key;
    }
}

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(const void *one, const void *other)
{
    const SortKey *a = one, *b = other;
    if (a->rank != b->rank)
        return ORDER_OF(a->rank, b->rank);
    if (a->rank == RANK_TEXT) {
        int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
        return order != 0 ? order : ORDER_OF(a->length, b->length);
    }
    if (a->number != b->number)
        return ORDER_OF(a->number, b->number);
    return a->whole != b->whole ? ORDER_OF(a->whole, b->whole) : ORDER_OF(a->is_fraction, b->is_fraction);
}

static void push_key(lua_State *lua, const SortKey *key)
{
    if (key->rank == RANK_BOOLEAN)
        lua_pushboolean(lua, key->whole != 0);
    else if (key->rank == RANK_TEXT)
        lua_pushlstring(lua, key->text, key->length);
    else if (key->rank == RANK_ENTITY)
        lua_pushlightuserdata(lua, (void *)(uintptr_t)key->whole); /* NOLINT(performance-no-int-to-ptr) */
    else if (key->is_fraction)
        lua_pushnumber(lua, key->number);
    else
        lua_pushinteger(lua, key->whole);
}

/* It looks at all before it charges or objects, so that neither depends on the order in which it met them. */
static size_t count_keys(lua_State *lua, int table, uint64_t steps_each)
{
    size_t count = 0, text_bytes = 0;
    bool has_order = true;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        SortKey key = sort_key_of(lua, -2);
        has_order &= key.rank != RANK_NONE;
        text_bytes += key.length;
        count++;
    }
    sandbox_charge(lua, (count + text_bytes / LUAL_BUFFERSIZE) * steps_each);
    if (!has_order)
        sandbox_error(lua, "this table has a key that is a table, a function or a position, and those have no order "
                           "that would be the same in every run; keep them in a list");
    return count;
}

static int next_in_order(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    freeze_push_contents(lua, 1);
    count_keys(lua, 3, 2);
    SortKey last = sort_key_of(lua, 2), least = {RANK_NONE};
    for (lua_pushnil(lua); lua_next(lua, 3); lua_pop(lua, 1)) {
        SortKey key = sort_key_of(lua, -2);
        if ((lua_isnil(lua, 2) || compare_keys(&key, &last) > 0) && compare_keys(&key, &least) < 0)
            least = key;
    }
    if (least.rank == RANK_NONE) {
        lua_pushnil(lua);
        return 1;
    }
    push_key(lua, &least);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, 3);
    return 2;
}

/* It captures the contents, a list of their keys, and how many it has given. A key that was cleared is passed over. */
static int step_through_keys(lua_State *lua)
{
    lua_Integer given = lua_tointeger(lua, lua_upvalueindex(3));
    while (lua_rawgeti(lua, lua_upvalueindex(2), ++given) != LUA_TNIL) {
        lua_pushinteger(lua, given);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL)
            return 2;
        lua_pop(lua, 2);
    }
    return 1;
}

static int pairs_in_order(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_insert(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    freeze_push_contents(lua, 1);
    size_t count = count_keys(lua, 2, STEPS_PER_KEY), used = 0;
    SortKey *keys = lua_newuserdatauv(lua, count * sizeof *keys, 0);
    for (lua_pushnil(lua); lua_next(lua, 2); lua_pop(lua, 1))
        keys[used++] = sort_key_of(lua, -2);
    qsort(keys, count, sizeof *keys, compare_keys);

    lua_pushvalue(lua, 2);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_key(lua, &keys[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, step_through_keys, 3);
    return 1;
}

/* Calls the function at `first` with all above it. Charging afterwards passes on any excess. */
static bool call_protected(lua_State *lua, int first)
{
    bool is_well = lua_pcall(lua, lua_gettop(lua) - first, LUA_MULTRET, 0) == LUA_OK;
    luaL_checkstack(lua, 2, NULL);
    sandbox_charge(lua, is_well ? 1 : STEPS_PER_ERROR);
    return is_well;
}

static int try_call(lua_State *lua)
{
    luaL_checkany(lua, 1);
    lua_pushboolean(lua, call_protected(lua, 1));
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

/* The handler runs once the stack has unwound. Where Lua would run it, inside the hook, no steps would be counted. */
static int try_call_with_handler(lua_State *lua)
{
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_remove(lua, 2);
    lua_insert(lua, 1);
    bool is_well = call_protected(lua, 2);
    if (is_well)
        lua_remove(lua, 1);
    else
        call_protected(lua, 1);
    lua_pushboolean(lua, is_well);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

void library_push_as_text(lua_State *lua, int index)
{
    index = lua_absindex(lua, index);
    if (luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
        lua_pop(lua, 1);
    } else if (lua_istable(lua, index) || lua_isfunction(lua, index) || lua_isuserdata(lua, index)) {
        lua_pushstring(lua, luaL_typename(lua, index));
        return;
    }
    luaL_tolstring(lua, index, NULL);
}

static int to_text(lua_State *lua)
{
    luaL_checkany(lua, 1);
    library_push_as_text(lua, 1);
    return 1;
}

static int raw_get(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checkany(lua, 2);
    freeze_push_contents(lua, 1);
    lua_pushvalue(lua, 2);
    lua_rawget(lua, -2);
    return 1;
}

static int raw_set(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checkany(lua, 3);
    freeze_expect_writable(lua, 1);
    lua_settop(lua, 3);
    lua_rawset(lua, 1);
    return 1;
}

static int raw_length(lua_State *lua)
{
    luaL_argexpected(lua, lua_istable(lua, 1) || lua_type(lua, 1) == LUA_TSTRING, 1, "table or string");
    freeze_push_contents(lua, 1);
    lua_pushinteger(lua, lua_istable(lua, 1) ? operators_raw_length(lua, -1) : luaL_len(lua, 1));
    return 1;
}

void library_open_base(lua_State *lua)
{
    static const char *const KEPT[] = {"assert",   "error", "ipairs",   "rawequal", "select",
                                       "tonumber", "type",  "_VERSION", NULL};
    static const luaL_Reg OWN[] = {
        {"next", next_in_order},
        {"pairs", pairs_in_order},
        {"pcall", try_call},
        {"xpcall", try_call_with_handler},
        {"tostring", to_text},
        {"rawget", raw_get},
        {"rawset", raw_set},
        {"rawlen", raw_length},
        {"getmetatable", freeze_get_metatable},
        {"setmetatable", freeze_set_metatable},
        {NULL, NULL},
    };

    /* Lua's own go into the state's table of globals, which no script is given. */
    lua_pushcfunction(lua, luaopen_base);
    lua_call(lua, 0, 1);
    lua_pushvalue(lua, -2);
    library_keep(lua, KEPT);
    luaL_setfuncs(lua, OWN, 0);
    lua_pop(lua, 2);
}
