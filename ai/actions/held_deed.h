/*
 * What the actions that do a deed share. Each asks once, under a ticket of its own, and then sleeps until the world
 * stirs it with the outcome.
 */
#pragma once

#include "ai/target.h"
#include "ai/task.h"

/* It comes first in an action's memory. All zero has not asked yet. */
typedef struct {
    uint32_t ticket;
} HeldDeed;

static inline bool held_deed_has_asked(const TaskCall *call)
{
    return ((const HeldDeed *)call->memory)->ticket != 0;
}

/* Asks for the deed; or if the agent is stunned or crossing a link, runs on without asking. */
TaskStatus held_deed_ask(const TaskCall *call, Deed deed);

/* Once it has asked. It fails if the deed was refused, cut short or replaced, and a blow that misses succeeds. */
TaskStatus held_deed_follow(const TaskCall *call);

/* One or the other, for an action that has nothing else to do. */
TaskStatus held_deed_do(const TaskCall *call, Deed deed);

void held_deed_halt(const TaskCall *call);

/* The number plus 1 of an item, a usable or a door. 0 for a NULL name, or having told the user that there is none. */
uint16_t held_deed_bind(const Binder *binder, uint32_t kind, const char *name);
