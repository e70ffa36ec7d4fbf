#include "server/host/lossy_link.h"

#include "world/core/heap.h"
#include "world/core/memory.h"

#define US_PER_S 1e6

/* A key of the heap is a time in microseconds, which has room for 50 days, and then a place among those held. */
enum { NS_PER_US = 1000, PLACE_BITS = 22, MOST_HELD = 1 << PLACE_BITS };

struct LossyLink {
    LossyLinkDef def;
    LossyLinkStats stats;
    Heap arrivals;
    ARRAY_OF(Datagram *) held; /* NULL in a free place */
    ARRAY_OF(uint32_t) free_places;
};

float lossy_link_longest_delay_s(const LossyLinkDef *def)
{
    return def->delay_s + def->jitter_s + def->surge_s + (def->reorder_percent > 0.0f ? LOSSY_LINK_HOLD_BACK_S : 0.0f);
}

bool lossy_link_is_perfect(const LossyLinkDef *def)
{
    return def->loss_percent == 0.0f && lossy_link_longest_delay_s(def) == 0.0f;
}

LossyLink *lossy_link_create(const LossyLinkDef *def)
{
    LossyLink *link = memory_alloc(1, sizeof *link);
    link->def = *def;
    return link;
}

void lossy_link_destroy(LossyLink *link)
{
    for (uint32_t place = 0; place < link->held.count; place++)
        free(link->held.items[place]);
    free(link->held.items);
    free(link->free_places.items);
    free(link->arrivals.keys);
    free(link);
}

static uint64_t microseconds(float seconds)
{
    return (uint64_t)((double)seconds * US_PER_S + 0.5);
}

static bool is_surging(const LossyLinkDef *def, uint64_t now_us)
{
    uint64_t period_us = microseconds(def->surge_period_s);
    return period_us > 0 && now_us % period_us >= period_us / 2;
}

static void hold(LossyLink *link, uint64_t address, Bytes bytes, uint64_t due_us)
{
    if (link->free_places.count == 0) {
        ARRAY_PUSH(&link->free_places, link->held.count);
        ARRAY_PUSH(&link->held, NULL);
    }
    uint32_t place = link->free_places.items[--link->free_places.count];
    Datagram *datagram = memory_alloc(1, sizeof *datagram + bytes.size);
    datagram->address = address;
    datagram->size = bytes.size;
    memcpy(datagram->bytes, bytes.data, bytes.size);
    link->held.items[place] = datagram;

    Heap *arrivals = &link->arrivals;
    arrivals->keys = memory_grow(arrivals->keys, &arrivals->capacity, arrivals->count + 1, sizeof *arrivals->keys);
    heap_push(arrivals, due_us << PLACE_BITS | place);
}

void lossy_link_send(LossyLink *link, LossyPath *path, uint64_t address, Bytes bytes, uint64_t now_ns)
{
    /* All three are always drawn, so that changing one setting leaves what the others do alone. */
    const LossyLinkDef *def = &link->def;
    bool is_lost = 100.0f * random_unit(&path->random) < def->loss_percent;
    bool is_held_back = 100.0f * random_unit(&path->random) < def->reorder_percent;
    float jitter_s = random_unit(&path->random) * def->jitter_s;

    link->stats.sent++;
    if (is_lost || link->arrivals.count == MOST_HELD) {
        link->stats.lost++;
        return;
    }

    uint64_t now_us = now_ns / NS_PER_US;
    uint64_t due_us = now_us + microseconds(def->delay_s + jitter_s + (is_surging(def, now_us) ? def->surge_s : 0.0f));
    if (due_us <= path->last_due_us)
        due_us = path->last_due_us + 1;
    path->last_due_us = due_us;
    link->stats.held_back += is_held_back;
    hold(link, address, bytes, due_us + (is_held_back ? microseconds(LOSSY_LINK_HOLD_BACK_S) : 0));
}

Datagram *lossy_link_receive(LossyLink *link, uint64_t now_ns)
{
    if (link->arrivals.count == 0 || link->arrivals.keys[0] >> PLACE_BITS > now_ns / NS_PER_US)
        return NULL;
    uint32_t place = (uint32_t)(heap_pop(&link->arrivals) % MOST_HELD);
    Datagram *datagram = link->held.items[place];
    link->held.items[place] = NULL;
    ARRAY_PUSH(&link->free_places, place);
    return datagram;
}

LossyLinkStats lossy_link_stats(const LossyLink *link)
{
    return link->stats;
}
