/* The table `npcd`, and the functions in it that brains and rules share. */
#include "ai/lua/api.h"

#include "ai/lua/entities.h"
#include "ai/lua/library.h"
#include "ai/lua/values.h"
#include "ai/target.h"

#include <stdio.h>
#include <string.h>

/* Keeps rules' draws apart from those that brains and spawning make for the same entity and tick. */
#define FIRST_RULE_PURPOSE 0x52000000u

enum { STEPS_PER_CALL = 5, STEPS_PER_SEARCH = 100, SLOTS_PER_STEP = 8, STEPS_PER_FOUND = 8, STEPS_PER_PRINTED = 50 };

static uint64_t draw(lua_State *lua)
{
    Call *call = call_of(lua);
    if (call->occasion == IN_LOADING)
        sandbox_error(lua, "there are no random numbers while scripts load; draw them in an action or a rule");
    if (!call->has_drawn && call->mind)
        call->random = mind_random(call->mind);
    else if (!call->has_drawn)
        call->random = random_for(call->world->def.seed, call->subject, world_tick(call->world),
                                  FIRST_RULE_PURPOSE + call->scripting->rule_draws++);
    call->has_drawn = true;
    return random_u64(&call->random);
}

int api_random(lua_State *lua)
{
    if (lua_gettop(lua) == 0) {
        lua_pushnumber(lua, (double)(draw(lua) >> 11) * 0x1p-53);
        return 1;
    }
    lua_Integer least = lua_gettop(lua) > 1 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer most = luaL_checkinteger(lua, lua_gettop(lua) > 1 ? 2 : 1);
    luaL_argcheck(lua, least <= most, lua_gettop(lua), "interval is empty");
    uint64_t span = (uint64_t)most - (uint64_t)least, bits = draw(lua);
    uint64_t drawn = (uint64_t)least + (span == UINT64_MAX ? bits : bits % (span + 1));
    lua_pushinteger(lua, (lua_Integer)drawn);
    return 1;
}

/* It costs the same whether or not the line is kept, since that depends on who reads the log. */
int api_print(lua_State *lua)
{
    const Call *call = call_of(lua);
    if (call->occasion == IN_LOADING)
        sandbox_error(lua, "there is no log while scripts load; print in an action or a rule");
    Fault line = {sandbox_where(lua), call->subject, world_tick(call->world)};
    char *text = line.problem.text;
    for (int i = 1; i <= lua_gettop(lua); i++) {
        sandbox_charge(lua, STEPS_PER_PRINTED);
        library_push_as_text(lua, i);
        snprintf(text + strlen(text), sizeof line.problem.text - strlen(text), "%s%s", i > 1 ? " " : "",
                 lua_tostring(lua, -1));
        lua_pop(lua, 1);
    }

    Scripting *scripting = call->scripting;
    line.at = line.at.file ? line.at : call->scripted->at;
    for (uint32_t i = 0; i < scripting->printed_count; i++) {
        if (location_is_same(scripting->printed[i].at, line.at))
            return 0;
    }
    if (scripting->printed_count < MAX_PRINTS_KEPT)
        scripting->printed[scripting->printed_count++] = line;
    return 0;
}

Vec3 api_read_known_place(lua_State *lua, int index)
{
    Vec3 place = entities_read_place(lua, index);
    if (position_is_nowhere(place))
        sandbox_error(lua, "this place is nil, or someone whose position is not known; test for that first");
    return place;
}

static int make_position(lua_State *lua)
{
    if (lua_gettop(lua) == 1) {
        values_push_position(lua, entities_read_place(lua, 1));
        return 1;
    }
    float x = values_read_number(lua, 1, "x", -1e6, 1e6), y = values_read_number(lua, 2, "y", -1e6, 1e6);
    values_push_position(lua, (Vec3){x, y, values_read_number(lua, 3, "z", -1e6, 1e6)});
    return 1;
}

