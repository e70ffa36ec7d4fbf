/* The decorators that run their child again. None starts it twice in a turn, so no loop can hold up a tick. */
#include "ai/catalog.h"

#include <string.h>

static TaskStatus keep_running_tick(const TaskCall *call)
{
    bool was_running = task_child_is_running(call, 0);
    TaskStatus status = task_tick_child(call, 0);
    if (status == TASK_FAILURE || status == TASK_RUNNING)
        return status;
    if (was_running)
        mind_go_on(call->mind);
    return task_yield(call);
}

typedef struct {
    int32_t limit; /* -1 for none */
} CountPorts;

typedef struct {
    uint32_t done;
} Count;

static const Field REPEAT_PORTS[] = {
    {"num_cycles", FIELD_INTEGER, offsetof(CountPorts, limit), NULL, -1, INT32_MAX,
     "successes to count; -1 is for ever", .is_required = true},
};

static const Field RETRY_PORTS[] = {
    {"num_attempts", FIELD_INTEGER, offsetof(CountPorts, limit), NULL, -1, INT32_MAX, "tries in all; -1 is for ever",
     .is_required = true},
};

/* False after a fault. Not inlined, for the size of its frame. */
__attribute__((noinline)) static bool read_limit_again(const TaskCall *call, int32_t *limit)
{
    FilledPorts filled;
    if (!ports_fill(call->task, call->mind, &filled))
        return false;
    memcpy(limit, filled.bytes + offsetof(CountPorts, limit), sizeof *limit);
    return true;
}

static TaskStatus count_runs(const TaskCall *call, TaskStatus again)
{
    int32_t limit = ((const CountPorts *)call->ports)->limit;
    Count *count = call->memory;
    bool may_start = true;
    while (limit < 0 || count->done < (uint32_t)limit) {
        if (!may_start)
            return task_yield(call);
        may_start = task_child_is_running(call, 0);
        TaskStatus status = task_tick_child(call, 0);
        if (status != again)
            return status;
        count->done++;
        if (again == TASK_FAILURE && call->task->extras && !read_limit_again(call, &limit))
            return TASK_FAILURE;
    }
    return again;
}

static TaskStatus repeat_tick(const TaskCall *call)
{
    return count_runs(call, TASK_SUCCESS);
}

static TaskStatus retry_tick(const TaskCall *call)
{
    return count_runs(call, TASK_FAILURE);
}

typedef struct {
    const Script *queue;
    const Key *item;
    TaskStatus if_empty;
} ListPorts;

/* clang-format off */
#define LIST_PORTS(type) { \
    {"queue", FIELD_TEXT, offsetof(ListPorts, queue), NULL, 0, 0, "a list, as a;b;c. One in a {key} is used up", .is_required = true, .role = PORT_QUEUE}, \
    {"value", type, offsetof(ListPorts, item), NULL, 0, 0, "the {key} that gets each item", .is_required = true, .role = PORT_OUTPUT}, \
    {"if_empty", FIELD_CHOICE, offsetof(ListPorts, if_empty), "SUCCESS", 0, 0, "what it gives at the end", TASK_STATUS_NAMES}, \
}
/* clang-format on */

static const Field INTEGER_LIST_PORTS[] = LIST_PORTS(FIELD_INTEGER);
static const Field BOOL_LIST_PORTS[] = LIST_PORTS(FIELD_BOOL);
static const Field REAL_LIST_PORTS[] = LIST_PORTS(FIELD_REAL);
static const Field TEXT_LIST_PORTS[] = LIST_PORTS(FIELD_TEXT);

/* Takes the first item off a list that is not empty. */
static bool take_item(Text *list, FieldType type, Value *item, Problem *problem)
{
    const char *separator = memchr(list->start, ';', list->length);
    Text text = {list->start, separator ? (uint32_t)(separator - list->start) : list->length};
    uint32_t taken = text.length + (separator != NULL);
    *list = (Text){list->start + taken, list->length - taken};
    *item = (Value){VALUE_TEXT, .text = text};
    if (type == FIELD_TEXT)
        return true;

    while (item->text.length > 0 && item->text.start[0] == ' ')
        item->text = (Text){item->text.start + 1, item->text.length - 1};
    if (type != FIELD_BOOL)
        return value_convert(item, type == FIELD_INTEGER ? VALUE_INTEGER : VALUE_REAL, problem);

    static const Field FLAG = {"item", FIELD_BOOL, 0};
    TextBuffer buffer;
    bool truth = false;
    if (!value_as_text(*item, &buffer, &text, problem) || !field_parse(&FLAG, text.start, &truth, problem))
        return false;
    *item = value_integer(truth);
    return true;
}

