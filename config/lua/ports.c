/* A scripted node's `ports` and `memory`. */
#include "ai/lua/nodes.h"
#include "ai/lua/values.h"
#include "config/lua/reader.h"

#include <stdio.h>
#include <string.h>

#define LARGEST_NUMBER 1e9
#define USUAL_RANGE_M 30.0f

enum { MAX_MEMORY_FIELDS = 32 };

enum { TYPE, HELP, DEFAULT, OPTIONAL, OUTPUT, MIN, MAX, CHOICES };

static const Field KEYS[] = {
    [TYPE] = {"type", .help = "`bool`, `integer`, `number`, `duration` (in seconds), `text`, `entity` or `position`"},
    [HELP] = {"help", .help = "for the palette, the schema and errors"},
    [DEFAULT] = {"default", .help = "its value if a tree gives none, such as `3` or `\"500ms\"`"},
    [OPTIONAL] = {"optional", .help = "true if it may be left out with no default, and is then nil, or false"},
    [OUTPUT] = {"output", .help = "true if the action sets it, and a tree names the `{key}` that it goes to"},
    [MIN] = {"min", .help = "the least that a number may be"},
    [MAX] = {"max", .help = "the most"},
    [CHOICES] = {"choices", .help = "a list of all that a text may be"},
};
const Fields LUA_PORT_KEYS = FIELDS_OF(KEYS);

static Field usual_port(const char *name, DataType type)
{
    static const Field USUAL[] = {
        [DATA_BOOL] = {.type = FIELD_BOOL, .help = "true or false"},
        [DATA_INTEGER] = {.type = FIELD_INTEGER, .min = -LARGEST_NUMBER, LARGEST_NUMBER, "a whole number"},
        [DATA_NUMBER] = {.type = FIELD_REAL, .min = -LARGEST_NUMBER, LARGEST_NUMBER, "a number"},
        [DATA_DURATION] = {.type = FIELD_DURATION, .min = 0, 1e6, "how long"},
        [DATA_TEXT] = {.type = FIELD_TEXT, .help = "text"},
        [DATA_ENTITY] = {.type = FIELD_TEXT, .help = "a {key} with an entity, or an archetype", .role = PORT_TARGET},
        [DATA_POSITION] = {.type = FIELD_TEXT, .help = "x;y;z, a marker, an archetype or a {key}", .role = PORT_TARGET},
    };
    Field port = USUAL[type];
    port.name = name;
    return port;
}

static void read_default(lua_State *lua, int index, Field *port)
{
    port->initial = arena_string(&reader_of(lua)->content->arena, luaL_tolstring(lua, index, NULL));
    if (!lua_isstring(lua, index) && !lua_isboolean(lua, index))
        sandbox_error(lua, "the default of '%s' must be a number, a text, true or false, as a tree would write it",
                      port->name);
    Field alone = *port;
    alone.offset = 0;
    Problem problem;
    if (!field_parse(&alone, port->initial, &(uint64_t){0}, &problem))
        sandbox_error(lua, "the default of '%s' %s", port->name, problem.text);
}

static void read_range(lua_State *lua, int first, Field *port)
{
    bool is_number = port->type == FIELD_INTEGER || port->type == FIELD_REAL || port->type == FIELD_DURATION;
    for (int bound = MIN; bound <= MAX; bound++) {
        if (lua_isnil(lua, first + bound))
            continue;
        if (!is_number)
            sandbox_error(lua, "'%s' is not a number, and so has no %s; remove that", port->name, KEYS[bound].name);
        values_read_number(lua, first + bound, KEYS[bound].name, port->min, port->max);
        *(bound == MIN ? &port->min : &port->max) = lua_tonumber(lua, first + bound);
    }
}

static void read_details(lua_State *lua, int first, Field *port, DataType type)
{
    if (!lua_isnil(lua, first + HELP))
        port->help = reader_text(lua, first + HELP, "help");
    read_range(lua, first, port);
    NameList choices = reader_texts(lua, first + CHOICES, "choices");
    if (choices.count > 0 && type != DATA_TEXT)
        sandbox_error(lua, "'%s' has choices, and so its type must be text", port->name);
    if (choices.count > 0) {
        port->type = FIELD_CHOICE;
        port->choices = choices.items;
    }
    for (uint32_t i = 0; i < choices.count; i++)
        reader_mix(lua, choices.items[i], i);

    if (reader_flag(lua, first + OUTPUT, "output"))
        port->role = PORT_OUTPUT;
    if (port->role == PORT_OUTPUT &&
        (reader_of(lua)->scripted->kind != SCRIPTED_ACTION || !lua_isnil(lua, first + DEFAULT)))
        sandbox_error(lua, "'%s' is an output; only an action has those, and they have no default", port->name);
    if (!lua_isnil(lua, first + DEFAULT))
        read_default(lua, first + DEFAULT, port);
    port->is_required = !reader_flag(lua, first + OPTIONAL, "optional") && !port->initial && port->role != PORT_OUTPUT;
}

