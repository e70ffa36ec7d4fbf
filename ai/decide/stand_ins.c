/* The nodes that stand for something else: another brain, or an action that is not written yet. */
#include "ai/catalog.h"
#include "ai/rehearsal.h"

#include <string.h>

static const Field RUN_BRAIN_PORTS[] = {
    {"brain", FIELD_TEXT, 0, NULL, 0, 0, "a brain's name, or a tree's file", .is_required = true, .role = PORT_FIXED},
};

static TaskStatus run_child(const TaskCall *call)
{
    return task_tick_child(call, 0);
}

typedef struct {
    const char *results;
} StubPorts;

typedef struct {
    uint32_t next;
} StubMemory;

static const Field STUB_PORTS[] = {
    {"results", FIELD_TEXT, offsetof(StubPorts, results), "S", 0, 0, "S, F or R for each tick, as RRS; it goes round",
     .role = PORT_FIXED},
};

static bool stub_check(const void *ports, Problem *problem)
{
    const char *results = ((const StubPorts *)ports)->results;
    return results[strspn(results, "SFR")] == '\0' ||
           problem_set(problem, "results must be the letters S, F and R, not '%.60s'", results);
}

static TaskStatus stub_tick(const TaskCall *call)
{
    const char *results = ((const StubPorts *)call->ports)->results;
    StubMemory *memory = call->memory;
    char letter = results[memory->next];
    memory->next = results[memory->next + 1] ? memory->next + 1 : 0;

    TaskStatus status = letter == 'R' ? TASK_RUNNING : task_answer(letter == 'S');
    if (status == TASK_RUNNING)
        mind_poll(call->mind);
    const Onlooker *onlooker = call->mind->onlooker;
    if (onlooker)
        onlooker->stub_gave(onlooker->context, call->task, status);
    return status;
}

static void stub_halt(const TaskCall *call)
{
    const Onlooker *onlooker = call->mind->onlooker;
    if (onlooker)
        onlooker->stub_halted(onlooker->context, call->task);
}

static const TaskType TYPES[] = {
    {
        .name = "RunBrain",
        .help = "Runs a named brain of any kind, or the tree in another file, on this tree's blackboard.",
        .shape = TASK_DECORATOR,
        .is_steady = true,
        .is_expanded = true,
        .ports = FIELDS_OF(RUN_BRAIN_PORTS),
        .ports_bytes = sizeof(const char *),
        .tick = run_child,
    },
    {
        .name = "Stub",
        .help = "Gives the results that it is told to, and shows in a trace. A halt does not rewind it.",
        .ports = FIELDS_OF(STUB_PORTS),
        .ports_bytes = sizeof(StubPorts),
        .memory_bytes = sizeof(StubMemory),
        .has_lasting_memory = true,
        .tick = stub_tick,
        .halt = stub_halt,
        .check = stub_check,
    },
};

const TaskFamily STAND_IN_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_BRAIN};

const TaskType STEP_TASK = {.name = "Step", .shape = TASK_DECORATOR, .is_steady = true, .tick = run_child};
