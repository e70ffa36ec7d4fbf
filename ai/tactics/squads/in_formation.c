/*
 * InFormation: the leader runs the child, and the rest keep their places round it.
 *
 * All end on the same tick and with the same result, so that they go on to the next step of their brains together, and
 * whoever comes to lead is at the step that the squad is.
 */
#include "ai/actions/held_move.h"
#include "ai/catalog.h"
#include "ai/claims.h"
#include "ai/tactics/squads/squads.h"
#include "world/core/angle.h"
#include "world/nav/surface.h"

/* The leader leaves this much of its speed in hand, so that the others can correct their places without a run. */
#define FASTEST_PACE 0.9f
#define SLOWS_FROM_M 1.0f
#define SLOWEST_AT_M 4.0f

/* How long a leader who has arrived waits for the rest. */
#define PATIENCE_S 10.0

#define STEER_EVERY_S 0.2f
#define CLOSES_IN_S 0.6f
#define RUNS_FROM_M 1.2f
#define MOVING_M_S 0.25f
#define AT_REST_M 0.25f
#define FACING_RADIANS 0.2f

/* Within this a follower makes straight for its place, if nothing is in the way. */
#define STEERS_WITHIN_M 8.0f
#define PASSING_ROOM 2.0f /* times the radii of the two who would pass */
#define RESEND_FRACTION 0.25f
#define LEAST_RESEND_M 0.75f

static const char *const SHAPE_NAMES[] = {
    [SHAPE_LINE] = "line", [SHAPE_WEDGE] = "wedge", [SHAPE_COLUMN] = "column", [SHAPE_CIRCLE] = "circle", NULL};

typedef struct {
    Shape shape;
    float spacing_m;
    float slowest;
} FormationPorts;

typedef struct {
    HeldMove move;
    uint32_t ticket;
    Tick asked_at;
    Tick waits_until; /* 0 until the child has succeeded */
    Vec3 routed_to;
    float spacing_m; /* as it was last sent, like the shape */
    uint8_t shape;
    bool is_leading, has_ended, is_routed, is_hurrying;
} FormationMemory;

static const Field PORTS[] = {
    {"shape", FIELD_CHOICE, offsetof(FormationPorts, shape), "wedge", 0, 0, "line, wedge, column or circle",
     SHAPE_NAMES},
    {"spacing", FIELD_REAL, offsetof(FormationPorts, spacing_m), "2", 0.1, 100, "between neighbours, in metres"},
    {"slowest", FIELD_REAL, offsetof(FormationPorts, slowest), "0.3", 0.1, 1,
     "the share of its speed to which the leader slows for stragglers"},
};

static bool ask(const TaskCall *call, SquadRequest request)
{
    const FormationMemory *memory = call->memory;
    return squad_request(call->mind, memory->ticket, request);
}

static bool fall_in(const TaskCall *call)
{
    const FormationPorts *ports = call->ports;
    FormationMemory *memory = call->memory;
    memory->shape = (uint8_t)ports->shape;
    memory->spacing_m = ports->spacing_m;
    return ask(call, (SquadRequest){SQUAD_FALL_IN, .formation = {ports->shape, ports->spacing_m}});
}

static void set_pace(Mind *mind, float pace)
{
    mind_send(mind, (Command){.kind = COMMAND_PACE, .pace = pace});
}

static void stand_down(const TaskCall *call)
{
    FormationMemory *memory = call->memory;
    task_halt(&call->task->children[0], call->mind);
    held_move_stop(&memory->move, call->mind);
    if (memory->is_leading)
        set_pace(call->mind, 1.0f);
    memory->is_routed = false;
    memory->has_ended = false;
    memory->waits_until = 0;
}

static void fall_out(const TaskCall *call)
{
    stand_down(call);
    claim_give_back(call->mind, ((const FormationMemory *)call->memory)->ticket);
}

