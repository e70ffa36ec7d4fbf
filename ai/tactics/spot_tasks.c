/* The tasks that run a position query. */
#include "ai/tactics/spot_tasks.h"

#include "ai/actions/held_move.h"
#include "ai/catalog.h"
#include "ai/decide/timer.h"
#include "ai/tactics/spots.h"
#include "world/core/angle.h"

/* How far beyond arriving it may stray and still be there: enough to peek, and to be jostled. */
#define LEEWAY_M (COVER_PEEK_M + 0.75f)

#define FACE_RANGE_M 30.0f
#define SHORTEST_SLEEP_S 0.5f

typedef struct {
    const SpotQuery *query;
    const Key *output;
    Gait gait;
    float arrive_m;
    float every_s;
    Target face;
    Avoidance avoid;
} SpotPorts;

typedef struct {
    HeldMove move;
    Vec3 goal; /* of the move */
    Ask ask;
    Timer next_ask;
    float arrive_m; /* as the port read when it last asked */
} SpotMemory;

/* Asks for no waking, as the desk sees to that. */
static TaskStatus wait_for_desk(const TaskCall *call)
{
    Ask *ask = &((SpotMemory *)call->memory)->ask;
    ((SpotMemory *)call->memory)->arrive_m = ((const SpotPorts *)call->ports)->arrive_m;
    if (ask->state != ASK_WAITING)
        ask->since = call->mind->now;
    ask->state = ASK_WAITING;
    call->mind->held_spots->is_asking[call->mind->self.slot] = true;
    return task_hold(call);
}

static TaskStatus ask_start(const TaskCall *call)
{
    uint32_t *last_ticket = &call->mind->held_spots->last_ticket[call->mind->self.slot];
    *last_ticket = max_u32(*last_ticket + 1, 1);
    ((SpotMemory *)call->memory)->ask.ticket = *last_ticket;
    return wait_for_desk(call);
}

static void give_back(const TaskCall *call)
{
    spot_give_back(call->mind, ((const SpotMemory *)call->memory)->ask.ticket);
}

static TaskStatus find_tick(const TaskCall *call)
{
    const Ask *ask = &((const SpotMemory *)call->memory)->ask;
    if (ask->state != ASK_FOUND)
        return ask->state == ASK_WAITING ? wait_for_desk(call) : TASK_FAILURE;
    Value value = value_position(ask->position);
    Problem problem;
    if (!mind_assign(call->mind, ((const SpotPorts *)call->ports)->output, &value, &problem))
        return task_fail(call, problem.text);
    return TASK_SUCCESS;
}

static TaskStatus hold_tick(const TaskCall *call)
{
    const Ask *ask = &((const SpotMemory *)call->memory)->ask;
    if (ask->state != ASK_FOUND)
        return ask->state == ASK_WAITING ? wait_for_desk(call) : TASK_FAILURE;
    TaskStatus status = task_tick_child(call, 0);
    if (status == TASK_SUCCESS)
        spot_let_linger(call->mind, ask->ticket, LEEWAY_M);
    else if (status != TASK_RUNNING)
        give_back(call);
    return status;
}

static TaskStatus give_up(const TaskCall *call, MoveStatus reason)
{
    give_back(call);
    return action_end_move(call, reason);
}

static void go_halt(const TaskCall *call)
{
    give_up(call, MOVE_CANCELLED);
}

/* False if there is nobody to face. */
static bool face_target(const TaskCall *call)
{
    const Target *face = &((const SpotPorts *)call->ports)->face;
    Belief target;
    if (!target_is_given(face) || !target_find(face, call->mind, &target))
        return false;
    Vec2 towards = vec3_ground(vec3_sub(target.position, mind_position(call->mind)));
    mind_send(call->mind, (Command){.kind = COMMAND_FACE, .steer.yaw = yaw_of(towards)});
    return true;
}

