/* Our rehearsal of Lua's pattern matcher, which must find just what Lua's own does. An input is PATTERN, a newline,
 * SUBJECT. */
#include "ai/lua/pattern.h"
#include "tests/fuzz/target.h"
#include "tests/support/scenes.h"

#include <lualib.h>
#include <string.h>

static const LuaLimits LIMITS = {100000, 1000000};

typedef struct {
    Bytes pattern, subject;
} Search;

/* Leaves the results on the stack. False if Lua finds the pattern malformed. */
static bool ask_lua(lua_State *lua, int library, const char *function, const char *replacement)
{
    lua_getfield(lua, library, function);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 2);
    if (replacement)
        lua_pushstring(lua, replacement);
    return lua_pcall(lua, replacement ? 3 : 2, 2, 0) == LUA_OK;
}

static int compare(lua_State *lua)
{
    const Search *search = sandbox_of(lua)->context;
    Bytes subject = {(const uint8_t *)lua_pushlstring(lua, (const char *)search->subject.data, search->subject.size),
                     search->subject.size};
    Bytes pattern = {(const uint8_t *)lua_pushlstring(lua, (const char *)search->pattern.data, search->pattern.size),
                     search->pattern.size};
    lua_pushcfunction(lua, luaopen_string);
    lua_call(lua, 0, 1);

    uint32_t count = pattern_rehearse(lua, subject, 0, pattern, SEARCH_EVERY);
    if (ask_lua(lua, 3, "gsub", ""))
        assert(lua_tointeger(lua, -1) == count);
    count = pattern_rehearse(lua, subject, 0, pattern, SEARCH_FIRST);
    if (ask_lua(lua, 3, "match", NULL))
        assert(lua_isnil(lua, -2) == (count == 0));
    pattern_rehearse(lua, subject, subject.size / 2, pattern, SEARCH_UNANCHORED);
    return 0;
}

static bool run_pattern(Bytes input)
{
    const uint8_t *newline = memchr(input.data, '\n', input.size);
    if (!newline)
        return false;
    size_t length = (size_t)(newline - input.data);
    Search search = {{input.data, length}, {newline + 1, input.size - length - 1}};
    Sandbox *sandbox = sandbox_create(NULL, 0);
    bool is_affordable = sandbox_run(sandbox, LIMITS, compare, &search, &(LuaOutcome){0});
    sandbox_destroy(sandbox);
    return is_affordable;
}

static void sow_patterns(Seeds *seeds)
{
    static const char *const SEARCHES[] = {
        "^(%a+)%s*=%s*(%d-)$\nspeed = 12",
        "%b()%f[%w][^%]a-f]?.\nf(a(b))c, d",
        "(a*)*()(.-)%1b\naaaaaaab",
        "[%l%u_][%x%p%c%g]+%S%W\nab1. \t!cd",
        "a*a*a*a*a*a*b\naaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
    };
    for (size_t i = 0; i < COUNT_OF(SEARCHES); i++)
        seeds_add(seeds, bytes_of(SEARCHES[i]));
}

const Target PATTERN_TARGET = {"pattern", run_pattern, sow_patterns};
