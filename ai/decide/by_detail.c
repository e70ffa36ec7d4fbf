/* The node that gives an NPC a cheaper brain at a lower level of detail, and the facts about its level. */
#include "ai/catalog.h"
#include "ai/script/functions.h"

static const char *const LEVEL_NAMES[] = {"reduced", "far", NULL};

static const Field PORTS[] = {
    {"from", FIELD_CHOICE, 0, "far", 0, 0, "reduced or far: the level from which the second child runs", LEVEL_NAMES,
     .role = PORT_FIXED},
};

static Detail detail_of(const Mind *mind)
{
    return mind->world->entities.detail[mind->self.slot];
}

/* A change of level wakes the agent, so this need not ask again. */
static TaskStatus by_detail_tick(const TaskCall *call)
{
    uint32_t chosen = detail_of(call->mind) >= DETAIL_REDUCED + *(const uint32_t *)call->ports;
    task_halt(&call->task->children[1 - chosen], call->mind);
    return task_tick_child(call, chosen);
}

static const TaskType TYPES[] = {
    {
        .name = "ByDetail",
        .help = "Runs its first child, or at a low level of detail its second. When that changes, it halts the other.",
        .shape = TASK_CONTROL,
        .min_children = 2,
        .max_children = 2,
        .may_interrupt = true,
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(uint32_t),
        .tick = by_detail_tick,
    },
};

const TaskFamily DETAIL_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};

static Value get_detail(const FunctionCall *call)
{
    return value_text(DETAIL_NAMES[detail_of(call->mind)]);
}

static Value get_on_screen(const FunctionCall *call)
{
    return value_real(call->mind->world->entities.is_on_screen[call->mind->self.slot]);
}

static const Function FUNCTIONS[] = {
    {"detail", "detail", "its level of detail: 'full', 'reduced' or 'far'", TYPES_TEXT, get_detail,
     .choices = DETAIL_NAMES, .is_unsteady = true, .needs_world = true},
    {"on_screen", "on_screen", "whether it is within a player's `view_distance` and `view_cone`", TYPES_NUMBER,
     get_on_screen, .is_unsteady = true, .needs_world = true},
};

const FunctionFamily DETAIL_FUNCTIONS = {FUNCTIONS, COUNT_OF(FUNCTIONS)};
