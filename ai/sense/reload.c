/* Carrying what agents have perceived across a reload. Meters and levels are matched by name. */
#include "ai/reload.h"
#include "ai/sense/senses.h"

#include <string.h>

static Gauges carry_gauges(const Gauges *old, const SensesDef *before, const SensesDef *after)
{
    Gauges gauges = {0};
    for (uint32_t i = 0; i < after->meter_count; i++) {
        for (uint32_t j = 0; j < before->meter_count; j++) {
            if (strcmp(after->meters[i].key->name, before->meters[j].key->name) == 0)
                gauges.meters[i] = old->meters[j];
        }
    }
    for (uint32_t i = 0; i < after->level_count; i++) {
        for (uint32_t j = 0; j < before->level_count; j++) {
            if (strcmp(after->levels[i].key->name, before->levels[j].key->name) == 0)
                gauges.levels |= (old->levels >> j & 1) << i;
        }
    }
    return gauges;
}

/* A sensed key that the archetype's senses no longer write would keep its last value for ever. */
static void reset_keys_not_written(Ai *to, const World *world, uint32_t slot, const SensesDef *after)
{
    const Schema *schema = &to->def.schema;
    for (const Key *key = schema->keys; key < schema->keys + schema->count; key++) {
        bool is_kept = !key->is_sensed;
        for (uint32_t i = 0; after && i < SENSED_KEY_COUNT; i++)
            is_kept |= to->def.sensing.keys[i] == key;
        for (uint32_t i = 0; after && i < after->meter_count; i++)
            is_kept |= after->meters[i].key == key;
        for (uint32_t i = 0; after && i < after->level_count; i++)
            is_kept |= after->levels[i].key == key;

        Entry *entry = board_entry(ai_memory(to, slot), key);
        if (!is_kept && entry->writes > 0) {
            entry_store(entry, key, key->initial);
            entry->writes = 0;
            to->brains.wake_tick[slot] = world_tick(world);
        }
    }
}

void senses_carry_over(Ai *to, const Ai *from, const World *world, uint32_t slot, const SensesDef *before,
                       const SensesDef *after)
{
    if (to->perceptions.table.capacity == 0)
        return;
    table_use_row(&to->perceptions.table, slot);
    Perception *perception = &to->perceptions.perception[slot];
    bool is_free = world->entities.kind[slot] == ENTITY_NONE;
    if (!is_free)
        reset_keys_not_written(to, world, slot, after);

    /* What the departed left in a free row means nothing, but it is part of the state's hash. */
    if ((before && after) || (is_free && from->perceptions.table.capacity > 0)) {
        *perception = from->perceptions.perception[slot];
        to->perceptions.next_look[slot] = from->perceptions.next_look[slot];
    } else {
        to->perceptions.next_look[slot] = after ? world_tick(world) : TICK_NEVER;
        perception->looked_at = after ? world_tick(world) : 0;
    }
    if (!before || !after)
        return;

    if (before->rate_hz != after->rate_hz)
        to->perceptions.next_look[slot] = world_tick(world);
    perception->unease = carry_gauges(&perception->unease, before, after);
    for (Contact *contact = perception->contacts; contact < perception->contacts + MAX_CONTACTS; contact++)
        contact->gauges = carry_gauges(&contact->gauges, before, after);
}
