/* The facts and functions about an agent's squad and its tokens. */
#include "ai/beliefs.h"
#include "ai/script/functions.h"
#include "ai/tactics/squads/squads.h"

static const Squads *squads_of(const FunctionCall *call)
{
    return call->mind->squad_state;
}

/* One who was killed between two ticks is still in the tables until the second ends. */
static EntityId leader_of(const FunctionCall *call)
{
    EntityId leader = squads_of(call)->all.leader[call->mind->squad];
    return entities_is_alive(&call->mind->world->entities, leader) ? leader : NOBODY;
}

static Value get_leader(const FunctionCall *call)
{
    return value_entity(leader_of(call));
}

static Value get_is_leader(const FunctionCall *call)
{
    return value_real(entity_id_equal(leader_of(call), call->mind->self));
}

static Value get_squad_size(const FunctionCall *call)
{
    return value_integer(squads_of(call)->all.member_count[call->mind->squad]);
}

static Value get_is_squadmate(const FunctionCall *call)
{
    const Mind *mind = call->mind;
    EntityId id = call->arguments[0].entity;
    return value_real(entities_is_alive(&mind->world->entities, id) && squads_of(call)->members.is_member[id.slot] &&
                      mind->squads[id.slot] == mind->squad);
}

static Value get_focus(const FunctionCall *call)
{
    EntityId focus = squads_of(call)->all.focus[call->mind->squad];
    Belief belief;
    return value_entity(beliefs_about(call->mind, focus, &belief) ? focus : NOBODY);
}

static Value get_role(const FunctionCall *call)
{
    uint32_t role = squads_of(call)->members.role[call->mind->self.slot];
    return value_text(role ? call->mind->content->squad_rules.roles[role - 1] : "");
}

static Value get_has_role(const FunctionCall *call)
{
    return value_real(squads_of(call)->members.role[call->mind->self.slot] == call->arguments[0].integer + 1);
}

static Value get_with_role(const FunctionCall *call)
{
    const Squads *squads = squads_of(call);
    const Entities *entities = &call->mind->world->entities;
    for (uint32_t slot = squad_first(squads, call->mind->squad); slot != NO_MEMBER; slot = squad_next(squads, slot)) {
        if (squads->members.role[slot] == call->arguments[0].integer + 1 && !entities->is_dead[slot])
            return value_entity(entities_id(entities, slot));
    }
    return value_entity(NOBODY);
}

static Value get_formed(const FunctionCall *call)
{
    const Formation *formation = &squads_of(call)->all.formation[call->mind->squad];
    return value_real(formation->follower_count > 0 && formation->worst_error_m <= IN_PLACE_M);
}

static Value token_state_is(const FunctionCall *call, ClaimState state)
{
    return value_real(tokens_have_claim(&squads_of(call)->tokens, call->mind->self.slot,
                                        (uint32_t)call->arguments[0].integer, state));
}

static Value get_has_token(const FunctionCall *call)
{
    return token_state_is(call, CLAIM_HELD);
}

static Value get_awaits_token(const FunctionCall *call)
{
    return token_state_is(call, CLAIM_WAITING);
}

/* clang-format off */
#define OF_THE_MOMENT .needs_world = true, .is_unsteady = true

static const Function FUNCTIONS[] = {
    {"leader", "leader", "who leads its squad", TYPES_ENTITY, get_leader, OF_THE_MOMENT},
    {"is_leader", "is_leader", "whether that is this NPC", TYPES_NUMBER, get_is_leader, OF_THE_MOMENT},
    {"squad_size", "squad_size", "how many of its squad are alive, itself included", TYPES_NUMBER, get_squad_size,
     OF_THE_MOMENT},
    {"is_squadmate", "is_squadmate(entity)", "whether they are alive and in its squad", TYPES_NUMBER, get_is_squadmate,
     {PARAMETER_ENTITY}, OF_THE_MOMENT},
    {"focus", "focus", "whom its squad is going for; nobody if this NPC does not know of them", TYPES_ENTITY, get_focus,
     OF_THE_MOMENT},
    {"role", "role", "the name of its role in its squad, or empty text", TYPES_TEXT, get_role, OF_THE_MOMENT},
    {"has_role", "has_role('role')", "whether that is its role", TYPES_NUMBER, get_has_role, {PARAMETER_ROLE},
     OF_THE_MOMENT},
    {"with_role", "with_role('role')", "the most senior of its squad who has that role, or nobody", TYPES_ENTITY,
     get_with_role, {PARAMETER_ROLE}, OF_THE_MOMENT},
    {"formed", "formed", "whether its squad is in a formation, with every follower in place", TYPES_NUMBER, get_formed,
     OF_THE_MOMENT},
    {"has_token", "has_token('token')", "whether it holds one", TYPES_NUMBER, get_has_token, {PARAMETER_TOKEN},
     OF_THE_MOMENT},
    {"awaits_token", "awaits_token('token')", "whether it is queuing for one", TYPES_NUMBER, get_awaits_token,
     {PARAMETER_TOKEN}, OF_THE_MOMENT},
};
/* clang-format on */

const FunctionFamily SQUAD_FUNCTIONS = {FUNCTIONS, COUNT_OF(FUNCTIONS)};
