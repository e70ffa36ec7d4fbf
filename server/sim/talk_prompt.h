/*
 * What a model is asked, as the body of a request to /v1/chat/completions.
 *
 * The system message has the persona and the intents, which never vary and so can be cached, and then what the NPC
 * believes just now. Nothing that a player wrote is in it: that comes in user messages, as a JSON string.
 */
#pragma once

#include "server/sim/talks.h"

#include <jansson.h>

/* `messages` and `response_format`, for a conversation that is waiting. NULL if its NPC is gone. The caller owns it. */
json_t *talk_prompt(const Sim *sim, uint32_t row);
