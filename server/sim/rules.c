#include "server/sim/rules.h"

#include "ai/lua/rulings.h"
#include "ai/probe.h"
#include "server/sim/talks.h"
#include "world/change/footing.h"
#include "world/combat/health.h"
#include "world/combat/inventory.h"

#define FARTHEST_POINT_M 1e6f

static float adjust_damage(void *context, EntityId victim, EntityId by, float amount)
{
    const Sim *sim = context;
    return rulings_on_damage(sim->ai->scripting, sim->world, victim, by, amount);
}

void rules_attach(Sim *sim)
{
    sim->world->combat.damage_rule =
        (DamageRule){rulings_exist(sim->ai->scripting, RULE_DAMAGE) ? adjust_damage : NULL, sim};
}

Refusal rules_try_command(Sim *sim, EntityId avatar, const PlayerCommand *command)
{
    const Entities *entities = &sim->world->entities;
    Vec3 point = command->point;
    if (!isfinite(command->amount) || !(fabsf(point.x) + fabsf(point.y) + fabsf(point.z) <= FARTHEST_POINT_M))
        return REFUSED_MALFORMED;
    if (!entities_is_alive(entities, avatar))
        return REFUSED_DEAD;
    Particulars particulars = {entities_exists(entities, command->target) ? command->target : NOBODY, point,
                               command->amount, .has_point = true};
    return rulings_on_command(sim->ai->scripting, sim->world, command->name, avatar, &particulars, command->text);
}

void rules_take_command(Sim *sim, uint32_t player, const PlayerCommand *command)
{
    Refusal refusal = rules_try_command(sim, sim->players.avatar[player], command);
    if (refusal != REFUSED_NOT)
        talks_refuse(sim, player, refusal);
}

bool rules_filter_line(Sim *sim, EntityId speaker, EntityId listener, TextBuffer *line)
{
    return rulings_on_line(sim->ai->scripting, sim->world, speaker, listener, line);
}

void rules_note_join(Sim *sim, EntityId avatar, bool is_respawn)
{
    if (entities_exists(&sim->world->entities, avatar))
        rulings_on_join(sim->ai->scripting, sim->world, avatar, is_respawn);
}

void rules_note_leave(Sim *sim, EntityId avatar)
{
    if (!entities_exists(&sim->world->entities, avatar))
        return;
    rulings_on_leave(sim->ai->scripting, sim->world, avatar);
    rules_settle(sim);
}

static EntityId spawn(Sim *sim, const RuleEffect *effect)
{
    NavPoint place = footing_nearest(sim->world, sim->content->bodies.items[effect->number].size, effect->point);
    return spawner_add_extra(&sim->spawner, effect->number, place, 0.0f);
}

static void set_key(Sim *sim, EntityId id, const RuleEffect *effect)
{
    const Entities *entities = &sim->world->entities;
    Value value = effect->value.type == VALUE_TEXT ? value_text(effect->text.bytes) : effect->value;
    if (value.type == VALUE_ENTITY && !entities_is_alive(entities, value.entity))
        value = value_entity(NOBODY);
    if (!entities_exists(entities, id))
        return;
    entry_store(board_entry(ai_memory(sim->ai, id.slot), effect->key), effect->key, value);
    sim->ai->traces[id.slot] |= TRACES_OF_KEYS;
}

/* Those that need their subject to be there, and do nothing if it has gone meanwhile. */
static void affect_subject(Sim *sim, const RuleEffect *effect)
{
    World *world = sim->world;
    EntityId subject = effect->subject;
    bool is_alive = entities_is_alive(&world->entities, subject);
    if (!entities_exists(&world->entities, subject))
        return;
    if (effect->kind == EFFECT_DAMAGE && effect->amount > 0.0f)
        health_damage(world, subject, effect->actor, effect->amount);
    else if (effect->kind == EFFECT_HEAL)
        health_heal(world, subject, effect->amount);
    else if (effect->kind == EFFECT_STUN)
        health_stun(world, subject, effect->amount);
    else if (effect->kind == EFFECT_KILL)
        health_kill(world, subject, effect->actor);
    else if (effect->kind == EFFECT_GIVE && is_alive)
        inventory_add(world, subject.slot, (Stack){effect->number, (uint16_t)effect->amount});
    else if (effect->kind == EFFECT_TAKE && is_alive)
        inventory_remove(world, subject.slot, effect->number, (uint32_t)effect->amount);
    else if (effect->kind == EFFECT_REMOVE && world->entities.kind[subject.slot] == ENTITY_NPC)
        ai_despawn(sim->ai, world, subject);
}

