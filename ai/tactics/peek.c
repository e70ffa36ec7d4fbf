/* Coming out of cover to do something, and going back. */
#include "ai/actions/held_move.h"
#include "ai/catalog.h"
#include "ai/tactics/spot_search.h"

#define ARRIVE_M 0.15f

typedef struct {
    Target target;
    Gait gait;
} PeekPorts;

typedef enum { PEEK_GOING_OUT, PEEK_OUT, PEEK_GOING_BACK } PeekStage;

typedef struct {
    HeldMove move;
    uint32_t stage;
    uint32_t result; /* the child's */
    CoverPoint spot;
    SpotPin pin;
    Vec3 goal; /* of the step that it is taking */
} PeekMemory;

/* MOVE_ARRIVED if it is there already. */
static MoveStatus step_to(const TaskCall *call, Vec3 place)
{
    Mind *mind = call->mind;
    if (vec3_distance(mind_position(mind), place) <= ARRIVE_M)
        return MOVE_ARRIVED;
    NavPoint goal = ground_near(mind, place);
    ((PeekMemory *)call->memory)->goal = place;
    if (goal.poly == NAV_NONE || ground_is_stood_on(mind, place, ARRIVE_M))
        return MOVE_UNREACHABLE;
    return held_move_go(call->memory, mind, goal, ((const PeekPorts *)call->ports)->gait, ARRIVE_M) ? MOVE_RUNNING
                                                                                                    : MOVE_CANCELLED;
}

static MoveStatus step_status(const TaskCall *call)
{
    const PeekMemory *memory = call->memory;
    MoveStatus status = held_move_status(&memory->move, call->mind);
    return status == MOVE_RUNNING && ground_is_stood_on(call->mind, memory->goal, ARRIVE_M) ? MOVE_STUCK : status;
}

static void duck(const TaskCall *call)
{
    const PeekMemory *memory = call->memory;
    held_move_stop(call->memory, call->mind);
    spot_unpin(call->mind, memory->pin);
    if (memory->spot.flags & SPOT_CROUCHES)
        mind_send(call->mind, (Command){.kind = COMMAND_STANCE, .gait = GAIT_CROUCH});
}

static TaskStatus go_back(const TaskCall *call, MoveStatus status)
{
    if (status == MOVE_RUNNING)
        return task_hold(call);
    duck(call);
    return status == MOVE_ARRIVED ? ((const PeekMemory *)call->memory)->result : TASK_FAILURE;
}

static TaskStatus go_out(const TaskCall *call, MoveStatus status)
{
    PeekMemory *memory = call->memory;
    if (status == MOVE_RUNNING)
        return task_hold(call);
    if (status != MOVE_ARRIVED) {
        duck(call);
        return TASK_FAILURE;
    }

    held_move_stop(&memory->move, call->mind);

    /* The child starts a tick later, when the world has seen it rise. */
    memory->stage = PEEK_OUT;
    mind_send(call->mind, (Command){.kind = COMMAND_STANCE, .gait = GAIT_WALK});
    mind_wake_at(call->mind, call->mind->now + 1);
    return task_hold(call);
}

static TaskStatus peek_start(const TaskCall *call)
{
    PeekMemory *memory = call->memory;
    Belief belief;
    if (!spot_held(call->mind, &memory->spot) ||
        !target_find(&((const PeekPorts *)call->ports)->target, call->mind, &belief))
        return TASK_FAILURE;
    Sighting target = sighting_of(call->mind, &belief);
    Vec3 place;
    if (!spot_find_firing_place(call->mind, &memory->spot, &target, &place, &(uint64_t){0}))
        return TASK_FAILURE;
    memory->pin = spot_pin(call->mind);
    return go_out(call, step_to(call, place));
}

static TaskStatus peek_tick(const TaskCall *call)
{
    PeekMemory *memory = call->memory;
    if (memory->stage == PEEK_GOING_OUT)
        return go_out(call, step_status(call));
    if (memory->stage == PEEK_GOING_BACK)
        return go_back(call, step_status(call));

    memory->result = task_tick_child(call, 0);
    if (memory->result == TASK_RUNNING)
        return TASK_RUNNING;
    memory->stage = PEEK_GOING_BACK;
    return go_back(call, step_to(call, memory->spot.position));
}

static const Field PORTS[] = {
    TARGET_PORT(PeekPorts, true),
    RANGE_PORT(PeekPorts),
    GAIT_PORT(PeekPorts, "run"),
};

static const TaskType TYPES[] = {
    {
        .name = "Peek",
        .help = "Rises or steps out from the spot that it holds, to where it could shoot a target; runs its child; and "
                "goes back. Fails if it holds none, or there is no such place.",
        .shape = TASK_DECORATOR,
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(PeekPorts),
        .memory_bytes = sizeof(PeekMemory),
        .start = peek_start,
        .tick = peek_tick,
        .halt = duck,
        .check = target_check_ports,
        .bind = target_bind_ports,
    },
};

const TaskFamily PEEK_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};
