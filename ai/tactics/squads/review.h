/*
 * What a squad that content defines decides for its members. Private to the squads.
 *
 * A review takes time in proportion to the squad's members, which is what the budget counts.
 */
#pragma once

#include "ai/ai.h"

/* Shares sightings, and then settles the leader, the focus and the roles. It wakes those whom a change concerns. */
void squad_review(Ai *ai, World *world, uint32_t squad, const SquadDef *def);

void sightings_share(Ai *ai, World *world, uint32_t squad, const SightingsDef *def);

/*
 * What a query gives for a member, as a number: a truth is 0 or 1. It is `otherwise` if the query is NULL, and 0 after
 * an error, which is reported as a brain's would be.
 */
float review_ask(Ai *ai, const World *world, uint32_t slot, const Script *query, float otherwise);