static void carry_out(Sim *sim, const RuleEffect *effect, EntityId *spawned)
{
    World *world = sim->world;
    Happening happening = {HAPPENED_NOISE, effect->actor, effect->subject, effect->point, effect->amount};
    switch (effect->kind) {
    case EFFECT_SET_DOOR:
        doors_set(world, effect->number, (DoorState)effect->state);
        break;
    case EFFECT_SET_LIGHT:
        lights_set(world, effect->number, effect->state);
        break;
    case EFFECT_SPAWN:
        *spawned = spawn(sim, effect);
        break;
    case EFFECT_SET_SPAWNED:
        set_key(sim, *spawned, effect);
        break;
    case EFFECT_SAY:
        world_apply(world, &(Command){.kind = COMMAND_SAY, .actor = effect->actor, .line = effect->number});
        break;
    case EFFECT_RAISE:
        if (effect->state == SCOPE_WORLD || entities_exists(&world->entities, effect->subject))
            ai_raise(sim->ai, world, effect->subject, (Scope)effect->state, effect->number);
        break;
    case EFFECT_EMIT:
        happening.kind = HAPPENED_GAME;
        happening.label = effect->label;
        happening.text = effect->text.bytes[0] ? effect->text.bytes : NULL;
        happenings_add(&world->happenings, happening);
        break;
    case EFFECT_NOISE:
        happenings_add(&world->happenings, happening);
        break;
    default:
        affect_subject(sim, effect);
    }
}

static void tell_of(Sim *sim, const Happening *happening)
{
    if (happening->kind == HAPPENED_DEATH)
        rulings_on_death(sim->ai->scripting, sim->world, happening->subject, happening->actor);
    else if (happening->kind == HAPPENED_EVENT)
        rulings_on_event(sim->ai->scripting, sim->world, happening->name, happening->actor,
                         &(Particulars){.point = happening->position, .has_point = true});
}

/* The queue is emptied only at the end, so its limit bounds all that one cause can lead to. */
void rules_settle(Sim *sim)
{
    if (!sim->ai->scripting)
        return;
    RuleEffects *effects = rulings_effects(sim->ai->scripting);
    const Happenings *happenings = &sim->world->happenings;
    EntityId spawned = NOBODY;
    for (uint32_t done = 0; done < effects->queue.count || effects->happenings_seen < happenings->count;) {
        if (effects->happenings_seen < happenings->count) {
            tell_of(sim, &happenings->items[effects->happenings_seen++]);
            continue;
        }
        RuleEffect effect = effects->queue.items[done++]; /* a copy, as the queue may move */
        effects->depth = effect.depth;
        carry_out(sim, &effect, &spawned);
        effects->depth = 0;
    }
    effects->queue.count = 0;
}

void rules_begin_tick(Sim *sim)
{
    if (!sim->ai->scripting)
        return;
    rulings_on_time(sim->ai->scripting, sim->world);
    rules_settle(sim);
    ai_finish_halting(sim->ai, sim->world);
}

void rules_finish_tick(Sim *sim)
{
    if (!sim->ai->scripting)
        return;
    for (uint32_t taken_in = sim->world->happenings.count;;) {
        rules_settle(sim);
        bool is_quiet = taken_in == sim->world->happenings.count;
        ai_take_in(sim->ai, sim->world, taken_in);
        if (is_quiet)
            break;
        taken_in = sim->world->happenings.count;
    }
    rulings_effects(sim->ai->scripting)->happenings_seen = 0;
}

void rules_finish_reload(Sim *sim)
{
    const Happenings *happenings = &sim->world->happenings;
    for (rules_settle(sim); sim->happenings_taken_in < happenings->count; rules_settle(sim)) {
        uint32_t first = sim->happenings_taken_in;
        sim->happenings_taken_in = happenings->count;
        ai_take_in_deaths(sim->ai, sim->world, first);
    }
}
