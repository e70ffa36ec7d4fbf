/* Actions that take an agent somewhere. Each succeeds on arrival, and fails if its move ends for any other reason. */
#include "ai/catalog.h"
#include "world/nav/locate.h"

#define FARTHEST_M 1e5

static const char *const GAIT_NAMES[] = {[GAIT_WALK] = "walk", [GAIT_RUN] = "run", NULL};

typedef struct {
    Gait gait;
    float arrive_m;
    Vec3 goal;
    float min_m, max_m;
} MovePorts;

/* clang-format off */
#define GAIT_PORT {"gait", FIELD_CHOICE, offsetof(MovePorts, gait), "walk", 0, 0, "walk or run", GAIT_NAMES}
#define ARRIVE_PORT {"arrive", FIELD_REAL, offsetof(MovePorts, arrive_m), "0.5", 0.05, FARTHEST_M, "how near is there, in metres"}
/* clang-format on */

typedef struct {
    uint32_t ticket;
} MoveMemory;

static NavPoint own_place(const Mind *mind)
{
    return entities_place(&mind->world->entities, mind->self.slot);
}

static TaskStatus set_off(const TaskCall *call, NavPoint goal)
{
    const MovePorts *ports = call->ports;
    MoveMemory *memory = call->memory;
    memory->ticket = mind_new_ticket(call->mind);
    Command command = {
        .kind = COMMAND_MOVE, .ticket = memory->ticket, .gait = ports->gait, .move = {goal, ports->arrive_m}};
    return mind_send(call->mind, command) ? TASK_RUNNING : TASK_FAILURE;
}

/* Asks for no waking: the world stirs the agent when the move ends. */
static TaskStatus move_tick(const TaskCall *call)
{
    const MoveMemory *memory = call->memory;
    const Movers *movers = &call->mind->world->movers;
    uint32_t slot = call->mind->self.slot;
    if (movers->ticket[slot] != memory->ticket)
        return TASK_FAILURE;
    if (movers->status[slot] == MOVE_RUNNING)
        return TASK_RUNNING;
    return movers->status[slot] == MOVE_ARRIVED ? TASK_SUCCESS : TASK_FAILURE;
}

static void move_halt(const TaskCall *call)
{
    const MoveMemory *memory = call->memory;
    mind_send(call->mind, (Command){.kind = COMMAND_STOP, .ticket = memory->ticket});
}

static const Field GO_TO_PORTS[] = {
    {"goal", FIELD_POINT, offsetof(MovePorts, goal), NULL, 0, 0, "where to go, as x;y;z", .is_required = true},
    GAIT_PORT,
    ARRIVE_PORT,
};

static TaskStatus go_to_start(const TaskCall *call)
{
    const MovePorts *ports = call->ports;
    NavPoint goal = {ports->goal, NAV_NONE};
    nav_locate(world_mesh(call->mind->world, call->mind->self.slot), ports->goal, NAV_SNAP_REACH, &goal);
    return set_off(call, goal);
}

static const Field WANDER_PORTS[] = {
    {"min_distance", FIELD_REAL, offsetof(MovePorts, min_m), "0", 0, FARTHEST_M, "in metres; less on a small level"},
    {"max_distance", FIELD_REAL, offsetof(MovePorts, max_m), "20", 0.1, FARTHEST_M, "in metres"},
    GAIT_PORT,
    ARRIVE_PORT,
};

static bool wander_check(const void *ports, Problem *problem)
{
    const MovePorts *wander = ports;
    return wander->min_m <= wander->max_m ||
           problem_set(problem, "min_distance is more than max_distance, which is %g; raise that",
                       (double)wander->max_m);
}

static TaskStatus wander_start(const TaskCall *call)
{
    const MovePorts *ports = call->ports;
    Random random = mind_random(call->mind);
    NavPoint goal;
    if (!nav_random_around(world_mesh(call->mind->world, call->mind->self.slot), own_place(call->mind), ports->min_m,
                           ports->max_m, &random, &goal))
        return TASK_FAILURE;
    return set_off(call, goal);
}

static const TaskType TYPES[] = {
    {
        .name = "GoTo",
        .help = "Goes to a place.",
        .ports = FIELDS_OF(GO_TO_PORTS),
        .ports_bytes = sizeof(MovePorts),
        .memory_bytes = sizeof(MoveMemory),
        .start = go_to_start,
        .tick = move_tick,
        .halt = move_halt,
    },
    {
        .name = "Wander",
        .help = "Goes to a random place that it can reach.",
        .ports = FIELDS_OF(WANDER_PORTS),
        .ports_bytes = sizeof(MovePorts),
        .memory_bytes = sizeof(MoveMemory),
        .start = wander_start,
        .tick = move_tick,
        .halt = move_halt,
        .check = wander_check,
    },
};

const TaskFamily MOVE_TASKS = {TYPES, COUNT_OF(TYPES)};
