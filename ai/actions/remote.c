/* The action that the game's own server carries out. */
#include "ai/actions/held_deed.h"
#include "ai/catalog.h"

#define LONGEST_TIMEOUT_S 86400
#define LARGEST_AMOUNT 1e9

typedef struct {
    Target target;
    uint16_t action;
    float amount;
    float timeout_s;
} RemotePorts;

static const Field PORTS[] = {
    {"action", FIELD_TEXT, offsetof(RemotePorts, action), NULL, 0, 0, "any name, which the game and clients are told",
     .is_required = true, .role = PORT_CUE},
    TARGET_PORT(RemotePorts, false),
    RANGE_PORT(RemotePorts),
    {"amount", FIELD_REAL, offsetof(RemotePorts, amount), "0", -LARGEST_AMOUNT, LARGEST_AMOUNT,
     "a number for the game to read as it likes"},
    {"timeout", FIELD_DURATION, offsetof(RemotePorts, timeout_s), "5s", 0.01, LONGEST_TIMEOUT_S,
     "how long the game has to answer"},
};

static TaskStatus remote_tick(const TaskCall *call)
{
    if (held_deed_has_asked(call))
        return held_deed_follow(call);

    const RemotePorts *ports = call->ports;
    Belief target = {.position = mind_position(call->mind)};
    if (!remote_is_expected(call->mind->world) ||
        (target_is_given(&ports->target) && !target_find(&ports->target, call->mind, &target)))
        return TASK_FAILURE;
    return held_deed_ask(call, (Deed){DEED_REMOTE, target.id, target.position, .number = ports->action,
                                      .seconds = ports->timeout_s, .amount = ports->amount});
}

static const TaskType TYPES[] = {
    {
        .name = "Remote",
        .help = "Asks the game's own server to carry out an action, and gives its answer. It fails if none comes in "
                "time, and at once if there is no such server.",
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(RemotePorts),
        .memory_bytes = sizeof(HeldDeed),
        .tick = remote_tick,
        .halt = held_deed_halt,
        .check = target_check_ports,
        .bind = target_bind_ports,
    },
};

const TaskFamily REMOTE_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};
