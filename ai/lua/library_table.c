/*
 * The table library. Lua's own would loop uncounted over any range that it was given or that __len made up, and its
 * sort picks pivots by the clock.
 */
#include "ai/lua/library.h"
#include "ai/lua/operators.h"

static lua_Integer length_of_first(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_Integer length = operators_length(lua, 1);
    luaL_argcheck(lua, length >= 0 && length < LUA_MAXINTEGER, 1, "its length is out of range");
    return length;
}

/* How many there are from `first` to `last`, having charged for each. */
static lua_Integer charge_for_range(lua_State *lua, lua_Integer first, lua_Integer last)
{
    if (last < first)
        return 0;
    sandbox_charge(lua, (uint64_t)last - (uint64_t)first);
    return last - first + 1;
}

typedef struct {
    int table;
    lua_Integer first;
} Run;

/* The runs may overlap. */
static void copy_run(lua_State *lua, Run from, Run to, lua_Integer count)
{
    for (lua_Integer i = 0; i < count; i++) {
        lua_Integer offset = to.first > from.first ? count - 1 - i : i;
        lua_geti(lua, from.table, from.first + offset);
        lua_seti(lua, to.table, to.first + offset);
    }
}

static int insert(lua_State *lua)
{
    lua_Integer length = length_of_first(lua);
    if (lua_gettop(lua) != 2 && lua_gettop(lua) != 3)
        sandbox_error(lua, "table.insert takes a table and a value, or a table, a position and a value");
    lua_Integer place = lua_gettop(lua) == 3 ? luaL_checkinteger(lua, 2) : length + 1;
    luaL_argcheck(lua, place >= 1 && place <= length + 1, 2, "position out of bounds");
    if (place <= length)
        copy_run(lua, (Run){1, place}, (Run){1, place + 1}, charge_for_range(lua, place, length));
    lua_seti(lua, 1, place);
    return 0;
}

static int remove_one(lua_State *lua)
{
    lua_Integer length = length_of_first(lua);
    lua_Integer place = luaL_optinteger(lua, 2, length);
    luaL_argcheck(lua, place == length || (place >= 1 && place <= length + 1), 2, "position out of bounds");
    lua_geti(lua, 1, place);
    if (place < length)
        copy_run(lua, (Run){1, place + 1}, (Run){1, place}, charge_for_range(lua, place + 1, length));
    lua_pushnil(lua);
    lua_seti(lua, 1, place < length ? length : place);
    return 1;
}

static int move(lua_State *lua)
{
    int target = lua_isnoneornil(lua, 5) ? 1 : 5;
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checktype(lua, target, LUA_TTABLE);
    lua_Integer first = luaL_checkinteger(lua, 2), to = luaL_checkinteger(lua, 4);
    lua_Integer count = charge_for_range(lua, first, luaL_checkinteger(lua, 3));
    luaL_argcheck(lua, to <= LUA_MAXINTEGER - count, 4, "the destination is out of range");
    copy_run(lua, (Run){1, first}, (Run){target, to}, count);
    lua_pushvalue(lua, target);
    return 1;
}

static int concat(lua_State *lua)
{
    lua_Integer length = length_of_first(lua);
    size_t joint_length;
    const char *joint = luaL_optlstring(lua, 2, "", &joint_length);
    lua_Integer first = luaL_optinteger(lua, 3, 1);
    lua_Integer count = charge_for_range(lua, first, luaL_optinteger(lua, 4, length));

    luaL_Buffer buffer;
    luaL_buffinit(lua, &buffer);
    for (lua_Integer i = 0; i < count; i++) {
        luaL_addlstring(&buffer, joint, i > 0 ? joint_length : 0);
        lua_geti(lua, 1, first + i);
        if (!lua_isstring(lua, -1))
            sandbox_error(lua, "table.concat takes texts and numbers, and item %lld is a %s", first + i,
                          luaL_typename(lua, -1));
        luaL_addvalue(&buffer);
        if (luaL_bufflen(&buffer) > MAX_STRING_BYTES)
            sandbox_exceed(lua, EXCESS_TEXT);
    }
    luaL_pushresult(&buffer);
    return 1;
}

static int pack(lua_State *lua)
{
    int count = lua_gettop(lua);
    sandbox_charge(lua, (uint64_t)count);
    lua_createtable(lua, count, 1);
    for (int i = 1; i <= count; i++) {
        lua_pushvalue(lua, i);
        lua_rawseti(lua, -2, i);
    }
    lua_pushinteger(lua, count);
    lua_setfield(lua, -2, "n");
    return 1;
}

static int unpack(lua_State *lua)
{
    lua_Integer length = length_of_first(lua);
    lua_Integer first = luaL_optinteger(lua, 2, 1);
    lua_Integer count = charge_for_range(lua, first, luaL_optinteger(lua, 3, length));
    if (count > MAX_VALUES_PASSED)
        sandbox_exceed(lua, EXCESS_VALUES);
    luaL_checkstack(lua, (int)count, NULL);
    for (lua_Integer i = 0; i < count; i++)
        lua_geti(lua, 1, first + i);
    return (int)count;
}

enum { SORTED = 1, COMPARER, SPARE };

/* Of the two values on the top of the stack, whether the upper must come before the lower. */
static bool is_out_of_order(lua_State *lua)
{
    if (lua_isnil(lua, COMPARER))
        return lua_compare(lua, -1, -2, LUA_OPLT);
    lua_pushvalue(lua, COMPARER);
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -4);
    lua_call(lua, 2, 1);
    bool answer = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return answer;
}

/* From `first` to `last`. It is a merge sort, and so keeps the order of equals. */
static void sort_range(lua_State *lua, lua_Integer first, lua_Integer last)
{
    if (first >= last)
        return;
    lua_Integer middle = first + (last - first) / 2, left_count = middle - first + 1;
    sort_range(lua, first, middle);
    sort_range(lua, middle + 1, last);
    sandbox_charge(lua, 2 * (uint64_t)(last - first + 1));

    copy_run(lua, (Run){SORTED, first}, (Run){SPARE, 1}, left_count);
    for (lua_Integer left = 1, right = middle + 1, out = first; left <= left_count; out++) {
        lua_geti(lua, SPARE, left);
        bool takes_right = false;
        if (right <= last) {
            lua_geti(lua, SORTED, right);
            takes_right = is_out_of_order(lua);
            lua_remove(lua, takes_right ? -2 : -1);
        }
        lua_seti(lua, SORTED, out);
        right += takes_right;
        left += !takes_right;
    }
}

static int sort(lua_State *lua)
{
    lua_Integer length = charge_for_range(lua, 1, length_of_first(lua));
    if (!lua_isnoneornil(lua, COMPARER))
        luaL_checktype(lua, COMPARER, LUA_TFUNCTION);
    lua_settop(lua, COMPARER);
    lua_createtable(lua, (int)(length / 2 + 1), 0);
    sort_range(lua, 1, length);
    return 0;
}

void library_open_table(lua_State *lua)
{
    static const luaL_Reg OWN[] = {{"insert", insert}, {"remove", remove_one}, {"move", move}, {"concat", concat},
                                   {"pack", pack},     {"unpack", unpack},     {"sort", sort}, {NULL, NULL}};
    lua_newtable(lua);
    luaL_setfuncs(lua, OWN, 0);
    lua_setfield(lua, -2, "table");
}
