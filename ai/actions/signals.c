/* Leaves that send events and wait for them, and the one that takes an agent out of the world. */
#include "ai/catalog.h"

typedef struct {
    EventId event;
    Scope audience;
} EventPorts;

static const char *const AUDIENCE_NAMES[] = {
    [SCOPE_AGENT] = "self", [SCOPE_SQUAD] = "squad", [SCOPE_WORLD] = "world", NULL};

static const Field RAISE_PORTS[] = {
    {"event", FIELD_TEXT, offsetof(EventPorts, event), NULL, 0, 0, "its name", .is_required = true,
     .role = PORT_RAISES},
    {"to", FIELD_CHOICE, offsetof(EventPorts, audience), "self", 0, 0, "self, squad or world; each includes the sender",
     AUDIENCE_NAMES},
};

static TaskStatus too_many(const TaskCall *call)
{
    mind_fault(call->mind, call->task->at, "a turn may make %d shared writes and events; make fewer",
               MAX_REQUESTS_PER_THOUGHT);
    return TASK_FAILURE;
}

static TaskStatus raise_tick(const TaskCall *call)
{
    const EventPorts *ports = call->ports;
    Request request = {REQUEST_RAISE, .event = ports->event, .audience = ports->audience};
    return mind_request(call->mind, &request) ? TASK_SUCCESS : too_many(call);
}

static const Field WAIT_PORTS[] = {
    {"event", FIELD_TEXT, offsetof(EventPorts, event), NULL, 0, 0, "its name", .is_required = true,
     .role = PORT_AWAITS},
};

/* The event that ended one wait is still there for the rest of that turn, and must not end the next wait as well. */
static TaskStatus wait_start(const TaskCall *call)
{
    (void)call;
    return TASK_RUNNING;
}

static TaskStatus wait_tick(const TaskCall *call)
{
    return mind_has_event(call->mind, ((const EventPorts *)call->ports)->event) ? TASK_SUCCESS : TASK_RUNNING;
}

static TaskStatus despawn_tick(const TaskCall *call)
{
    return mind_request(call->mind, &(Request){REQUEST_DESPAWN}) ? TASK_RUNNING : too_many(call);
}

static const TaskType TYPES[] = {
    {
        .name = "Raise",
        .help = "Sends an event, which arrives on the next tick, and succeeds.",
        .is_instant = true,
        .ports = FIELDS_OF(RAISE_PORTS),
        .ports_bytes = sizeof(EventPorts),
        .tick = raise_tick,
    },
    {
        .name = "WaitForEvent",
        .help = "Succeeds when an event arrives after it has begun to wait.",
        .ports = FIELDS_OF(WAIT_PORTS),
        .ports_bytes = sizeof(EventPorts),
        .start = wait_start,
        .tick = wait_tick,
    },
    {
        .name = "Despawn",
        .help = "Takes the NPC out of the world as the tick ends. Its brain is halted first.",
        .tick = despawn_tick,
    },
};

const TaskFamily SIGNAL_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_BRAIN};
