#include "proto/client/deeds.h"

#include <string.h>

bool npcd_deeds_add(NpcdDeeds *deeds, const NpcdDeed *deed)
{
    if (deeds->count == NPCD_MAX_WAITING_DEEDS)
        return false;
    deeds->items[deeds->count++] = *deed;
    return true;
}

/* Eight of the largest must fit a packet, so a number that is too large to mean anything is sent as a shorter one. */
static uint32_t shortened(uint32_t number)
{
    return number < UINT16_MAX ? number : UINT16_MAX;
}

void npcd_deeds_write(const NpcdDeeds *deeds, Npcd__Input *input, NpcdDeedMessages *messages)
{
    for (uint32_t i = 0; i < deeds->count; i++) {
        const NpcdDeed *deed = &deeds->items[i];
        Npcd__Deed *message = &messages->items[i];
        npcd__deed__init(message);
        message->kind = shortened(deed->kind);
        message->seen_tick = deed->seen_tick;
        message->target_slot = deed->target.slot;
        message->target_generation = deed->target.generation;
        message->x = deed->point[0];
        message->y = deed->point[1];
        message->z = deed->point[2];
        message->item = shortened(deed->item);
        message->number = shortened(deed->number);
        messages->pointers[i] = message;
    }
    input->first_deed = deeds->count > 0 ? deeds->taken + 1 : 0;
    input->n_deeds = deeds->count;
    input->deeds = messages->pointers;
}

void npcd_deeds_acknowledge(NpcdDeeds *deeds, uint64_t taken)
{
    if (taken <= deeds->taken || taken - deeds->taken > deeds->count)
        return;
    uint32_t done = (uint32_t)(taken - deeds->taken);
    deeds->taken = taken;
    deeds->count -= done;
    memmove(deeds->items, deeds->items + done, deeds->count * sizeof(NpcdDeed));
}
