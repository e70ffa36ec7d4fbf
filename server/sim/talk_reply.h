/*
 * What a model wrote, from text to an intent and a line. It should be JSON of this form, where `intent` may be null:
 *
 *     {"intent": {"name": "follow", "arguments": {"who": "speaker"}}, "line": "Lead on."}
 */
#pragma once

#include "server/sim/talks.h"

/* What a model calls each of a conversation's acquaintances. They never vary, so an endpoint can cache the schema. */
extern const char *const ACQUAINTANCE_NAMES[MAX_ACQUAINTANCES];

typedef struct {
    TextBuffer line;
    TextBuffer intent; /* as Exchange has it */
} TakenReply;

/*
 * For a conversation that is waiting, and not abandoned. Any text is safe. With TALK_ANSWERED the intent has been
 * given, and the line is fit to say; otherwise the NPC has been given nothing, and the problem says why.
 */
TalkOutcome talk_reply_take(Sim *sim, uint32_t row, const char *text, TakenReply *taken, Problem *problem);
