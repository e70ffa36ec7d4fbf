#include "world/combat/ground.h"
#include "world/combat/history.h"
#include "world/combat/plan.h"

#define FARTHEST_POINT_M 1e6f
#define LONGEST_CUE_S 1e6f

static Refusal plan_cue(const Attempt *attempt, Plan *plan)
{
    const Deed *deed = attempt->deed;
    if (deed->number < DEED_PLAY || deed->number >= attempt->world->def.combat.action_count ||
        !(deed->seconds >= 0.0f && deed->seconds <= LONGEST_CUE_S))
        return REFUSED_MALFORMED;
    plan->name = deed->number;
    const Entities *entities = &attempt->world->entities;
    bool is_there = entities_exists(entities, deed->target) && entities->is_on_site[deed->target.slot];
    plan->target = is_there ? deed->target : NOBODY;
    plan->wind_up_ticks = ticks_in(attempt->world, deed->seconds);
    return REFUSED_NOT;
}

static const DeedRule PLAY_RULE = {plan_cue};

/* Clients are told no length for it, since only the game knows that. */
static Refusal plan_remote(const Attempt *attempt, Plan *plan)
{
    Refusal refusal = plan_cue(attempt, plan);
    plan->wind_up_ticks = 0;
    plan->point = attempt->deed->point;
    return refusal;
}

static const DeedRule REMOTE_RULE = {plan_remote};

static const DeedRule *const RULES[DEED_KIND_COUNT] = {
    [DEED_ATTACK] = &ATTACK_RULE,   [DEED_TAKEDOWN] = &TAKEDOWN_RULE, [DEED_AIM] = &AIM_RULE,
    [DEED_RELOAD] = &RELOAD_RULE,   [DEED_DODGE] = &DODGE_RULE,       [DEED_THROW] = &THROW_RULE,
    [DEED_PICK_UP] = &PICK_UP_RULE, [DEED_DROP] = &DROP_RULE,         [DEED_USE_ITEM] = &USE_ITEM_RULE,
    [DEED_USE] = &USE_RULE,         [DEED_USE_DOOR] = &USE_DOOR_RULE, [DEED_PLAY] = &PLAY_RULE,
    [DEED_REMOTE] = &REMOTE_RULE,
};

/* Brains have run for this tick already, so it is the next one that must wake them. */
static void stir(World *world, uint32_t slot)
{
    world->entities.stirred_until[slot] = world_tick(world) + 2;
}

static void schedule(World *world, uint32_t slot, Tick tick)
{
    world->combat.actions.due[slot] = tick + 1;
    combat_expect(world, tick);
}

static void let_go(World *world, uint32_t slot)
{
    Actions *actions = &world->combat.actions;
    Vec2 *velocity = &world->entities.velocity[slot];
    if (actions->grip[slot] == GRIP_DASH)
        *velocity = vec2_limit(*velocity, world->movers.speed_m_s[slot]);
    actions->grip[slot] = GRIP_NONE;
}

void action_start(World *world, uint32_t slot, const Plan *plan)
{
    Actions *actions = &world->combat.actions;
    let_go(world, slot);
    remote_forget(world, slot);
    actions->repeats[slot] = actions->name[slot] == plan->name ? (uint16_t)(actions->repeats[slot] + 1) : 0;
    actions->name[slot] = plan->name;
    actions->began[slot] = world_tick(world);
    actions->duration_ticks[slot] = (uint32_t)(plan->wind_up_ticks + plan->recovery_ticks);
    actions->outcome[slot] = ACTION_PENDING;
    actions->target[slot] = plan->target;
    actions->item[slot] = plan->item;
    actions->ticket[slot] = plan->ticket;
    actions->grip[slot] = (uint8_t)plan->grip;
    actions->lag_ticks[slot] = (uint8_t)plan->lag_ticks;
    actions->is_aimed[slot] = plan->is_aimed;
    actions->number[slot] = plan->number;
    actions->point[slot] = plan->point;
    schedule(world, slot, world_tick(world) + plan->wind_up_ticks);
}

void action_end(World *world, uint32_t slot)
{
    Actions *actions = &world->combat.actions;
    if (!actions_is_running(actions, slot))
        return;
    if (actions->outcome[slot] == ACTION_PENDING)
        actions->outcome[slot] = ACTION_INTERRUPTED;
    actions->due[slot] = 0;
    remote_forget(world, slot);
    let_go(world, slot);
    stir(world, slot);
}

