#include "ai/lua/values.h"

#include "ai/lua/freeze.h"
#include "world/core/utf8.h"

#include <stdio.h>
#include <string.h>

#define POSITION "position"
#define FARTHEST_COORDINATE_M 1e6f

_Static_assert(sizeof(void *) >= sizeof(uint64_t), "an entity's id is kept in a pointer");

void values_push_entity(lua_State *lua, EntityId id)
{
    if (entity_id_is_nobody(id))
        lua_pushnil(lua);
    else
        lua_pushlightuserdata(lua, (void *)(uintptr_t)entity_public_id(id)); /* NOLINT(performance-no-int-to-ptr) */
}

EntityId values_read_entity(lua_State *lua, int index)
{
    luaL_argexpected(lua, lua_islightuserdata(lua, index), index, "entity");
    return entity_of_public_id((uintptr_t)lua_touserdata(lua, index));
}

EntityId values_read_entity_or_nobody(lua_State *lua, int index)
{
    return lua_isnoneornil(lua, index) ? NOBODY : values_read_entity(lua, index);
}

static int give_position(lua_State *lua, Vec3 position)
{
    if (!(fabsf(position.x) + fabsf(position.y) + fabsf(position.z) <= 3.0f * FARTHEST_COORDINATE_M))
        sandbox_error(lua, "this position is not a number, or is over 1,000 km away; look for a division by zero");
    *(Vec3 *)lua_newuserdatauv(lua, sizeof position, 0) = position;
    luaL_setmetatable(lua, POSITION);
    return 1;
}

void values_push_position(lua_State *lua, Vec3 position)
{
    if (position_is_nowhere(position))
        lua_pushnil(lua);
    else
        give_position(lua, position);
}

Vec3 values_read_position(lua_State *lua, int index)
{
    return *(const Vec3 *)luaL_checkudata(lua, index, POSITION);
}

void values_push(lua_State *lua, Value value, bool is_flag)
{
    if (is_flag)
        lua_pushboolean(lua, value_number(value) != 0.0);
    else if (value.type == VALUE_INTEGER)
        lua_pushinteger(lua, value.integer);
    else if (value.type == VALUE_REAL)
        lua_pushnumber(lua, value.real);
    else if (value.type == VALUE_TEXT)
        lua_pushlstring(lua, value.text.start, value.text.length);
    else if (value.type == VALUE_ENTITY)
        values_push_entity(lua, value.entity);
    else if (value.type == VALUE_POSITION)
        values_push_position(lua, value.position);
    else
        lua_pushnil(lua);
}

static const char *describe_type(lua_State *lua, int index)
{
    if (lua_islightuserdata(lua, index))
        return "an entity";
    if (luaL_testudata(lua, index, POSITION))
        return "a position";
    return lua_isnoneornil(lua, index) ? "nil" : lua_pushfstring(lua, "a %s", luaL_typename(lua, index));
}

float values_read_number(lua_State *lua, int index, const char *what, double least, double most)
{
    if (lua_type(lua, index) != LUA_TNUMBER)
        sandbox_error(lua, "%s must be a number, not %s", what, describe_type(lua, index));
    double number = lua_tonumber(lua, index);
    if (isnan(number))
        sandbox_error(lua, "%s is not a number; look for a division of zero by zero", what);
    if (number < least || number > most)
        sandbox_error(lua, "%s must be from %g to %g, not %g", what, least, most, number);
    return (float)number;
}

const char *values_read_text(lua_State *lua, int index, const char *what, size_t most_bytes)
{
    if (lua_type(lua, index) != LUA_TSTRING)
        sandbox_error(lua, "%s must be text, not %s", what, describe_type(lua, index));
    size_t length;
    const char *text = lua_tolstring(lua, index, &length);
    if (length > most_bytes)
        sandbox_error(lua, "%s may be %zu bytes long, and this is %zu; shorten it", what, most_bytes, length);
    if (!utf8_is_valid(text, length))
        sandbox_error(lua, "%s is not UTF-8; to cut text between characters, use utf8.offset", what);
    return text;
}

Value values_read_for(lua_State *lua, int index, const Key *key)
{
    ValueType wanted = key->initial.type;
    int given = lua_type(lua, index), is_whole = false;
    lua_Integer whole = given == LUA_TNUMBER ? lua_tointegerx(lua, index, &is_whole) : 0;
    if (key->is_flag && given == LUA_TBOOLEAN)
        return value_integer(lua_toboolean(lua, index));
    if (wanted == VALUE_INTEGER && !key->is_flag && is_whole)
        return value_integer(whole);
    if (wanted == VALUE_INTEGER && !key->is_flag && given == LUA_TNUMBER)
        sandbox_error(lua, "'%s' must be a whole number; round it with math.floor", key->name);
    if (wanted == VALUE_REAL && given == LUA_TNUMBER)
        return value_real(lua_tonumber(lua, index));
    if (wanted == VALUE_TEXT && given == LUA_TSTRING)
        return value_text(values_read_text(lua, index, key->name, key->room));
    if (wanted == VALUE_ENTITY && (given == LUA_TLIGHTUSERDATA || given == LUA_TNIL))
        return value_entity(values_read_entity_or_nobody(lua, index));
    if (wanted == VALUE_POSITION && (given == LUA_TNIL || luaL_testudata(lua, index, POSITION)))
        return value_position(given == LUA_TNIL ? NOWHERE : values_read_position(lua, index));

    TextBuffer words;
    sandbox_error(lua, "'%s' must be %s, not %s", key->name,
                  key->is_flag ? "true or false" : types_describe((TypeSet)(1 << wanted), &words),
                  describe_type(lua, index));
}

