/* What is noted only while someone is looking: recent events, and agents' decisions. None of it is state. */
#pragma once

#include "server/sim/sim.h"

enum { EVENTS_KEPT = 1024, MOST_JOURNALS = 4000 };

typedef struct {
    NpcdEvent event;
    char label[NPCD_MAX_LABEL_BYTES + 1], text[NPCD_MAX_TEXT_BYTES + 1];
} SeenEvent;

/* All zero is not being looked through. */
typedef struct {
    uint64_t asked_ns; /* when someone last looked, or 0 */
    SeenEvent *events; /* a ring */
    uint64_t event_count;
    uint32_t journal_count;
    EntityId followed; /* the agent that was last asked about */
} Lookout;

void lookout_release(Lookout *lookout);
void lookout_forget_events(Lookout *lookout);

/* Someone has looked. */
void lookout_renew(Lookout *lookout);

/* Its decisions are noted from now on, unless too many others' are. */
void lookout_note(Lookout *lookout, Sim *sim, uint32_t slot);

/* The same whatever the number, and its queries too. */
void lookout_follow(Lookout *lookout, Sim *sim, EntityId id);

void lookout_before_tick(Lookout *lookout, Sim *sim);
void lookout_after_tick(Lookout *lookout, const Sim *sim);

/* The oldest that is kept is 0. NULL past the newest. */
const SeenEvent *lookout_event_at(const Lookout *lookout, uint32_t index);
