/* What the brains have to tell whoever watches them: journals, counts, breakpoints and faults. None of it is state. */
#include "ai/ai.h"
#include "world/core/memory.h"

void ai_drop_journals(Ai *ai)
{
    for (uint32_t slot = 0; ai->journals && slot < ai->brains.table.capacity; slot++)
        free(ai->journals[slot]);
    free(ai->journals);
    ai->journals = NULL;
}

const Journal *ai_keep_journal(Ai *ai, EntityId id)
{
    if (!ai->journals)
        ai->journals = memory_alloc(ai->brains.table.capacity, sizeof(Journal *));
    if (!ai->journals[id.slot])
        ai->journals[id.slot] = memory_alloc(1, sizeof(Journal));
    return ai->journals[id.slot];
}

AiStats ai_stats(const Ai *ai)
{
    AiStats total = {0};
    for (const Outbox *outbox = ai->outboxes; outbox < ai->outboxes + ai->outbox_count; outbox++) {
        total.thoughts += outbox->stats.thoughts;
        total.thoughts_deferred += outbox->stats.thoughts_deferred;
        total.commands_refused += outbox->stats.commands_refused;
        total.errors += outbox->stats.errors;
        total.script_errors += outbox->stats.script_errors;
    }
    return total;
}

BreakHit ai_take_hit(Ai *ai)
{
    BreakHit first = {0};
    for (Outbox *outbox = ai->outboxes; outbox < ai->outboxes + ai->outbox_count; outbox++) {
        if (first.number == 0)
            first = outbox->hit;
        outbox->hit = (BreakHit){0};
    }
    return first;
}

static bool is_among(const Fault *fault, const Fault *faults, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (location_is_same(faults[i].at, fault->at))
            return true;
    }
    return false;
}

uint32_t ai_take_faults(Ai *ai, Fault *faults, uint32_t capacity)
{
    uint32_t count = 0;
    for (Outbox *outbox = ai->outboxes; outbox < ai->outboxes + ai->outbox_count; outbox++) {
        for (uint32_t i = 0; i < outbox->fault_count && count < capacity; i++) {
            if (!is_among(&outbox->faults[i], faults, count))
                faults[count++] = outbox->faults[i];
        }
        outbox->fault_count = 0;
    }
    return count;
}