static int get_distance(lua_State *lua)
{
    Vec3 from = entities_read_place(lua, 1), to = entities_read_place(lua, 2);
    bool is_known = !position_is_nowhere(from) && !position_is_nowhere(to);
    lua_pushnumber(lua, (double)(is_known ? vec3_distance(from, to) : INFINITY));
    return 1;
}

static int get_time(lua_State *lua)
{
    const World *world = call_of(lua)->world;
    lua_pushnumber(lua, (double)world_tick(world) / world->def.tick_rate);
    return 1;
}

static int find_believed_near(lua_State *lua, Mind *mind, float range_m)
{
    if (!lua_islightuserdata(lua, 1) || !entity_id_equal(values_read_entity(lua, 1), mind->self) ||
        lua_isnoneornil(lua, 3))
        sandbox_error(lua, "a brain looks only round itself, and for one archetype; write npcd.near(me, 10, \"wolf\")");
    Belief found[MAX_BELIEFS_FOUND];
    BeliefQuery query = {call_read_name(lua, 3, NAME_OF_ARCHETYPE), range_m};
    sandbox_charge(lua, STEPS_PER_SEARCH);
    uint32_t count = beliefs_nearest(mind, query, found, MAX_BELIEFS_FOUND);
    lua_createtable(lua, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        values_push_entity(lua, found[i].id);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

typedef struct {
    float distance_sq;
    uint32_t slot;
} Neighbour;

typedef struct {
    const Entities *entities;
    Vec3 centre;
    float range_m;
    int archetype; /* below 0 for any */
} Circle;

static int compare_neighbours(const void *one, const void *other)
{
    const Neighbour *a = one, *b = other;
    if (a->distance_sq != b->distance_sq)
        return a->distance_sq < b->distance_sq ? -1 : 1;
    return a->slot < b->slot ? -1 : 1;
}

/* It passes over everyone, since the grid is of where they stood when the tick began. `found` may be NULL. */
static uint32_t gather(const Circle *circle, Neighbour *found)
{
    const Entities *entities = circle->entities;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        float distance_sq = circle->range_m < INFINITY ? vec3_distance_sq(entities->position[slot], circle->centre) : 0;
        if (distance_sq > square(circle->range_m) || !entities->is_on_site[slot] || entities->is_dead[slot] ||
            (circle->archetype >= 0 && entities->archetype[slot] != circle->archetype))
            continue;
        if (found)
            found[count] = (Neighbour){distance_sq, slot};
        count++;
    }
    return count;
}

static int give_all_in(lua_State *lua, Circle circle, int archetype_index)
{
    circle.entities = &call_of(lua)->world->entities;
    circle.archetype =
        lua_isnoneornil(lua, archetype_index) ? -1 : call_read_name(lua, archetype_index, NAME_OF_ARCHETYPE);
    sandbox_charge(lua, circle.entities->table.rows / SLOTS_PER_STEP);
    uint32_t count = gather(&circle, NULL);
    sandbox_charge(lua, (uint64_t)count * (circle.range_m < INFINITY ? STEPS_PER_FOUND : 1));
    Neighbour *found = lua_newuserdatauv(lua, count * sizeof *found, 0);
    gather(&circle, found);
    if (circle.range_m < INFINITY)
        qsort(found, count, sizeof *found, compare_neighbours);
    lua_createtable(lua, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        values_push_entity(lua, entities_id(circle.entities, found[i].slot));
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int find_near(lua_State *lua)
{
    float range_m = values_read_number(lua, 2, "the range", 0.0, FARTHEST_M);
    if (call_of(lua)->mind)
        return find_believed_near(lua, call_of(lua)->mind, range_m);
    return give_all_in(lua, (Circle){.centre = api_read_known_place(lua, 1), .range_m = range_m}, 3);
}

static int find_all(lua_State *lua)
{
    return give_all_in(lua, (Circle){.range_m = INFINITY}, 1);
}

static int say(lua_State *lua)
{
    return call_of(lua)->mind ? action_say(lua) : rule_say(lua);
}

static int noise(lua_State *lua)
{
    return call_of(lua)->mind ? action_noise(lua) : rule_noise(lua);
}

static int raise_event(lua_State *lua)
{
    return call_of(lua)->mind ? action_raise(lua) : rule_raise(lua);
}

static const ApiFunction FUNCTIONS[] = {
    {"position", "x, y, z", "That position. Given one place instead, where that is, or nil.", IN_ANY, make_position,
     NAME_OF_NOTHING},
    {"distance", "place, place", "In a straight line; infinite if either is not known.", IN_ANY, get_distance,
     NAME_OF_NOTHING},
    {"time", "", "Seconds of simulation since the world began.", IN_PLAY, get_time, NAME_OF_NOTHING},
    {"near", "place, range[, archetype]",
     "A list of the living within range, the nearest first. A brain must give `me` and an archetype, and gets up to 12 "
     "others that it knows of.",
     IN_PLAY, find_near, NAME_OF_NOTHING},
    {"all", "[archetype]", "A list of the living who are on site.", IN_RULE, find_all, NAME_OF_ARCHETYPE},
    {"say", "line[, who]", "Barks a line to clients. A rule says who speaks.", IN_ACTION | IN_RULE, say, NAME_OF_LINE},
    {"noise", "radius[, place][, by]",
     "Makes a noise that carries so many metres. A rule must say where, and may say who made it.", IN_ACTION | IN_RULE,
     noise, NAME_OF_NOTHING},
    {"raise", "event[, options]",
     "Sends brains an event. From an action: `to` is \"self\", \"squad\" or \"world\", and `target`, `point` and "
     "`amount` "
     "go to the event's rules. From a rule: to everyone, `to` an entity, or `to_squad` of one.",
     IN_ACTION | IN_RULE, raise_event, NAME_OF_EVENT},
};

const ApiFamily COMMON_API = {FUNCTIONS, COUNT_OF(FUNCTIONS)};

const ApiFunction *api_at(uint32_t index)
{
    static const ApiFamily *const FAMILIES[] = {&DEFINING_API, &COMMON_API, &ACTION_API, &RULE_API};
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        if (index < FAMILIES[i]->count)
            return &FAMILIES[i]->functions[index];
        index -= FAMILIES[i]->count;
    }
    return NULL;
}

const char *api_describe_occasions(Occasion occasions)
{
    switch ((int)occasions) {
    case IN_LOADING:
        return "loading";
    case IN_ACTION:
        return "actions";
    case IN_RULE:
        return "rules";
    case IN_ACTION | IN_RULE:
        return "actions and rules";
    case IN_PLAY:
        return "brains and rules";
    default:
        return "anywhere";
    }
}

static int dispatch(lua_State *lua)
{
    const ApiFunction *function = lua_touserdata(lua, lua_upvalueindex(1));
    Occasion occasion = call_of(lua)->occasion;
    if (!(function->occasions & occasion))
        sandbox_error(lua, "npcd.%s is only for %s%s", function->name, api_describe_occasions(function->occasions),
                      function->occasions == IN_RULE && occasion == IN_ACTION
                          ? "; raise an event, and do this in its npcd.on_event"
                          : "");
    sandbox_charge(lua, STEPS_PER_CALL);
    return function->function(lua);
}

void api_push(lua_State *lua, const LuaScripts *scripts)
{
    lua_newtable(lua);
    for (uint32_t i = 0; api_at(i); i++) {
        lua_pushlightuserdata(lua, (void *)api_at(i));
        lua_pushcclosure(lua, dispatch, 1);
        lua_setfield(lua, -2, api_at(i)->name);
    }
    entities_push_world(lua);
    lua_setfield(lua, -2, "world");
    lua_newtable(lua);
    for (uint32_t i = 0; i < scripts->constant_count; i++) {
        values_push(lua, scripts->constants[i].value, false);
        lua_setfield(lua, -2, scripts->constants[i].name);
    }
    lua_setfield(lua, -2, "constants");
}
