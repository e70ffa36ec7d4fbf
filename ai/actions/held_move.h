/*
 * What the actions that move an agent share. Each holds one move at a time, under a ticket of its own, and ends
 * through action_end_move or action_halt_move, so that a tree can ask why.
 */
#pragma once

#include "ai/tactics/avoidance.h"
#include "ai/target.h"
#include "ai/task.h"
#include "world/nav/access.h"

extern const char *const GAIT_NAMES[];

/* The rows of a table of ports for the members `gait` and `arrive_m` of a struct. */
/* clang-format off */
#define GAIT_PORT(Ports, initial) {"gait", FIELD_CHOICE, offsetof(Ports, gait), initial, 0, 0, "walk, run or crouch", GAIT_NAMES}
#define ARRIVE_PORT(Ports, initial) {"arrive", FIELD_REAL, offsetof(Ports, arrive_m), initial, 0.05, FARTHEST_M, "how near is there, in metres"}
/* clang-format on */

/* It comes first in an action's memory. All zero holds no move. */
typedef struct {
    uint32_t ticket;
} HeldMove;

/* MOVE_NONE if none is held, and MOVE_CANCELLED if another has replaced it. It lags this turn's commands. */
MoveStatus held_move_status(const HeldMove *move, const Mind *mind);

/* These begin a move, or change the held one in stride. False if the agent has sent too many commands. */
bool held_move_go(HeldMove *move, Mind *mind, NavPoint goal, Gait gait, float arrive_m);
bool held_move_go_round(HeldMove *move, Mind *mind, NavPoint goal, Gait gait, float arrive_m, const Avoidance *avoid);
bool held_move_drift(HeldMove *move, Mind *mind, Vec2 velocity, Gait gait);

/* Stops the held move if it still runs, and lets go of it. */
void held_move_stop(HeldMove *move, Mind *mind);

/* Ends an action for a reason. Only MOVE_ARRIVED is success. */
TaskStatus action_end_move(const TaskCall *call, MoveStatus reason);
void action_halt_move(const TaskCall *call);

/* The place on the agent's own navmesh and the point's own floor. Its polygon is NAV_NONE if there is none. */
NavPoint ground_near(const Mind *mind, Vec3 point);

/* Where the agent would come to by making straight for a point, sliding along any wall or shut door. */
NavPoint ground_towards(const Mind *mind, Vec2 point);

/* Whether that would bring it to the point, give or take `slack_m`, and on the point's floor. */
bool ground_is_open_to(const Mind *mind, Vec3 point, float slack_m);

/*
 * Whether someone who makes way for nobody, a player or a stationary NPC, stands so near a point that the agent could
 * not come within `arrive_m` of it. Only those whom it knows to be there count.
 *
 * A move that is held up in sight of its goal stirs the agent every few seconds, which is the time to ask.
 */
bool ground_is_stood_on(const Mind *mind, Vec3 point, float arrive_m);

/* For drawing places that no door or one-way link keeps it from. */
void ground_access(const Mind *mind, NavAccess *access);
