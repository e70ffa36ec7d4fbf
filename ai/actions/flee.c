/*
 * FleeFrom: getting away from a target.
 *
 * Open ground is tried first, straight away from the threat and then more and more to the side. Where walls leave
 * none that is far enough, as in a room, places are drawn from all that can be reached, and a route leads out.
 */
#include "ai/actions/held_move.h"
#include "ai/catalog.h"
#include "world/core/angle.h"
#include "world/nav/locate.h"

#define FAN_STEP (30.0f * RADIANS_PER_DEGREE)

/* How far beyond the safe distance a refuge should be, and the least that going to one must gain. */
#define MARGIN_M 1.0f

/* A threat that has moved by this part of its distance may have spoilt the refuge. */
#define RETHINK_FRACTION 0.25f

enum { FAN_DIRECTIONS = 7, DRAWS = 16, MAX_DEAD_ENDS = 4 };

typedef struct {
    Target target; /* its range is the distance that is far enough */
    Gait gait;
    float arrive_m;
    Avoidance avoid;
} FleePorts;

typedef struct {
    HeldMove move;
    Vec3 refuge;
    Vec3 threat; /* where it was when the refuge was chosen */
    uint32_t dead_ends;
} FleeMemory;

static const Field PORTS[] = {
    TARGET_PORT(FleePorts, true),
    {"distance", FIELD_REAL, offsetof(FleePorts, target.range_m), "15", 0.1, FARTHEST_M,
     "how far is far enough, in metres"},
    GAIT_PORT(FleePorts, "run"),
    ARRIVE_PORT(FleePorts, "0.5"),
    AVOID_PORTS(FleePorts),
};

static void flee_bind(void *ports, const Binder *binder)
{
    target_bind_ports(ports, binder);
    avoidance_bind(&((FleePorts *)ports)->avoid, binder);
}

typedef struct {
    Vec3 here, threat;
    float least_m;  /* a place nearer than this to the threat is not worth going to */
    float wanted_m; /* and one farther than this is no better */
    NavPoint best;
    float best_score;
} Escape;

/* Distance from the threat counts most, but a way that sets out towards it loses up to half of its worth. */
static void consider(Escape *escape, NavPoint place)
{
    float distance_m = vec3_distance(place.position, escape->threat);
    if (distance_m < escape->least_m)
        return;
    Vec2 way = vec2_with_length(vec3_ground(vec3_sub(place.position, escape->here)), 1.0f);
    Vec2 away = vec2_with_length(vec3_ground(vec3_sub(escape->here, escape->threat)), 1.0f);
    float score = min_f32(distance_m, escape->wanted_m) * (3.0f + vec2_dot(way, away));
    if (score > escape->best_score) {
        escape->best_score = score;
        escape->best = place;
    }
}

static bool try_open_ground(Escape *escape, const Mind *mind)
{
    Vec2 from_threat = vec3_ground(vec3_sub(escape->here, escape->threat));
    float away = yaw_of(from_threat);
    for (int i = 0; i < FAN_DIRECTIONS; i++) {
        int steps = i % 2 == 0 ? i / 2 : -(i + 1) / 2;
        Vec2 direction = yaw_direction(away + (float)steps * FAN_STEP);

        /* Where this direction leaves the circle of the wanted distance round the threat. */
        float along_m = vec2_dot(from_threat, direction);
        float reach_m = sqrtf(square(along_m) + square(escape->wanted_m) - vec2_length_sq(from_threat)) - along_m;
        NavPoint place = ground_towards(mind, vec2_add(vec3_ground(escape->here), vec2_scale(direction, reach_m)));
        if (vec3_distance(place.position, escape->threat) >= escape->wanted_m - 0.5f * MARGIN_M) {
            escape->best = place;
            return true;
        }
        consider(escape, place);
    }
    return false;
}

/* Its polygon is NAV_NONE if the agent is cornered. */
static NavPoint choose_refuge(const TaskCall *call, Vec3 threat)
{
    const FleePorts *ports = call->ports;
    const FleeMemory *memory = call->memory;
    Mind *mind = call->mind;
    Escape escape = {
        .here = mind_position(mind),
        .threat = threat,
        .least_m = vec3_distance(mind_position(mind), threat) + ports->arrive_m + MARGIN_M,
        .wanted_m = ports->target.range_m + ports->arrive_m + MARGIN_M,
        .best.poly = NAV_NONE,
    };
    if (try_open_ground(&escape, mind))
        return escape.best;

    /* Drawn places may yet lie beyond a far locked door. The last try keeps to ground that is sure to be reached. */
    NavAccess access;
    ground_access(mind, &access);
    Random random = mind_random(mind);
    for (int i = 0; i < DRAWS && memory->dead_ends + 1 < MAX_DEAD_ENDS; i++) {
        NavPoint place;
        if (nav_random_around(mind_mesh(mind), &access, mind_place(mind), 0.5f * escape.wanted_m,
                              2.0f * escape.wanted_m, &random, &place))
            consider(&escape, place);
    }
    return escape.best;
}

static bool refuge_is_spoilt(const TaskCall *call, Vec3 threat, float distance_m)
{
    const FleePorts *ports = call->ports;
    const FleeMemory *memory = call->memory;
    return vec3_distance(threat, memory->threat) > max_f32(RETHINK_FRACTION * distance_m, MARGIN_M) &&
           vec3_distance(threat, memory->refuge) < ports->target.range_m + ports->arrive_m;
}

/* Of an archetype, the threat is whoever is nearest at each turn, so fleeing one does not lead to another. */
static TaskStatus flee_tick(const TaskCall *call)
{
    const FleePorts *ports = call->ports;
    FleeMemory *memory = call->memory;
    Mind *mind = call->mind;
    Belief threat;
    bool is_found = target_find(&ports->target, mind, &threat);
    float distance_m = is_found ? vec3_distance(mind_position(mind), threat.position) : INFINITY;
    if (!is_found || distance_m >= ports->target.range_m)
        return action_end_move(call, MOVE_ARRIVED);

    MoveStatus status = held_move_status(&memory->move, mind);
    memory->dead_ends += status == MOVE_UNREACHABLE;
    if (status == MOVE_STUCK || status == MOVE_CANCELLED || memory->dead_ends == MAX_DEAD_ENDS)
        return action_end_move(call, status);
    mind_poll(mind);
    if (status == MOVE_RUNNING && !refuge_is_spoilt(call, threat.position, distance_m))
        return TASK_RUNNING;

    NavPoint refuge = choose_refuge(call, threat.position);
    if (refuge.poly == NAV_NONE)
        return action_end_move(call, MOVE_UNREACHABLE);
    memory->refuge = refuge.position;
    memory->threat = threat.position;
    bool is_sent = held_move_go_round(&memory->move, mind, refuge, ports->gait, ports->arrive_m, &ports->avoid);
    return is_sent ? TASK_RUNNING : action_end_move(call, MOVE_CANCELLED);
}

static const TaskType TYPES[] = {
    {
        .name = "FleeFrom",
        .help = "Gets away from a target, until it is far enough.",
        .is_move = true,
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(FleePorts),
        .memory_bytes = sizeof(FleeMemory),
        .tick = flee_tick,
        .halt = action_halt_move,
        .check = target_check_ports,
        .bind = flee_bind,
    },
};

const TaskFamily FLEE_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};
