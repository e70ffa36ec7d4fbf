#include "server/admin/lookout.h"

#include "ai/tactics/query_desk.h"

#include <string.h>
#include <uv.h>

#define FORGETS_AFTER_NS 60000000000ull

void lookout_release(Lookout *lookout)
{
    free(lookout->events);
    *lookout = (Lookout){0};
}

void lookout_forget_events(Lookout *lookout)
{
    lookout->event_count = 0;
}

void lookout_renew(Lookout *lookout)
{
    lookout->asked_ns = uv_hrtime();
    if (!lookout->events)
        lookout->events = memory_alloc(EVENTS_KEPT, sizeof *lookout->events);
}

void lookout_note(Lookout *lookout, Sim *sim, uint32_t slot)
{
    Ai *ai = sim->ai;
    if (!ai->journals)
        lookout->journal_count = 0;
    if (lookout->journal_count >= MOST_JOURNALS || (ai->journals && ai->journals[slot]))
        return;
    ai_keep_journal(ai, entities_id(&sim->world->entities, slot));
    lookout->journal_count++;
}

void lookout_follow(Lookout *lookout, Sim *sim, EntityId id)
{
    lookout->followed = id;
    if (!entities_exists(&sim->world->entities, id))
        return;
    ai_keep_journal(sim->ai, id);
    query_desk_trace(sim->ai, id);
}

/* A reload, or a seek in a replay, makes new brains that know nothing of who is followed. */
void lookout_before_tick(Lookout *lookout, Sim *sim)
{
    if (lookout->asked_ns == 0)
        return;
    if (uv_hrtime() - lookout->asked_ns < FORGETS_AFTER_NS) {
        lookout_follow(lookout, sim, lookout->followed);
        return;
    }
    ai_drop_journals(sim->ai);
    lookout_release(lookout);
}

void lookout_after_tick(Lookout *lookout, const Sim *sim)
{
    const PublishedEvents *events = &sim->published.events;
    for (uint32_t i = 0; lookout->events && i < events->count; i++) {
        SeenEvent *seen = &lookout->events[lookout->event_count++ % EVENTS_KEPT];
        seen->event = events->items[i];
        memcpy(seen->label, events->words[i].label, strlen(events->words[i].label) + 1);
        memcpy(seen->text, events->words[i].text, strlen(events->words[i].text) + 1);
    }
}

const SeenEvent *lookout_event_at(const Lookout *lookout, uint32_t index)
{
    uint64_t kept = lookout->event_count < EVENTS_KEPT ? lookout->event_count : EVENTS_KEPT;
    return index < kept ? &lookout->events[(lookout->event_count - kept + index) % EVENTS_KEPT] : NULL;
}
