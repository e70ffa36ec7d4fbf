/* The verbs of a player's script. They send the inputs that a client would, so a script can do nothing that it cannot.
 */
#include "server/scenario/deeds.h"
#include "server/scenario/finding.h"
#include "server/scenario/requests.h"
#include "world/core/angle.h"
#include "world/nav/locate.h"

#define ARRIVE_AT_POINT_M 0.2f
#define ARRIVE_AT_ENTITY_M 1.5f
#define STUCK_WITHIN_M 0.1f
#define STUCK_AFTER_S 5.0f

typedef struct {
    float arrive_m;
} GoOptions;

static const Field GO_OPTIONS[] = {
    {"arrive", FIELD_REAL, offsetof(GoOptions, arrive_m), NULL, 0.1, 1000,
     "how near is there, in metres; 0.2, or 1.5 for one of the cast"},
};

static const Field DEED_OPTIONS[] = {
    {"refused", FIELD_CHOICE, offsetof(DeedOptions, refused), NULL, 0, 0, "the reason for which it must be",
     REFUSAL_NAMES},
    {"times", FIELD_COUNT, offsetof(DeedOptions, times), "1", 1, 100000,
     "how often, at most; it stops when none is alive"},
};

/* Only an attack has both. */
#define DEED(options) {DEED_OPTIONS, options}, sizeof(DeedOptions)

static Member *member_of(const ActCall *call)
{
    return roster_player(&call->run->roster, call->performer->number);
}

static Vec3 position_of(const ActCall *call, const Member *member)
{
    return call->run->sim->world->entities.position[member->id.slot];
}

ActStatus player_give_up(const ActCall *call, const char *reason)
{
    run_fail(call->run, (Blame){call->act->quote, member_of(call)}, "the player cannot do this: %s", reason);
    return ACT_FAILED;
}

static void steer(const ActCall *call, Vec2 direction, float yaw, Gait gait)
{
    Input input = {INPUT_STEER, run_player_number(call->run, call->performer->number), .direction = direction,
                   .yaw = yaw, .gait = gait};
    sim_apply(call->run->sim, &input);
}

bool player_find_target(const ActCall *call, bool must_be_alive, Vec3 *point, EntityId *id)
{
    *point = call->act->point;
    *id = NOBODY;
    if (call->act->group == NO_GROUP)
        return true;

    const Roster *roster = &call->run->roster;
    const Members *members = &roster->groups[call->act->group];
    Vec3 here = position_of(call, member_of(call));
    bool is_found = false;
    for (uint32_t i = 0; i < members->count; i++) {
        const Member *member = members->items[i];
        if (member == member_of(call) || !roster_is_present(roster, member) ||
            (must_be_alive && call->run->sim->world->entities.is_dead[member->id.slot]))
            continue;
        Vec3 there = position_of(call, member);
        if (!is_found || vec3_distance_sq(here, there) < vec3_distance_sq(here, *point)) {
            *point = there;
            *id = member->id;
        }
        is_found = true;
    }
    return is_found;
}

/* It searches afresh at every tick, as the target and the doors may have changed. NULL, or why there is no route. */
static const char *find_route(const ActCall *call, Vec3 target, Route *route)
{
    const World *world = call->run->sim->world;
    uint32_t slot = member_of(call)->id.slot;
    const NavMesh *mesh = world_mesh(world, slot);
    NavPoint goal;
    if (!nav_locate(mesh, target, NAV_SNAP_REACH, &goal))
        return "nobody can stand there";

    Performer *performer = call->performer;
    if (!performer->search)
        performer->search = search_create(mesh);
    search_set_mesh(performer->search, mesh); /* the world takes a copy when its first obstacle is dropped */
    SearchRules rules = world_search_rules(world, slot);
    search_begin(performer->search, world_footing(world, slot), goal, &rules);
    if (search_continue(performer->search, &(uint32_t){UINT32_MAX}) != SEARCH_FOUND)
        return "no route leads there";
    *route = search_route(performer->search);
    for (uint32_t i = 0; i < route->count; i++) {
        if (nav_is_link(mesh, route->portals[i]))
            return "the way there takes a link, which players cannot cross";
    }
    return NULL;
}

