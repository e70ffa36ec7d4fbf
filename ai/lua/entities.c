#include "ai/lua/entities.h"

#include "ai/beliefs.h"
#include "ai/lua/values.h"
#include "world/core/angle.h"

#include <string.h>

enum { STEPS_PER_FIELD = 4, STEPS_PER_FACT = 10, STEPS_PER_FUNCTION = 60 };

/* Its address is the key in the registry of a table from each field's name to its kind and number, as one integer. */
static const char FIELD_NAMES;

typedef enum { FIELD_OF_KEY, FIELD_OF_PROPERTY, FIELD_OF_FUNCTION, FIELD_KIND_COUNT } FieldKind;

typedef struct {
    FieldKind kind;
    uint32_t number;
} EntityField;

static bool knows_truth_of(const Call *call, EntityId id)
{
    return !call->mind || entity_id_equal(id, call->mind->self);
}

static bool find_out(const Call *call, EntityId id, Belief *belief)
{
    const Entities *entities = &call->world->entities;
    if (!knows_truth_of(call, id))
        return beliefs_about(call->mind, id, belief);
    if (!entities_exists(entities, id))
        return false;
    *belief = (Belief){id, entities->position[id.slot], entities->velocity[id.slot]};
    return true;
}

static void push_id(lua_State *lua, const Call *call, EntityId id)
{
    (void)call;
    lua_pushinteger(lua, (lua_Integer)entity_public_id(id));
}

static void push_archetype(lua_State *lua, const Call *call, EntityId id)
{
    const Entities *entities = &call->world->entities;
    if (entities_exists(entities, id))
        sandbox_push_text(lua, call->scripting->ai->def.archetypes.items[entities->archetype[id.slot]]);
    else
        lua_pushnil(lua);
}

static void push_is_player(lua_State *lua, const Call *call, EntityId id)
{
    const Entities *entities = &call->world->entities;
    lua_pushboolean(lua, entities_exists(entities, id) && entities->kind[id.slot] == ENTITY_PLAYER);
}

static void push_position(lua_State *lua, const Call *call, EntityId id)
{
    Belief belief;
    values_push_position(lua, find_out(call, id, &belief) ? belief.position : NOWHERE);
}

static void push_velocity(lua_State *lua, const Call *call, EntityId id)
{
    Belief belief;
    values_push_position(lua, find_out(call, id, &belief) ? vec3_at_height(belief.velocity, 0.0f) : NOWHERE);
}

static void push_yaw(lua_State *lua, const Call *call, EntityId id)
{
    if (entities_exists(&call->world->entities, id))
        lua_pushnumber(lua, (double)(call->world->entities.yaw[id.slot] / RADIANS_PER_DEGREE));
    else
        lua_pushnil(lua);
}

static void push_alive(lua_State *lua, const Call *call, EntityId id)
{
    lua_pushboolean(lua, entities_is_alive(&call->world->entities, id));
}

static const Property PROPERTIES[] = {
    {"id", "its number, as the inspector and clients have it", true, push_id},
    {"archetype", "its archetype's name; nil once it is gone", true, push_archetype},
    {"is_player", "whether it is a player's avatar", true, push_is_player},
    {"position", "where it is, or is believed to be; nil if that is not known", true, push_position},
    {"velocity", "in metres a second, as a position; nil if that is not known", true, push_velocity},
    {"yaw", "where it faces, in degrees: 0 faces +Z and 90 faces +X", false, push_yaw},
    {"alive", "false once it is dead or gone", false, push_alive},
};

const Property *entities_property_at(uint32_t index)
{
    return index < COUNT_OF(PROPERTIES) ? &PROPERTIES[index] : NULL;
}

bool entities_have_function(const Function *function)
{
    return function->needs_world || function->parameters[0] == PARAMETER_STATE;
}

Vec3 entities_read_place(lua_State *lua, int index)
{
    const Call *call = call_of(lua);
    Belief belief;
    if (lua_isnoneornil(lua, index))
        return NOWHERE;
    if (lua_islightuserdata(lua, index) && call->world)
        return find_out(call, values_read_entity(lua, index), &belief) ? belief.position : NOWHERE;
    if (lua_type(lua, index) == LUA_TSTRING && call->world)
        return call->world->def.level->places.of[PLACE_MARKER]
            .items[call_read_name(lua, index, PLACE_MARKER)]
            .volume.base;
    return values_read_position(lua, index);
}