static TaskStatus end_for_all(const TaskCall *call, TaskStatus status)
{
    FormationMemory *memory = call->memory;
    memory->has_ended = ask(call, (SquadRequest){SQUAD_END_FORMATION, .status = status});
    return memory->has_ended ? task_hold(call) : task_fail(call, TOO_MANY_REQUESTS);
}

static TaskStatus lead(const TaskCall *call, const Formation *formation)
{
    const FormationPorts *ports = call->ports;
    FormationMemory *memory = call->memory;
    Mind *mind = call->mind;
    if (memory->waits_until == 0) {
        TaskStatus status = task_tick_child(call, 0);
        if (status == TASK_RUNNING) {
            float slowing =
                clamp_f32((formation->worst_lag_m - SLOWS_FROM_M) / (SLOWEST_AT_M - SLOWS_FROM_M), 0.0f, 1.0f);
            float fastest = formation->follower_count > 0 ? max_f32(FASTEST_PACE, ports->slowest) : 1.0f;
            set_pace(mind, fastest + slowing * (ports->slowest - fastest));
            return status;
        }
        if (status != TASK_SUCCESS)
            return end_for_all(call, status);
        memory->waits_until = mind_deadline(mind, PATIENCE_S);
    }
    bool is_formed = mind->now > memory->asked_at && formation->worst_error_m <= IN_PLACE_M;
    return is_formed || mind->now >= memory->waits_until ? end_for_all(call, TASK_SUCCESS) : task_hold(call);
}

/* One who falls behind breaks into a run until it has caught up; but not if the leader is sneaking. */
static Gait choose_gait(const TaskCall *call, uint32_t leader, float lag_m)
{
    FormationMemory *memory = call->memory;
    const World *world = call->mind->world;
    Gait gait = world->poses.gait[leader];
    float speed_m_s = vec2_length(world->entities.velocity[leader]);
    memory->is_hurrying = lag_m > (memory->is_hurrying ? IN_PLACE_M : RUNS_FROM_M);
    if (gait == GAIT_CROUCH)
        return gait;
    return memory->is_hurrying || speed_m_s > mind_speed_m_s(call->mind, GAIT_WALK) ? GAIT_RUN : GAIT_WALK;
}

static TaskStatus rest(const TaskCall *call, Vec2 facing)
{
    FormationMemory *memory = call->memory;
    Mind *mind = call->mind;
    held_move_stop(&memory->move, mind);
    memory->is_routed = false;
    if (fabsf(angle_wrap(yaw_of(facing) - mind_yaw(mind))) > FACING_RADIANS)
        mind_send(mind, (Command){.kind = COMMAND_FACE, .steer.yaw = yaw_of(facing)});
    return task_hold(call);
}

static TaskStatus steer(const TaskCall *call, Vec2 velocity, Gait gait)
{
    FormationMemory *memory = call->memory;
    memory->is_routed = false;

    /* A drift goes on until it is changed, so it cannot wait for a slow thinker's next turn. */
    mind_wake_after(call->mind, STEER_EVERY_S);
    return held_move_drift(&memory->move, call->mind, velocity, gait) ? task_hold(call)
                                                                      : action_end_move(call, MOVE_CANCELLED);
}

static TaskStatus go_by_route(const TaskCall *call, NavPoint goal, Gait gait)
{
    FormationMemory *memory = call->memory;
    Mind *mind = call->mind;
    float resend_m = max_f32(RESEND_FRACTION * vec3_distance(mind_position(mind), goal.position), LEAST_RESEND_M);
    if (memory->is_routed && held_move_status(&memory->move, mind) == MOVE_RUNNING &&
        mind->world->poses.gait[mind->self.slot] == gait && vec3_distance(goal.position, memory->routed_to) <= resend_m)
        return task_hold(call);
    memory->is_routed = true;
    memory->routed_to = goal.position;
    return held_move_go(&memory->move, mind, goal, gait, AT_REST_M) ? task_hold(call)
                                                                    : action_end_move(call, MOVE_CANCELLED);
}

