/* The facts and functions about what an agent perceives, beyond what its sensed keys say. */
#include "ai/script/functions.h"
#include "ai/sense/perception.h"

static const Contact *contact_of(const FunctionCall *call)
{
    return mind_contact(call->mind, call->arguments[0].entity);
}

static Value get_last_known_age(const FunctionCall *call)
{
    const Mind *mind = call->mind;
    const Contact *target = mind->perception ? mind_contact(mind, mind->perception->target) : NULL;
    return value_real(target ? (double)(mind->now - target->sensed_at) / mind->world->def.tick_rate : HUGE_VAL);
}

static Value get_visibility(const FunctionCall *call)
{
    return value_real(contact_of(call) ? (double)contact_of(call)->visibility : 0.0);
}

static Value get_threat(const FunctionCall *call)
{
    return value_real(contact_of(call) ? (double)contact_threat(contact_of(call)) : 0.0);
}

static Value get_remembers(const FunctionCall *call)
{
    return value_real(contact_of(call) != NULL);
}

static const Allegiance *allegiance_asked(const FunctionCall *call)
{
    static const Allegiance NONE;
    const World *world = call->mind->world;
    EntityId id = call->arguments[0].entity;
    return entities_exists(&world->entities, id) ? world_allegiance(world, id.slot) : &NONE;
}

static Value get_is_enemy(const FunctionCall *call)
{
    return value_real(are_enemies(mind_allegiance(call->mind), allegiance_asked(call)));
}

static Value get_is_ally(const FunctionCall *call)
{
    return value_real(are_allies(mind_allegiance(call->mind), allegiance_asked(call)));
}

static Value get_light(const FunctionCall *call)
{
    Vec3 place = call->arguments[0].position;
    if (position_is_nowhere(place))
        return value_real(0.0);
    place.y += mind_body(call->mind)->eye_height_m;
    return value_real((double)lights_brightness(call->mind->world, place));
}

/* clang-format off */
#define OF_THE_MOMENT .needs_world = true, .is_unsteady = true

static const Function FUNCTIONS[] = {
    {"last_known_age", "last_known_age", "seconds since `last_known` was so; infinite with no target", TYPES_NUMBER,
     get_last_known_age, OF_THE_MOMENT},
    {"visibility", "visibility(entity)", "how well it saw them at its last look, from 0 to 1", TYPES_NUMBER,
     get_visibility, {PARAMETER_ENTITY}, .most = 1, OF_THE_MOMENT},
    {"threat", "threat(entity)", "their standing in its threat table, or 0", TYPES_NUMBER, get_threat,
     {PARAMETER_ENTITY}, OF_THE_MOMENT},
    {"remembers", "remembers(entity)", "whether they are among its contacts", TYPES_NUMBER, get_remembers,
     {PARAMETER_ENTITY}, OF_THE_MOMENT},
    {"is_enemy", "is_enemy(entity)", "whether their factions are enemies", TYPES_NUMBER, get_is_enemy,
     {PARAMETER_ENTITY}, .needs_world = true},
    {"is_ally", "is_ally(entity)", "whether they are of its faction, or of an allied one", TYPES_NUMBER, get_is_ally,
     {PARAMETER_ENTITY}, .needs_world = true},
    {"light", "light(place)", "how bright it is there at eye height, from 0 to 1", TYPES_NUMBER, get_light,
     {PARAMETER_PLACE}, .most = 1, OF_THE_MOMENT},
};
/* clang-format on */

const FunctionFamily SENSE_FUNCTIONS = {FUNCTIONS, COUNT_OF(FUNCTIONS)};
