#include "ai/lua/operators.h"

#include "ai/lua/library.h"

#include <stdio.h>
#include <string.h>

enum { LOOKUPS_PER_STEP = 4 };

static bool has_item(lua_State *lua, int table, lua_Integer number)
{
    bool is_there = lua_rawgeti(lua, table, number) != LUA_TNIL;
    lua_pop(lua, 1);
    return is_there;
}

/* Like Lua's, it finds an item that has none after it: by doubling until one is missing, and then halving the gap. */
lua_Integer operators_raw_length(lua_State *lua, int table)
{
    lua_Integer present = 0, missing = 1;
    uint64_t lookups = 0;
    for (; missing <= LUA_MAXINTEGER / 2 && has_item(lua, table, missing); lookups++) {
        present = missing;
        missing *= 2;
    }
    for (; missing - present > 1; lookups++) {
        lua_Integer middle = present + (missing - present) / 2;
        if (has_item(lua, table, middle))
            present = middle;
        else
            missing = middle;
    }
    sandbox_charge(lua, lookups / LOOKUPS_PER_STEP);
    return present;
}

static bool has_only_items(lua_State *lua, int index)
{
    if (!lua_istable(lua, index))
        return false;
    if (luaL_getmetafield(lua, index, "__len") == LUA_TNIL)
        return true;
    lua_pop(lua, 1);
    return false;
}

lua_Integer operators_length(lua_State *lua, int index)
{
    return has_only_items(lua, index) ? operators_raw_length(lua, index) : luaL_len(lua, index);
}

static double read_operand(lua_State *lua, int index)
{
    if (!lua_isnumber(lua, index))
        sandbox_error(lua, "attempt to perform arithmetic on a %s value", luaL_typename(lua, index));
    return lua_tonumber(lua, index);
}

/* The __pow of booleans and of the marker, which it captures. Nothing runs between noting an exponent and using it. */
static int operate(lua_State *lua)
{
    double *exponent = lua_touserdata(lua, lua_upvalueindex(1));
    if (lua_touserdata(lua, 2) == exponent && lua_type(lua, 2) == LUA_TUSERDATA)
        return library_give_power(lua, read_operand(lua, 1), *exponent);

    if (!lua_toboolean(lua, 1)) {
        *exponent = read_operand(lua, 2);
        lua_pushvalue(lua, lua_upvalueindex(1));
    } else if (has_only_items(lua, 2)) {
        lua_pushinteger(lua, operators_raw_length(lua, 2));
    } else {
        lua_len(lua, 2);
    }
    return 1;
}

void operators_open(lua_State *lua)
{
    int marker = lua_gettop(lua) + 1, metatable = marker + 1;
    *(double *)lua_newuserdatauv(lua, sizeof(double), 0) = 0.0;
    lua_newtable(lua);
    lua_pushvalue(lua, marker);
    lua_pushcclosure(lua, operate, 1);
    lua_setfield(lua, metatable, "__pow");

    lua_pushboolean(lua, true);
    lua_pushvalue(lua, metatable);
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
    lua_setmetatable(lua, marker);
    lua_pop(lua, 1);
}

/* What is left of a file. */
typedef struct {
    const char *at, *end;
} Source;

/* The length of a long bracket of this kind that is there, such as [==[, or 0. */
static size_t bracket_length(const char *at, const char *end, char kind)
{
    if (at == end || *at != kind)
        return 0;
    const char *last = at + 1;
    while (last < end && *last == '=')
        last++;
    return last < end && *last == kind ? (size_t)(last - at) + 1 : 0;
}

/* Passes a comment, a text, or else one character. */
static const char *pass_one(const char *at, const char *end)
{
    bool is_comment = end - at >= 2 && at[0] == '-' && at[1] == '-';
    at += is_comment ? 2 : 0;
    size_t opener = bracket_length(at, end, '[');
    if (opener > 0) {
        at += opener;
        while (at < end && bracket_length(at, end, ']') != opener)
            at++;
        return at < end ? at + opener : end;
    }
    if (is_comment) {
        while (at < end && *at != '\n' && *at != '\r')
            at++;
        return at;
    }
    char first = *at++;
    if (first != '"' && first != '\'')
        return at;
    while (at < end && *at != first)
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at < end ? at + 1 : end;
}

static const char *read_respelt(lua_State *lua, void *context, size_t *size)
{
    (void)lua;
    Source *source = context;
    const char *start = source->at;
    while (source->at < source->end && *source->at != '#' && *source->at != '^')
        source->at = pass_one(source->at, source->end);
    *size = (size_t)(source->at - start);
    if (*size > 0 || source->at == source->end)
        return start;
    const char *respelt = *source->at++ == '#' ? " true^" : "^false^";
    *size = strlen(respelt);
    return respelt;
}

/* Text only, since Lua does not check compiled code. */
void operators_compile(lua_State *lua, const LuaFile *file)
{
    char name[LUA_IDSIZE + 1];
    snprintf(name, sizeof name, "=%s", file->name);
    const char *text = (const char *)file->text.data;
    if (lua_load(lua, read_respelt, &(Source){text, text + file->text.size}, name, "t") == LUA_OK)
        return;

    /* The error must quote what was written. */
    if (luaL_loadbufferx(lua, text, file->text.size, name, "t") == LUA_OK)
        lua_pop(lua, 1);
    lua_error(lua);
}
