#include "world/happenings.h"

#include "world/core/memory.h"

/* Half of the room is kept for deaths, and an entity dies only once. */
enum { LEAST_ROOM = 4096 };

void happenings_reserve(Happenings *happenings, uint32_t entity_capacity)
{
    uint32_t capacity = 2 * max_u32(entity_capacity, LEAST_ROOM);
    happenings->items = memory_extend(happenings->items, happenings->capacity, capacity, sizeof(Happening));
    happenings->capacity = capacity;
}

void happenings_add(Happenings *happenings, Happening happening)
{
    uint32_t room = happening.kind == HAPPENED_DEATH ? happenings->capacity : happenings->capacity / 2;
    if (happenings->count < room)
        happenings->items[happenings->count++] = happening;
    else
        happenings->dropped++;
}

void happenings_clear(Happenings *happenings)
{
    happenings->count = 0;
}
