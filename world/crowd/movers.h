/* Where each entity is trying to go, and how that is turning out. */
#pragma once

#include "world/core/table.h"
#include "world/nav/corridor.h"

/* Every move ends with a reason. */
typedef enum { MOVE_NONE, MOVE_RUNNING, MOVE_ARRIVED, MOVE_UNREACHABLE, MOVE_STUCK, MOVE_CANCELLED } MoveStatus;

/* Where the preferred velocity comes from. */
typedef enum {
    DRIVE_REST,   /* none: stand, but step aside for others */
    DRIVE_ROUTE,  /* the corridor */
    DRIVE_DRIFT,  /* a drift command */
    DRIVE_DIRECT, /* a steer command */
} Drive;

/* Whether the last step was along a leg, at the same velocity as the one before; and if so, whether it turned. */
typedef enum { GLIDE_NONE, GLIDE_STRAIGHT, GLIDE_TURNING } Glide;

/* Looking ahead is costly, so what was seen is kept until the agent leaves this circle or its polygon. */
typedef struct {
    Vec2 aim;
    Vec2 seen_from;
    float good_within_sq;
} Outlook;

typedef struct {
    Table table;
    uint8_t *status;
    uint8_t *drive;
    uint8_t *wants_route;
    uint8_t *sees_goal; /* the aim is the goal itself */
    uint32_t *ticket;
    float *speed_m_s;
    float *haste; /* its speeds are its archetype's, times 1 plus this */
    float *arrive_m;
    Vec3 *goal;
    PolyId *goal_poly;
    uint8_t *has_via; /* a place to go by on the way to the goal */
    Vec3 *via;
    PolyId *via_poly;
    Tick *held_until; /* it is given no route before this tick */
    Vec3 *route_end;  /* the goal or the via, as it was when the corridor was searched for */
    Vec2 *steered_velocity;
    uint8_t *is_turning;
    float *wanted_yaw;
    float *impatience; /* from 0 to 1: rises while the way is blocked */
    Corridor *corridor;
    Outlook *outlook;
    NavWall (*walls)[NAV_NEAR_WALLS];

    /* What is left of a glider's leg; see glide.h. */
    uint8_t *leg_ticks;
    float *leg_rise_m; /* in each */
    float *leg_yaw;
    uint8_t *last_glide;

    /* What the outlook saw on the route, as a portal plus 1, or 0: a link, or the way into a door. */
    EdgeId *link_ahead, *door_ahead;
    uint16_t *knocks_at; /* a door that it has come up to this tick, plus 1 */

    uint16_t *link; /* the level's link that it is crossing, plus 1 */
    Vec3 *link_from, *link_to;
    uint32_t *link_ticks;

    /* The best so far on this route, for telling when the agent is stuck. */
    Vec3 *measured_from;
    uint32_t *fewest_portals_left;
    float *least_distance_left_m;
    uint8_t *checks_without_progress;
} Movers;

void movers_init(Movers *movers, uint32_t capacity);

/* What it saw ahead no longer holds. */
static inline void movers_look_afresh(Movers *movers, uint32_t slot)
{
    movers->outlook[slot].good_within_sq = 0.0f;
    movers->leg_ticks[slot] = 0;
}

/* Where its next route should lead. */
static inline NavPoint movers_aim(const Movers *movers, uint32_t slot)
{
    return movers->has_via[slot] ? (NavPoint){movers->via[slot], movers->via_poly[slot]}
                                 : (NavPoint){movers->goal[slot], movers->goal_poly[slot]};
}
