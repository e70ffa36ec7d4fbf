/* The names in scripts: the events, cues and lines that they add to the world, and the keys and globals that they use.
 */
#include "ai/lua/api.h"
#include "ai/lua/entities.h"
#include "config/brain/calls.h"
#include "config/lua/bytecode.h"
#include "config/lua/reader.h"
#include "config/suggest.h"

#include <string.h>

enum { DUMPED_BYTES_PER_STEP = 4 };

typedef struct {
    const char *name;
    uint32_t kind;
} AwaitedName;

static void check_once_bound(void *subject, const Binder *binder)
{
    const AwaitedName *awaited = subject;
    binder->find(binder, awaited->name, 1u << awaited->kind, &(Named){0});
}

/* Adds an event, a cue or a line to the content's; or has a name of another kind checked once the level has loaded. */
static void use_name(ScriptReader *reader, uint32_t kind, const char *name, Location at)
{
    Content *content = reader->content;
    AwaitedName kept = {name, kind};
    EventId event;
    if (kind == NAME_OF_EVENT) {
        if (event_add(content, kept.name, at, &event, reader->diagnostics))
            events_add(&content->prop_events, event);
    } else if (kind == NAME_OF_ACTION) {
        if (names_add(&content->actions, kept.name, "cue", at, reader->diagnostics) < DEED_PLAY)
            diagnostics_error(reader->diagnostics, at, "'%s' is one of npcd's own actions; give the cue another name",
                              name);
    } else if (kind == NAME_OF_LINE) {
        names_add_label(&content->lines, kept.name, "line", at, reader->diagnostics);
    } else if (kind != NAME_OF_NOTHING) {
        bindings_add(&content->bindings, &content->arena, check_once_bound,
                     arena_copy(&content->arena, &kept, 1, sizeof kept), at);
    }
}

static int compare_written(const void *one, const void *other)
{
    const WrittenName *a = one, *b = other;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a->at.line > b->at.line) - (a->at.line < b->at.line);
}

/* Functions are met in the order of hashes, and the numbers that names are given are state. */
void reader_add_names(ScriptReader *reader)
{
    if (reader->names.count > 0)
        qsort(reader->names.items, reader->names.count, sizeof(WrittenName), compare_written);
    for (uint32_t i = 0; i < reader->names.count; i++)
        use_name(reader, reader->names.items[i].kind, reader->names.items[i].name, reader->names.items[i].at);
}

int reader_read_declarations(lua_State *lua)
{
    static const Field KEYS[] = {{"events"}, {"cues"}, {"lines"}};
    static const uint32_t KINDS[] = {NAME_OF_EVENT, NAME_OF_ACTION, NAME_OF_LINE};
    ScriptReader *reader = reader_of(lua);
    Location *at = &reader->scripted->at;
    for (uint32_t number = 0; loading_push_declaration(lua, number, at); number++) {
        int first = reader_push_keys(lua, 1, (Fields)FIELDS_OF(KEYS), "the table");
        for (int key = 0; key < (int)COUNT_OF(KEYS); key++) {
            NameList names = reader_texts(lua, first + key, KEYS[key].name);
            for (uint32_t i = 0; i < names.count; i++)
                use_name(reader, KINDS[key], names.items[i], *at);
        }
        lua_settop(lua, 0);
    }
    return 0;
}

static int keep_bytes(lua_State *lua, const void *bytes, size_t size, void *context)
{
    (void)lua;
    ScriptReader *reader = context;
    uint32_t count = reader->dump.count + (uint32_t)size;
    reader->dump.items = memory_grow(reader->dump.items, &reader->dump.capacity, count, 1);
    memcpy(reader->dump.items + reader->dump.count, bytes, size);
    reader->dump.count = count;
    return 0;
}

static void note_mention(ScriptReader *reader, const NameUse *use)
{
    const char *name = arena_string(&reader->content->arena, use->name);
    ScriptMention mention = {use->kind, name, {reader->dumped_file, use->line, 1}};
    ARRAY_PUSH(&reader->mentions, mention);
}

/* True if it is the one that is wanted. */
static bool offer(Suggestion *suggestion, const char *name)
{
    suggestion_offer(suggestion, name);
    return strcmp(name, suggestion->unknown) == 0;
}

static void note_unknown(ScriptReader *reader, const NameUse *use, const char *owner, Suggestion *suggestion,
                         const char *remedy)
{
    Problem words;
    problem_set(&words, "%s has no '%s'; %s", owner, use->name,
                suggestion->best[0] ? suggestion_advice(suggestion) : remedy);
    ScriptMention mention = {use->kind, .at = {reader->dumped_file, use->line, 1}};
    mention.mistake = arena_string(&reader->content->arena, words.text);
    ARRAY_PUSH(&reader->content->script_mentions, mention);
}

static void check_api_name(ScriptReader *reader, const NameUse *use)
{
    Suggestion suggestion = {.unknown = use->name};
    bool is_known = offer(&suggestion, "world") || offer(&suggestion, "constants");
    for (uint32_t i = 0; api_at(i); i++)
        is_known |= offer(&suggestion, api_at(i)->name);
    if (!is_known)
        note_unknown(reader, use, "npcd", &suggestion, "see the list of its functions in the manual");
}