static bool is_stuck(const ActCall *call)
{
    Performer *performer = call->performer;
    Vec3 here = position_of(call, member_of(call));
    Tick now = run_now(call->run);
    if (now == performer->began || vec3_distance(here, performer->stood_at) > STUCK_WITHIN_M) {
        performer->stood_at = here;
        performer->stood_since = now;
    }
    return now - performer->stood_since >= run_ticks_in(call->run, STUCK_AFTER_S);
}

static float arrive_m_of(const Act *act)
{
    const GoOptions *options = act->options;
    if (options->arrive_m > 0.0f)
        return options->arrive_m;
    return act->group == NO_GROUP ? ARRIVE_AT_POINT_M : ARRIVE_AT_ENTITY_M;
}

static ActStatus go(const ActCall *call, Gait gait)
{
    Vec3 target;
    EntityId id;
    Route route;
    const char *trouble = player_find_target(call, false, &target, &id) ? find_route(call, target, &route)
                                                                        : "that one is not in the world";
    if (trouble)
        return player_give_up(call, trouble);

    const World *world = call->run->sim->world;
    uint32_t slot = member_of(call)->id.slot;
    const NavMesh *mesh = world_mesh(world, slot);
    Vec3 here = world->entities.position[slot];
    float left_m = route_length_m(mesh, &route, here) - arrive_m_of(call->act);
    if (left_m <= 0.0f) {
        steer(call, (Vec2){0}, world->entities.yaw[slot], gait);
        return ACT_DONE;
    }
    if (is_stuck(call))
        return player_give_up(call, "it is stuck");

    /* It brakes at half of what its body can, so as not to slide past, and only to the speed at which the goal recedes.
     */
    const Body *body = world_body(world, slot);
    Vec2 towards = vec3_ground(vec3_sub(route_next_corner(mesh, &route, 0, here).position, here));
    Vec2 goal_velocity = entity_id_is_nobody(id) ? (Vec2){0} : world->entities.velocity[id.slot];
    float receding_m_s = max_f32(vec2_dot(goal_velocity, vec2_with_length(towards, 1.0f)), 0.0f);
    float effort = min_f32((receding_m_s + sqrtf(body->acceleration_m_s2 * left_m)) / body->speed_m_s[gait], 1.0f);
    steer(call, vec2_with_length(towards, effort), yaw_of(towards), gait);
    return ACT_RUNNING;
}

static ActStatus walk_to(const ActCall *call)
{
    return go(call, GAIT_WALK);
}

static ActStatus run_to(const ActCall *call)
{
    return go(call, GAIT_RUN);
}

static ActStatus crouch_to(const ActCall *call)
{
    return go(call, GAIT_CROUCH);
}

static ActStatus take_stance(const ActCall *call, Gait gait)
{
    steer(call, (Vec2){0}, call->run->sim->world->entities.yaw[member_of(call)->id.slot], gait);
    return ACT_DONE;
}

static ActStatus crouch(const ActCall *call)
{
    return take_stance(call, GAIT_CROUCH);
}

static ActStatus stand(const ActCall *call)
{
    return take_stance(call, GAIT_WALK);
}

void player_turn_to(const ActCall *call, Vec3 point)
{
    Gait gait = call->run->sim->world->poses.gait[member_of(call)->id.slot] == GAIT_CROUCH ? GAIT_CROUCH : GAIT_WALK;
    steer(call, (Vec2){0}, yaw_of(vec3_ground(vec3_sub(point, position_of(call, member_of(call))))), gait);
}

static ActStatus face(const ActCall *call)
{
    Vec3 target;
    EntityId id;
    if (!player_find_target(call, false, &target, &id))
        return player_give_up(call, "that one is not in the world");
    player_turn_to(call, target);
    return ACT_DONE;
}

