/* Follows a run's expectations from tick to tick. Private to server/scenario/. */
#pragma once

#include "server/scenario/run.h"

/* How far one expectation has come, for one member if each has a clock of its own. */
typedef struct {
    const Expectation *expectation;
    uint32_t each_of;     /* the group, or NO_GROUP */
    const Member *member; /* of that group, or NULL */
    uint32_t stage;       /* the expectation's stage_count once it is met */
    Tick began;           /* when the stage before was met */
    bool was_checked;     /* at some tick of this stage there was someone to check, and an answer */
} Progress;

typedef ARRAY_OF(Progress) Judge;

void judge_init(Judge *judge, const Run *run);
void judge_release(Judge *judge);

/* After each tick. True once every expectation is met. */
bool judge_observe(Judge *judge, Run *run);

/* After the last tick. Whatever is not settled by then fails. */
void judge_conclude(Judge *judge, Run *run);
