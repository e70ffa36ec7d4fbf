#include "ai/decide/observer.h"

#include "ai/catalog.h"
#include "ai/journal.h"

typedef struct {
    uint32_t stamp;
    bool is_known;
    uint8_t verdict;
} Observation;

static const char *const ABORT_NAMES[] = {
    [ABORT_NONE] = "none", [ABORT_SELF] = "self", [ABORT_LOWER] = "lower", [ABORT_BOTH] = "both", NULL};

static const Field PORTS[] = {
    {"if", FIELD_TEXT, offsetof(ObservePorts, condition), NULL, 0, 0, "an expression that assigns nothing",
     .is_required = true, .role = PORT_CONDITION},
    {"abort", FIELD_CHOICE, offsetof(ObservePorts, abort), "both", 0, 0,
     "self: fail when it turns false. lower: take over from later children of the Fallback above when it turns true. "
     "Or both, or none",
     ABORT_NAMES, .role = PORT_FIXED},
};

static bool observe_check(const void *ports, Problem *problem)
{
    return !((const ObservePorts *)ports)->condition->assigns ||
           problem_set(problem, "condition assigns a value; compare with == instead");
}

static Observation *observation_of(const Task *observer, const Mind *mind)
{
    return (Observation *)(mind->memory + observer->memory_offset);
}

static Verdict observe(const Task *observer, Mind *mind)
{
    const Script *condition = ((const ObservePorts *)observer->ports)->condition;
    Observation *last = observation_of(observer, mind);
    uint32_t stamp = script_stamp(condition, mind);
    if (!last->is_known || stamp != last->stamp || condition->is_unsteady || condition->reads_events) {
        last->verdict = (uint8_t)script_test(condition, mind);
        last->stamp = stamp;
        last->is_known = true;
    }
    return last->verdict;
}

static void watch(const Task *observer, Mind *mind)
{
    script_watch(((const ObservePorts *)observer->ports)->condition, mind, observation_of(observer, mind)->stamp);
}

static TaskStatus observe_tick(const TaskCall *call)
{
    const ObservePorts *ports = call->ports;
    bool aborts_self = ports->abort == ABORT_SELF || ports->abort == ABORT_BOTH;
    bool was_running = task_child_is_running(call, 0);

    /* One that aborts only lower priorities must still notice the condition turning false, to fire again later. */
    if (!was_running || ports->abort != ABORT_NONE) {
        bool holds = observe(call->task, call->mind) == VERDICT_TRUE;
        if (!holds && (!was_running || aborts_self))
            return TASK_FAILURE;
    }

    TaskStatus status = task_tick_child(call, 0);
    if (status == TASK_RUNNING && aborts_self)
        watch(call->task, call->mind);
    return status;
}

static const TaskType TYPES[] = {
    {
        .name = "Observe",
        .help = "Runs its child if an expression is true, and reacts when that changes.",
        .shape = TASK_DECORATOR,
        .is_steady = true,
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(ObservePorts),
        .memory_bytes = sizeof(Observation),
        .has_lasting_memory = true,
        .tick = observe_tick,
        .check = observe_check,
    },
};

const TaskFamily OBSERVER_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_BRAIN};

bool observer_aborts_lower(const Task *task)
{
    const ObservePorts *ports = task->ports;
    return task->type == &TYPES[0] && (ports->abort == ABORT_LOWER || ports->abort == ABORT_BOTH);
}

TaskStatus observers_take_over(const Task *branch, Mind *mind)
{
    const Task *fired = NULL;
    for (const Task *observer = branch->observer; observer; observer = observer->children[0].observer) {
        bool was_true = observation_of(observer, mind)->verdict == VERDICT_TRUE;
        if (observe(observer, mind) == VERDICT_TRUE && !was_true)
            fired = observer;
    }
    if (!fired)
        return TASK_FAILURE;

    journal_note_choice(mind, task_label(branch), fired->at, "%s",
                        ((const ObservePorts *)fired->ports)->condition->text);
    TaskStatus status = task_tick(branch, mind);
    return status == TASK_SKIPPED ? TASK_FAILURE : status;
}

void observers_watch(const Task *branch, Mind *mind)
{
    for (const Task *observer = branch->observer; observer; observer = observer->children[0].observer)
        watch(observer, mind);
}
