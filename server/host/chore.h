/* Work that would hold up a tick, done on one of libuv's threads at a low priority. The loop runs until it is done. */
#pragma once

#include <uv.h>

/* `work` runs on the other thread, and then `done` on the loop's. */
void chore_start(uv_loop_t *loop, void (*work)(void *context), void (*done)(void *context), void *context);

/* Runs the loop until every chore is done, those that they start included. */
void chores_finish(uv_loop_t *loop);
