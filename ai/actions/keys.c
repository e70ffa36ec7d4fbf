/* The nodes that write the blackboard, test it, or wait for it. */
#include "ai/catalog.h"

typedef struct {
    const Script *code;
} CodePorts;

static const Field SCRIPT_PORTS[] = {
    {"code", FIELD_TEXT, offsetof(CodePorts, code), NULL, 0, 0, "expressions, with ; between them", .is_required = true,
     .role = PORT_SCRIPT},
};

static const Field CONDITION_PORTS[] = {
    {"code", FIELD_TEXT, offsetof(CodePorts, code), NULL, 0, 0, "an expression", .is_required = true,
     .role = PORT_CONDITION},
};

static TaskStatus script_tick(const TaskCall *call)
{
    return task_answer(script_run(((const CodePorts *)call->ports)->code, call->mind));
}

static TaskStatus script_condition_tick(const TaskCall *call)
{
    return task_answer(script_test(((const CodePorts *)call->ports)->code, call->mind) == VERDICT_TRUE);
}

typedef struct {
    const Key *key;
    const Script *value;
} KeyPorts;

static const Field SET_PORTS[] = {
    {"value", FIELD_TEXT, offsetof(KeyPorts, value), NULL, 0, 0, "text, or a {key} to copy", .is_required = true,
     .role = PORT_VALUE},
    {"output_key", FIELD_TEXT, offsetof(KeyPorts, key), NULL, 0, 0, "the name of the key to write", .is_required = true,
     .role = PORT_COPY},
};

/* Written text becomes a number for an entry that holds one: of the same type, if that loses nothing. */
static Value suit_to_entry(Value written, ValueType held)
{
    Problem ignored;
    if ((held == VALUE_INTEGER || held == VALUE_REAL) && !value_convert(&written, held, &ignored))
        value_convert(&written, VALUE_REAL, &ignored);
    return written;
}

static TaskStatus set_tick(const TaskCall *call)
{
    const KeyPorts *ports = call->ports;
    TextBuffer buffer;
    Value value;
    Problem problem;
    if (!script_evaluate(ports->value, call->mind, &value, &buffer))
        return TASK_FAILURE;
    if (ports->value->statements[0]->op == OP_CONSTANT)
        value = suit_to_entry(value, mind_entry(call->mind, ports->key)->type);
    return mind_store(call->mind, ports->key, &value, &problem) ? TASK_SUCCESS : task_fail(call, problem.text);
}

static const Field UNSET_PORTS[] = {
    {"key", FIELD_TEXT, offsetof(KeyPorts, key), NULL, 0, 0, "its name", .is_required = true, .role = PORT_COPY},
};

static TaskStatus unset_tick(const TaskCall *call)
{
    const KeyPorts *ports = call->ports;
    Problem problem;
    return mind_store(call->mind, ports->key, &(Value){0}, &problem) ? TASK_SUCCESS : task_fail(call, problem.text);
}

typedef struct {
    uint32_t writes;
} LastSeen;

static const Field UPDATED_PORTS[] = {
    {"entry", FIELD_TEXT, offsetof(KeyPorts, key), NULL, 0, 0, "the key to look at", .is_required = true,
     .role = PORT_KEY},
};

static bool look_for_update(const TaskCall *call)
{
    const Entry *entry = mind_entry(call->mind, ((const KeyPorts *)call->ports)->key);
    LastSeen *seen = call->memory;
    bool is_updated = entry->type != VALUE_NONE && entry->writes != seen->writes;
    seen->writes = entry->writes;
    return is_updated;
}

static TaskStatus was_updated_tick(const TaskCall *call)
{
    return task_answer(look_for_update(call));
}

static TaskStatus skip_unless_updated_tick(const TaskCall *call)
{
    return task_child_is_running(call, 0) || look_for_update(call) ? task_tick_child(call, 0) : TASK_SKIPPED;
}

/* A write of the same value counts, and wakes nobody, so this must poll as well as watch. */
static TaskStatus wait_for_update_tick(const TaskCall *call)
{
    if (task_child_is_running(call, 0) || look_for_update(call))
        return task_tick_child(call, 0);
    call->mind->watched |= ((const KeyPorts *)call->ports)->key->watch_bit;
    return task_yield(call);
}

static const TaskType TYPES[] = {
    {
        .name = "Script",
        .help = "Runs a script, and succeeds.",
        .is_instant = true,
        .is_steady = true,
        .ports = FIELDS_OF(SCRIPT_PORTS),
        .ports_bytes = sizeof(CodePorts),
        .tick = script_tick,
    },
    {
        .name = "ScriptCondition",
        .help = "Succeeds if an expression is true.",
        .is_instant = true,
        .is_condition = true,
        .is_steady = true,
        .ports = FIELDS_OF(CONDITION_PORTS),
        .ports_bytes = sizeof(CodePorts),
        .tick = script_condition_tick,
    },
    {
        .name = "SetBlackboard",
        .help = "Writes a key, and succeeds.",
        .is_instant = true,
        .ports = FIELDS_OF(SET_PORTS),
        .ports_bytes = sizeof(KeyPorts),
        .tick = set_tick,
    },
    {
        .name = "UnsetBlackboard",
        .help = "Takes a key's value away, or gives a declared key its first value again, and succeeds.",
        .is_instant = true,
        .ports = FIELDS_OF(UNSET_PORTS),
        .ports_bytes = sizeof(KeyPorts),
        .tick = unset_tick,
    },
    {
        .name = "WasEntryUpdated",
        .help = "Succeeds if a key has been written since this node last looked.",
        .is_instant = true,
        .is_condition = true,
        .ports = FIELDS_OF(UPDATED_PORTS),
        .ports_bytes = sizeof(KeyPorts),
        .memory_bytes = sizeof(LastSeen),
        .has_lasting_memory = true,
        .tick = was_updated_tick,
    },
    {
        .name = "SkipUnlessUpdated",
        .help = "Runs its child if a key has been written since this node last looked, and is otherwise skipped.",
        .shape = TASK_DECORATOR,
        .ports = FIELDS_OF(UPDATED_PORTS),
        .ports_bytes = sizeof(KeyPorts),
        .memory_bytes = sizeof(LastSeen),
        .has_lasting_memory = true,
        .tick = skip_unless_updated_tick,
    },
    {
        .name = "WaitValueUpdate",
        .help = "Waits until a key has been written since this node last looked, and then runs its child.",
        .shape = TASK_DECORATOR,
        .ports = FIELDS_OF(UPDATED_PORTS),
        .ports_bytes = sizeof(KeyPorts),
        .memory_bytes = sizeof(LastSeen),
        .has_lasting_memory = true,
        .tick = wait_for_update_tick,
    },
};

const TaskFamily KEY_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_STANDARD};
