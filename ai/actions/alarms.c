/* Leaves that act on what agents know: calling to allies, making a noise, and forgetting. */
#include "ai/catalog.h"
#include "ai/sense/perception.h"
#include "ai/target.h"

#define LOUDEST_M 1000

typedef struct {
    float range_m;
    uint32_t hops;
    EventId event;
} CallPorts;

static const Field CALL_PORTS[] = {
    {"range", FIELD_REAL, offsetof(CallPorts, range_m), "15", 0.1, LOUDEST_M, "of each hop, in metres"},
    {"hops", FIELD_COUNT, offsetof(CallPorts, hops), "1", 1, 100,
     "1 reaches those in range; with 2 they pass it on once"},
    {"event", FIELD_TEXT, offsetof(CallPorts, event), "called", 0, 0, "what they get", .role = PORT_RAISES},
};

static TaskStatus call_tick(const TaskCall *call)
{
    const CallPorts *ports = call->ports;
    Request request = {REQUEST_CALL, .event = ports->event, .range_m = ports->range_m, .hops = ports->hops};
    return task_answer(mind_request(call->mind, &request));
}

typedef struct {
    Target at;
    float radius_m;
} NoisePorts;

static const Field NOISE_PORTS[] = {
    {"radius", FIELD_REAL, offsetof(NoisePorts, radius_m), NULL, 0.1, LOUDEST_M,
     "how far it carries in the open, in metres", .is_required = true},
    {"at", FIELD_TEXT, offsetof(NoisePorts, at.text), NULL, 0, 0,
     "x;y;z, a marker or a {key}, in place of where it stands", .role = PORT_TARGET},
};

static bool noise_check(const void *ports, Problem *problem)
{
    return target_check(&((const NoisePorts *)ports)->at, "at", problem);
}

static void noise_bind(void *ports, const Binder *binder)
{
    target_bind_place(&((NoisePorts *)ports)->at, binder);
}

static TaskStatus noise_tick(const TaskCall *call)
{
    const NoisePorts *ports = call->ports;
    Belief at = {.position = mind_position(call->mind)};
    if (target_is_given(&ports->at) && !target_find(&ports->at, call->mind, &at))
        return TASK_FAILURE;
    return task_answer(
        mind_send(call->mind, (Command){.kind = COMMAND_NOISE, .noise = {at.position, ports->radius_m}}));
}

typedef struct {
    Forgetting what;
} ForgetPorts;

static const char *const FORGETTING_NAMES[] = {
    [FORGET_STIMULUS] = "stimulus", [FORGET_TARGET] = "target", [FORGET_ALL] = "all", NULL};

static const Field FORGET_PORTS[] = {
    {"what", FIELD_CHOICE, offsetof(ForgetPorts, what), "all", 0, 0, "stimulus, target or all", FORGETTING_NAMES},
};

static TaskStatus forget_tick(const TaskCall *call)
{
    Perception *perception = call->mind->perception;
    if (!perception)
        return task_fail(call, "this archetype has no senses; give it `sight`");
    perception_forget(perception, ((const ForgetPorts *)call->ports)->what);
    perception_settle(call->mind);
    return TASK_SUCCESS;
}

static const TaskType TYPES[] = {
    {
        .name = "Call",
        .help =
            "Tells allies in range of its target, or else of its stimulus. It does not pass on what it was only told.",
        .is_instant = true,
        .ports = FIELDS_OF(CALL_PORTS),
        .ports_bytes = sizeof(CallPorts),
        .tick = call_tick,
    },
    {
        .name = "MakeNoise",
        .help = "Makes a noise, which friend and foe alike can hear.",
        .is_instant = true,
        .ports = FIELDS_OF(NOISE_PORTS),
        .ports_bytes = sizeof(NoisePorts),
        .tick = noise_tick,
        .check = noise_check,
        .bind = noise_bind,
    },
    {
        .name = "Forget",
        .help = "Drops its stimulus, its target or all that it has perceived. What is in sight is soon seen again.",
        .is_instant = true,
        .ports = FIELDS_OF(FORGET_PORTS),
        .ports_bytes = sizeof(ForgetPorts),
        .tick = forget_tick,
    },
};

const TaskFamily ALARM_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};
