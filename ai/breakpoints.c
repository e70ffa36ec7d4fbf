#include "ai/breakpoints.h"

#include "ai/task.h"

#include <string.h>

static bool applies(const Breakpoint *breakpoint, const Task *task, const Mind *mind)
{
    if (breakpoint->archetype != mind->world->entities.archetype[mind->self.slot] ||
        (!entity_id_is_nobody(breakpoint->id) && !entity_id_equal(breakpoint->id, mind->self)))
        return false;
    return breakpoint->name[0] ? strcmp(breakpoint->name, task_label(task)) == 0
                               : breakpoint->index == task_index(task, mind->def->program);
}

void breakpoints_note_start(const Task *task, Mind *mind)
{
    const Breakpoints *breakpoints = mind->breakpoints;
    BreakHit *hit = &mind->outbox->hit;
    for (uint32_t i = 0; i < breakpoints->count && hit->number == 0; i++) {
        if (applies(&breakpoints->items[i], task, mind))
            *hit = (BreakHit){breakpoints->items[i].number, mind->self};
    }
}
