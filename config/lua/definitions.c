/* From what a script passed to npcd.action, npcd.on_damage and their like, to a checked definition. */
#include "ai/catalog.h"
#include "ai/lua/api.h"
#include "ai/lua/nodes.h"
#include "ai/lua/values.h"
#include "config/brain/calls.h"
#include "config/brain/lexer.h"
#include "config/brain/parser.h"
#include "config/lua/reader.h"
#include "config/suggest.h"

#include <stdio.h>
#include <string.h>

enum { LABEL = 1, BODY };

enum { HELP, PORTS, TEST, START = TEST, TICK, HALT, MEMORY, MOVES, EVENTS, WATCHES };

static const Field OF_ACTION[] = {
    [HELP] = {"help", .help = "a sentence for the palette and the schema"},
    [PORTS] = {"ports", .help = "up to 8, by name: each a type, or a table"},
    [START] = {"start", .help = "`function(me, node)`, for its first turn; if absent, `tick` is called"},
    [TICK] = {"tick", .help = "`function(me, node)`, for each later turn; with none, the action takes no time"},
    [HALT] = {"halt",
              .help = "`function(me, node)`, if it is cut short or its `tick` has an error; live ports are nil"},
    [MEMORY] = {"memory", .help = "what it keeps during one run, by name: each a type, which starts blank"},
    [MOVES] = {"moves", .help = "true if it calls `npcd.go_to`"},
    [EVENTS] = {"events", .help = "a list of those that wake it, and that `npcd.got_event` may ask about"},
    [WATCHES] = {"watches", .help = "a list of the declared keys whose change wakes it"},
};
const Fields LUA_ACTION_KEYS = FIELDS_OF(OF_ACTION);

static const Field OF_CONDITION[] = {
    [HELP] = {"help", .help = "a sentence for the palette and the schema"},
    [PORTS] = {"ports", .help = "as an action's, with no outputs"},
    [TEST] = {"test", .help = "`function(me, node)`, which returns true or false"},
};
const Fields LUA_CONDITION_KEYS = FIELDS_OF(OF_CONDITION);

enum { TAKES = HELP + 1, GIVES, EVALUATE };

static const Field OF_CONSIDERATION[] = {
    [HELP] = {"help", .help = "what it gives"},
    [TAKES] = {"takes", .help = "a list of up to 3 types; with none it is a fact, and is written without brackets"},
    [GIVES] = {"gives", .help = "a type; `number` if absent"},
    [EVALUATE] = {"evaluate", .help = "`function(me, ...)`, which returns its value"},
};
const Fields LUA_CONSIDERATION_KEYS = FIELDS_OF(OF_CONSIDERATION);

static bool has_function(lua_State *lua, int index, const char *key, bool is_required)
{
    if (!lua_isfunction(lua, index) && (is_required || !lua_isnil(lua, index)))
        sandbox_error(lua, "its %s must be a function; write %s = function(me) ... end", key, key);
    return lua_isfunction(lua, index);
}

static const char *read_help(lua_State *lua, int index)
{
    return lua_isnil(lua, index) ? "From one of the world's scripts." : reader_text(lua, index, "help");
}

static void await_event(ScriptReader *reader, const char *name)
{
    EventId event;
    if (event_add(reader->content, name, reader->scripted->at, &event, reader->diagnostics))
        events_add(&reader->scripted->events, event);
}

static void read_watches(lua_State *lua, int index)
{
    ScriptReader *reader = reader_of(lua);
    const Schema *schema = &reader->content->ai.schema;
    NameList names = reader_texts(lua, index, "watches");
    const Key **keys = arena_alloc(&reader->content->arena, names.count, sizeof(Key *));
    for (uint32_t i = 0; i < names.count; i++) {
        Suggestion suggestion = {.unknown = names.items[i]};
        for (uint32_t key = 0; key < schema->count; key++)
            suggestion_offer(&suggestion, schema->keys[key].name);
        keys[i] = schema_find(schema, names.items[i]);
        if (!keys[i])
            sandbox_error(lua, "it watches '%s', which is not a declared key; %s", names.items[i],
                          suggestion.best[0] ? suggestion_advice(&suggestion) : "declare it under blackboard");
        reader_mix(lua, names.items[i], i);
    }
    reader->scripted->watched = keys;
    reader->scripted->watched_count = names.count;
}

static void read_action(lua_State *lua, Scripted *scripted)
{
    int first = reader_push_keys(lua, BODY, LUA_ACTION_KEYS, "an action");
    bool has_start = has_function(lua, first + START, "start", false);
    TaskType *task = &scripted->task;
    *task = (TaskType){scripted->name, read_help(lua, first + HELP)};
    task->is_instant = !has_function(lua, first + TICK, "tick", !has_start);
    task->is_move = reader_flag(lua, first + MOVES, "moves");
    reader_read_ports(lua, first + PORTS);
    reader_read_memory(lua, first + MEMORY);
    read_watches(lua, first + WATCHES);
    NameList events = reader_texts(lua, first + EVENTS, "events");
    for (uint32_t i = 0; i < events.count; i++)
        await_event(reader_of(lua), events.items[i]);

    bool has_halt = has_function(lua, first + HALT, "halt", false);
    if (task->is_instant && (has_halt || task->is_move || events.count > 0 || scripted->watched_count > 0))
        sandbox_error(lua, "halt, moves, events and watches are for an action that takes time; give it a tick");
    reader_mix(lua, "takes time", !task->is_instant);
}

