#include "world/combat/health.h"

#include "world/combat/ground.h"
#include "world/combat/plan.h"
#include "world/crowd/move.h"

static float wounds_now(const World *world, uint32_t slot)
{
    return fighters_wounds_now(&world->combat.fighters, slot, world_fighter(world, slot), world_tick(world),
                               world->def.tick_rate);
}

float health_of(const World *world, uint32_t slot)
{
    return world->entities.is_dead[slot] ? 0.0f : world_fighter(world, slot)->max_health - wounds_now(world, slot);
}

static bool can_be_hurt(const World *world, EntityId id)
{
    return entities_is_alive(&world->entities, id) && world->entities.is_on_site[id.slot] &&
           world_fighter(world, id.slot)->max_health > 0.0f;
}

bool health_can_harm(const World *world, uint32_t slot, EntityId victim)
{
    if (!can_be_hurt(world, victim) || victim.slot == slot)
        return false;
    return world->def.combat.has_friendly_fire ||
           !are_allies(world_allegiance(world, slot), world_allegiance(world, victim.slot));
}

bool health_damage(World *world, EntityId victim, EntityId by, float amount)
{
    if (!can_be_hurt(world, victim))
        return false;
    const DamageRule *rule = &world->combat.damage_rule;
    if (rule->adjust && amount > 0.0f) {
        amount = rule->adjust(rule->context, victim, by, amount);
        if (amount == 0.0f)
            return false;
    }
    Fighters *fighters = &world->combat.fighters;
    const Fighter *fighter = world_fighter(world, victim.slot);
    if (!remote_has_combat(&world->combat.remote)) {
        fighters->wounds[victim.slot] = wounds_now(world, victim.slot) + amount;
        fighters->mends_from[victim.slot] = world_tick(world) + ticks_in(world, fighter->regeneration_delay_s);
    }
    note_fighting(world, victim.slot);
    world->entities.stirred_until[victim.slot] = world_tick(world) + 2;
    happenings_add(&world->happenings,
                   (Happening){HAPPENED_HIT, by, victim, world->entities.position[victim.slot], amount});
    if (fighters->wounds[victim.slot] >= fighter->max_health)
        health_kill(world, victim, by);
    return true;
}

void health_heal(World *world, EntityId id, float amount)
{
    if (!can_be_hurt(world, id) || remote_has_combat(&world->combat.remote))
        return;
    Fighters *fighters = &world->combat.fighters;
    fighters->wounds[id.slot] = max_f32(wounds_now(world, id.slot) - amount, 0.0f);
    if (fighters->mends_from[id.slot] < world_tick(world))
        fighters->mends_from[id.slot] = world_tick(world);
}

void health_set(World *world, EntityId id, float health, EntityId by)
{
    if (!can_be_hurt(world, id))
        return;
    Fighters *fighters = &world->combat.fighters;
    const Fighter *fighter = world_fighter(world, id.slot);
    fighters->wounds[id.slot] = fighter->max_health - clamp_f32(health, 0.0f, fighter->max_health);
    fighters->mends_from[id.slot] = remote_has_combat(&world->combat.remote)
                                        ? TICK_NEVER
                                        : world_tick(world) + ticks_in(world, fighter->regeneration_delay_s);
    world->entities.stirred_until[id.slot] = world_tick(world) + 2;
    if (fighters->wounds[id.slot] >= fighter->max_health)
        health_kill(world, id, by);
}

void health_stun(World *world, EntityId id, float seconds)
{
    const Actions *actions = &world->combat.actions;
    Tick ticks = ticks_in(world, seconds);
    if (!can_be_hurt(world, id) || ticks == 0)
        return;
    if (actions_is_doing(actions, id.slot, DEED_STUNNED) &&
        actions_end_tick(actions, id.slot) >= world_tick(world) + ticks)
        return;
    action_end(world, id.slot);
    action_start(world, id.slot, &(Plan){DEED_STUNNED, ticks, .grip = GRIP_STILL});
}

void health_kill(World *world, EntityId victim, EntityId by)
{
    if (!can_be_hurt(world, victim))
        return;
    uint32_t slot = victim.slot;
    world->entities.is_dead[slot] = true;
    (*world->globals.departures)++;
    move_end(world, slot, MOVE_CANCELLED);
    pose_look_ahead(world, &(Command){.actor = victim, .ticket = world->poses.look_ticket[slot]});

    const Fighter *fighter = world_fighter(world, slot);
    for (uint32_t i = 0; i < MAX_STACKS && fighter->drops[i] != 0; i++)
        ground_drop(world, slot, fighter->drops[i], MAX_STACK_COUNT);

    /* The body lasts beyond this tick whatever the content says, so that its brain is halted and clients see it. */
    Tick ticks = ticks_in(world, fighter->body_lasts_s);
    action_start(world, slot, &(Plan){DEED_DEAD, ticks > 0 ? ticks : 1, .grip = GRIP_FALLEN, .target = by});
    happenings_add(&world->happenings, (Happening){HAPPENED_DEATH, by, victim, world->entities.position[slot]});
}