static void settle(const TaskCall *call)
{
    Mind *mind = call->mind;
    CoverPoint spot = {0};
    held_move_stop(call->memory, mind);
    spot_held(mind, &spot);
    if (spot.flags & SPOT_CROUCHES)
        mind_send(mind, (Command){.kind = COMMAND_STANCE, .gait = GAIT_CROUCH});
    if (!face_target(call) && spot.flags & SPOT_IS_COVER)
        mind_send(mind, (Command){.kind = COMMAND_FACE, .steer.yaw = spot.yaw});
}

/* Sets out for a spot that has just been found, unless it is there or on its way. */
static MoveStatus make_for_spot(const TaskCall *call, MoveStatus status)
{
    const SpotPorts *ports = call->ports;
    SpotMemory *memory = call->memory;
    Mind *mind = call->mind;
    Vec3 spot = memory->ask.position;
    memory->ask.state = ASK_IDLE;
    memory->next_ask.deadline = mind_deadline(mind, (double)ports->every_s);
    if (status == MOVE_RUNNING && vec3_distance_sq(spot, memory->goal) == 0.0f)
        return MOVE_RUNNING;
    if (status != MOVE_RUNNING && vec3_distance(spot, mind_position(mind)) <= ports->arrive_m)
        return MOVE_ARRIVED;

    NavPoint goal = ground_near(mind, spot);
    memory->goal = spot;
    if (goal.poly == NAV_NONE)
        return MOVE_UNREACHABLE;
    bool is_sent = held_move_go_round(&memory->move, mind, goal, ports->gait, ports->arrive_m, &ports->avoid);
    return is_sent ? MOVE_RUNNING : MOVE_CANCELLED;
}

/* Someone may step onto the spot, so it looks again by the time that it could be there. */
static TaskStatus watch_spot(const TaskCall *call)
{
    const SpotPorts *ports = call->ports;
    Vec3 goal = ((const SpotMemory *)call->memory)->goal;
    Mind *mind = call->mind;
    if (ground_is_stood_on(mind, goal, ports->arrive_m))
        return wait_for_desk(call);
    float soonest_s = vec3_distance(mind_position(mind), goal) / mind_speed_m_s(mind, ports->gait);
    mind_wake_after(mind, max_f32(soonest_s, SHORTEST_SLEEP_S));
    return TASK_RUNNING;
}

static TaskStatus go_tick(const TaskCall *call)
{
    const SpotPorts *ports = call->ports;
    SpotMemory *memory = call->memory;
    MoveStatus status = held_move_status(&memory->move, call->mind);
    if (memory->ask.state == ASK_NOT_FOUND)
        return give_up(call, MOVE_UNREACHABLE);
    if (memory->ask.state == ASK_FOUND && status != MOVE_CANCELLED)
        status = make_for_spot(call, status);

    if (status == MOVE_ARRIVED) {
        settle(call);
        if (ports->every_s == 0.0f) {
            spot_let_linger(call->mind, memory->ask.ticket, ports->arrive_m + LEEWAY_M);
            return action_end_move(call, MOVE_ARRIVED);
        }
    } else if (status != MOVE_RUNNING && status != MOVE_NONE) {
        return give_up(call, status);
    }

    bool is_there = status != MOVE_RUNNING && memory->ask.answer_count > 0;
    if (is_there && target_is_given(&ports->face)) {
        face_target(call);
        mind_poll(call->mind);
    }
    if (memory->ask.state == ASK_WAITING || (ports->every_s > 0.0f && timer_has_run_out(&memory->next_ask, call->mind)))
        return wait_for_desk(call);
    return status == MOVE_RUNNING ? watch_spot(call) : TASK_RUNNING;
}

static bool go_check(const void *ports, Problem *problem)
{
    return target_check(&((const SpotPorts *)ports)->face, "face", problem);
}

static void go_bind(void *ports, const Binder *binder)
{
    SpotPorts *go = ports;
    go->face.range_m = FACE_RANGE_M;
    target_bind(&go->face, binder);
    avoidance_bind(&go->avoid, binder);
}

