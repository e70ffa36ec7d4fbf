#include "config/lua/reader.h"

#include "ai/lua/values.h"
#include "config/brain/lexer.h"
#include "config/suggest.h"

#include <string.h>
#include <xxhash.h>

enum { MAX_HELP_BYTES = 1000, MAX_KEYS = 12, MAX_LISTED = 1024 };

const char *reader_text(lua_State *lua, int index, const char *what)
{
    return arena_string(&reader_of(lua)->content->arena, values_read_text(lua, index, what, MAX_HELP_BYTES));
}

NameList reader_texts(lua_State *lua, int index, const char *what)
{
    if (!lua_isnil(lua, index) && !lua_istable(lua, index))
        sandbox_error(lua, "%s must be a list of texts; write it as {\"one\", \"two\"}", what);
    lua_Integer count = lua_isnil(lua, index) ? 0 : luaL_len(lua, index);
    if (count < 0 || count > MAX_LISTED)
        sandbox_error(lua, "%s may have %d items; list fewer", what, MAX_LISTED);
    const char **texts = arena_alloc(&reader_of(lua)->content->arena, (size_t)count + 1, sizeof *texts);
    for (lua_Integer i = 0; i < count; i++) {
        lua_geti(lua, index, i + 1);
        texts[i] = reader_text(lua, -1, what);
        lua_pop(lua, 1);
    }
    return (NameList){texts, (uint32_t)count};
}

DataType reader_type(lua_State *lua, int index, const char *what)
{
    static const char *const NAMES[] = {
        [DATA_BOOL] = "bool",     [DATA_INTEGER] = "integer",   [DATA_NUMBER] = "number",     [DATA_TEXT] = "text",
        [DATA_ENTITY] = "entity", [DATA_POSITION] = "position", [DATA_DURATION] = "duration", NULL};
    static const Field TYPE = {"type", FIELD_CHOICE, .choices = NAMES};
    DataType type = DATA_BOOL;
    Problem problem;
    if (!field_parse(&TYPE, lua_type(lua, index) == LUA_TSTRING ? lua_tostring(lua, index) : luaL_typename(lua, index),
                     &type, &problem) ||
        lua_type(lua, index) != LUA_TSTRING)
        sandbox_error(lua, "the type of %s %s", what,
                      lua_type(lua, index) == LUA_TSTRING ? problem.text : "is missing; give one, such as \"number\"");
    return type;
}

bool reader_flag(lua_State *lua, int index, const char *what)
{
    if (!lua_isnil(lua, index) && !lua_isboolean(lua, index))
        sandbox_error(lua, "%s must be true or false", what);
    return lua_toboolean(lua, index);
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

NameList reader_sorted_keys(lua_State *lua, int index, const char *what)
{
    if (lua_isnil(lua, index))
        return (NameList){0};
    if (!lua_istable(lua, index))
        sandbox_error(lua, "%s must be a table, with names for its keys", what);
    freeze_push_contents(lua, index);
    uint32_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING || !lexer_is_name(lua_tostring(lua, -2)))
            sandbox_error(lua, "the keys of %s must be names, of letters, digits and _; write {name = ...}", what);
        count++;
    }
    const char **names = arena_alloc(&reader_of(lua)->content->arena, count, sizeof *names);
    count = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        names[count++] = arena_string(&reader_of(lua)->content->arena, lua_tostring(lua, -2));
    lua_pop(lua, 1);
    qsort(names, count, sizeof *names, compare_names);
    return (NameList){names, count};
}

int reader_push_keys(lua_State *lua, int index, Fields keys, const char *what)
{
    const char *names[MAX_KEYS + 1] = {0};
    assert(keys.count <= MAX_KEYS);
    for (uint32_t i = 0; i < keys.count; i++)
        names[i] = keys.items[i].name;

    NameList given = reader_sorted_keys(lua, index, what);
    for (uint32_t i = 0; i < given.count; i++) {
        Suggestion suggestion = {.unknown = given.items[i]};
        for (const char *const *name = names; *name; name++)
            suggestion_offer(&suggestion, *name);
        if (!fields_find(keys, given.items[i]))
            sandbox_error(lua, "%s has no key '%.60s'; %s", what, given.items[i], suggestion_advice(&suggestion));
    }
    return values_push_options(lua, index, names);
}

void reader_mix(lua_State *lua, const char *text, uint64_t number)
{
    uint64_t *signature = &reader_of(lua)->scripted->signature;
    *signature = XXH3_64bits_withSeed(&number, sizeof number, *signature);
    *signature = XXH3_64bits_withSeed(text, strlen(text), *signature);
}
