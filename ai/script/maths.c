/* The facts and functions that need no world: arithmetic, chance, time, and the brain's own affairs. */
#include "ai/script/functions.h"
#include "ai/task.h"

#define FARTHEST_COORDINATE_M 1e6

static double number(const FunctionCall *call, uint32_t index)
{
    return call->arguments[index].real;
}

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static Value get_nobody(const FunctionCall *call)
{
    (void)call;
    return value_entity(NOBODY);
}

static Value get_nowhere(const FunctionCall *call)
{
    (void)call;
    return value_position(NOWHERE);
}

static Value get_time(const FunctionCall *call)
{
    return value_real((double)call->mind->now / call->mind->world->def.tick_rate);
}

static Value get_event(const FunctionCall *call)
{
    /* It will not be true at the next tick, and whatever rests on it must see that before another comes. */
    bool has_come = mind_has_event(call->mind, (EventId)call->arguments[0].integer);
    if (has_come)
        mind_wake_at(call->mind, call->mind->now + 1);
    return value_real(has_come);
}

static Value get_in_state(const FunctionCall *call)
{
    const Program *program = call->mind->def->program;
    return value_real(program && task_is_in(program->root, call->mind, call->arguments[0].text.start));
}

static double draw(const FunctionCall *call)
{
    Random random = mind_random(call->mind);
    return (double)(random_u64(&random) >> 11) * 0x1p-53;
}

static Value get_random(const FunctionCall *call)
{
    return value_real(number(call, 0) + (number(call, 1) - number(call, 0)) * draw(call));
}

static Value get_chance(const FunctionCall *call)
{
    return value_real(draw(call) < number(call, 0));
}

static Value get_abs(const FunctionCall *call)
{
    return value_real(fabs(number(call, 0)));
}

static Value get_min(const FunctionCall *call)
{
    return value_real(lesser(number(call, 0), number(call, 1)));
}

static Value get_max(const FunctionCall *call)
{
    return value_real(greater(number(call, 0), number(call, 1)));
}

static Value get_clamp(const FunctionCall *call)
{
    return value_real(lesser(greater(number(call, 0), number(call, 1)), number(call, 2)));
}

static Value get_floor(const FunctionCall *call)
{
    return value_real(floor(number(call, 0)));
}

static Value get_round(const FunctionCall *call)
{
    return value_real(floor(number(call, 0) + 0.5));
}

static Value get_mod(const FunctionCall *call)
{
    return value_real(number(call, 0) - number(call, 1) * floor(number(call, 0) / number(call, 1)));
}

static Value get_sqrt(const FunctionCall *call)
{
    return value_real(sqrt(greater(number(call, 0), 0.0)));
}

static Value get_point(const FunctionCall *call)
{
    for (uint32_t i = 0; i < 3; i++) {
        if (!(fabs(number(call, i)) <= FARTHEST_COORDINATE_M))
            return value_position(NOWHERE);
    }
    return value_position((Vec3){(float)number(call, 0), (float)number(call, 1), (float)number(call, 2)});
}

static const Function FUNCTIONS[] = {
    {"nobody", "nobody", "no entity: false, and infinitely distant", TYPES_ENTITY, get_nobody},
    {"nowhere", "nowhere", "no position: false, and infinitely distant", TYPES_POSITION, get_nowhere},
    {"time", "time", "seconds of simulation since the world began", TYPES_NUMBER, get_time, .is_unsteady = true},
    {"event", "event('name')", "whether that event came for this turn", TYPES_NUMBER, get_event, {PARAMETER_EVENT}},
    {"in_state",
     "in_state('name')",
     "whether a state, a node of that name or a node of that type is running",
     TYPES_NUMBER,
     get_in_state,
     {PARAMETER_STATE},
     .is_unsteady = true},
    {"random",
     "random(low, high)",
     "a number from low up to high",
     TYPES_NUMBER,
     get_random,
     {PARAMETER_NUMBER, PARAMETER_NUMBER},
     .is_unsteady = true,
     .draws = true},
    {"chance",
     "chance(p)",
     "true with that probability, each time that it is evaluated",
     TYPES_NUMBER,
     get_chance,
     {PARAMETER_NUMBER},
     .is_unsteady = true,
     .draws = true},
    {"abs", "abs(x)", "x without its sign", TYPES_NUMBER, get_abs, {PARAMETER_NUMBER}},
    {"min", "min(a, b)", "the lesser", TYPES_NUMBER, get_min, {PARAMETER_NUMBER, PARAMETER_NUMBER}},
    {"max", "max(a, b)", "the greater", TYPES_NUMBER, get_max, {PARAMETER_NUMBER, PARAMETER_NUMBER}},
    {"clamp",
     "clamp(x, low, high)",
     "x, kept between the two",
     TYPES_NUMBER,
     get_clamp,
     {PARAMETER_NUMBER, PARAMETER_NUMBER, PARAMETER_NUMBER}},
    {"floor", "floor(x)", "x rounded down", TYPES_NUMBER, get_floor, {PARAMETER_NUMBER}},
    {"round", "round(x)", "the nearest whole number; a half goes up", TYPES_NUMBER, get_round, {PARAMETER_NUMBER}},
    {"mod",
     "mod(x, n)",
     "what is left of x over a multiple of n, with the sign of n",
     TYPES_NUMBER,
     get_mod,
     {PARAMETER_NUMBER, PARAMETER_NUMBER}},
    {"sqrt", "sqrt(x)", "the square root; 0 below zero", TYPES_NUMBER, get_sqrt, {PARAMETER_NUMBER}},
    {"point",
     "point(x, y, z)",
     "that position",
     TYPES_POSITION,
     get_point,
     {PARAMETER_NUMBER, PARAMETER_NUMBER, PARAMETER_NUMBER}},
};

const FunctionFamily MATHS_FUNCTIONS = {FUNCTIONS, COUNT_OF(FUNCTIONS)};