static bool is_in_plain_reach(const Mind *mind, Vec3 point)
{
    Vec3 way = vec3_sub(point, mind_position(mind));
    float distance_m = vec2_length(vec3_ground(way));
    return distance_m <= STEERS_WITHIN_M && fabsf(way.y) <= 1.0f + 0.5f * distance_m &&
           nav_clear_distance(mind_mesh(mind), mind_place(mind), vec2_with_length(vec3_ground(way), 1.0f), distance_m,
                              mind->world->doors.state.is_shut) >= distance_m - AT_REST_M;
}

/* As near to a place as one could get by making straight for it from the leader's trail, or else from the leader. */
static NavPoint ground_of(const Mind *mind, const FormationPlace *place, const Formation *formation)
{
    const NavMesh *mesh = mind_mesh(mind);
    NavPoint from = ground_near(mind, place->anchor);
    if (from.poly == NAV_NONE || nav_island(mesh, from.poly) != nav_island(mesh, mind_place(mind).poly) ||
        vec2_distance(vec3_ground(from.position), vec3_ground(place->anchor)) > AT_REST_M)
        from = ground_near(mind, world_footing(mind->world, formation->trail_of.slot).position);
    NavCrossings crossings;
    return from.poly == NAV_NONE
               ? from
               : nav_slide(mesh, from, vec3_ground(place->position), mind->world->doors.state.is_shut, &crossings);
}

/* Whether it is in front of the leader, at a place where the leader could not get past it. */
static bool blocks_the_way(const Mind *mind, const Formation *formation)
{
    const World *world = mind->world;
    uint32_t leader = formation->trail_of.slot;
    Vec2 from_leader = vec3_ground(vec3_sub(mind_position(mind), world->entities.position[leader]));
    if (world->movers.drive[leader] != DRIVE_ROUTE || vec2_dot(from_leader, formation->trail.heading) <= 0.0f)
        return false;

    float needed_m = PASSING_ROOM * (mind_body(mind)->radius_m + world_body(world, leader)->radius_m);
    Vec2 aside = vec2_left(formation->trail.heading);
    return nav_clear_distance(mind_mesh(mind), mind_place(mind), aside, needed_m, NULL) +
               nav_clear_distance(mind_mesh(mind), mind_place(mind), vec2_scale(aside, -1.0f), needed_m, NULL) <
           needed_m;
}

static TaskStatus go_on_ahead(const TaskCall *call, uint32_t leader, Gait gait)
{
    NavPoint goal = ground_near(call->mind, call->mind->world->movers.goal[leader]);
    return goal.poly == NAV_NONE ? task_hold(call) : go_by_route(call, goal, gait);
}

static TaskStatus keep_place(const TaskCall *call, const Formation *formation, Follower *follower)
{
    Mind *mind = call->mind;
    uint32_t leader = formation->trail_of.slot;
    FormationPlace place = formation_place(formation, mind->world, follower->rank);
    NavPoint goal = {place.position, NAV_NONE};
    bool is_open = is_in_plain_reach(mind, place.position);
    if (!is_open) {
        goal = ground_of(mind, &place, formation);
        if (goal.poly == NAV_NONE)
            return action_end_move(call, MOVE_UNREACHABLE);
        is_open = is_in_plain_reach(mind, goal.position);
    }

    Vec2 way = vec3_ground(vec3_sub(goal.position, mind_position(mind)));
    float speed_m_s = max_f32(vec2_dot(mind->world->entities.velocity[leader], formation->trail.heading), 0.0f);

    /* A leader who is held up is still on the march, or those beyond a doorway would come back and block it. */
    bool is_marching = speed_m_s > MOVING_M_S || mind->world->movers.drive[leader] == DRIVE_ROUTE;
    follower->error_m = is_open ? vec2_length(way) : vec3_distance(goal.position, mind_position(mind));

    /* One who is ahead lets its place come to it. To go back would be to go against the others, in a doorway too. */
    bool is_ahead = is_marching && vec2_dot(way, place.heading) < 0.0f && follower->error_m <= STEERS_WITHIN_M;
    follower->lag_m = is_ahead ? 0.0f : follower->error_m;
    Gait gait = choose_gait(call, leader, follower->lag_m);
    if (is_ahead && blocks_the_way(mind, formation))
        return go_on_ahead(call, leader, gait);
    if (!is_open)
        return is_ahead ? rest(call, place.heading) : go_by_route(call, goal, gait);
    if (!is_marching && follower->error_m <= AT_REST_M)
        return rest(call, place.facing);

    Vec2 velocity =
        vec2_add(vec2_scale(place.heading, is_marching ? speed_m_s : 0.0f), vec2_scale(way, 1.0f / CLOSES_IN_S));
    if (is_ahead)
        velocity = vec2_sub(velocity, vec2_scale(place.heading, min_f32(vec2_dot(velocity, place.heading), 0.0f)));
    return steer(call, velocity, gait);
}

