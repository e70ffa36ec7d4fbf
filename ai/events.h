/*
 * Events: named things that happen, as against keys, which hold what is so.
 *
 * One that is raised wakes each agent that it is sent to, if its brain names the event anywhere, and lasts for that
 * one turn. The same event twice in a tick is one.
 */
#pragma once

#include "world/core/base.h"

enum { MAX_EVENTS = 256 };

/* An index into the content's event names. */
typedef uint16_t EventId;

typedef struct {
    uint64_t words[MAX_EVENTS / 64];
} EventSet;

static inline void events_add(EventSet *set, EventId event)
{
    set->words[event / 64] |= (uint64_t)1 << event % 64;
}

static inline bool events_have(const EventSet *set, EventId event)
{
    return set->words[event / 64] >> event % 64 & 1;
}

/* Adds those of `raised` that are among `wanted`. False if there are none. */
static inline bool events_add_among(EventSet *set, const EventSet *raised, const EventSet *wanted)
{
    uint64_t added = 0;
    for (size_t i = 0; i < COUNT_OF(set->words); i++) {
        set->words[i] |= raised->words[i] & wanted->words[i];
        added |= raised->words[i] & wanted->words[i];
    }
    return added != 0;
}
