/* Conversations and intents, for the admin routes. The caller owns each result. */
#pragma once

#include "server/sim/talks.h"

#include <jansson.h>

/* An NPC's allow-list, its intent, and its latest conversation. Null for one with neither intents nor a persona. */
json_t *talk_report_character(const Sim *sim, EntityId npc);

/* The latest that an NPC or an avatar had a part in, or null. */
json_t *talk_report_conversation(const Sim *sim, EntityId id);

/* How many talks have come to each outcome, and how many are waiting. */
json_t *talk_report_outcomes(const Sim *sim);