static TaskStatus follow(const TaskCall *call, const Formation *formation, Follower *follower)
{
    const FormationMemory *memory = call->memory;
    MoveStatus status = held_move_status(&memory->move, call->mind);
    if (status == MOVE_UNREACHABLE || status == MOVE_STUCK)
        return action_end_move(call, status);
    if (follower->rank == 0 || !entities_is_alive(&call->mind->world->entities, formation->trail_of))
        return task_hold(call);
    return keep_place(call, formation, follower);
}

static TaskStatus play_part(const TaskCall *call)
{
    const FormationPorts *ports = call->ports;
    FormationMemory *memory = call->memory;
    Mind *mind = call->mind;
    const Squads *squads = mind->squad_state;
    Follower *follower = &squads->members.follower[mind->self.slot];
    bool is_in = follower->ticket == memory->ticket;
    bool has_been_dropped = !is_in && mind->now > memory->asked_at;
    if (has_been_dropped && follower->ticket != 0)
        return task_fail(call, "another InFormation of this NPC has taken its place; run one at a time");
    if (is_in && follower->status != TASK_RUNNING)
        return follower->status;

    bool is_leading = entity_id_equal(squads->all.leader[mind->squad], mind->self);
    bool has_changed = is_leading != memory->is_leading || has_been_dropped; /* as by a change of squad */
    if (has_changed)
        stand_down(call);
    memory->is_leading = is_leading;
    if ((has_changed || ports->shape != memory->shape || ports->spacing_m != memory->spacing_m) && !fall_in(call))
        return task_fail(call, TOO_MANY_REQUESTS);

    mind_poll(mind);
    const Formation *formation = &squads->all.formation[mind->squad];
    if (memory->has_ended || (!is_in && !is_leading))
        return task_hold(call);
    return is_leading ? lead(call, formation) : follow(call, formation, follower);
}

static TaskStatus formation_tick(const TaskCall *call)
{
    TaskStatus status = play_part(call);
    if (status != TASK_RUNNING)
        fall_out(call);
    return status;
}

/* A spacing of 0 is no port's, so the first tick falls in. */
static TaskStatus formation_start(const TaskCall *call)
{
    FormationMemory *memory = call->memory;
    memory->ticket = mind_new_ticket(call->mind);
    memory->asked_at = call->mind->now;
    return formation_tick(call);
}

static const TaskType TYPES[] = {
    {
        .name = "InFormation",
        .help = "The squad's leader runs the child, and the others keep their places round it. All end together.",
        .shape = TASK_DECORATOR,
        .is_move = true,
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(FormationPorts),
        .memory_bytes = sizeof(FormationMemory),
        .start = formation_start,
        .tick = formation_tick,
        .halt = fall_out,
    },
};

const TaskFamily FORMATION_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};
