/* The nodes that reserve a spot of a venue: to hold it, to do something there, or just to be there. */
#include "ai/actions/held_move.h"
#include "ai/catalog.h"
#include "ai/claims.h"
#include "ai/decide/timer.h"
#include "ai/journal.h"
#include "world/nav/locate.h"

#define NEXT_TO_RADII 4.0f

typedef struct {
    const char *venue_name;
    uint32_t venue;
    float queue_for_s;
    Gait gait;
    float arrive_m;
    float duration_s;
    const Key *spot;
} VisitPorts;

typedef enum { PHASE_WAITING, PHASE_WALKING, PHASE_THERE } Phase;

typedef struct {
    HeldMove move;
    uint32_t ticket; /* of the claim */
    uint32_t phase;
    Tick asked_at;
    Tick deadline; /* of the wait for a spot, and then of a stay */
} VisitMemory;

/* clang-format off */
#define VENUE_PORT {"venue", FIELD_TEXT, offsetof(VisitPorts, venue_name), NULL, 0, 0, "a venue's name; read as the node starts", .is_required = true}
#define QUEUE_PORT {"queue_for", FIELD_DURATION, offsetof(VisitPorts, queue_for_s), "0s", 0, LONGEST_WAIT_S, "how long to wait for a free spot, before it fails; 0 is not at all"}
/* clang-format on */

static const Field RESERVE_PORTS[] = {
    VENUE_PORT,
    QUEUE_PORT,
    {"spot", FIELD_POINT, offsetof(VisitPorts, spot), NULL, 0, 0, "a {key} that is given the spot's position",
     .role = PORT_OUTPUT},
};

static const Field VISIT_PORTS[] = {VENUE_PORT, QUEUE_PORT, GAIT_PORT(VisitPorts, "walk"),
                                    ARRIVE_PORT(VisitPorts, "0.5")};

static const Field STAY_PORTS[] = {
    VENUE_PORT,
    {"duration", FIELD_DURATION, offsetof(VisitPorts, duration_s), "0s", 0, LONGEST_WAIT_S,
     "how long to stay once there; 0 is until it is halted"},
    QUEUE_PORT,
    GAIT_PORT(VisitPorts, "walk"),
    ARRIVE_PORT(VisitPorts, "0.5"),
};

static void visit_bind(void *subject, const Binder *binder)
{
    VisitPorts *ports = subject;
    Named found;
    if (ports->venue_name && binder->find(binder, ports->venue_name, 1u << NAME_OF_VENUE, &found))
        ports->venue = found.number;
}

static void let_go(const TaskCall *call)
{
    VisitMemory *memory = call->memory;
    if (memory->phase == PHASE_WALKING && memory->move.ticket != 0)
        action_halt_move(call);
    claim_give_back(call->mind, memory->ticket);
}

static TaskStatus end_with(const TaskCall *call, TaskStatus status)
{
    if (status != TASK_RUNNING)
        let_go(call);
    return status;
}

/* The answer is there on the next tick, whatever it is. */
static TaskStatus ask(const TaskCall *call)
{
    const VisitPorts *ports = call->ports;
    VisitMemory *memory = call->memory;
    memory->ticket = claim_ask(call->mind, ports->venue);
    if (memory->ticket == 0)
        return task_fail(call, "this turn has made too many claims, shared writes and events; make fewer");
    memory->asked_at = call->mind->now;
    memory->deadline = mind_deadline(call->mind, (double)ports->queue_for_s);
    mind_wake_at(call->mind, call->mind->now + 1);
    return task_hold(call);
}

/* TASK_SUCCESS, with the claim, while it is held. */
static TaskStatus await_claim(const TaskCall *call, const SpotClaim **claim)
{
    const VisitMemory *memory = call->memory;
    Mind *mind = call->mind;
    if (mind->now == memory->asked_at) {
        mind_wake_at(mind, mind->now + 1);
        return task_hold(call);
    }

    *claim = claim_find(mind, memory->ticket);
    if (*claim && (*claim)->state != CLAIM_WAITING)
        return TASK_SUCCESS;
    if (*claim && mind->now < memory->deadline) {
        mind_wake_at(mind, memory->deadline);
        return task_hold(call);
    }
    if (*claim)
        journal_note_choice(mind, "to give up", call->task->at, "'%s' is full",
                            mind->content->venues.items[(*claim)->venue].name);
    else
        journal_note_choice(mind, "to give up", call->task->at, "its claim was lost, or it has too many");
    return TASK_FAILURE;
}

static const Venue *venue_of(const Mind *mind, const SpotClaim *claim)
{
    return &mind->content->venues.items[claim->venue];
}

static TaskStatus reserve_tick(const TaskCall *call)
{
    const VisitPorts *ports = call->ports;
    VisitMemory *memory = call->memory;
    const SpotClaim *claim = NULL;
    TaskStatus status = await_claim(call, &claim);
    if (status != TASK_SUCCESS)
        return end_with(call, status);

    if (memory->phase == PHASE_WAITING && ports->spot) {
        Value position = value_position(venue_of(call->mind, claim)->spots[claim->spot].position);
        Problem problem;
        if (!mind_assign(call->mind, ports->spot, &position, &problem))
            return end_with(call, task_fail(call, problem.text));
    }
    memory->phase = PHASE_THERE;
    return end_with(call, task_tick_child(call, 0));
}

