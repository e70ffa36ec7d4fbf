/* The control nodes that choose one branch: by a child's answer, by a value, or on a failure. */
#include "ai/catalog.h"

#include <string.h>

enum { MAX_CASES = 6 };

typedef struct {
    uint32_t child;
} Branch;

static TaskStatus if_then_else_tick(const TaskCall *call)
{
    Branch *branch = call->memory;
    if (branch->child == 0) {
        TaskStatus answer = task_tick_child(call, 0);
        if (answer == TASK_RUNNING)
            return answer;
        if (answer == TASK_SKIPPED)
            return task_fail(call, "its first child was skipped; make it succeed or fail");
        branch->child = answer == TASK_SUCCESS ? 1 : 2;
    }
    return branch->child < call->task->child_count ? task_tick_child(call, branch->child) : TASK_FAILURE;
}

typedef struct {
    const Script *variable;
    const Script *cases[MAX_CASES];
} SwitchPorts;

/* clang-format off */
#define CASE_PORT(n) {"case_" #n, FIELD_TEXT, offsetof(SwitchPorts, cases[(n) - 1]), NULL, 0, 0, "the value for child " #n, .role = PORT_VALUE}
/* clang-format on */

/* Each SwitchN has the first N + 1 of these. */
static const Field SWITCH_PORTS[] = {
    {"variable", FIELD_TEXT, offsetof(SwitchPorts, variable), NULL, 0, 0, "the value to look for, as a {key}",
     .role = PORT_VALUE},
    CASE_PORT(1),
    CASE_PORT(2),
    CASE_PORT(3),
    CASE_PORT(4),
    CASE_PORT(5),
    CASE_PORT(6),
};

/* VERDICT_FALSE if the port has no value. */
static Verdict read_as_text(const TaskCall *call, const Script *port, TextBuffer *buffer, Text *text)
{
    Mind *mind = call->mind;
    if (!port)
        return VERDICT_FALSE;
    script_watch(port, mind, script_stamp(port, mind));
    const Key *key = script_lone_key(port);
    if (key && mind_entry(mind, key)->type == VALUE_NONE)
        return VERDICT_FALSE;

    Value value;
    Problem problem;
    if (!script_evaluate(port, mind, &value, buffer))
        return VERDICT_ERROR;
    if (value_as_text(value, buffer, text, &problem))
        return VERDICT_TRUE;
    task_fail(call, problem.text);
    return VERDICT_ERROR;
}

static bool texts_match(Text a, Text b)
{
    if (a.length == b.length && memcmp(a.start, b.start, a.length) == 0)
        return true;
    Value first = value_from_literal(a), second = value_from_literal(b);
    return value_is_number(first) && value_is_number(second) &&
           numbers_are_equal(value_number(first), value_number(second));
}

/* False after a fault. */
static bool choose_case(const TaskCall *call, uint32_t *chosen)
{
    const SwitchPorts *ports = call->ports;
    TextBuffer wanted_buffer, offered_buffer;
    Text wanted, offered;
    *chosen = call->task->child_count - 1;

    Verdict has_value = read_as_text(call, ports->variable, &wanted_buffer, &wanted);
    for (uint32_t i = 0; has_value == VERDICT_TRUE && i < *chosen; i++) {
        Verdict is_offered = read_as_text(call, ports->cases[i], &offered_buffer, &offered);
        if (is_offered == VERDICT_ERROR)
            return false;
        if (is_offered == VERDICT_TRUE && texts_match(wanted, offered))
            *chosen = i;
    }
    return has_value != VERDICT_ERROR;
}

static TaskStatus switch_tick(const TaskCall *call)
{
    Branch *branch = call->memory;
    uint32_t chosen;
    if (!choose_case(call, &chosen))
        return TASK_FAILURE;
    if (chosen != branch->child)
        task_halt(&call->task->children[branch->child], call->mind);
    branch->child = chosen;
    return task_tick_child(call, chosen);
}

typedef struct {
    bool catches_on_halt;
} TryPorts;

typedef struct {
    uint16_t child;
    bool has_run;
    bool catches_on_halt; /* as the port last read, since a halt has no live ports */
} TryMemory;

static const Field TRY_PORTS[] = {
    {"catch_on_halt", FIELD_BOOL, offsetof(TryPorts, catches_on_halt), "false", 0, 0,
     "also give the last child one turn if the others are halted"},
};

static TaskStatus try_catch_tick(const TaskCall *call)
{
    TryMemory *memory = call->memory;
    uint16_t last = (uint16_t)(call->task->child_count - 1);
    memory->catches_on_halt = ((const TryPorts *)call->ports)->catches_on_halt;

    while (memory->child < last) {
        TaskStatus status = task_tick_child(call, memory->child);
        if (status == TASK_RUNNING)
            return status;
        memory->has_run |= status != TASK_SKIPPED;
        if (status == TASK_FAILURE)
            memory->child = last;
        else if (++memory->child == last)
            return memory->has_run ? TASK_SUCCESS : TASK_SKIPPED;
    }
    return task_tick_child(call, last) == TASK_RUNNING ? TASK_RUNNING : TASK_FAILURE;
}

static void try_catch_halt(const TaskCall *call)
{
    const TryMemory *memory = call->memory;
    uint32_t last = call->task->child_count - 1;
    if (memory->catches_on_halt && memory->child < last) {
        task_tick_child(call, last);
        task_halt(&call->task->children[last], call->mind);
    }
}

#define SWITCH_TYPE(n)                                                                                         \
    {                                                                                                          \
        .name = "Switch" #n,                                                                                   \
        .help = "On every turn, runs the child of the first case that equals the variable, or else its last.", \
        .shape = TASK_CONTROL, .min_children = (n) + 1, .max_children = (n) + 1, .is_steady = true,            \
        .ports = {SWITCH_PORTS, (n) + 1}, .ports_bytes = sizeof(SwitchPorts), .memory_bytes = sizeof(Branch),  \
        .tick = switch_tick,                                                                                   \
    }

static const TaskType TYPES[] = {
    {
        .name = "IfThenElse",
        .help = "Runs its first child, and then the second if that succeeded or the third if it failed.",
        .shape = TASK_CONTROL,
        .min_children = 2,
        .max_children = 3,
        .is_steady = true,
        .memory_bytes = sizeof(Branch),
        .tick = if_then_else_tick,
    },
    SWITCH_TYPE(2),
    SWITCH_TYPE(3),
    SWITCH_TYPE(4),
    SWITCH_TYPE(5),
    SWITCH_TYPE(6),
    {
        .name = "TryCatch",
        .help = "Runs all but its last child as a Sequence. If that fails, runs the last, and then fails.",
        .shape = TASK_CONTROL,
        .min_children = 2,
        .is_steady = true,
        .ports = FIELDS_OF(TRY_PORTS),
        .ports_bytes = sizeof(TryPorts),
        .memory_bytes = sizeof(TryMemory),
        .tick = try_catch_tick,
        .halt = try_catch_halt,
    },
};

const TaskFamily BRANCH_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_STANDARD};
