/* Which agents the desk serves in a tick: those who wait, in turn from where the last tick's budget ran out. Private to
 * ai/. */
#pragma once

#include "ai/ai.h"

/* If no brain is a GOAP, the table has no rows and none of this costs anything. */
void plan_queue_init(Ai *ai);
void plan_queue_serve(Ai *ai, const World *world);
