#include "ai/actions/held_deed.h"

TaskStatus held_deed_ask(const TaskCall *call, Deed deed)
{
    Mind *mind = call->mind;
    if (actions_is_doing(&mind->world->combat.actions, mind->self.slot, DEED_STUNNED))
        return TASK_RUNNING;
    if (deed.kind != DEED_PLAY && world_link_of(mind->world, mind->self.slot)) {
        mind_poll(mind);
        return TASK_RUNNING;
    }

    HeldDeed *held = call->memory;
    held->ticket = mind_new_ticket(mind);
    return mind_send(mind, (Command){.kind = COMMAND_DEED, .ticket = held->ticket, .deed = deed}) ? TASK_RUNNING
                                                                                                  : TASK_FAILURE;
}

TaskStatus held_deed_follow(const TaskCall *call)
{
    const Actions *actions = &call->mind->world->combat.actions;
    uint32_t slot = call->mind->self.slot;
    if (actions->ticket[slot] != ((const HeldDeed *)call->memory)->ticket)
        return TASK_FAILURE;
    if (actions_is_running(actions, slot))
        return TASK_RUNNING;
    return task_answer(actions->outcome[slot] != ACTION_FAILED && actions->outcome[slot] != ACTION_INTERRUPTED);
}

TaskStatus held_deed_do(const TaskCall *call, Deed deed)
{
    return held_deed_has_asked(call) ? held_deed_follow(call) : held_deed_ask(call, deed);
}

void held_deed_halt(const TaskCall *call)
{
    if (held_deed_has_asked(call))
        mind_send(call->mind,
                  (Command){.kind = COMMAND_CANCEL_DEED, .ticket = ((const HeldDeed *)call->memory)->ticket});
}

uint16_t held_deed_bind(const Binder *binder, uint32_t kind, const char *name)
{
    Named found;
    return name && binder->find(binder, name, 1u << kind, &found) ? (uint16_t)(found.number + 1) : 0;
}
