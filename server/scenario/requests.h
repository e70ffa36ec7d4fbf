/* The verbs by which a player sends the game's own commands, and talks. Private to server/scenario/. */
#pragma once

#include "server/scenario/act_call.h"

typedef struct {
    const char *target; /* the reader makes it Act.group */
    Vec3 point;
    float amount;
    const char *text;
} CommandOptions;

typedef struct {
    const char *text, *reply, *intent;
    float after_s;
    TalkOutcome outcome; /* TALK_WAITING if left out */
    Refusal refused;
} TalkOptions;

enum { COMMAND_OPTION_COUNT = 4, TALK_OPTION_COUNT = 6 };
extern const Field COMMAND_OPTIONS[COMMAND_OPTION_COUNT];
extern const Field TALK_OPTIONS[TALK_OPTION_COUNT];

ActStatus request_command(const ActCall *call);
ActStatus request_talk(const ActCall *call);
