#include "proto/client/events.h"

uint32_t npcd_events_add(NpcdEvents *events, const Npcd__Events *message)
{
    uint32_t lost = 0;
    for (size_t i = 0; i < message->n_events; i++) {
        NpcdEvent oldest;
        if (events->count == NPCD_EVENT_ROOM)
            lost += npcd_events_take(events, &oldest);

        const Npcd__Event *event = message->events[i];
        events->items[(events->first + events->count++) % NPCD_EVENT_ROOM] = (NpcdEvent){
            .tick = message->tick,
            .kind = event->kind,
            .name = event->name,
            .actor = {event->actor_slot, event->actor_generation},
            .subject = {event->subject_slot, event->subject_generation},
            .position = {event->x, event->y, event->z},
            .amount = event->amount,
        };
    }
    return lost;
}

bool npcd_events_take(NpcdEvents *events, NpcdEvent *event)
{
    if (events->count == 0)
        return false;
    *event = events->items[events->first];
    events->first = (events->first + 1) % NPCD_EVENT_ROOM;
    events->count--;
    return true;
}
