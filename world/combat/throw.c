/* A thrown distraction. Its whole flight is traced as it leaves the hand, and it makes its noise when it lands. */
#include "world/combat/plan.h"
#include "world/combat/reach.h"
#include "world/core/angle.h"

#define WIND_UP_S 0.3f
#define SPEED_M_S 12.0f
#define RISE_PER_M 0.1f
#define MOST_RISE_M 1.0f /* so that it passes under a ceiling */
#define LONGEST_FALL_M 100.0f
#define BOUNCE_M 0.1f

enum { FLIGHT_SEGMENTS = 8, BISECTIONS = 12 };

/* The last point that is clear on the way along a line that is not. */
static Vec3 point_of_impact(const World *world, Vec3 from, Vec3 to)
{
    float clear = 0.0f;
    float blocked = 1.0f;
    for (int i = 0; i < BISECTIONS; i++) {
        float middle = 0.5f * (clear + blocked);
        *(world_sight_is_clear(world, from, vec3_lerp(from, to, middle)) ? &clear : &blocked) = middle;
    }
    return vec3_lerp(from, to, max_f32(clear - BOUNCE_M / vec3_distance(from, to), 0.0f));
}

static Vec3 end_of_flight(const World *world, Vec3 hand, Vec3 aim)
{
    float rise_m = min_f32(RISE_PER_M * vec3_distance(hand, aim), MOST_RISE_M);
    Vec3 reached = hand;
    for (int i = 1; i <= FLIGHT_SEGMENTS; i++) {
        float t = (float)i / FLIGHT_SEGMENTS;
        Vec3 next = vec3_lerp(hand, aim, t);
        next.y += 4.0f * t * (1.0f - t) * rise_m;
        if (!world_sight_is_clear(world, reached, next))
            return point_of_impact(world, reached, next);
        reached = next;
    }
    return reached;
}

static Vec3 landing_place(const World *world, Vec3 hand, Vec3 aim)
{
    aim.y += BOUNCE_M;
    Vec3 end = end_of_flight(world, hand, aim);
    Vec3 below = {end.x, end.y - LONGEST_FALL_M, end.z};
    return world_sight_is_clear(world, end, below) ? end : point_of_impact(world, end, below);
}

static Refusal plan_throw(const Attempt *attempt, Plan *plan)
{
    World *world = attempt->world;
    uint32_t slot = attempt->slot;
    Fighters *fighters = &world->combat.fighters;
    const Fighter *fighter = world_fighter(world, slot);
    plan->point = attempt->deed->point;
    if (fighter->throw_range_m == 0.0f)
        return REFUSED_UNABLE;
    if (fighters->throw_ready_at[slot] > world_tick(world) || fighters->stone_due[slot] != 0)
        return REFUSED_TOO_SOON;
    if (vec3_distance(world->entities.position[slot], plan->point) > fighter->throw_range_m)
        return REFUSED_TOO_FAR;
    if (reach_turn_to(world, slot, plan->point) > PI / 2.0f)
        return REFUSED_NOT_FACING;

    plan->wind_up_ticks = ticks_in(world, WIND_UP_S);
    fighters->throw_ready_at[slot] = world_tick(world) + ticks_in(world, fighter->throw_cooldown_s);
    return REFUSED_NOT;
}

static ActionOutcome let_fly(World *world, uint32_t slot)
{
    Fighters *fighters = &world->combat.fighters;
    Vec3 hand = world_eyes(world, slot);
    Vec3 lands = landing_place(world, hand, world->combat.actions.point[slot]);
    Tick flight_ticks = ticks_in(world, vec3_distance(hand, lands) / SPEED_M_S) + 1;
    fighters->stone_lands[slot] = lands;
    fighters->stone_due[slot] = world_tick(world) + flight_ticks + 1;
    combat_expect(world, world_tick(world) + flight_ticks);
    happenings_add(&world->happenings, (Happening){HAPPENED_THROW, entities_id(&world->entities, slot),
                                                   .position = lands, .amount = (float)flight_ticks * world->tick_s});
    return ACTION_DONE;
}

const DeedRule THROW_RULE = {plan_throw, let_fly};

void stone_step(World *world, uint32_t slot)
{
    Fighters *fighters = &world->combat.fighters;
    Tick due = fighters->stone_due[slot] - 1;
    if (due > world_tick(world)) {
        combat_expect(world, due);
        return;
    }

    /* The noise is nobody's, or it would give the thrower away. */
    make_noise(world, NOBODY, fighters->stone_lands[slot], world_fighter(world, slot)->throw_noise_m);
    fighters->stone_due[slot] = 0;
}