static ActStatus wait_for_time(const ActCall *call)
{
    Tick waited = run_now(call->run) - call->performer->began;
    return waited >= run_ticks_in(call->run, call->act->seconds) ? ACT_DONE : ACT_RUNNING;
}

static ActStatus wait_for_claim(const ActCall *call)
{
    return finding_of(call->run, &call->act->claim, NULL, call->act->quote).truth == TRUTH_TRUE ? ACT_DONE
                                                                                                : ACT_RUNNING;
}

void player_join(Run *run, uint32_t number)
{
    uint32_t spawn = run->scenario->players.items[number].spawn;
    sim_apply(run->sim, &(Input){INPUT_JOIN, run_player_number(run, number), .spawn = spawn + 1});
    roster_refresh(&run->roster);
}

static ActStatus join(const ActCall *call)
{
    player_join(call->run, call->performer->number);
    return ACT_DONE;
}

static ActStatus leave(const ActCall *call)
{
    sim_apply(call->run->sim, &(Input){INPUT_LEAVE, run_player_number(call->run, call->performer->number)});
    roster_refresh(&call->run->roster);
    return ACT_DONE;
}

static const Verb VERBS[] = {
    {"walk_to", TAKES_TARGET, "Walks there by the shortest route, and stops.", walk_to, FIELDS_OF(GO_OPTIONS),
     sizeof(GoOptions)},
    {"run_to", TAKES_TARGET, "The same, at a run.", run_to, FIELDS_OF(GO_OPTIONS), sizeof(GoOptions)},
    {"crouch_to", TAKES_TARGET, "The same, crouched; and stays so.", crouch_to, FIELDS_OF(GO_OPTIONS),
     sizeof(GoOptions)},
    {"crouch", TAKES_NOTHING, "Crouches where it is.", crouch},
    {"stand", TAKES_NOTHING, "Stands up.", stand},
    {"face", TAKES_TARGET, "Turns to it at once.", face},
    {"attack", TAKES_TARGET, "Faces it and attacks. At a point, it hits whoever is in the way.", deed_attack, DEED(2)},
    {"aim", TAKES_TARGET, "Faces it and aims.", deed_aim, DEED(1)},
    {"takedown", TAKES_NPCS, "Faces it and kills it silently.", deed_takedown, DEED(1)},
    {"throw", TAKES_TARGET, "Faces it and throws a distraction.", deed_throw, DEED(1)},
    {"dodge", TAKES_TARGET, "Dodges towards it.", deed_dodge, DEED(1)},
    {"reload", TAKES_NOTHING, "Reloads the weapon in its hand.", deed_reload, DEED(1)},
    {"pick_up", TAKES_ITEM, "Picks it up.", deed_pick_up, DEED(1)},
    {"drop", TAKES_ITEM, "Drops all that it has of it.", deed_drop, DEED(1)},
    {"use", TAKES_THING, "Uses it. A weapon is taken in hand.", deed_use, DEED(1)},
    {"command",
     TAKES_NAME,
     "Sends one of the game's own commands to its scripts.",
     request_command,
     {COMMAND_OPTIONS, COMMAND_OPTION_COUNT},
     sizeof(CommandOptions)},
    {"talk_to",
     TAKES_NPCS,
     "Says `text`, and waits for the answer. `reply`, `intent` and `arguments` stand in for the model.",
     request_talk,
     {TALK_OPTIONS, TALK_OPTION_COUNT},
     sizeof(TalkOptions),
     .has_arguments = true},
    {"wait", TAKES_TIME, "Does nothing for that long.", wait_for_time, .presence = PRESENCE_ANY},
    {"wait_until", TAKES_CLAIM, "Does nothing until it holds.", wait_for_claim, .presence = PRESENCE_ANY},
    {"leave", TAKES_NOTHING, "Disconnects.", leave, .presence = PRESENCE_ENDS},
    {"join", TAKES_NOTHING, "Appears at its `at`. If this comes before any `leave`, it is absent until then.", join,
     .presence = PRESENCE_BEGINS},
};
const Verbs PLAYER_VERBS = {VERBS, COUNT_OF(VERBS)};
