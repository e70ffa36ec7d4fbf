#include "ai/actions/held_move.h"

#include "ai/journal.h"
#include "world/crowd/avoid.h"
#include "world/crowd/crowd.h"
#include "world/nav/locate.h"
#include "world/nav/surface.h"

/* The crowd keeps about this much between two bodies. */
#define BODY_GAP_M 0.15f

const char *const GAIT_NAMES[] = {[GAIT_WALK] = "walk", [GAIT_RUN] = "run", [GAIT_CROUCH] = "crouch", NULL};

MoveStatus held_move_status(const HeldMove *move, const Mind *mind)
{
    const Movers *movers = &mind->world->movers;
    if (move->ticket == 0)
        return MOVE_NONE;
    return movers->ticket[mind->self.slot] == move->ticket ? movers->status[mind->self.slot] : MOVE_CANCELLED;
}

static bool send_with_ticket(HeldMove *move, Mind *mind, Command command)
{
    if (held_move_status(move, mind) != MOVE_RUNNING)
        move->ticket = mind_new_ticket(mind);
    command.ticket = move->ticket;
    return mind_send(mind, command);
}

bool held_move_go(HeldMove *move, Mind *mind, NavPoint goal, Gait gait, float arrive_m)
{
    return send_with_ticket(move, mind, (Command){.kind = COMMAND_MOVE, .gait = gait, .move = {goal, arrive_m}});
}

bool held_move_go_round(HeldMove *move, Mind *mind, NavPoint goal, Gait gait, float arrive_m, const Avoidance *avoid)
{
    Command command = {.kind = COMMAND_MOVE, .gait = gait, .move = {goal, arrive_m}};
    if (avoid->name) {
        command.move.avoid_cost = avoid->cost;
        command.move.avoid_layer = avoid->layer;
    }
    return send_with_ticket(move, mind, command);
}

bool held_move_drift(HeldMove *move, Mind *mind, Vec2 velocity, Gait gait)
{
    Vec2 direction = vec2_scale(velocity, 1.0f / mind_speed_m_s(mind, gait));
    return send_with_ticket(move, mind, (Command){.kind = COMMAND_DRIFT, .gait = gait, .steer.direction = direction});
}

void held_move_stop(HeldMove *move, Mind *mind)
{
    /* A move that was sent in this turn looks replaced, as the world has not seen it yet, and must be stopped too. */
    MoveStatus status = held_move_status(move, mind);
    if (status == MOVE_RUNNING || status == MOVE_CANCELLED)
        mind_send(mind, (Command){.kind = COMMAND_STOP, .ticket = move->ticket});
    move->ticket = 0;
}

static void end_move(const TaskCall *call, MoveStatus reason)
{
    held_move_stop(call->memory, call->mind);
    call->mind->last_move_end = reason;
}

TaskStatus action_end_move(const TaskCall *call, MoveStatus reason)
{
    end_move(call, reason);
    if (reason == MOVE_ARRIVED)
        return TASK_SUCCESS;
    journal_explain_failure(call->mind, reason == MOVE_UNREACHABLE ? "its goal is unreachable"
                                        : reason == MOVE_STUCK     ? "it is stuck"
                                                                   : "it has no target, or another move took over");
    return TASK_FAILURE;
}

void action_halt_move(const TaskCall *call)
{
    end_move(call, MOVE_CANCELLED);
}

NavPoint ground_near(const Mind *mind, Vec3 point)
{
    NavPoint place = {point, NAV_NONE};
    nav_locate(mind_mesh(mind), point, NAV_SNAP_REACH, &place);
    return place;
}

void ground_access(const Mind *mind, NavAccess *access)
{
    nav_access_init(access, mind_mesh(mind), mind_place(mind).poly,
                    world_search_rules(mind->world, mind->self.slot).barred_doors);
}

NavPoint ground_towards(const Mind *mind, Vec2 point)
{
    NavCrossings crossings;
    return nav_slide(mind_mesh(mind), mind_place(mind), point, mind->world->doors.state.is_shut, &crossings);
}

bool ground_is_open_to(const Mind *mind, Vec3 point, float slack_m)
{
    Vec3 reached = ground_towards(mind, vec3_ground(point)).position;
    return vec2_distance(vec3_ground(reached), vec3_ground(point)) <= slack_m &&
           fabsf(reached.y - point.y) <= NAV_SNAP_REACH.y;
}

static bool stands_on(const Mind *mind, uint32_t slot, Vec3 point, float arrive_m)
{
    const World *world = mind->world;
    Belief other;
    if (slot == mind->self.slot || world->entities.kind[slot] == ENTITY_NONE ||
        (world->entities.kind[slot] == ENTITY_NPC && !world_body(world, slot)->is_stationary) ||
        !beliefs_about(mind, entities_id(&world->entities, slot), &other))
        return false;
    float nearest_m = mind_body(mind)->radius_m + other.radius_m + BODY_GAP_M;
    return fabsf(other.position.y - point.y) < AVOID_SAME_FLOOR_M &&
           vec2_distance(vec3_ground(other.position), vec3_ground(point)) + arrive_m < nearest_m;
}

bool ground_is_stood_on(const Mind *mind, Vec3 point, float arrive_m)
{
    const Grid *grid = &mind->world->grid;
    GridWindow window = grid_window(grid, vec3_ground(point), crowd_notice_m(mind->world->crowd));
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(grid, &window, row);
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            if (stands_on(mind, grid->slots[rank], point, arrive_m))
                return true;
        }
    }
    return false;
}