static TaskStatus set_off(const TaskCall *call, const SpotClaim *claim)
{
    const VisitPorts *ports = call->ports;
    VisitMemory *memory = call->memory;
    Mind *mind = call->mind;
    const Venue *venue = venue_of(mind, claim);
    const NavMesh *mesh = mind_mesh(mind);
    NavPoint goal = ground_near(mind, venue->spots[claim->spot].position);
    if (goal.poly == NAV_NONE || nav_island(mesh, goal.poly) != nav_island(mesh, mind_place(mind).poly))
        return action_end_move(call, MOVE_UNREACHABLE);

    /* One who is there already keeps its place, so that a queue that goes round does not shuffle the room. */
    float distance_m = vec3_distance(mind_position(mind), goal.position);
    if (distance_m <= venue->radius_m + ports->arrive_m && ground_is_open_to(mind, goal.position, ports->arrive_m))
        return action_end_move(call, MOVE_ARRIVED);

    Random random = mind_random(mind);
    NavPoint nearby;
    if (venue->radius_m > 0.0f && nav_random_around(mesh, NULL, goal, 0.0f, venue->radius_m, &random, &nearby) &&
        fabsf(nearby.position.y - goal.position.y) <= NAV_SNAP_REACH.y)
        goal = nearby;
    if (!held_move_go(&memory->move, mind, goal, ports->gait, ports->arrive_m))
        return action_end_move(call, MOVE_CANCELLED);
    memory->phase = PHASE_WALKING;
    return task_hold(call);
}

/* A claim keeps nobody from standing on the spot, and then next to them is as near as its holder can come. */
static bool is_kept_off(const TaskCall *call)
{
    const Mind *mind = call->mind;
    const Movers *movers = &mind->world->movers;
    uint32_t slot = mind->self.slot;
    float near_m = ((const VisitPorts *)call->ports)->arrive_m + NEXT_TO_RADII * mind_body(mind)->radius_m;
    return movers->checks_without_progress[slot] > 0 && movers->sees_goal[slot] &&
           vec3_distance(mind_position(mind), movers->goal[slot]) <= near_m;
}

static TaskStatus walk(const TaskCall *call)
{
    MoveStatus status = held_move_status(call->memory, call->mind);
    if (status == MOVE_RUNNING && is_kept_off(call))
        status = MOVE_ARRIVED;
    return status == MOVE_RUNNING ? task_hold(call) : action_end_move(call, status);
}

static TaskStatus arrive(const TaskCall *call, const SpotClaim *claim)
{
    const VisitPorts *ports = call->ports;
    VisitMemory *memory = call->memory;
    const Venue *venue = venue_of(call->mind, claim);
    const Spot *spot = &venue->spots[claim->spot];
    memory->phase = PHASE_THERE;
    memory->deadline = ports->duration_s > 0.0f ? mind_deadline(call->mind, (double)ports->duration_s) : TICK_NEVER;
    if (venue->is_offsite)
        return task_answer(claim_go_offsite(call->mind, memory->ticket));
    if (spot->marker && venue->capacity == 1)
        mind_send(call->mind, (Command){.kind = COMMAND_FACE, .steer.yaw = spot->yaw});
    return TASK_SUCCESS;
}

/* TASK_SUCCESS while the agent has its spot and has come to it. It asks for no waking on the way. */
static TaskStatus get_there(const TaskCall *call)
{
    const VisitMemory *memory = call->memory;
    const SpotClaim *claim = NULL;
    TaskStatus status = await_claim(call, &claim);
    if (status != TASK_SUCCESS || memory->phase == PHASE_THERE)
        return status;
    status = memory->phase == PHASE_WAITING ? set_off(call, claim) : walk(call);
    return status == TASK_SUCCESS ? arrive(call, claim) : status;
}

static TaskStatus visit_tick(const TaskCall *call)
{
    TaskStatus status = get_there(call);
    return end_with(call, status == TASK_SUCCESS ? task_tick_child(call, 0) : status);
}

static TaskStatus stay_tick(const TaskCall *call)
{
    const VisitMemory *memory = call->memory;
    TaskStatus status = get_there(call);
    if (status != TASK_SUCCESS || call->mind->now >= memory->deadline)
        return end_with(call, status);
    mind_wake_at(call->mind, memory->deadline);
    return TASK_RUNNING;
}

static const TaskType TYPES[] = {
    {
        .name = "Stay",
        .help = "Reserves a spot of a venue, goes there and stays.",
        .is_move = true,
        .ports = FIELDS_OF(STAY_PORTS),
        .ports_bytes = sizeof(VisitPorts),
        .memory_bytes = sizeof(VisitMemory),
        .start = ask,
        .tick = stay_tick,
        .halt = let_go,
        .bind = visit_bind,
    },
    {
        .name = "Visit",
        .help = "Reserves a spot of a venue, goes there, and keeps it while its child runs.",
        .shape = TASK_DECORATOR,
        .is_move = true,
        .ports = FIELDS_OF(VISIT_PORTS),
        .ports_bytes = sizeof(VisitPorts),
        .memory_bytes = sizeof(VisitMemory),
        .start = ask,
        .tick = visit_tick,
        .halt = let_go,
        .bind = visit_bind,
    },
    {
        .name = "Reserve",
        .help = "Reserves a spot of a venue, and keeps it while its child runs, without going there.",
        .shape = TASK_DECORATOR,
        .ports = FIELDS_OF(RESERVE_PORTS),
        .ports_bytes = sizeof(VisitPorts),
        .memory_bytes = sizeof(VisitMemory),
        .start = ask,
        .tick = reserve_tick,
        .halt = let_go,
        .bind = visit_bind,
    },
};

const TaskFamily VISIT_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};
