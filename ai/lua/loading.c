#include "ai/lua/loading.h"

#include "ai/lua/api.h"
#include "ai/lua/library.h"
#include "ai/lua/operators.h"
#include "ai/lua/values.h"

#include <string.h>

#define EXTENSION ".lua"

enum { MAX_DEFINITIONS = 1024 };

/*
 * Their addresses are keys in the registry: of the globals that each file starts with; of what each has returned, by
 * its number, or false while it runs; and of two lists of records.
 */
static const char LIBRARY, RESULTS, DEFINITIONS, DECLARATIONS;

enum { RECORD_KIND = 1, RECORD_LABEL, RECORD_BODY, RECORD_FILE, RECORD_LINE };

static void push_globals(lua_State *lua)
{
    lua_newtable(lua);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &LIBRARY);
    freeze_push_contents(lua, -1);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -6);
    }
    lua_pop(lua, 2);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, "_G");
    lua_createtable(lua, 0, 1);
    lua_pushcfunction(lua, freeze_refuse_unknown_global);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}

static void push_chunk(lua_State *lua, const LuaFile *file)
{
    operators_compile(lua, file);
    push_globals(lua);
    lua_setupvalue(lua, -2, 1);
}

/* Runs the file unless that has been begun. Pushes what it returned, or false if it has not ended well. */
static void push_result(lua_State *lua, uint32_t file)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &RESULTS);
    if (lua_rawgeti(lua, -1, file + 1) != LUA_TNIL)
        return;
    lua_pushboolean(lua, false);
    lua_rawseti(lua, -3, file + 1);
    push_chunk(lua, &sandbox_of(lua)->files[file]);
    lua_call(lua, 0, 1);
    if (!lua_toboolean(lua, -1))
        lua_pushboolean(lua, true);
    else
        lua_pushvalue(lua, -1);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -5, file + 1);
}

/* "lib.dice" and "dice" both name scripts/lib/dice.lua. */
static bool is_named(const LuaFile *file, const char *name)
{
    size_t stem = strlen(file->path) - strlen(EXTENSION), length = strlen(name);
    if (length > stem || (length < stem && !strchr("/:", file->path[stem - length - 1])))
        return false;
    for (size_t i = 0; i < length; i++) {
        char letter = file->path[stem - length + i];
        if (letter != name[i] && !(letter == '/' && name[i] == '.'))
            return false;
    }
    return true;
}

static int require(lua_State *lua)
{
    const Sandbox *sandbox = sandbox_of(lua);
    const char *name = luaL_checkstring(lua, 1);
    if (call_of(lua)->occasion != IN_LOADING)
        sandbox_error(lua, "require is only for loading; put it at the top of the file");
    uint32_t found = 0, count = 0;
    for (uint32_t file = 0; file < sandbox->file_count; file++) {
        if (is_named(&sandbox->files[file], name)) {
            found = file;
            count++;
        }
    }
    if (count > 1)
        sandbox_error(lua, "more than one script is called '%.60s'; put its folder first, as in \"lib.dice\"", name);
    if (count == 0)
        sandbox_error(lua, "no script is called '%.60s'; list its file under scripts, and leave .lua out here", name);
    push_result(lua, found);
    if (!lua_toboolean(lua, -1))
        sandbox_error(
            lua, "'%s' has an error, or itself requires this file; mend it, or move what they share to a third", name);
    return 1;
}

static int open_library(lua_State *lua)
{
    const char *const lists[] = {&RESULTS, &DEFINITIONS, &DECLARATIONS};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        lua_newtable(lua);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, lists[i]);
    }
    freeze_open(lua);
    operators_open(lua);
    values_open(lua);

    lua_newtable(lua);
    library_open_base(lua);
    library_open_table(lua);
    library_open_text(lua);
    library_open_math(lua, api_random);
    lua_pushcfunction(lua, require);
    lua_setfield(lua, -2, "require");
    lua_pushcfunction(lua, api_print);
    lua_setfield(lua, -2, "print");
    api_push(lua, call_of(lua)->details);
    lua_setfield(lua, -2, "npcd");
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &LIBRARY);
    freeze_all(lua, NULL);
    return 0;
}

