#include "proto/client/events.h"

#include <stdio.h>

/* Returns its words, or NULL. */
static const NpcdWords *remove_oldest(NpcdEvents *events)
{
    const NpcdWords *words = events->has_words[events->first] ? &events->words[events->first_words] : NULL;
    events->first = (events->first + 1) % NPCD_EVENT_ROOM;
    events->count--;
    if (words) {
        events->first_words = (events->first_words + 1) % NPCD_WORDS_ROOM;
        events->words_count--;
    }
    return words;
}

uint32_t npcd_events_add(NpcdEvents *events, const Npcd__Events *message)
{
    uint32_t lost = 0;
    for (size_t i = 0; i < message->n_events; i++) {
        const Npcd__Event *event = message->events[i];
        bool has_words = event->label[0] || event->text[0];
        for (; events->count == NPCD_EVENT_ROOM || (has_words && events->words_count == NPCD_WORDS_ROOM); lost++)
            remove_oldest(events);

        uint32_t place = (events->first + events->count++) % NPCD_EVENT_ROOM;
        events->has_words[place] = has_words;
        events->items[place] = (NpcdEvent){
            .tick = message->tick,
            .kind = event->kind,
            .name = event->name,
            .actor = {event->actor_slot, event->actor_generation},
            .subject = {event->subject_slot, event->subject_generation},
            .position = {event->x, event->y, event->z},
            .amount = event->amount,
        };
        if (has_words) {
            NpcdWords *words = &events->words[(events->first_words + events->words_count++) % NPCD_WORDS_ROOM];
            snprintf(words->label, sizeof words->label, "%s", event->label);
            snprintf(words->text, sizeof words->text, "%s", event->text);
        }
    }
    return lost;
}

bool npcd_events_take(NpcdEvents *events, NpcdEvent *event)
{
    if (events->count == 0)
        return false;
    *event = events->items[events->first];
    const NpcdWords *words = remove_oldest(events);
    if (words)
        events->taken = *words;
    else
        events->taken.label[0] = events->taken.text[0] = '\0';
    return true;
}
