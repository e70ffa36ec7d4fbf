/* What an endpoint's response comes to. Nothing that leaves here has the key in it, even if the endpoint repeats it. */
#pragma once

#include "server/host/model_client.h"
#include "server/sim/talks.h"

typedef struct {
    TalkOutcome outcome;
    char text[MAX_REPLY_BYTES + 1]; /* as an INPUT_REPLY has it */
    TextBuffer complaint;           /* the endpoint's own words on a bad request, for the log alone; or empty */
} ModelAnswer;

void model_answer_read(const ModelResponse *response, const char *key, ModelAnswer *answer);