Sandbox *loading_begin(const LuaScripts *scripts)
{
    Sandbox *sandbox = sandbox_create(scripts->files, scripts->file_count);
    LuaOutcome outcome;
    bool is_well = sandbox_run(sandbox, (LuaLimits){UINT32_MAX, UINT32_MAX}, open_library,
                               &(Call){IN_LOADING, .details = (void *)scripts}, &outcome);
    assert(is_well);
    return sandbox;
}

static int run_file(lua_State *lua)
{
    push_result(lua, *(const uint32_t *)call_of(lua)->details);
    return 0;
}

bool loading_run_file(Sandbox *sandbox, uint32_t file, LuaLimits limits, LuaOutcome *outcome)
{
    return sandbox_run(sandbox, limits, run_file, &(Call){IN_LOADING, .details = &file}, outcome);
}

typedef struct {
    Call call; /* first, so that a pointer to it is a pointer to the whole */
    FunctionVisitor visit;
} Finishing;

static int freeze_definitions(lua_State *lua)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &DEFINITIONS);
    freeze_all(lua, ((const Finishing *)call_of(lua))->visit);
    return 0;
}

bool loading_finish(Sandbox *sandbox, FunctionVisitor visit, void *details, LuaLimits limits, LuaOutcome *outcome)
{
    return sandbox_run(sandbox, limits, freeze_definitions, &(Finishing){{IN_LOADING, .details = details}, visit},
                       outcome);
}

static uint32_t count_records(lua_State *lua, const char *list)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, list);
    uint32_t count = (uint32_t)luaL_len(lua, -1);
    lua_pop(lua, 1);
    return count;
}

uint32_t loading_count(lua_State *lua)
{
    return count_records(lua, &DEFINITIONS);
}

/* Of the first two values on the stack. */
static int add_record(lua_State *lua, const char *list, ScriptedKind kind)
{
    const Sandbox *sandbox = sandbox_of(lua);
    uint32_t count = count_records(lua, list), file = 0;
    if (count == MAX_DEFINITIONS)
        sandbox_error(lua, "a world's scripts may define %d things; define fewer", MAX_DEFINITIONS);
    Location at = sandbox_where(lua);
    while (file + 1 < sandbox->file_count && sandbox->files[file].path != at.file)
        file++;

    lua_settop(lua, 2);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, list);
    lua_createtable(lua, RECORD_LINE, 0);
    lua_pushinteger(lua, kind);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 2);
    lua_pushinteger(lua, file);
    lua_pushinteger(lua, at.line);
    for (int field = RECORD_LINE; field >= RECORD_KIND; field--)
        lua_rawseti(lua, 4, field);
    lua_rawseti(lua, 3, count + 1);
    return 0;
}

static lua_Integer integer_field(lua_State *lua, int field)
{
    lua_geti(lua, -1, field);
    lua_Integer integer = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return integer;
}

static Definition push_record(lua_State *lua, const char *list, uint32_t number)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, list);
    lua_geti(lua, -1, number + 1);
    Definition definition = {(ScriptedKind)integer_field(lua, RECORD_KIND)};
    definition.at.file = sandbox_of(lua)->files[integer_field(lua, RECORD_FILE)].path;
    definition.at.line = (uint32_t)integer_field(lua, RECORD_LINE);
    definition.at.column = 1;
    lua_geti(lua, -1, RECORD_LABEL);
    lua_replace(lua, -3);
    lua_geti(lua, -1, RECORD_BODY);
    lua_replace(lua, -2);
    return definition;
}

Definition loading_push_definition(lua_State *lua, uint32_t number)
{
    return push_record(lua, &DEFINITIONS, number);
}

bool loading_push_declaration(lua_State *lua, uint32_t number, Location *at)
{
    if (number >= count_records(lua, &DECLARATIONS))
        return false;
    *at = push_record(lua, &DECLARATIONS, number).at;
    lua_remove(lua, -2);
    return true;
}

