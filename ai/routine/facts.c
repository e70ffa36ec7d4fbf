/* The facts of daily life. */
#include "ai/script/functions.h"
#include "world/clock.h"

static Value get_hour(const FunctionCall *call)
{
    return value_real(clock_hour(call->mind->world));
}

static Value get_day(const FunctionCall *call)
{
    return value_integer((int64_t)clock_day(call->mind->world));
}

static Value get_offsite(const FunctionCall *call)
{
    return value_real(!call->mind->world->entities.is_on_site[call->mind->self.slot]);
}

static const Function FUNCTIONS[] = {
    {"hour", "hour", "the time of day, from 0 up to 24; 13.5 is half past one", TYPES_NUMBER, get_hour, .most = 24,
     .is_unsteady = true, .needs_world = true},
    {"day", "day", "which day it is; the first is 1", TYPES_NUMBER, get_day, .is_unsteady = true, .needs_world = true},
    {"offsite", "offsite", "whether this NPC is out of the world, at an off-site venue", TYPES_NUMBER, get_offsite,
     .is_unsteady = true, .needs_world = true},
};

const FunctionFamily ROUTINE_FUNCTIONS = {FUNCTIONS, COUNT_OF(FUNCTIONS)};
