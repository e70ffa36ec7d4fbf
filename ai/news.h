/*
 * What agents tell each other: writes to the shared boards, events, and who has gone. Private to ai/.
 *
 * News is gathered while a tick's requests are applied, and then delivered in one pass over the agents, so a thousand
 * alarms cost no more than one.
 */
#pragma once

#include "ai/ai.h"

struct News *news_create(const AiDef *def);
void news_destroy(struct News *news);

/* Any but REQUEST_CALL and REQUEST_DESPAWN. */
void news_apply(Ai *ai, const World *world, const Request *request);

/* A key has been changed in place, on the board of the agent in this slot, or its squad's, or the world's. */
void news_note_change(Ai *ai, const World *world, uint32_t slot, const Key *key);

/* Wakes those whom the news concerns. */
void news_deliver(Ai *ai, const World *world);

/* If anyone has died or left since the last call, they are forgotten, and every key that holds them becomes nobody. */
void news_forget_departed(Ai *ai, const World *world, Executor *executor);

/* Gives the agent the next turn that there is, if it watches one of these keys. */
static inline void news_wake_watcher(Ai *ai, const World *world, uint32_t slot, uint64_t watch_bits)
{
    if (ai->brains.watched[slot] & watch_bits)
        ai->brains.wake_tick[slot] = world_tick(world);
}