void loading_push_function(lua_State *lua, uint32_t number, ScriptStage stage)
{
    static const char *const FIELDS[][STAGE_COUNT] = {
        [SCRIPTED_ACTION] = {[STAGE_MAIN] = "tick", [STAGE_START] = "start", [STAGE_HALT] = "halt"},
        [SCRIPTED_CONDITION] = {"test"},
        [SCRIPTED_CONSIDERATION] = {"evaluate"},
    };
    int top = lua_gettop(lua);
    ScriptedKind kind = loading_push_definition(lua, number).kind;
    if (kind < COUNT_OF(FIELDS) && FIELDS[kind][stage]) {
        freeze_push_contents(lua, -1);
        lua_pushstring(lua, FIELDS[kind][stage]);
        lua_rawget(lua, -2);
    } else if (stage != STAGE_MAIN) {
        lua_pushnil(lua);
    }
    lua_copy(lua, -1, top + 1);
    lua_settop(lua, top + 1);
}

static int define(lua_State *lua)
{
    const ApiFunction *called = lua_touserdata(lua, lua_upvalueindex(1));
    ScriptedKind kind = (ScriptedKind)(called - DEFINING_API.functions);
    bool is_rule = kind > SCRIPTED_CONSIDERATION;
    bool has_label = !is_rule || kind == RULE_COMMAND || kind == RULE_EVENT || kind == RULE_TIMER;
    if (has_label)
        luaL_checktype(lua, 1, kind == RULE_TIMER ? LUA_TNUMBER : LUA_TSTRING);
    luaL_checktype(lua, 1 + has_label, is_rule ? LUA_TFUNCTION : LUA_TTABLE);
    if (!has_label) {
        lua_pushnil(lua);
        lua_insert(lua, 1);
    }
    return add_record(lua, &DEFINITIONS, kind);
}

static int declare(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_pushnil(lua);
    lua_insert(lua, 1);
    return add_record(lua, &DECLARATIONS, 0);
}

/* clang-format off */
#define DEFINES IN_LOADING, define, NAME_OF_NOTHING

static const ApiFunction FUNCTIONS[] = {
    [SCRIPTED_ACTION] = {"action", "name, definition", "Defines a node that may take time and change things.", DEFINES},
    [SCRIPTED_CONDITION] = {"condition", "name, definition", "Defines a node that only answers.", DEFINES},
    [SCRIPTED_CONSIDERATION] = {"consideration", "name, definition", "Defines a function for expressions.", DEFINES},
    [RULE_DAMAGE] = {"on_damage", "function(victim, amount, by)",
        "Before any damage. It may return another amount; with 0 or false there is no hit.", DEFINES},
    [RULE_DEATH] = {"on_death", "function(victim, by)", "After a death, while the body has its keys.", DEFINES},
    [RULE_JOIN] = {"on_join", "function(player, is_respawn)", "When a player is given an avatar.", DEFINES},
    [RULE_LEAVE] = {"on_leave", "function(player)", "Before the avatar of a player who leaves is taken away.", DEFINES},
    [RULE_COMMAND] = {"on_command", "name, function(player, command)",
        "When a living player sends that command, with `target`, `point`, `amount` and `text`. To refuse, return false "
        "or a reason such as \"too_far\".", DEFINES},
    [RULE_EVENT] = {"on_event", "name, function(who, event)",
        "When a brain, an item, a usable or a trigger raises that event, with `target`, `point` and `amount`.", DEFINES},
    [RULE_LINE] = {"on_line", "function(speaker, line, listener)",
        "Before a line that a language model wrote is said. It may return another, or false to refuse it.", DEFINES},
    [RULE_TIMER] = {"every", "seconds, function()", "So often, before brains think.", DEFINES},
    {"declare", "{events = {...}, cues = {...}, lines = {...}}", "Adds names that scripts work out as they run.",
        IN_LOADING, declare, NAME_OF_NOTHING},
};
/* clang-format on */

const ApiFamily DEFINING_API = {FUNCTIONS, COUNT_OF(FUNCTIONS)};

const char *loading_kind_name(ScriptedKind kind)
{
    return FUNCTIONS[kind].name;
}