static Value read_argument(lua_State *lua, int index, ParameterKind kind)
{
    if (kind == PARAMETER_NUMBER)
        return value_real(luaL_checknumber(lua, index));
    if (kind == PARAMETER_ENTITY)
        return value_entity(values_read_entity_or_nobody(lua, index));
    if (kind == PARAMETER_PLACE)
        return value_position(entities_read_place(lua, index));
    uint32_t name_kind;
    if (!parameter_name_kind(kind, &name_kind))
        return value_text(luaL_checkstring(lua, index));
    return value_integer(call_read_name(lua, index, name_kind));
}

static void expect_own(lua_State *lua, EntityId id, const char *name)
{
    const Call *call = call_of(lua);
    if (!knows_truth_of(call, id))
        sandbox_error(lua, "a brain cannot know another's '%s'; only a rule can", name);
    if (!entities_exists(&call->world->entities, id))
        sandbox_error(lua, "this entity is gone, and has no '%s'; test its `alive` first", name);
}

/* To an expression a truth is 1 or 0, and to Lua both of those are true. The manual's words tell which give one. */
static bool gives_truth(const Function *function)
{
    return strncmp(function->help, "whether ", strlen("whether ")) == 0;
}

/* Its arguments follow the entity on the stack. */
static int evaluate(lua_State *lua, const Function *function, uint32_t count)
{
    const Call *call = call_of(lua);
    EntityId id = values_read_entity(lua, 1);
    expect_own(lua, id, function->name);
    Value arguments[MAX_OPERANDS];
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = read_argument(lua, (int)i + 2, function->parameters[i]);

    Mind borrowed;
    if (!call->mind)
        borrowed = ai_mind(call->scripting->ai, call->world, id.slot, NULL);
    FunctionCall asked = {arguments, count, call->mind ? call->mind : &borrowed, function};
    values_push(lua, function->evaluate(&asked), gives_truth(function));
    return 1;
}

static int call_function(lua_State *lua)
{
    const Function *function = lua_touserdata(lua, lua_upvalueindex(1));
    uint32_t most = function_parameter_count(function), count = (uint32_t)lua_gettop(lua) - 1;
    if (!lua_islightuserdata(lua, 1) || count > most || count + function->optional_count < most)
        sandbox_error(lua, "write this with a colon, as entity:%s", function->usage);

    /* These read what is derived as a tick begins, and between ticks that is not what it would be after a checkpoint.
     */
    ParameterKind first = function->parameters[0];
    if (!call_of(lua)->mind && (first == PARAMETER_ARCHETYPE || first == PARAMETER_LAYER))
        sandbox_error(lua, "%s is for brains; in a rule, use npcd.near", function->name);
    sandbox_charge(lua, STEPS_PER_FUNCTION);
    return evaluate(lua, function, count);
}

static const Schema *schema_of(lua_State *lua)
{
    const Call *call = call_of(lua);
    if (!call->scripting)
        sandbox_error(lua, "there is no world while scripts load; do this in an action or a rule");
    return &call->scripting->ai->def.schema;
}

static EntityField find_field(lua_State *lua, int index)
{
    schema_of(lua);
    sandbox_charge(lua, STEPS_PER_FIELD);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &FIELD_NAMES);
    lua_pushvalue(lua, index);
    if (lua_rawget(lua, -2) == LUA_TNIL)
        sandbox_error(lua, "there is no key or fact '%.60s'; check its spelling, or declare it under blackboard",
                      lua_type(lua, index) == LUA_TSTRING ? lua_tostring(lua, index) : "?");
    uint32_t code = (uint32_t)lua_tointeger(lua, -1);
    lua_pop(lua, 2);
    return (EntityField){code % FIELD_KIND_COUNT, code / FIELD_KIND_COUNT};
}

/* The declared key that the argument names, if scripts may write it. */
static const Key *entities_read_key_name(lua_State *lua, int index)
{
    EntityField field = find_field(lua, index);
    const Key *key = field.kind == FIELD_OF_KEY ? &schema_of(lua)->keys[field.number] : NULL;
    if (!key || key->is_sensed)
        sandbox_error(lua, "'%s' can only be read; a script sets the keys that are declared under blackboard",
                      lua_tostring(lua, index));
    return key;
}

static Entry *entry_of(lua_State *lua, EntityId id, const Key *key)
{
    const Call *call = call_of(lua);
    const Ai *ai = call->scripting->ai;
    if (key->scope == SCOPE_WORLD)
        return board_entry(ai->world.board, key);
    if (entity_id_is_nobody(id))
        sandbox_error(lua, "'%s' is not the world's; take it from an entity, or declare it with scope: world",
                      key->name);
    expect_own(lua, id, key->name);
    if (key->scope == SCOPE_SQUAD)
        return board_entry(ai_squad_board(ai, ai->brains.squad[id.slot]), key);
    return board_entry(call->mind ? call->mind->memory : ai_memory(ai, id.slot), key);
}

