/* Actions that take an agent to one place, or turn it where it stands. */
#include "ai/actions/held_move.h"
#include "ai/catalog.h"
#include "world/core/angle.h"
#include "world/nav/locate.h"

/* A turn that takes this much longer than half a circle should is not going to end. */
#define TURN_PATIENCE_S 2.0f

typedef struct {
    Target place;
    Gait gait;
    float arrive_m;
    float min_m, max_m;
    Avoidance avoid;
} MovePorts;

static void move_bind(void *ports, const Binder *binder)
{
    target_bind_place(&((MovePorts *)ports)->place, binder);
    avoidance_bind(&((MovePorts *)ports)->avoid, binder);
}

static TaskStatus set_off(const TaskCall *call, NavPoint goal)
{
    const MovePorts *ports = call->ports;
    const NavMesh *mesh = mind_mesh(call->mind);

    /* The world would say so too, but a tick later; and a loop round this would then go round at every tick. */
    if (goal.poly == NAV_NONE || nav_island(mesh, goal.poly) != nav_island(mesh, mind_place(call->mind).poly))
        return action_end_move(call, MOVE_UNREACHABLE);
    if (!held_move_go_round(call->memory, call->mind, goal, ports->gait, ports->arrive_m, &ports->avoid))
        return action_end_move(call, MOVE_CANCELLED);
    return TASK_RUNNING;
}

/* Asks for no waking: the world stirs the agent when the move ends. */
static TaskStatus move_tick(const TaskCall *call)
{
    MoveStatus status = held_move_status(call->memory, call->mind);
    return status == MOVE_RUNNING ? TASK_RUNNING : action_end_move(call, status);
}

static const Field GO_TO_PORTS[] = {
    {"goal", FIELD_TEXT, offsetof(MovePorts, place.text), NULL, 0, 0,
     "x;y;z, a marker, or a {key} with a position or an entity; read as the move begins", .is_required = true,
     .role = PORT_TARGET},
    GAIT_PORT(MovePorts, "walk"),
    ARRIVE_PORT(MovePorts, "0.5"),
    AVOID_PORTS(MovePorts),
};

static bool go_to_check(const void *ports, Problem *problem)
{
    return target_check(&((const MovePorts *)ports)->place, "goal", problem);
}

static TaskStatus go_to_start(const TaskCall *call)
{
    const MovePorts *ports = call->ports;
    Belief goal;
    if (!target_find(&ports->place, call->mind, &goal))
        return action_end_move(call, MOVE_UNREACHABLE);
    return set_off(call, ground_near(call->mind, goal.footing));
}

static const Field WANDER_PORTS[] = {
    {"around", FIELD_TEXT, offsetof(MovePorts, place.text), NULL, 0, 0,
     "x;y;z, a marker or a {key} to measure from, in place of where it stands", .role = PORT_TARGET},
    {"min_distance", FIELD_REAL, offsetof(MovePorts, min_m), "0", 0, FARTHEST_M, "in metres; less on a small level"},
    {"max_distance", FIELD_REAL, offsetof(MovePorts, max_m), "20", 0.1, FARTHEST_M, "in metres"},
    GAIT_PORT(MovePorts, "walk"),
    ARRIVE_PORT(MovePorts, "0.5"),
    AVOID_PORTS(MovePorts),
};

static bool wander_check(const void *ports, Problem *problem)
{
    const MovePorts *wander = ports;
    if (wander->min_m > wander->max_m)
        return problem_set(problem, "min_distance is more than max_distance, which is %g; raise that",
                           (double)wander->max_m);
    return target_check(&wander->place, "around", problem);
}

static TaskStatus wander_start(const TaskCall *call)
{
    const MovePorts *ports = call->ports;
    NavPoint centre = mind_place(call->mind);
    if (target_is_given(&ports->place)) {
        Belief around;
        if (!target_find(&ports->place, call->mind, &around))
            return action_end_move(call, MOVE_UNREACHABLE);
        centre = ground_near(call->mind, around.footing);
    }

    Random random = mind_random(call->mind);
    NavAccess access;
    ground_access(call->mind, &access);
    NavPoint goal;
    if (centre.poly == NAV_NONE ||
        !nav_random_around(mind_mesh(call->mind), &access, centre, ports->min_m, ports->max_m, &random, &goal))
        return action_end_move(call, MOVE_UNREACHABLE);
    return set_off(call, goal);
}

