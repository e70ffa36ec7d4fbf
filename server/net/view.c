#include "server/net/view.h"

#define IDENTITY_BIT NPCD_GROUP_BIT(NPCD_GROUP_IDENTITY)

_Static_assert(NPCD_GROUP_COUNT <= 16, "an entry has a bit for each group");

void view_reset(View *view)
{
    *view = (View){.entries = view->entries, .next_sequence = 1};
}

AckResult view_ack(View *view, uint64_t sequence, uint32_t earlier_bits)
{
    if (sequence >= view->next_sequence)
        return ACK_NEVER_SENT;
    if (sequence <= view->newest_ack)
        return ACK_STALE;

    /* One that is too old for the bits to cover may have arrived, but sending it again does no harm. */
    for (uint64_t age = 0; age < sequence - view->newest_ack && age < VIEW_HISTORY; age++) {
        bool was_applied = age == 0 || (age <= NPCD_ACK_BITS && (earlier_bits >> (age - 1) & 1));
        view->was_applied[(sequence - age) % VIEW_HISTORY] = was_applied;
    }
    view->newest_ack = sequence;
    return ACK_ACCEPTED;
}

void view_entry_enter(ViewEntry *entry, EntityId id)
{
    *entry = (ViewEntry){.id = id, .dirty = NPCD_ALL_GROUPS, .may_be_held = entry->may_be_held};
}

void view_entry_leave(ViewEntry *entry)
{
    entry->is_leaving = true;
    entry->dirty = entry->may_be_held ? IDENTITY_BIT : 0;
    entry->in_flight = 0;
}

static void learn_fates(const View *view, ViewEntry *entry)
{
    for (uint32_t groups = entry->in_flight; groups; groups &= groups - 1) {
        NpcdGroup group = lowest_group(groups);
        uint16_t age = (uint16_t)(view->next_sequence - entry->sent_in[group]);
        uint64_t sequence = view->next_sequence - age;
        bool is_forgotten = age >= VIEW_HISTORY;
        if (sequence > view->newest_ack && !is_forgotten)
            continue;

        entry->in_flight &= (uint16_t)~NPCD_GROUP_BIT(group);
        if (is_forgotten || !view->was_applied[sequence % VIEW_HISTORY])
            entry->dirty |= (uint16_t)NPCD_GROUP_BIT(group);
    }
}

static void learn_changes(const View *view, ViewEntry *entry, const Published *published)
{
    if (!published_exists(published, entry->id)) {
        view_entry_leave(entry);
        return;
    }
    entry->dirty |= (uint16_t)published_changes_after(published, entry->id.slot, view->seen_tick);
    if (entry->dirty & NPCD_GROUP_BIT(NPCD_GROUP_KEYS))
        __builtin_prefetch(&published->keys[entry->id.slot]);
}

/* The rows of a large world are far from the cache, so all that will be read are asked for before any is. */
static void learn_all_changes(View *view, const Published *published)
{
    uint16_t changed[NPCD_MAX_IN_VIEW] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < view->count; i++) {
        changed[count] = (uint16_t)i;
        count += (published->changed[view->entries[i].id.slot] > view->seen_tick) & !view->entries[i].is_leaving;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = view->entries[changed[i]].id.slot;
        __builtin_prefetch(&published->entities[slot]);
        __builtin_prefetch(&published->entities[slot].head_turn);
        __builtin_prefetch(&published->group_changed[slot][0]);
        __builtin_prefetch(&published->group_changed[slot][NPCD_GROUP_COUNT - 1]);
    }
    for (uint32_t i = 0; i < count; i++)
        learn_changes(view, &view->entries[changed[i]], published);
}

void view_update(View *view, const Published *published)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < view->count; i++) {
        __builtin_prefetch(&published->changed[view->entries[i].id.slot]);
        if (view->entries[i].in_flight)
            learn_fates(view, &view->entries[i]);
    }
    learn_all_changes(view, published);
    for (uint32_t i = 0; i < view->count; i++) {
        const ViewEntry *entry = &view->entries[i];
        if (entry->is_leaving && !entry->dirty && !entry->in_flight)
            continue;
        if (kept != i)
            view->entries[kept] = *entry;
        kept++;
    }
    view->count = kept;
    view->seen_tick = published->tick;
}

uint32_t view_entry_groups_to_send(const ViewEntry *entry, const Published *published)
{
    if (entry->is_leaving)
        return 0;

    /* Until the client is known to have the entity, each mention of it must be able to stand alone. */
    if ((entry->dirty | entry->in_flight) & IDENTITY_BIT)
        return npcd_groups_in_use(&published->entities[entry->id.slot], &published->keys[entry->id.slot]);
    return entry->dirty;
}

void view_entry_mark_sent(ViewEntry *entry, uint64_t sequence)
{
    /* Only dirty groups count as sent. If a repeated identity did, one that moves every tick would never arrive. */
    for (uint32_t groups = entry->dirty; groups; groups &= groups - 1)
        entry->sent_in[lowest_group(groups)] = (uint16_t)sequence;
    entry->in_flight |= entry->dirty;
    entry->dirty = 0;
    entry->priority = 0.0f;
    entry->may_be_held = true;
}

bool view_entry_is_certain(const ViewEntry *entry, uint64_t sequence)
{
    for (uint32_t groups = entry->in_flight; groups; groups &= groups - 1) {
        if (entry->sent_in[lowest_group(groups)] != (uint16_t)sequence)
            return false;
    }
    return entry->dirty == 0;
}
