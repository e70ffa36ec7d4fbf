/* Leaves that ask a question, and succeed or fail at once. */
#include "ai/catalog.h"
#include "ai/target.h"

typedef struct {
    uint32_t reason;
} MoveEndedPorts;

static const char *const REASON_NAMES[] = {"arrived", "unreachable", "stuck", "cancelled", NULL};
static const MoveStatus REASONS[] = {MOVE_ARRIVED, MOVE_UNREACHABLE, MOVE_STUCK, MOVE_CANCELLED};

static const Field MOVE_ENDED_PORTS[] = {
    {"reason", FIELD_CHOICE, offsetof(MoveEndedPorts, reason), NULL, 0, 0, "arrived, unreachable, stuck or cancelled",
     REASON_NAMES, .is_required = true},
};

static TaskStatus move_ended_tick(const TaskCall *call)
{
    const MoveEndedPorts *ports = call->ports;
    return task_answer(call->mind->last_move_end == REASONS[ports->reason]);
}

typedef struct {
    Target target;
    float eye_height_m;
} TargetPorts;

static const Field IS_NEAR_PORTS[] = {
    TARGET_PORT(TargetPorts, true),
    {"range", FIELD_REAL, offsetof(TargetPorts, target.range_m), NULL, 0.1, FARTHEST_M, "in metres",
     .is_required = true},
};

static bool find_in_range(const TaskCall *call, Belief *found)
{
    const TargetPorts *ports = call->ports;
    return target_find(&ports->target, call->mind, found) &&
           vec3_distance_sq(found->position, mind_position(call->mind)) <= square(ports->target.range_m);
}

static TaskStatus is_near_tick(const TaskCall *call)
{
    Belief found;
    return task_answer(find_in_range(call, &found));
}

static const Field SIGHT_PORTS[] = {
    TARGET_PORT(TargetPorts, true),
    {"range", FIELD_REAL, offsetof(TargetPorts, target.range_m), "30", 0.1, FARTHEST_M, "in metres"},
    {"eye_height", FIELD_REAL, offsetof(TargetPorts, eye_height_m), "1.6", 0.01, 100,
     "of both ends of the line, in metres"},
};

static TaskStatus sight_tick(const TaskCall *call)
{
    const TargetPorts *ports = call->ports;
    const Mind *mind = call->mind;
    Vec3 up = {0.0f, ports->eye_height_m, 0.0f};
    Belief found;
    return task_answer(
        find_in_range(call, &found) &&
        world_sight_is_clear(mind->world, vec3_add(mind_position(mind), up), vec3_add(found.position, up)));
}

static const TaskType TYPES[] = {
    {
        .name = "MoveEnded",
        .help = "Succeeds if the last move to end did so for this reason.",
        .ports = FIELDS_OF(MOVE_ENDED_PORTS),
        .ports_bytes = sizeof(MoveEndedPorts),
        .is_instant = true,
        .is_condition = true,
        .tick = move_ended_tick,
    },
    {
        .name = "IsNear",
        .help = "Succeeds if a target is within range.",
        .ports = FIELDS_OF(IS_NEAR_PORTS),
        .ports_bytes = sizeof(TargetPorts),
        .is_instant = true,
        .is_condition = true,
        .tick = is_near_tick,
        .check = target_check_ports,
        .bind = target_bind_ports,
    },
    {
        .name = "HasLineOfSight",
        .help = "Succeeds if a target is within range, with no wall, shut door or obstacle in between.",
        .ports = FIELDS_OF(SIGHT_PORTS),
        .ports_bytes = sizeof(TargetPorts),
        .is_instant = true,
        .is_condition = true,
        .tick = sight_tick,
        .check = target_check_ports,
        .bind = target_bind_ports,
    },
};

const TaskFamily CONDITION_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};
