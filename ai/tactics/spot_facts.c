/* The facts about spots and stance. */
#include "ai/script/functions.h"
#include "ai/tactics/spots.h"

static Value get_spot(const FunctionCall *call)
{
    CoverPoint spot = {NOWHERE};
    spot_held(call->mind, &spot);
    return value_position(spot.position);
}

static Value get_candidate(const FunctionCall *call)
{
    return value_position(call->mind->candidate ? *call->mind->candidate : NOWHERE);
}

static Value get_crouching(const FunctionCall *call)
{
    return value_real(world_is_crouching(call->mind->world, call->mind->self.slot));
}

/* clang-format off */
#define OF_THE_MOMENT .needs_world = true, .is_unsteady = true
/* clang-format on */

static const Function FUNCTIONS[] = {
    {"spot", "spot", "the spot that a query has reserved for it, or nowhere", TYPES_POSITION, get_spot, OF_THE_MOMENT},
    {"candidate", "candidate", "in a query's `expression`, the place that is being tested; elsewhere, nowhere",
     TYPES_POSITION, get_candidate, OF_THE_MOMENT},
    {"crouching", "crouching", "whether it is crouching", TYPES_NUMBER, get_crouching, OF_THE_MOMENT},
};

const FunctionFamily SPOT_FUNCTIONS = {FUNCTIONS, COUNT_OF(FUNCTIONS)};