typedef struct {
    Target target;
    float max_angle_degrees;
} FacePorts;

typedef struct {
    HeldMove move;   /* always empty: a turn is not a move to the world */
    uint32_t ticket; /* while it is the agent's last, no other action has taken over */
    EntityId target;
    Tick deadline;
} FaceMemory;

static const Field FACE_PORTS[] = {
    TARGET_PORT(FacePorts, true),
    RANGE_PORT(FacePorts),
    {"max_angle", FIELD_REAL, offsetof(FacePorts, max_angle_degrees), "5", 0.1, 180,
     "how near is facing it, in degrees"},
};

static float seconds_to_turn(const Mind *mind, float angle)
{
    return angle / (mind_body(mind)->turn_rate_degrees_s * RADIANS_PER_DEGREE);
}

static TaskStatus face_tick(const TaskCall *call)
{
    const FacePorts *ports = call->ports;
    FaceMemory *memory = call->memory;
    Mind *mind = call->mind;
    Belief target;
    if (!target_track(&ports->target, mind, &memory->target, &target))
        return action_end_move(call, MOVE_CANCELLED);

    Vec2 towards = vec3_ground(vec3_sub(target.position, mind_position(mind)));
    float wanted = vec2_length_sq(towards) > 0.0f ? yaw_of(towards) : mind_yaw(mind);
    float left = fabsf(angle_wrap(wanted - mind_yaw(mind)));
    if (left <= ports->max_angle_degrees * RADIANS_PER_DEGREE)
        return action_end_move(call, MOVE_ARRIVED);
    if (mind->now >= memory->deadline)
        return action_end_move(call, MOVE_STUCK);

    mind_send(mind, (Command){.kind = COMMAND_FACE, .steer.yaw = wanted});
    mind_wake_after(mind, seconds_to_turn(mind, left) + mind->world->tick_s);
    if (ports->target.kind != TARGET_POINT || ports->target.is_aimed)
        mind_poll(mind);
    return TASK_RUNNING;
}

static TaskStatus face_start(const TaskCall *call)
{
    FaceMemory *memory = call->memory;
    Mind *mind = call->mind;
    memory->ticket = mind_new_ticket(mind);
    memory->deadline = mind_deadline(mind, (double)(seconds_to_turn(mind, PI) + TURN_PATIENCE_S));
    return face_tick(call);
}

static void face_halt(const TaskCall *call)
{
    const FaceMemory *memory = call->memory;
    if (call->mind->last_ticket == memory->ticket)
        mind_send(call->mind, (Command){.kind = COMMAND_FACE, .steer.yaw = mind_yaw(call->mind)});
    action_halt_move(call);
}

static const TaskType TYPES[] = {
    {
        .name = "GoTo",
        .help = "Goes to a place.",
        .is_move = true,
        .ports = FIELDS_OF(GO_TO_PORTS),
        .ports_bytes = sizeof(MovePorts),
        .memory_bytes = sizeof(HeldMove),
        .start = go_to_start,
        .tick = move_tick,
        .halt = action_halt_move,
        .check = go_to_check,
        .bind = move_bind,
    },
    {
        .name = "Wander",
        .help = "Goes to a random place that it can reach.",
        .is_move = true,
        .ports = FIELDS_OF(WANDER_PORTS),
        .ports_bytes = sizeof(MovePorts),
        .memory_bytes = sizeof(HeldMove),
        .start = wander_start,
        .tick = move_tick,
        .halt = action_halt_move,
        .check = wander_check,
        .bind = move_bind,
    },
    {
        .name = "Face",
        .help = "Turns on the spot towards a target.",
        .ports = FIELDS_OF(FACE_PORTS),
        .ports_bytes = sizeof(FacePorts),
        .memory_bytes = sizeof(FaceMemory),
        .start = face_start,
        .tick = face_tick,
        .halt = face_halt,
        .check = target_check_ports,
        .bind = target_bind_ports,
    },
};

const TaskFamily MOVE_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};