/* From the top of the stack: a table, or just its type. */
static Field read_port(lua_State *lua, const char *name, DataType *type)
{
    char what[100];
    snprintf(what, sizeof what, "the port '%.60s'", name);
    if (strcmp(name, "name") == 0 || strcmp(name, "ID") == 0 || strcmp(name, "do") == 0 || name[0] == '_')
        sandbox_error(lua, "%s has a name that trees keep for themselves; give it another", what);
    bool has_details = lua_istable(lua, -1);
    int first = has_details ? reader_push_keys(lua, lua_gettop(lua), LUA_PORT_KEYS, what) : lua_gettop(lua);
    *type = reader_type(lua, first + TYPE, what);
    Field port = usual_port(name, *type);
    port.is_required = true;
    if (has_details)
        read_details(lua, first, &port, *type);
    return port;
}

static void make_blank(const Field *port, uint8_t *ports)
{
    void *member = ports + port->offset;
    if (port->role == PORT_OUTPUT)
        return;
    if (port->role == PORT_TARGET)
        ((Target *)member)->range_m = USUAL_RANGE_M;
    else if (port->type == FIELD_INTEGER)
        *(int32_t *)member = NO_INTEGER;
    else if (port->type == FIELD_CHOICE)
        *(uint32_t *)member = NO_CHOICE;
    else if (port->type == FIELD_REAL || port->type == FIELD_DURATION)
        *(float *)member = NAN;
}

void reader_read_ports(lua_State *lua, int index)
{
    Scripted *scripted = reader_of(lua)->scripted;
    Arena *arena = &reader_of(lua)->content->arena;
    NameList names = reader_sorted_keys(lua, index, "ports");
    if (names.count > MAX_PORTS)
        sandbox_error(lua, "a node may have %d ports; give it fewer", MAX_PORTS);
    Field *ports = arena_alloc(arena, names.count, sizeof *ports);
    uint8_t *blank = arena_alloc(arena, MAX_PORTS_BYTES, 1);
    *(const Scripted **)blank = scripted;

    size_t offset = sizeof(const Scripted *);
    for (uint32_t i = 0; i < names.count; i++) {
        int top = lua_gettop(lua);
        lua_getfield(lua, index, names.items[i]);
        ports[i] = read_port(lua, names.items[i], &scripted->port_types[i]);
        lua_settop(lua, top);
        ports[i].offset = offset;
        offset += nodes_port_bytes(&ports[i]);
        if (offset > MAX_PORTS_BYTES)
            sandbox_error(lua, "it has too many ports that take an entity or a position; give it five at most");
        make_blank(&ports[i], blank);
        reader_mix(lua, names.items[i], scripted->port_types[i] << 8 | ports[i].role);
    }
    scripted->task.ports = (Fields){ports, names.count};
    scripted->task.ports_bytes = offset;
    scripted->blank_ports = blank;
}

void reader_read_memory(lua_State *lua, int index)
{
    Scripted *scripted = reader_of(lua)->scripted;
    NameList names = reader_sorted_keys(lua, index, "memory");
    if (names.count > MAX_MEMORY_FIELDS)
        sandbox_error(lua, "an action may remember %d values; keep fewer", MAX_MEMORY_FIELDS);
    if (names.count > 0 && scripted->task.is_instant)
        sandbox_error(lua, "memory lasts from a start to its last tick, and this has no tick; use a local");
    Key *keys = arena_alloc(&reader_of(lua)->content->arena, names.count, sizeof *keys);

    uint32_t offset = scripted->task.is_instant ? 0 : sizeof(ActionMemory);
    for (uint32_t i = 0; i < names.count; i++) {
        if (fields_find(scripted->task.ports, names.items[i]))
            sandbox_error(lua, "'%s' is both a port and in its memory; rename one", names.items[i]);
        lua_getfield(lua, index, names.items[i]);
        DataType type = reader_type(lua, -1, names.items[i]);
        lua_pop(lua, 1);
        keys[i] = scripted_key(names.items[i], type);
        keys[i].offset = offset;
        offset += key_bytes(&keys[i]);
        reader_mix(lua, names.items[i], type);
    }
    scripted->memory = keys;
    scripted->memory_count = names.count;
    scripted->task.memory_bytes = offset;
}