/* clang-format off */
#define QUERY_PORT {"query", FIELD_TEXT, offsetof(SpotPorts, query), NULL, 0, 0, "one of the world's `queries`", .is_required = true, .role = PORT_QUERY}
/* clang-format on */

static const Field GO_PORTS[] = {
    QUERY_PORT,
    GAIT_PORT(SpotPorts, "walk"),
    ARRIVE_PORT(SpotPorts, "0.25"),
    {"every", FIELD_DURATION, offsetof(SpotPorts, every_s), "0s", 0, LONGEST_WAIT_S,
     "above 0, it does not end on arriving, and runs the query again this often"},
    {"face", FIELD_TEXT, offsetof(SpotPorts, face.text), NULL, 0, 0,
     "what to turn to once there: x;y;z, a marker, an archetype or a {key}", .role = PORT_TARGET},
    AVOID_PORTS(SpotPorts),
};

static const Field HOLD_PORTS[] = {QUERY_PORT};

static const Field FIND_PORTS[] = {
    QUERY_PORT,
    {"spot", FIELD_POINT, offsetof(SpotPorts, output), NULL, 0, 0, "the {key} to put it in", .is_required = true,
     .role = PORT_OUTPUT},
};

enum { GO_TO_SPOT, HOLD_SPOT, FIND_SPOT };

static const TaskType TYPES[] = {
    [GO_TO_SPOT] =
        {
            .name = "GoToSpot",
            .help = "Reserves the best spot of a query and goes there. It keeps the spot for as long as it stays.",
            .is_move = true,
            .ports = FIELDS_OF(GO_PORTS),
            .ports_bytes = sizeof(SpotPorts),
            .memory_bytes = sizeof(SpotMemory),
            .start = ask_start,
            .tick = go_tick,
            .halt = go_halt,
            .check = go_check,
            .bind = go_bind,
        },
    [HOLD_SPOT] =
        {
            .name = "HoldSpot",
            .help = "Reserves the best spot of a query, and holds it while its child runs, wherever that goes.",
            .shape = TASK_DECORATOR,
            .ports = FIELDS_OF(HOLD_PORTS),
            .ports_bytes = sizeof(SpotPorts),
            .memory_bytes = sizeof(SpotMemory),
            .start = ask_start,
            .tick = hold_tick,
            .halt = give_back,
        },
    [FIND_SPOT] =
        {
            .name = "FindSpot",
            .help = "Puts the best free spot of a query in a key, and does not reserve it.",
            .ports = FIELDS_OF(FIND_PORTS),
            .ports_bytes = sizeof(SpotPorts),
            .memory_bytes = sizeof(SpotMemory),
            .start = ask_start,
            .tick = find_tick,
        },
};

const TaskFamily SPOT_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};

static void find_asker(const Task *task, const Mind *mind, uint32_t ticket, Asker *best)
{
    if (!task_is_running(task, mind))
        return;
    for (uint32_t i = 0; i < task->child_count; i++)
        find_asker(&task->children[i], mind, ticket, best);
    if (task->type != &TYPES[GO_TO_SPOT] && task->type != &TYPES[HOLD_SPOT] && task->type != &TYPES[FIND_SPOT])
        return;

    SpotMemory *memory = (SpotMemory *)(mind->memory + task->memory_offset);
    bool is_wanted = ticket != 0 ? memory->ask.ticket == ticket : !best->task || memory->ask.since < best->ask->since;
    const SpotQuery *query = ((const SpotPorts *)task->ports)->query;
    if (memory->ask.state == ASK_WAITING && is_wanted)
        *best = (Asker){task, query, &memory->ask, task->type != &TYPES[FIND_SPOT], memory->arrive_m};
}

bool spot_tasks_find_asker(const Mind *mind, uint32_t ticket, Asker *out)
{
    *out = (Asker){0};
    if (mind->def->program)
        find_asker(mind->def->program->root, mind, ticket, out);
    return out->task != NULL;
}
