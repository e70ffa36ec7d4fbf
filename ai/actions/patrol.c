/*
 * Patrol: walking a route.
 *
 * The agent is led by a goal that stays a little ahead of it on the route's spline, and that moves on before the
 * agent would begin to brake for it. So it keeps its pace through the points, and since this is an ordinary move it
 * still opens doors, gives way and can be stuck. Where a wall, a door or a change of floor cuts the spline, the
 * goal jumps to the route's next point, and the agent finds its own way there. So it does where the
 * spline runs into a layer that it is to avoid.
 *
 * A route that is not a loop is unfolded into one: the points 0 1 2 3 make the round 0 1 2 3 2 1.
 */
#include "ai/actions/held_move.h"
#include "ai/catalog.h"
#include "ai/spline.h"
#include "ai/tactics/influence.h"

#define SAMPLE_M 0.25f
#define GRAZE_M 0.5f /* the spline may stray this far off the navmesh and still be followed, along the wall */
#define ELBOW_ROOM_M 0.3f
#define HAIRPIN_COSINE (-0.8f)
#define SHORTEST_SLEEP_S 0.1f
#define STRIDE_S 0.4f /* how much walking each new goal is good for */

enum { MAX_SAMPLES_PER_TURN = 64 };

/* A layer is looked for every 2 m, over the next 16 m. */
enum { SAMPLES_PER_LOOK = 8, LOOKS_AHEAD = 8 };

typedef struct {
    const char *route_name;
    uint16_t route;
    uint32_t laps;
    Gait gait;
    float arrive_m;
    Avoidance avoid;
} PatrolPorts;

/* A place on the spline. */
typedef struct {
    uint32_t stop;  /* the one that this leg leads to, counted along the round */
    uint32_t legs;  /* begun since joining the route */
    float fraction; /* of the leg; exactly 1 at the stop */
} Progress;

typedef struct {
    HeldMove move;
    Progress lead;
    Vec3 goal;
    uint32_t route;   /* as the port read at the start */
    Tick waits_until; /* 0 unless it is waiting */
} PatrolMemory;

static const Field PORTS[] = {
    {"route", FIELD_TEXT, offsetof(PatrolPorts, route_name), NULL, 0, 0, "its name", .is_required = true},
    {"laps", FIELD_COUNT, offsetof(PatrolPorts, laps), "0", 0, 10000,
     "times round, or there and back, before it succeeds; 0 is for ever"},
    GAIT_PORT(PatrolPorts, "walk"),
    ARRIVE_PORT(PatrolPorts, "0.5"),
    AVOID_PORTS(PatrolPorts),
};

static void patrol_bind(void *ports, const Binder *binder)
{
    PatrolPorts *patrol = ports;
    patrol->route = binder_find_place(binder, PLACE_ROUTE, patrol->route_name);
    avoidance_bind(&patrol->avoid, binder);
}

static const Place *route_of(const TaskCall *call)
{
    const PatrolMemory *memory = call->memory;
    return &call->mind->world->def.level->places.of[PLACE_ROUTE].items[memory->route];
}

static uint32_t stops_in_round(const Place *place)
{
    assert(place->route.count >= 2);
    return place->route.is_loop ? place->route.count : 2 * (place->route.count - 1);
}

static const RoutePoint *point_at(const Place *place, uint32_t stop)
{
    stop %= stops_in_round(place);
    return &place->route.points[stop < place->route.count ? stop : stops_in_round(place) - stop];
}

static bool is_finish(const TaskCall *call, Progress at)
{
    const PatrolPorts *ports = call->ports;
    return ports->laps > 0 && at.legs == (uint64_t)ports->laps * stops_in_round(route_of(call));
}

static bool turns_back_at(const Place *place, uint32_t stop)
{
    Vec3 point = point_at(place, stop)->position;
    Vec2 in = vec3_ground(vec3_sub(point, point_at(place, stop + stops_in_round(place) - 1)->position));
    Vec2 out = vec3_ground(vec3_sub(point_at(place, stop + 1)->position, point));
    return vec2_dot(in, out) < HAIRPIN_COSINE * vec2_length(in) * vec2_length(out);
}

/* The agent comes right up to a point where it waits, turns back or finishes. It sweeps through the others. */
static bool must_arrive(const TaskCall *call, Progress at)
{
    const Place *place = route_of(call);
    return at.fraction == 1.0f &&
           (point_at(place, at.stop)->wait_s > 0.0f || turns_back_at(place, at.stop) || is_finish(call, at));
}

/* Moves on by one sample, and returns where that is. */
static Vec3 step_along(const Place *place, Progress *at)
{
    uint32_t round = stops_in_round(place);
    if (at->fraction == 1.0f)
        *at = (Progress){(at->stop + 1) % round, at->legs + 1, 0.0f};

    Vec3 points[4];
    for (uint32_t i = 0; i < 4; i++)
        points[i] = point_at(place, at->stop + round - 2 + i)->position;
    float leg_m = max_f32(vec3_distance(points[1], points[2]), SAMPLE_M);
    at->fraction = min_f32(at->fraction + SAMPLE_M / leg_m, 1.0f);
    return spline_at(points, at->fraction);
}

static float speed_m_s(const TaskCall *call)
{
    const PatrolPorts *ports = call->ports;
    return mind_speed_m_s(call->mind, ports->gait);
}