static bool is_well_formed(const World *world, const Deed *deed, bool is_player)
{
    return (uint32_t)deed->kind < (is_player ? DEED_STUNNED : DEED_KIND_COUNT) && RULES[deed->kind] &&
           deed->item <= world->def.combat.item_count &&
           vec3_dot(deed->point, deed->point) <= square(FARTHEST_POINT_M); /* false for NaN */
}

static bool is_busy(const World *world, uint32_t slot, const Deed *deed, bool is_player)
{
    const Actions *actions = &world->combat.actions;
    if (world->movers.link[slot] != 0 && deed->kind != DEED_PLAY)
        return true;
    if (!actions_is_running(actions, slot))
        return false;
    if (is_player)
        return actions_kind(actions, slot) != DEED_AIM || deed->kind == DEED_AIM;
    return actions_kind(actions, slot) == DEED_STUNNED;
}

static Refusal attempt_deed(World *world, const DeedRequest *request)
{
    const Deed *deed = &request->deed;
    uint32_t slot = request->actor.slot;
    bool is_player = world->entities.kind[slot] == ENTITY_PLAYER;
    if (!is_well_formed(world, deed, is_player))
        return REFUSED_MALFORMED;
    if (is_busy(world, slot, deed, is_player))
        return REFUSED_BUSY;
    bool is_remote = remote_takes(world, deed->kind);
    if (is_remote && !remote_is_expected(world))
        return REFUSED_UNABLE;

    Attempt attempt = {world, slot, deed, request->is_target_off_guard, history_lag_ticks(world, deed->seen)};
    Plan plan = {.name = (uint16_t)deed->kind, .ticket = request->ticket, .lag_ticks = attempt.lag_ticks};
    Refusal refusal = RULES[deed->kind]->plan(&attempt, &plan);
    if (refusal != REFUSED_NOT)
        return refusal;

    /* The task whose action this replaces must hear of it. */
    action_end(world, slot);
    action_start(world, slot, &plan);
    if (is_remote)
        schedule(world, slot, remote_ask(world, slot, deed));
    return REFUSED_NOT;
}

Refusal deeds_begin(World *world, const DeedRequest *request)
{
    if (!entities_is_alive(&world->entities, request->actor))
        return REFUSED_DEAD;
    Refusal refusal = attempt_deed(world, request);
    if (refusal != REFUSED_NOT && request->ticket != 0)
        stir(world, request->actor.slot);
    return refusal;
}

void deeds_cancel(World *world, uint32_t slot, uint32_t ticket)
{
    if (world->combat.actions.ticket[slot] == ticket)
        action_end(world, slot);
}

void deeds_say(World *world, uint32_t slot, uint16_t line)
{
    world->combat.fighters.said[slot] = (uint16_t)(line + 1);
    world->combat.fighters.said_at[slot] = world_tick(world);
    happenings_add(&world->happenings, (Happening){HAPPENED_BARK, entities_id(&world->entities, slot),
                                                   .position = world->entities.position[slot], .name = line});
}

static void advance_action(World *world, uint32_t slot)
{
    Actions *actions = &world->combat.actions;
    DeedKind kind = actions_kind(actions, slot);
    if (kind == DEED_DEAD) {
        world_despawn(world, entities_id(&world->entities, slot));
        return;
    }
    if (remote_pending(&world->combat.remote, slot) != 0) {
        remote_time_out(world, slot);
        return;
    }
    if (actions->outcome[slot] == ACTION_PENDING)
        actions->outcome[slot] =
            (uint8_t)(RULES[kind] && RULES[kind]->land ? RULES[kind]->land(world, slot) : ACTION_DONE);
    if (actions_end_tick(actions, slot) > world_tick(world))
        schedule(world, slot, actions_end_tick(actions, slot));
    else
        action_end(world, slot);
}

void deeds_step(World *world)
{
    Combat *combat = &world->combat;
    Tick now = world_tick(world);
    if (*combat->clock.next_due > now)
        return;

    *combat->clock.next_due = TICK_NEVER;
    for (uint32_t slot = 0; slot < combat->actions.table.rows; slot++) {
        if (combat->fighters.stone_due[slot] != 0)
            stone_step(world, slot);
        Tick due = combat->actions.due[slot];
        if (due > now + 1)
            combat_expect(world, due - 1);
        else if (due != 0)
            advance_action(world, slot);
    }
    ground_restock(world);
}
