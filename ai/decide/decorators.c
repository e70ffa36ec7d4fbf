/* The decorators that change their child's result, or decide whether it runs. */
#include "ai/catalog.h"

static TaskStatus pass_through_tick(const TaskCall *call)
{
    return task_tick_child(call, 0);
}

static TaskStatus inverter_tick(const TaskCall *call)
{
    TaskStatus status = task_tick_child(call, 0);
    if (status == TASK_RUNNING || status == TASK_SKIPPED)
        return status;
    return task_answer(status == TASK_FAILURE);
}

static TaskStatus force_success_tick(const TaskCall *call)
{
    TaskStatus status = task_tick_child(call, 0);
    return status == TASK_FAILURE ? TASK_SUCCESS : status;
}

static TaskStatus force_failure_tick(const TaskCall *call)
{
    TaskStatus status = task_tick_child(call, 0);
    return status == TASK_SUCCESS ? TASK_FAILURE : status;
}

typedef struct {
    bool then_skips;
} OncePorts;

typedef struct {
    uint8_t result; /* TASK_RUNNING, which is 0, until the child has finished */
} OnceMemory;

static const Field ONCE_PORTS[] = {
    {"then_skip", FIELD_BOOL, offsetof(OncePorts, then_skips), "true", 0, 0,
     "be skipped afterwards, instead of repeating the result"},
};

static TaskStatus run_once_tick(const TaskCall *call)
{
    const OncePorts *ports = call->ports;
    OnceMemory *memory = call->memory;
    if (memory->result != TASK_RUNNING)
        return ports->then_skips ? TASK_SKIPPED : memory->result;

    TaskStatus status = task_tick_child(call, 0);
    if (status == TASK_SUCCESS || status == TASK_FAILURE) {
        memory->result = (uint8_t)status;
        task_note_restless(call->mind);
    }
    return status;
}

typedef struct {
    const Script *condition;
    TaskStatus otherwise;
} PreconditionPorts;

static const Field PRECONDITION_PORTS[] = {
    {"if", FIELD_TEXT, offsetof(PreconditionPorts, condition), NULL, 0, 0, "an expression", .is_required = true,
     .role = PORT_CONDITION},
    {"else", FIELD_CHOICE, offsetof(PreconditionPorts, otherwise), "FAILURE", 0, 0,
     "what it gives if that is false: SUCCESS, FAILURE, RUNNING or SKIPPED", TASK_STATUS_NAMES},
};

static TaskStatus precondition_tick(const TaskCall *call)
{
    const PreconditionPorts *ports = call->ports;
    Verdict verdict = task_child_is_running(call, 0) ? VERDICT_TRUE : script_test(ports->condition, call->mind);
    if (verdict == VERDICT_TRUE)
        return task_tick_child(call, 0);
    if (verdict == VERDICT_ERROR)
        return TASK_FAILURE;
    if (ports->otherwise != TASK_RUNNING)
        return ports->otherwise;

    script_watch(ports->condition, call->mind, script_stamp(ports->condition, call->mind));
    if (ports->condition->assigns)
        mind_poll(call->mind);
    return task_hold(call);
}

static const TaskType TYPES[] = {
    {
        .name = "Inverter",
        .help = "Exchanges its child's success and failure.",
        .shape = TASK_DECORATOR,
        .is_steady = true,
        .tick = inverter_tick,
    },
    {
        .name = "ForceSuccess",
        .help = "Succeeds when its child finishes.",
        .shape = TASK_DECORATOR,
        .is_steady = true,
        .tick = force_success_tick,
    },
    {
        .name = "ForceFailure",
        .help = "Fails when its child finishes.",
        .shape = TASK_DECORATOR,
        .is_steady = true,
        .tick = force_failure_tick,
    },
    {
        .name = "RunOnce",
        .help = "Runs its child until that has finished once, and never again.",
        .shape = TASK_DECORATOR,
        .is_steady = true,
        .ports = FIELDS_OF(ONCE_PORTS),
        .ports_bytes = sizeof(OncePorts),
        .memory_bytes = sizeof(OnceMemory),
        .has_lasting_memory = true,
        .tick = run_once_tick,
    },
    {
        .name = "Precondition",
        .help = "Starts its child only if an expression is true. It does not look again while the child runs.",
        .shape = TASK_DECORATOR,
        .is_steady = true,
        .ports = FIELDS_OF(PRECONDITION_PORTS),
        .ports_bytes = sizeof(PreconditionPorts),
        .tick = precondition_tick,
    },
    {
        .name = "SubTree",
        .help = "Runs the tree that `ID` names, with a blackboard of its own.",
        .shape = TASK_DECORATOR,
        .is_steady = true,
        .is_expanded = true,
        .tick = pass_through_tick,
    },
};

const TaskFamily DECORATOR_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_STANDARD};