static void check_entity_field(ScriptReader *reader, const NameUse *use)
{
    const Schema *schema = &reader->content->ai.schema;
    Suggestion suggestion = {.unknown = use->name};
    bool is_known = false;
    for (uint32_t i = 0; i < schema->count; i++)
        is_known |= offer(&suggestion, schema->keys[i].name);
    for (uint32_t i = 0; entities_property_at(i); i++)
        is_known |= offer(&suggestion, entities_property_at(i)->name);
    for (uint32_t i = 0; function_at(i); i++)
        is_known |= entities_have_function(function_at(i)) && offer(&suggestion, function_at(i)->name);
    if (!is_known)
        note_unknown(reader, use, "an entity", &suggestion, "declare it under blackboard");
}

static void check_node_field(ScriptReader *reader, const NameUse *use)
{
    const Scripted *scripted = reader->scripted;
    Suggestion suggestion = {.unknown = use->name};
    bool is_known = false;
    for (uint32_t i = 0; i < scripted->task.ports.count; i++)
        is_known |= offer(&suggestion, scripted->task.ports.items[i].name);
    for (uint32_t i = 0; i < scripted->memory_count; i++)
        is_known |= offer(&suggestion, scripted->memory[i].name);
    if (!is_known)
        note_unknown(reader, use, scripted->name, &suggestion, "declare it under ports or memory");
}

/* Whatever is defined is first given an entity, and a node is then given itself. */
static void check_parameter(const NameUse *use, void *context)
{
    ScriptReader *reader = context;
    if (use->parameter == 1)
        check_entity_field(reader, use);
    else if (use->parameter == 2 && reader->scripted->kind <= SCRIPTED_CONDITION)
        check_node_field(reader, use);
}

/* Whose field it is cannot be known here, so one with a key's name is taken to be that key. */
static void take_in(const NameUse *use, void *context)
{
    ScriptReader *reader = context;
    bool is_field = use->kind == USE_READS_FIELD || use->kind == USE_SETS_FIELD;
    Key *key = is_field ? schema_find(&reader->content->ai.schema, use->name) : NULL;
    Location at = {reader->dumped_file, use->line, 1};
    if (use->kind == USE_SETS_CAPTURED) {
        diagnostics_error(reader->diagnostics, at,
                          "this assigns to '%s', which was made while loading, and no checkpoint could hold that; keep "
                          "the value in a key of the blackboard, or an action's memory",
                          use->name);
    } else if (use->kind == USE_CALLS_API) {
        for (uint32_t i = 0; api_at(i); i++) {
            if (strcmp(api_at(i)->name, use->name) != 0)
                continue;
            WrittenName written = {arena_string(&reader->content->arena, use->argument), api_at(i)->first_names, at};
            ARRAY_PUSH(&reader->names, written);
        }
    } else if (use->kind == USE_NAMES_API) {
        check_api_name(reader, use);
    } else if (key && use->kind == USE_SETS_FIELD) {
        key->is_written |= !key->is_sensed;
    } else if (key || use->kind == USE_READS_GLOBAL || use->kind == USE_SETS_GLOBAL) {
        note_mention(reader, use);
    }
}

/* Of the function on the top of the stack. */
static bool has_global(lua_State *lua, const char *name)
{
    int top = lua_gettop(lua);
    bool is_known = false;
    const char *captured;
    for (int i = 1; (captured = lua_getupvalue(lua, top, i)); i++) {
        if (strcmp(captured, "_ENV") == 0 && lua_istable(lua, -1)) {
            freeze_push_contents(lua, -1);
            lua_pushstring(lua, name);
            is_known = lua_rawget(lua, -2) != LUA_TNIL;
        }
        lua_settop(lua, top);
    }
    return is_known;
}

/* The same. The bytes last until the next call. */
static Bytes dump(lua_State *lua)
{
    ScriptReader *reader = reader_of(lua);
    reader->dumped_file = sandbox_where_defined(lua, -1).file;
    reader->dump.count = 0;
    lua_dump(lua, keep_bytes, reader, false);
    sandbox_charge(lua, reader->dump.count / DUMPED_BYTES_PER_STEP);
    return (Bytes){reader->dump.items, reader->dump.count};
}

void reader_check_parameters(lua_State *lua)
{
    ScriptReader *reader = reader_of(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    for (ScriptStage stage = 0; stage < STAGE_COUNT; stage++) {
        loading_push_function(lua, reader->scripted->number, stage);
        if (lua_isfunction(lua, -1) && !lua_iscfunction(lua, -1))
            bytecode_scan(dump(lua), check_parameter, reader);
        lua_pop(lua, 1);
    }
}

void reader_scan_function(lua_State *lua)
{
    ScriptReader *reader = reader_of(lua);
    Content *content = reader->content;
    reader->mentions.count = 0;
    bytecode_scan(dump(lua), take_in, reader);

    for (uint32_t i = 0; i < reader->mentions.count; i++) {
        const ScriptMention *mention = &reader->mentions.items[i];
        if (mention->kind == USE_READS_FIELD)
            schema_find(&content->ai.schema, mention->name)->is_read = true;
        if (mention->kind != USE_READS_GLOBAL || !has_global(lua, mention->name))
            ARRAY_PUSH(&content->script_mentions, *mention);
    }
}