int values_push_options(lua_State *lua, int index, const char *const *names)
{
    bool is_given = !lua_isnoneornil(lua, index);
    if (is_given && !lua_istable(lua, index))
        sandbox_error(lua, "a table such as {%s = ...} is wanted here, not %s", names[0], describe_type(lua, index));
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (is_given)
        freeze_push_contents(lua, index);
    else
        lua_pushnil(lua);

    int contents = lua_gettop(lua), unclaimed = 0;
    for (lua_pushnil(lua); is_given && lua_next(lua, contents); lua_pop(lua, 1))
        unclaimed++;
    lua_settop(lua, contents);
    sandbox_charge(lua, (uint64_t)unclaimed);
    for (const char *const *name = names; *name; name++) {
        lua_pushstring(lua, *name);
        if (is_given)
            unclaimed -= lua_rawget(lua, contents) != LUA_TNIL;
        else
            lua_copy(lua, contents, -1);
    }
    if (unclaimed == 0)
        return contents + 1;

    char listed[200] = "";
    for (const char *const *name = names; *name; name++)
        snprintf(listed + strlen(listed), sizeof listed - strlen(listed), "%s%s", name > names ? ", " : "", *name);
    sandbox_error(lua, "this table has a key that means nothing here; use only: %s", listed);
}

static int position_index(lua_State *lua)
{
    Vec3 position = values_read_position(lua, 1);
    const char *name = luaL_checkstring(lua, 2);
    float length = sqrtf(vec3_dot(position, position));
    if (name[0] >= 'x' && name[0] <= 'z' && !name[1])
        lua_pushnumber(lua, (double)(name[0] == 'x' ? position.x : name[0] == 'y' ? position.y : position.z));
    else if (strcmp(name, "length") == 0)
        lua_pushnumber(lua, (double)length);
    else if (strcmp(name, "unit") == 0)
        give_position(lua, length > 0.0f ? vec3_scale(position, 1.0f / length) : position);
    else
        sandbox_error(lua, "a position has no '%.60s'; use x, y, z, length or unit", name);
    return 1;
}

static int position_set(lua_State *lua)
{
    sandbox_error(lua, "a position cannot be changed; make another with npcd.position");
}

static int position_add(lua_State *lua)
{
    return give_position(lua, vec3_add(values_read_position(lua, 1), values_read_position(lua, 2)));
}

static int position_subtract(lua_State *lua)
{
    return give_position(lua, vec3_sub(values_read_position(lua, 1), values_read_position(lua, 2)));
}

static int position_multiply(lua_State *lua)
{
    int factor = lua_type(lua, 1) == LUA_TNUMBER ? 1 : 2;
    return give_position(lua, vec3_scale(values_read_position(lua, 3 - factor), (float)luaL_checknumber(lua, factor)));
}

static int position_divide(lua_State *lua)
{
    return give_position(lua, vec3_scale(values_read_position(lua, 1), 1.0f / (float)luaL_checknumber(lua, 2)));
}

static int position_negate(lua_State *lua)
{
    return give_position(lua, vec3_scale(values_read_position(lua, 1), -1.0f));
}

static int position_equals(lua_State *lua)
{
    const Vec3 *a = luaL_testudata(lua, 1, POSITION), *b = luaL_testudata(lua, 2, POSITION);
    lua_pushboolean(lua, a && b && a->x == b->x && a->y == b->y && a->z == b->z);
    return 1;
}

static int position_to_text(lua_State *lua)
{
    TextBuffer text;
    sandbox_push_text(lua, value_describe(value_position(values_read_position(lua, 1)), &text));
    return 1;
}

void values_open(lua_State *lua)
{
    static const luaL_Reg METHODS[] = {
        {"__index", position_index},      {"__newindex", position_set},
        {"__add", position_add},          {"__sub", position_subtract},
        {"__mul", position_multiply},     {"__div", position_divide},
        {"__unm", position_negate},       {"__eq", position_equals},
        {"__tostring", position_to_text}, {NULL, NULL},
    };
    luaL_newmetatable(lua, POSITION);
    luaL_setfuncs(lua, METHODS, 0);
    lua_pop(lua, 1);
}
