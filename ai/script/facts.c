/* The facts and functions about the agent and its surroundings. They learn of others only through its beliefs. */
#include "ai/script/functions.h"
#include "ai/target.h"
#include "world/core/angle.h"

#define EYE_HEIGHT_M 1.6f
#define USUAL_RANGE_M 30.0f

static Vec3 place(const FunctionCall *call, uint32_t index)
{
    return index < call->count ? call->arguments[index].position : mind_position(call->mind);
}

static Value get_self(const FunctionCall *call)
{
    return value_entity(call->mind->self);
}

static Value get_here(const FunctionCall *call)
{
    return value_position(mind_position(call->mind));
}

static Value get_home(const FunctionCall *call)
{
    return value_position(call->mind->home);
}

static Value get_speed(const FunctionCall *call)
{
    return value_real((double)vec2_length(call->mind->world->entities.velocity[call->mind->self.slot]));
}

static Value get_position(const FunctionCall *call)
{
    return call->arguments[0];
}

static Value get_x(const FunctionCall *call)
{
    return value_real((double)place(call, 0).x);
}

static Value get_y(const FunctionCall *call)
{
    return value_real((double)place(call, 0).y);
}

static Value get_z(const FunctionCall *call)
{
    return value_real((double)place(call, 0).z);
}

static Value get_distance(const FunctionCall *call)
{
    if (position_is_nowhere(place(call, 0)) || position_is_nowhere(place(call, 1)))
        return value_real((double)INFINITY);
    return value_real((double)vec3_distance(place(call, 0), place(call, 1)));
}

static Value get_angle(const FunctionCall *call)
{
    if (position_is_nowhere(place(call, 0)))
        return value_real(180.0);
    Vec2 towards = vec3_ground(vec3_sub(place(call, 0), mind_position(call->mind)));
    float angle = vec2_length_sq(towards) > 0.0f ? angle_wrap(yaw_of(towards) - mind_yaw(call->mind)) : 0.0f;
    return value_real((double)(fabsf(angle) / RADIANS_PER_DEGREE));
}

static Value get_line_of_sight(const FunctionCall *call)
{
    Vec3 up = {0.0f, EYE_HEIGHT_M, 0.0f};
    Vec3 eye = vec3_add(mind_position(call->mind), up);
    return value_real(!position_is_nowhere(place(call, 0)) &&
                      world_sight_is_clear(call->mind->world, eye, vec3_add(place(call, 0), up)));
}

static uint32_t find_nearest(const FunctionCall *call, Belief *found, uint32_t wanted)
{
    double range_m = call->count > 1 ? call->arguments[1].real : (double)USUAL_RANGE_M;
    BeliefQuery query = {(uint16_t)call->arguments[0].integer, (float)(range_m > FARTHEST_M ? FARTHEST_M : range_m)};
    return beliefs_nearest(call->mind, query, found, wanted);
}

static Value get_nearest(const FunctionCall *call)
{
    Belief found;
    return value_entity(find_nearest(call, &found, 1) ? found.id : NOBODY);
}

static Value get_count_near(const FunctionCall *call)
{
    Belief found[MAX_BELIEFS_FOUND];
    return value_integer(find_nearest(call, found, MAX_BELIEFS_FOUND));
}

static Value get_is_a(const FunctionCall *call)
{
    const Entities *entities = &call->mind->world->entities;
    EntityId id = call->arguments[0].entity;
    return value_real(entities_exists(entities, id) && entities->archetype[id.slot] == call->arguments[1].integer);
}

static Value get_door(const FunctionCall *call)
{
    return value_text(DOOR_STATE_NAMES[doors_state(&call->mind->world->doors, (uint16_t)call->arguments[0].integer)]);
}

/* clang-format off */
#define OF_WORLD .needs_world = true
#define OF_THE_MOMENT .needs_world = true, .is_unsteady = true
/* clang-format on */

static const Function FUNCTIONS[] = {
    {"self", "self", "this NPC", TYPES_ENTITY, get_self, OF_WORLD},
    {"here", "here", "where it is", TYPES_POSITION, get_here, OF_THE_MOMENT},
    {"home", "home", "where it spawned", TYPES_POSITION, get_home, OF_WORLD},
    {"speed", "speed", "how fast it is moving, in metres a second", TYPES_NUMBER, get_speed, OF_THE_MOMENT},
    {"position", "position(place)", "where that is", TYPES_POSITION, get_position, {PARAMETER_PLACE}, OF_THE_MOMENT},
    {"x_of", "x_of(place)", "its x", TYPES_NUMBER, get_x, {PARAMETER_PLACE}, OF_THE_MOMENT},
    {"y_of", "y_of(place)", "its height", TYPES_NUMBER, get_y, {PARAMETER_PLACE}, OF_THE_MOMENT},
    {"z_of", "z_of(place)", "its z", TYPES_NUMBER, get_z, {PARAMETER_PLACE}, OF_THE_MOMENT},
    {"distance",
     "distance(place[, from])",
     "in a straight line, from this NPC or from a second place",
     TYPES_NUMBER,
     get_distance,
     {PARAMETER_PLACE, PARAMETER_PLACE},
     1,
     .most = HUGE_VAL,
     OF_THE_MOMENT},
    {"angle",
     "angle(place)",
     "how far this NPC would have to turn to face it, from 0 to 180 degrees",
     TYPES_NUMBER,
     get_angle,
     {PARAMETER_PLACE},
     .most = 180,
     OF_THE_MOMENT},
    {"line_of_sight",
     "line_of_sight(place)",
     "whether no wall, shut door or obstacle is in between, 1.6 m up",
     TYPES_NUMBER,
     get_line_of_sight,
     {PARAMETER_PLACE},
     OF_THE_MOMENT},
    {"nearest",
     "nearest('archetype'[, range])",
     "the nearest other within range (30 m), or nobody",
     TYPES_ENTITY,
     get_nearest,
     {PARAMETER_ARCHETYPE, PARAMETER_NUMBER},
     1,
     OF_THE_MOMENT},
    {"count_near",
     "count_near('archetype'[, range])",
     "how many others are within range (30 m), up to 12",
     TYPES_NUMBER,
     get_count_near,
     {PARAMETER_ARCHETYPE, PARAMETER_NUMBER},
     1,
     .most = MAX_BELIEFS_FOUND,
     OF_THE_MOMENT},
    {"is_a",
     "is_a(entity, 'archetype')",
     "whether it is of that archetype",
     TYPES_NUMBER,
     get_is_a,
     {PARAMETER_ENTITY, PARAMETER_ARCHETYPE},
     OF_WORLD},
    {"door",
     "door('name')",
     "its state: 'open', 'closed' or 'locked'",
     TYPES_TEXT,
     get_door,
     {PARAMETER_DOOR},
     .choices = DOOR_STATE_NAMES,
     OF_THE_MOMENT},
};

const FunctionFamily WORLD_FUNCTIONS = {FUNCTIONS, COUNT_OF(FUNCTIONS)};