void entities_store(lua_State *lua, EntityId id, const Key *key, Value value)
{
    const Call *call = call_of(lua);
    Entry *entry = entry_of(lua, id, key);
    if (call->occasion == IN_QUESTION)
        sandbox_error(lua, "a condition or a consideration changes nothing; set '%s' in an action", key->name);

    /* Keys are cleared of those who have gone only when someone goes. */
    if (value.type == VALUE_ENTITY && !entities_is_alive(&call->world->entities, value.entity))
        value = value_entity(NOBODY);
    if (key->scope == SCOPE_AGENT)
        call->scripting->ai->traces[id.slot] |= TRACES_OF_KEYS;
    if (!call->mind || key->scope == SCOPE_AGENT)
        call_note_write(lua, entry, key, id.slot);
    Problem problem;
    if (!call->mind)
        entry_store(entry, key, value);
    else if (!mind_store(call->mind, key, &value, &problem))
        sandbox_error(lua, "%s", problem.text);
}

/* The first argument is an entity, or else npcd.world. */
static EntityId owner_of_field(lua_State *lua)
{
    return lua_islightuserdata(lua, 1) ? values_read_entity(lua, 1) : NOBODY;
}

static int get_field(lua_State *lua)
{
    EntityId id = owner_of_field(lua);
    EntityField field = find_field(lua, 2);
    if (field.kind == FIELD_OF_KEY) {
        const Key *key = &schema_of(lua)->keys[field.number];
        values_push(lua, entry_value(entry_of(lua, id, key)), key->is_flag);
    } else if (entity_id_is_nobody(id)) {
        sandbox_error(lua, "npcd.world has only keys; take '%s' from an entity", lua_tostring(lua, 2));
    } else if (field.kind == FIELD_OF_PROPERTY) {
        const Property *property = &PROPERTIES[field.number];
        if (!property->is_public && !knows_truth_of(call_of(lua), id))
            expect_own(lua, id, property->name);
        property->push(lua, call_of(lua), id);
    } else if (function_parameter_count(function_at(field.number)) == 0) {
        sandbox_charge(lua, STEPS_PER_FACT);
        evaluate(lua, function_at(field.number), 0);
    } else {
        lua_pushlightuserdata(lua, (void *)function_at(field.number));
        lua_pushcclosure(lua, call_function, 1);
    }
    return 1;
}

static int set_field(lua_State *lua)
{
    const Key *key = entities_read_key_name(lua, 2);
    entities_store(lua, owner_of_field(lua), key, values_read_for(lua, 3, key));
    return 0;
}

static int describe(lua_State *lua)
{
    TextBuffer text;
    lua_pushstring(lua,
                   lua_islightuserdata(lua, 1) ? value_describe(value_entity(owner_of_field(lua)), &text) : "world");
    return 1;
}

/* To the value on the top of the stack. */
static void give_fields(lua_State *lua, const char *type_name)
{
    static const luaL_Reg METHODS[] = {
        {"__index", get_field}, {"__newindex", set_field}, {"__tostring", describe}, {NULL, NULL}};
    luaL_newmetatable(lua, type_name);
    luaL_setfuncs(lua, METHODS, 0);
    lua_setmetatable(lua, -2);
}

void entities_push_world(lua_State *lua)
{
    lua_newuserdatauv(lua, 0, 0);
    give_fields(lua, "world");
}

static void name_field(lua_State *lua, const char *name, FieldKind kind, uint32_t number)
{
    lua_pushinteger(lua, (lua_Integer)number * FIELD_KIND_COUNT + kind);
    lua_setfield(lua, -2, name);
}

/* As in expressions, a key hides a fact of the same name. */
void entities_open(lua_State *lua, const Schema *schema)
{
    lua_newtable(lua);
    for (uint32_t i = 0; function_at(i); i++) {
        if (entities_have_function(function_at(i)))
            name_field(lua, function_at(i)->name, FIELD_OF_FUNCTION, i);
    }
    for (uint32_t i = 0; i < COUNT_OF(PROPERTIES); i++)
        name_field(lua, PROPERTIES[i].name, FIELD_OF_PROPERTY, i);
    for (uint32_t i = 0; i < schema->count; i++)
        name_field(lua, schema->keys[i].name, FIELD_OF_KEY, i);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &FIELD_NAMES);

    lua_pushlightuserdata(lua, NULL);
    give_fields(lua, "entity");
    lua_pop(lua, 1);
}
