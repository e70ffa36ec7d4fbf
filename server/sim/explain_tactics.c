#include "server/sim/explain_tactics.h"

#include "ai/tactics/query_desk.h"
#include "server/sim/json_values.h"

static json_t *describe_squad(const Ai *ai, uint32_t slot)
{
    const Squads *squads = &ai->squad_state;
    if (slot >= squads->members.table.rows || !squads->members.is_member[slot])
        return json_null();
    uint32_t squad = ai->brains.squad[slot], role = squads->members.role[slot];
    const char *name = ai->def.squads.items[squad];
    return json_pack("{so so so si}", "name", json_of_text(name ? name : ""), "leader",
                     json_of_id(squads->all.leader[squad]), "role",
                     role > 0 ? json_of_text(ai->def.squad_rules.roles[role - 1]) : json_null(), "members",
                     squads->all.member_count[squad]);
}

static json_t *describe_tokens(const Ai *ai, uint32_t slot)
{
    const AgentTokens *agents = &ai->squad_state.tokens.agents;
    json_t *tokens = json_array();
    for (uint32_t i = 0; slot < agents->table.rows && i < MAX_TOKEN_CLAIMS; i++) {
        const TokenClaim *claim = &agents->claims[slot][i];
        if (claim->state != CLAIM_NONE)
            json_array_append_new(tokens, json_pack("{so sb so}", "name",
                                                    json_of_text(ai->def.squad_rules.pools[claim->pool].name), "held",
                                                    claim->state == CLAIM_HELD, "target", json_of_id(claim->target)));
    }
    return tokens;
}

static json_t *describe_venues(const Claims *claims, uint32_t slot)
{
    json_t *venues = json_array();
    for (uint32_t i = 0; slot < claims->agents.table.rows && i < MAX_CLAIMS; i++) {
        const SpotClaim *claim = &claims->agents.claims[slot][i];
        if (claim->state != CLAIM_NONE)
            json_array_append_new(venues,
                                  json_pack("{so sb sb}", "name", json_of_text(claims->venues.items[claim->venue].name),
                                            "held", claim->state != CLAIM_WAITING, "owned", claim->ticket == 0));
    }
    return venues;
}

static json_t *describe_candidate(const QueryTrace *trace, uint32_t number)
{
    static const char *const FATES[] = {[CANDIDATE_OPEN] = "open",
                                        [CANDIDATE_RESERVED] = "reserved",
                                        [CANDIDATE_UNREACHABLE] = "unreachable",
                                        [CANDIDATE_FAILED] = "failed"};
    const Candidate *candidate = &trace->search.candidates[number];
    bool has_won = trace->is_found && number == trace->search.winner;
    json_t *test = candidate->fate == CANDIDATE_FAILED ? json_of_text(trace->query->tests[candidate->tests_passed].name)
                                                       : json_null();
    return json_pack("{so so ss so}", "at", json_of_point(candidate->point.position), "score",
                     json_of_real(1.0 - (double)candidate->loss), "fate", has_won ? "won" : FATES[candidate->fate],
                     "test", test);
}

static json_t *describe_query(const QueryTrace *trace, EntityId id)
{
    if (!trace || !trace->query || !entity_id_equal(trace->id, id))
        return json_null();
    json_t *candidates = json_array();
    for (uint32_t i = 0; i < trace->search.candidate_count; i++)
        json_array_append_new(candidates, describe_candidate(trace, i));
    return json_pack("{so sI so}", "name", json_of_text(trace->query->name), "tick", (json_int_t)trace->tick + 1,
                     "candidates", candidates);
}

void explain_tactics(const Sim *sim, EntityId id, json_t *agent)
{
    const Ai *ai = sim->ai;
    const HeldSpots *spots = &ai->spots.held;
    bool has_spot = id.slot < spots->table.rows && spots->is_held[id.slot];
    json_object_set_new(agent, "squad", describe_squad(ai, id.slot));
    json_object_set_new(agent, "tokens", describe_tokens(ai, id.slot));
    json_object_set_new(agent, "venues", describe_venues(&ai->claims, id.slot));
    json_object_set_new(agent, "spot", has_spot ? json_of_point(spots->position[id.slot]) : json_null());
    json_object_set_new(agent, "query", describe_query(ai->query_trace, id));
}
