/* The string and utf8 libraries: Lua's own functions, each behind one that charges for what it is about to do. */
#include "ai/lua/library.h"
#include "ai/lua/pattern.h"

#include <lualib.h>
#include <string.h>

enum { STEPS_PER_FORMATTED = 20 };

static Bytes text_at(lua_State *lua, int index)
{
    Bytes text;
    text.data = (const uint8_t *)luaL_checklstring(lua, index, &text.size);
    return text;
}

/* Lua's function is the one value captured. It runs in this frame, so its errors have the right name and line. */
static int call_own(lua_State *lua)
{
    uint64_t steps = 0;
    for (int i = 1; i <= lua_gettop(lua); i++)
        steps += 1 + (lua_type(lua, i) == LUA_TSTRING ? lua_rawlen(lua, i) / BYTES_PER_STEP : 0);
    sandbox_charge(lua, steps);
    int result_count = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    if (result_count > MAX_VALUES_PASSED)
        sandbox_exceed(lua, EXCESS_VALUES);
    return result_count;
}

static int repeat(lua_State *lua)
{
    lua_Integer times = luaL_checkinteger(lua, 2);
    size_t bytes_each = text_at(lua, 1).size + (lua_isnoneornil(lua, 3) ? 0 : text_at(lua, 3).size);
    if ((double)(times > 1 ? times - 1 : 0) * (double)bytes_each > MAX_STRING_BYTES)
        sandbox_exceed(lua, EXCESS_TEXT);
    sandbox_charge(lua, times > 0 ? (uint64_t)times / 2 : 0);
    return call_own(lua);
}

/* Where a search starts, from 0, given the argument that says so from 1 or from the end. */
static size_t start_of_search(lua_State *lua, size_t length)
{
    lua_Integer given = luaL_optinteger(lua, 3, 1), size = (lua_Integer)length;
    if (given < 0)
        return given < -size ? 0 : (size_t)(size + given);
    return given > size + 1 ? length + 1 : (size_t)(given > 0 ? given - 1 : 0);
}

static int search(lua_State *lua, SearchKind kind)
{
    Bytes subject = text_at(lua, 1);
    pattern_rehearse(lua, subject, start_of_search(lua, subject.size), text_at(lua, 2), kind);
    return call_own(lua);
}

static int match(lua_State *lua)
{
    return search(lua, SEARCH_FIRST);
}

static int match_each(lua_State *lua)
{
    return search(lua, SEARCH_UNANCHORED);
}

static bool is_plain(Bytes pattern)
{
    for (size_t i = 0; i < pattern.size; i++) {
        if (pattern.data[i] != 0 && strchr("^$*+?.([%-", pattern.data[i]))
            return false;
    }
    return true;
}

static int find(lua_State *lua)
{
    Bytes subject = text_at(lua, 1), wanted = text_at(lua, 2);
    if (!lua_toboolean(lua, 4) && !is_plain(wanted))
        return search(lua, SEARCH_FIRST);
    sandbox_charge(lua, subject.size * (1 + wanted.size / BYTES_PER_STEP) / 4);
    return call_own(lua);
}

static int substitute(lua_State *lua)
{
    uint64_t matches = pattern_rehearse(lua, text_at(lua, 1), 0, text_at(lua, 2), SEARCH_EVERY);
    sandbox_charge(lua, matches * (1 + (lua_type(lua, 3) == LUA_TSTRING ? lua_rawlen(lua, 3) / 2 : 0)));
    return call_own(lua);
}

/* Both %p and %s would give addresses. */
static int format(lua_State *lua)
{
    Bytes text = text_at(lua, 1);
    const char *letters = (const char *)text.data;
    int argument = 1;
    for (size_t at = 0; at < text.size; at++) {
        if (letters[at] != '%' || letters[++at] == '%')
            continue;
        at += strspn(letters + at, "-+ #0123456789.");
        sandbox_charge(lua, STEPS_PER_FORMATTED);
        if (letters[at] == 'p')
            sandbox_error(lua, "%%p gives an address, which differs from run to run; use %%s");
        if (++argument <= lua_gettop(lua) && letters[at] == 's') {
            library_push_as_text(lua, argument);
            lua_replace(lua, argument);
        }
    }
    return call_own(lua);
}

/* Sets a global to a table of Lua's functions behind ours, and leaves that table on the stack too. */
static void open_behind(lua_State *lua, const char *name, lua_CFunction open, const luaL_Reg *fronts)
{
    lua_newtable(lua);
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 1);
    for (; fronts->name; fronts++) {
        lua_getfield(lua, -1, fronts->name);
        lua_pushcclosure(lua, fronts->func, 1);
        lua_setfield(lua, -3, fronts->name);
    }
    lua_pop(lua, 1);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -3, name);
}

void library_open_text(lua_State *lua)
{
    static const luaL_Reg STRING[] = {
        {"byte", call_own},    {"char", call_own},     {"len", call_own},    {"lower", call_own}, {"upper", call_own},
        {"reverse", call_own}, {"sub", call_own},      {"rep", repeat},      {"format", format},  {"find", find},
        {"match", match},      {"gmatch", match_each}, {"gsub", substitute}, {NULL, NULL},
    };
    static const luaL_Reg UTF8[] = {{"char", call_own}, {"codepoint", call_own}, {"codes", call_own},
                                    {"len", call_own},  {"offset", call_own},    {NULL, NULL}};
    open_behind(lua, "utf8", luaopen_utf8, UTF8);
    lua_pop(lua, 1);

    /* Opening the library made its own functions the methods of every text. */
    open_behind(lua, "string", luaopen_string, STRING);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushvalue(lua, -3);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 3);
}