/* The goal moves on when the agent is this near: before it brakes or arrives, and even if someone stands there. */
static float least_lead_m(const TaskCall *call)
{
    const PatrolPorts *ports = call->ports;
    const Body *body = mind_body(call->mind);
    float braking_m = square(speed_m_s(call)) / body->acceleration_m_s2;
    float lead_m = max_f32(max_f32(braking_m, ports->arrive_m), 2.0f * body->radius_m + ELBOW_ROOM_M);
    return lead_m + SHORTEST_SLEEP_S * speed_m_s(call);
}

static TaskStatus walk_on(const TaskCall *call)
{
    const PatrolMemory *memory = call->memory;
    if (!must_arrive(call, memory->lead)) {
        float spare_m = vec3_distance(mind_position(call->mind), memory->goal) - least_lead_m(call);
        mind_wake_after(call->mind, max_f32(spare_m / speed_m_s(call), SHORTEST_SLEEP_S));
    }
    return TASK_RUNNING;
}

static TaskStatus lead_to(const TaskCall *call, NavPoint goal, const Avoidance *avoid)
{
    const PatrolPorts *ports = call->ports;
    PatrolMemory *memory = call->memory;
    memory->goal = goal.position;
    bool is_sent = held_move_go_round(&memory->move, call->mind, goal, ports->gait, ports->arrive_m, avoid);
    return is_sent ? walk_on(call) : action_end_move(call, MOVE_CANCELLED);
}

static TaskStatus lead_to_stop(const TaskCall *call)
{
    PatrolMemory *memory = call->memory;
    memory->lead.fraction = 1.0f;
    NavPoint stop = ground_near(call->mind, point_at(route_of(call), memory->lead.stop)->position);
    return lead_to(call, stop, &((const PatrolPorts *)call->ports)->avoid);
}

/* Only as far as the end of the leg, since every point of the route is visited whatever lies on it. */
static bool runs_into_layer(const TaskCall *call, Progress at)
{
    const Avoidance *avoid = &((const PatrolPorts *)call->ports)->avoid;
    if (!avoid->name || avoid->cost == 0.0f)
        return false;
    for (int i = 0; i < LOOKS_AHEAD * SAMPLES_PER_LOOK && at.fraction < 1.0f; i++) {
        Vec3 point = step_along(route_of(call), &at);
        if (i % SAMPLES_PER_LOOK == 0 && influence_at(call->mind, avoid->layer, point) > 0.0f)
            return true;
    }
    return false;
}

static TaskStatus lead_further(const TaskCall *call)
{
    PatrolMemory *memory = call->memory;
    const Mind *mind = call->mind;
    float wanted_m = least_lead_m(call) + STRIDE_S * speed_m_s(call);
    Vec3 point;
    for (int i = 0; i < MAX_SAMPLES_PER_TURN; i++) {
        point = step_along(route_of(call), &memory->lead);
        if (!ground_is_open_to(mind, point, GRAZE_M) || must_arrive(call, memory->lead))
            return lead_to_stop(call);
        if (vec3_distance(mind_position(mind), point) >= wanted_m)
            break;
    }
    if (runs_into_layer(call, memory->lead))
        return lead_to_stop(call);
    return lead_to(call, ground_towards(mind, vec3_ground(point)), &(Avoidance){0});
}

static TaskStatus stand_at_stop(const TaskCall *call)
{
    PatrolMemory *memory = call->memory;
    Mind *mind = call->mind;
    if (is_finish(call, memory->lead))
        return action_end_move(call, MOVE_ARRIVED);

    float wait_s = point_at(route_of(call), memory->lead.stop)->wait_s;
    if (memory->waits_until == 0)
        memory->waits_until = mind->now + world_ticks_in(mind->world, (double)wait_s);
    if (mind->now < memory->waits_until) {
        mind_wake_at(mind, memory->waits_until);
        return TASK_RUNNING;
    }
    memory->waits_until = 0;
    return lead_further(call);
}

static TaskStatus patrol_tick(const TaskCall *call)
{
    const PatrolMemory *memory = call->memory;
    const Mind *mind = call->mind;
    MoveStatus status = held_move_status(&memory->move, mind);
    if (status == MOVE_UNREACHABLE && memory->lead.fraction < 1.0f)
        return lead_to_stop(call);
    if (status != MOVE_RUNNING && status != MOVE_ARRIVED)
        return action_end_move(call, status);
    if (must_arrive(call, memory->lead))
        return status == MOVE_ARRIVED ? stand_at_stop(call) : TASK_RUNNING;

    bool is_close = vec3_distance(mind_position(mind), memory->goal) <= least_lead_m(call) &&
                    ground_is_open_to(mind, memory->goal, GRAZE_M);
    return is_close || status == MOVE_ARRIVED ? lead_further(call) : walk_on(call);
}

static TaskStatus patrol_start(const TaskCall *call)
{
    PatrolMemory *memory = call->memory;
    memory->route = ((const PatrolPorts *)call->ports)->route;
    const Place *place = route_of(call);
    float nearest_sq = INFINITY;
    for (uint32_t i = 0; i < place->route.count; i++) {
        float distance_sq = vec3_distance_sq(mind_position(call->mind), place->route.points[i].position);
        if (distance_sq < nearest_sq) {
            nearest_sq = distance_sq;
            memory->lead.stop = i;
        }
    }
    return lead_to_stop(call);
}

static const TaskType TYPES[] = {
    {
        .name = "Patrol",
        .help = "Joins a route at its nearest point, and walks a smooth curve through its points.",
        .is_move = true,
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(PatrolPorts),
        .memory_bytes = sizeof(PatrolMemory),
        .start = patrol_start,
        .tick = patrol_tick,
        .halt = action_halt_move,
        .bind = patrol_bind,
    },
};

const TaskFamily PATROL_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};