/* Refuses a written list that has an item of the wrong type. */
static bool check_list(const ListPorts *ports, FieldType type, Problem *problem)
{
    const Expression *queue = ports->queue->statements[0];
    Text list = queue->op == OP_CONSTANT && queue->constant.type == VALUE_TEXT ? queue->constant.text : (Text){0};
    Problem cause;
    Value item;
    while (list.length > 0) {
        if (!take_item(&list, type, &item, &cause))
            return problem_set(problem, "queue has a wrong item: %s", cause.text);
    }
    return true;
}

static bool check_integers(const void *ports, Problem *problem)
{
    return check_list(ports, FIELD_INTEGER, problem);
}

static bool check_bools(const void *ports, Problem *problem)
{
    return check_list(ports, FIELD_BOOL, problem);
}

static bool check_reals(const void *ports, Problem *problem)
{
    return check_list(ports, FIELD_REAL, problem);
}

/* VERDICT_FALSE if there is none. A count is the number of bytes of the list that have been used. */
static Verdict move_to_next_item(const TaskCall *call)
{
    const ListPorts *ports = call->ports;
    Count *used = call->memory;
    Mind *mind = call->mind;
    const Key *shared = script_lone_key(ports->queue);
    if (shared && mind_entry(mind, shared)->type == VALUE_NONE)
        return VERDICT_FALSE;

    TextBuffer buffer;
    Problem problem;
    Value list, item;
    if (!script_evaluate(ports->queue, mind, &list, &buffer))
        return VERDICT_ERROR;
    Text rest = {0};
    bool is_well = value_as_text(list, &buffer, &rest, &problem);
    if (is_well && rest.length <= used->done)
        return VERDICT_FALSE;

    if (is_well) {
        rest = (Text){rest.start + used->done, rest.length - used->done};
        is_well = take_item(&rest, fields_find(call->task->type->ports, "value")->type, &item, &problem) &&
                  mind_store(mind, ports->item, &item, &problem);
    }
    if (is_well && shared)
        is_well = mind_store(mind, shared, &(Value){VALUE_TEXT, .text = rest}, &problem);
    else if (is_well)
        used->done = (uint32_t)(rest.start - buffer.bytes);

    if (!is_well)
        task_fail(call, problem.text);
    return is_well ? VERDICT_TRUE : VERDICT_ERROR;
}

static TaskStatus list_tick(const TaskCall *call)
{
    const ListPorts *ports = call->ports;
    Verdict has_item = task_child_is_running(call, 0) ? VERDICT_TRUE : move_to_next_item(call);
    if (has_item == VERDICT_TRUE)
        return keep_running_tick(call);
    if (has_item == VERDICT_ERROR)
        return TASK_FAILURE;
    return ports->if_empty == TASK_RUNNING ? task_yield(call) : ports->if_empty;
}

#define LIST_TYPE(type_name, items, table, checker)                                                      \
    {                                                                                                    \
        .name = (type_name), .help = "Runs its child for each of a list of " items ", unless it fails.", \
        .shape = TASK_DECORATOR, .ports = FIELDS_OF(table), .ports_bytes = sizeof(ListPorts),            \
        .memory_bytes = sizeof(Count), .tick = list_tick, .check = (checker),                            \
    }

static const TaskType TYPES[] = {
    {
        .name = "KeepRunningUntilFailure",
        .help = "Runs its child again and again, until it fails.",
        .shape = TASK_DECORATOR,
        .tick = keep_running_tick,
    },
    {
        .name = "Repeat",
        .help = "Runs its child a number of times, unless it fails.",
        .shape = TASK_DECORATOR,
        .ports = FIELDS_OF(REPEAT_PORTS),
        .ports_bytes = sizeof(CountPorts),
        .memory_bytes = sizeof(Count),
        .tick = repeat_tick,
    },
    {
        .name = "RetryUntilSuccessful",
        .help = "Runs its child until it succeeds, up to a number of times.",
        .shape = TASK_DECORATOR,
        .ports = FIELDS_OF(RETRY_PORTS),
        .ports_bytes = sizeof(CountPorts),
        .memory_bytes = sizeof(Count),
        .tick = retry_tick,
    },
    LIST_TYPE("LoopInt", "whole numbers", INTEGER_LIST_PORTS, check_integers),
    LIST_TYPE("LoopBool", "true and false", BOOL_LIST_PORTS, check_bools),
    LIST_TYPE("LoopDouble", "numbers", REAL_LIST_PORTS, check_reals),
    LIST_TYPE("LoopString", "texts", TEXT_LIST_PORTS, NULL),
};

const TaskFamily LOOP_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_STANDARD};
