/*
 * Follow: going after a target that moves.
 *
 * The goal is changed in stride, so the follower keeps to its old route while a new one is found. That is done only
 * when the target has moved by a fair part of the distance to it: from far away, a step or two changes nothing.
 */
#include "ai/actions/held_move.h"
#include "ai/catalog.h"

#define RESEND_FRACTION 0.15f
#define LEAST_RESEND_M 0.25f

/* Bodies do not overlap, so the arrival radius is at least this much more than their radii. */
#define TOUCHING_GAP_M 0.2f

/* Within this of its arrival radius, one who keeps following matches the target's pace instead of using a route. */
#define HEEL_M 2.0f
#define HEEL_CLOSES_IN_S 0.5f
#define HEEL_CHECK_S 0.2f
#define SLOWEST_M_S 0.2f

typedef struct {
    Target target;
    Gait gait;
    float arrive_m;
    bool keeps_following;
    Avoidance avoid;
} FollowPorts;

typedef struct {
    HeldMove move;
    EntityId target;
    Vec3 routed_to; /* where the target was when the goal was last sent */
    bool is_routed;
} FollowMemory;

static const Field PORTS[] = {
    TARGET_PORT(FollowPorts, true),
    RANGE_PORT(FollowPorts),
    {"keep_following", FIELD_BOOL, offsetof(FollowPorts, keeps_following), "false", 0, 0,
     "stay with it, instead of succeeding on reaching it"},
    GAIT_PORT(FollowPorts, "walk"),
    ARRIVE_PORT(FollowPorts, "1.5"),
    AVOID_PORTS(FollowPorts),
};

static void follow_bind(void *ports, const Binder *binder)
{
    target_bind_ports(ports, binder);
    avoidance_bind(&((FollowPorts *)ports)->avoid, binder);
}

static TaskStatus keep_at_heel(const TaskCall *call, const Belief *target, float beyond_m)
{
    const FollowPorts *ports = call->ports;
    FollowMemory *memory = call->memory;
    Mind *mind = call->mind;
    Vec2 towards = vec2_with_length(vec3_ground(vec3_sub(target->position, mind_position(mind))), 1.0f);
    float speed_m_s = vec2_dot(target->velocity, towards) + beyond_m / HEEL_CLOSES_IN_S;

    memory->is_routed = false;
    if (speed_m_s < SLOWEST_M_S) {
        held_move_stop(&memory->move, mind);
        return TASK_RUNNING;
    }

    /* A drift goes on until it is changed, so it cannot wait for a slow thinker's next turn. */
    mind_wake_after(mind, HEEL_CHECK_S);
    bool is_sent = held_move_drift(&memory->move, mind, vec2_scale(towards, speed_m_s), ports->gait);
    return is_sent ? TASK_RUNNING : action_end_move(call, MOVE_CANCELLED);
}

static TaskStatus go_by_route(const TaskCall *call, const Belief *target, float distance_m, float arrive_m)
{
    const FollowPorts *ports = call->ports;
    FollowMemory *memory = call->memory;
    bool is_on_way = memory->is_routed && held_move_status(&memory->move, call->mind) == MOVE_RUNNING;
    bool is_crossing = vec3_distance_sq(target->position, target->footing) > 0.0f;
    if (memory->is_routed) {
        float resend_m = is_on_way ? max_f32(RESEND_FRACTION * distance_m, LEAST_RESEND_M) : LEAST_RESEND_M;
        if (vec3_distance(target->footing, memory->routed_to) <= resend_m)
            return is_on_way || ports->keeps_following || is_crossing ? TASK_RUNNING
                                                                      : action_end_move(call, MOVE_ARRIVED);
    }

    /* A target may leave this agent's navmesh for a moment, as a smaller one can. The old goal serves meanwhile. */
    NavPoint goal = ground_near(call->mind, target->footing);
    if (goal.poly == NAV_NONE)
        return is_on_way ? TASK_RUNNING : action_end_move(call, MOVE_UNREACHABLE);

    memory->routed_to = target->footing;
    memory->is_routed = true;
    bool is_sent = held_move_go_round(&memory->move, call->mind, goal, ports->gait, arrive_m, &ports->avoid);
    return is_sent ? TASK_RUNNING : action_end_move(call, MOVE_CANCELLED);
}

static TaskStatus follow_tick(const TaskCall *call)
{
    const FollowPorts *ports = call->ports;
    FollowMemory *memory = call->memory;
    Mind *mind = call->mind;
    MoveStatus status = held_move_status(&memory->move, mind);
    if (status == MOVE_UNREACHABLE || status == MOVE_STUCK || status == MOVE_CANCELLED)
        return action_end_move(call, status);
    Belief target;
    if (!target_track(&ports->target, mind, &memory->target, &target))
        return action_end_move(call, MOVE_CANCELLED);

    float arrive_m = ports->arrive_m;
    if (!entity_id_is_nobody(target.id))
        arrive_m = max_f32(arrive_m, mind_body(mind)->radius_m + target.radius_m + TOUCHING_GAP_M);
    float distance_m = vec3_distance(mind_position(mind), target.position);
    float near_m = arrive_m + (ports->keeps_following ? HEEL_M : 0.0f);
    bool is_near = distance_m <= near_m && ground_is_open_to(mind, target.position, TOUCHING_GAP_M);
    if (is_near && !ports->keeps_following)
        return action_end_move(call, MOVE_ARRIVED);

    mind_poll(mind);
    return is_near ? keep_at_heel(call, &target, distance_m - arrive_m)
                   : go_by_route(call, &target, distance_m, arrive_m);
}

static const TaskType TYPES[] = {
    {
        .name = "Follow",
        .help = "Goes after a target, which may move, until it reaches it.",
        .is_move = true,
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(FollowPorts),
        .memory_bytes = sizeof(FollowMemory),
        .tick = follow_tick,
        .halt = action_halt_move,
        .check = target_check_ports,
        .bind = follow_bind,
    },
};

const TaskFamily FOLLOW_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};
