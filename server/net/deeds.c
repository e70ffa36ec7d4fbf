/*
 * Players' deeds, from their inputs to the simulation's.
 *
 * A client numbers its deeds and repeats each in every input until a snapshot says that it was taken. Only the next
 * number is ever taken, so each arrives once and in order. The simulation is given one from each player in a tick, and
 * while a player's queue is full the rest stay with the client, so a flood only delays its sender.
 */
#include "server/net/internal.h"

static NpcdDeed read_deed(const Npcd__Deed *message)
{
    return (NpcdDeed){
        .kind = message->kind,
        .target = {message->target_slot, message->target_generation},
        .point = {message->x, message->y, message->z},
        .item = message->item,
        .number = message->number,
        .seen_tick = message->seen_tick,
    };
}

bool deed_queue_can_receive(const DeedQueue *queue, const Npcd__Input *input)
{
    return input->n_deeds == 0 ||
           (input->n_deeds <= NPCD_MAX_WAITING_DEEDS && input->first_deed > 0 && input->first_deed <= queue->taken + 1);
}

void deed_queue_receive(DeedQueue *queue, const Npcd__Input *input)
{
    queue->is_answer_owed = input->n_deeds > 0;
    for (size_t i = 0; i < input->n_deeds && queue->taken - queue->given < COUNT_OF(queue->items); i++) {
        if (input->first_deed + i != queue->taken + 1)
            continue;
        size_t place = queue->taken++ % COUNT_OF(queue->items);
        queue->items[place] = read_deed(input->deeds[i]);
        queue->came_with[place] = input->sequence;
    }
}

_Static_assert(NPCD_ATTACK == (int)DEED_ATTACK && NPCD_TAKEDOWN == (int)DEED_TAKEDOWN && NPCD_AIM == (int)DEED_AIM &&
                   NPCD_RELOAD == (int)DEED_RELOAD && NPCD_DODGE == (int)DEED_DODGE && NPCD_THROW == (int)DEED_THROW &&
                   NPCD_PICK_UP == (int)DEED_PICK_UP && NPCD_DROP_ITEM == (int)DEED_DROP &&
                   NPCD_USE_ITEM == (int)DEED_USE_ITEM && NPCD_USE == (int)DEED_USE &&
                   NPCD_USE_DOOR == (int)DEED_USE_DOOR,
               "the wire numbers deeds as the world does");

/* What names nothing here goes on as something that names nothing there, so that the world refuses it like any other.
 */
static Deed translate(const NpcdDeed *deed, const Published *published)
{
    uint16_t item = 0;
    if (deed->item != 0)
        item = dictionary_content_number(&published->names[NPCD_ITEM_NAMES], deed->item - 1) + 1;
    return (Deed){
        .kind = deed->kind < NPCD_DEED_KINDS ? (DeedKind)deed->kind : DEED_NONE,
        .target = {deed->target.slot, deed->target.generation},
        .point = {deed->point[0], deed->point[1], deed->point[2]},
        .item = item,
        .number = (uint16_t)min_u32(deed->number, UINT16_MAX),
        .seen = deed->seen_tick,
    };
}

bool deed_queue_give(DeedQueue *queue, uint64_t applied_input, const Published *published, Deed *deed)
{
    if (queue->given == queue->taken || queue->came_with[queue->given % COUNT_OF(queue->items)] > applied_input)
        return false;
    *deed = translate(&queue->items[queue->given++ % COUNT_OF(queue->items)], published);
    return true;
}