static void read_condition(lua_State *lua, Scripted *scripted)
{
    int first = reader_push_keys(lua, BODY, LUA_CONDITION_KEYS, "a condition");
    has_function(lua, first + TEST, "test", true);
    scripted->task = (TaskType){scripted->name, read_help(lua, first + HELP), .is_instant = true, .is_condition = true};
    reader_read_ports(lua, first + PORTS);
}

static void read_consideration(lua_State *lua, Scripted *scripted)
{
    static const ParameterKind KINDS[] = {
        [DATA_BOOL] = PARAMETER_NUMBER,     [DATA_INTEGER] = PARAMETER_NUMBER, [DATA_NUMBER] = PARAMETER_NUMBER,
        [DATA_DURATION] = PARAMETER_NUMBER, [DATA_TEXT] = PARAMETER_TEXT,      [DATA_ENTITY] = PARAMETER_ENTITY,
        [DATA_POSITION] = PARAMETER_PLACE};
    int first = reader_push_keys(lua, BODY, LUA_CONSIDERATION_KEYS, "a consideration");
    has_function(lua, first + EVALUATE, "evaluate", true);
    DataType gives = lua_isnil(lua, first + GIVES) ? DATA_NUMBER : reader_type(lua, first + GIVES, "what it gives");
    scripted->result = scripted_key("what it returns", gives);
    Function *function = &scripted->function;
    *function = (Function){scripted->name, .help = read_help(lua, first + HELP), .gives = scripted->result.types,
                           .is_unsteady = true, .needs_world = true};

    NameList takes = reader_texts(lua, first + TAKES, "takes");
    if (takes.count > MAX_OPERANDS)
        sandbox_error(lua, "a consideration may take %d values; give it fewer", MAX_OPERANDS);
    char usage[2 * MAX_NAME_LENGTH];
    snprintf(usage, sizeof usage, "%s", scripted->name);
    for (uint32_t i = 0; i < takes.count; i++) {
        lua_pushstring(lua, takes.items[i]);
        scripted->takes[i] = reader_type(lua, -1, "what it takes");
        function->parameters[i] = KINDS[scripted->takes[i]];
        snprintf(usage + strlen(usage), sizeof usage - strlen(usage), "%s%s%s", i == 0 ? "(" : ", ", takes.items[i],
                 i + 1 == takes.count ? ")" : "");
    }
    function->usage = arena_string(&reader_of(lua)->content->arena, usage);
}

/* Actions and conditions share their names, and any number of rules may be for one event. */
static void check_is_first(lua_State *lua, const Scripted *scripted)
{
    bool is_node = scripted->kind <= SCRIPTED_CONDITION;
    for (const Scripted *other = reader_of(lua)->items; other < scripted; other++) {
        bool is_of_kind = is_node ? other->kind <= SCRIPTED_CONDITION : other->kind == scripted->kind;
        if (is_of_kind && texts_are_equal(other->name, scripted->name))
            sandbox_error(lua, "it is defined already, at %s:%u; rename one", other->at.file, other->at.line);
    }
}

static void check_name(lua_State *lua, const Scripted *scripted)
{
    const Content *content = reader_of(lua)->content;
    const char *name = scripted->name;
    bool is_node = scripted->kind != SCRIPTED_CONSIDERATION, is_capital = name[0] >= 'A' && name[0] <= 'Z';
    if (!lexer_is_name(name) || (is_node && !is_capital))
        sandbox_error(lua, "its name must be of letters, digits and _, and start with a %s",
                      is_node ? "capital, as in CastSpell" : "letter");
    if (is_node && catalog_find_standard(name))
        sandbox_error(lua, "BehaviorTree.CPP has a node of that name; give this another");
    if (!is_node && (schema_find(&content->ai.schema, name) || constant_find(content, name)))
        sandbox_error(lua, "a key or a constant has that name, and would hide it; rename one");
    check_is_first(lua, scripted);
}

int reader_read_definition(lua_State *lua)
{
    ScriptReader *reader = reader_of(lua);
    Scripted *scripted = reader->scripted;
    Definition definition = loading_push_definition(lua, scripted->number);
    scripted->kind = definition.kind;
    scripted->at = definition.at;
    scripted->name = loading_kind_name(definition.kind);
    if (lua_type(lua, LABEL) == LUA_TSTRING)
        scripted->name =
            arena_string(&reader->content->arena, values_read_text(lua, LABEL, "its name", MAX_NAME_LENGTH));

    if (scripted->kind <= SCRIPTED_CONSIDERATION) {
        static void (*const READERS[])(lua_State *, Scripted *) = {read_action, read_condition, read_consideration};
        check_name(lua, scripted);
        scripted->hides_builtin = scripted->kind == SCRIPTED_CONSIDERATION ? function_find(scripted->name) != NULL
                                                                           : catalog_find(scripted->name) != NULL;
        READERS[scripted->kind](lua, scripted);
        nodes_complete(scripted);
    } else if (scripted->kind == RULE_COMMAND) {
        check_is_first(lua, scripted);
    } else if (scripted->kind == RULE_EVENT) {
        await_event(reader, scripted->name);
    } else if (scripted->kind == RULE_TIMER) {
        scripted->period_s = values_read_number(lua, LABEL, "the time", 0.0, LONGEST_S);
    }
    reader_check_parameters(lua);
    return 0;
}
