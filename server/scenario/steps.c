/* The verbs of `steps:`. Each is done at once, between two ticks. */
#include "ai/probe.h"
#include "server/scenario/act_call.h"
#include "server/sim/link_input.h"
#include "world/combat/health.h"
#include "world/combat/inventory.h"

typedef bool (*MemberStep)(const ActCall *call, const Member *member);

static ActStatus status_of(bool is_done)
{
    return is_done ? ACT_DONE : ACT_FAILED;
}

static bool report_absent(const ActCall *call, const Group *group)
{
    return run_fail(call->run, (Blame){call->act->quote}, "this cannot be done, as '%s' is not in the world",
                    group->name);
}

/* Does it to those of the group who are in the world, up to a number of them. */
static ActStatus do_to_members(const ActCall *call, uint32_t group, uint32_t most, MemberStep step)
{
    const Roster *roster = &call->run->roster;
    const Members *members = &roster->groups[group];
    uint32_t done = 0;
    for (uint32_t i = 0; i < members->count && done < most; i++) {
        if (!roster_is_present(roster, members->items[i]))
            continue;
        if (!step(call, members->items[i]))
            return ACT_FAILED;
        done++;
    }
    return status_of(done > 0 || report_absent(call, &call->run->scenario->groups.items[group]));
}

static bool assign(const ActCall *call, const Member *member)
{
    Run *run = call->run;
    for (const Assignment *assignment = call->act->assignments; assignment; assignment = assignment->next) {
        const Question *question = assignment->question;
        const Group *absent = question ? run_find_absent_guest(run, question) : NULL;
        if (absent)
            return report_absent(call, absent);

        Value value = assignment->value;
        TextBuffer buffer;
        Problem problem;
        if ((question && !run_ask(run, member->id, question, question->script, &value, &buffer, &problem)) ||
            !probe_write(run->sim->ai, run->sim->world, member->id, assignment->key, value, &problem))
            return run_fail(run, (Blame){call->act->quote}, "cannot set '%s': %s", assignment->key->name, problem.text);
    }
    return true;
}

static ActStatus set_keys(const ActCall *call)
{
    if (call->group != NO_GROUP)
        return do_to_members(call, call->group, UINT32_MAX, assign);

    /* These are the world's keys, which anyone can write. */
    const Member *anyone = roster_anyone(&call->run->roster);
    if (anyone)
        return status_of(assign(call, anyone));
    return status_of(run_fail(call->run, (Blame){call->act->quote}, "this cannot be done, as the world is empty"));
}

static bool raise_for(const ActCall *call, const Member *member)
{
    const Sim *sim = call->run->sim;
    probe_raise(sim->ai, sim->world, member->id, SCOPE_AGENT, call->act->number);
    return true;
}

static ActStatus raise_event(const ActCall *call)
{
    if (call->group != NO_GROUP)
        return do_to_members(call, call->group, UINT32_MAX, raise_for);
    const Sim *sim = call->run->sim;
    probe_raise(sim->ai, sim->world, NOBODY, SCOPE_WORLD, call->act->number);
    return ACT_DONE;
}

typedef struct {
    uint32_t count;
} RemoveOptions;

static const Field REMOVE_OPTIONS[] = {
    {"count", FIELD_COUNT, offsetof(RemoveOptions, count), NULL, 1, MAX_NPCS, "of a group; all if left out"},
};

static bool remove_member(const ActCall *call, const Member *member)
{
    sim_apply(call->run->sim, &(Input){.kind = INPUT_REMOVE, .entity = member->id});
    return true;
}

static ActStatus remove_npcs(const ActCall *call)
{
    const RemoveOptions *options = call->act->options;
    return do_to_members(call, call->act->group, options->count ? options->count : UINT32_MAX, remove_member);
}

static ActStatus set_door(const ActCall *call, DoorState state)
{
    doors_set(call->run->sim->world, call->act->number, state);
    return ACT_DONE;
}

static ActStatus open_door(const ActCall *call)
{
    return set_door(call, DOOR_OPEN);
}

static ActStatus close_door(const ActCall *call)
{
    return set_door(call, DOOR_CLOSED);
}

static ActStatus lock_door(const ActCall *call)
{
    return set_door(call, DOOR_LOCKED);
}

static ActStatus place_obstacle(const ActCall *call)
{
    obstacles_set_named(call->run->sim->world, call->act->number, true);
    return ACT_DONE;
}

static ActStatus clear_obstacle(const ActCall *call)
{
    obstacles_set_named(call->run->sim->world, call->act->number, false);
    return ACT_DONE;
}

static ActStatus switch_on(const ActCall *call)
{
    lights_set(call->run->sim->world, call->act->number, true);
    return ACT_DONE;
}

static ActStatus switch_off(const ActCall *call)
{
    lights_set(call->run->sim->world, call->act->number, false);
    return ACT_DONE;
}

typedef struct {
    const char *by; /* the reader makes it Act.by */
    uint32_t count;
    float radius_m;
} StepOptions;

static const Field BY_OPTIONS[] = {{"by", FIELD_TEXT, offsetof(StepOptions, by), NULL, 0, 0, "who did it, if anyone"}};
static const Field GIVE_OPTIONS[] = {
    {"count", FIELD_COUNT, offsetof(StepOptions, count), "1", 1, MAX_STACK_COUNT, "how many; 1 if left out"}};
static const Field NOISE_OPTIONS[] = {
    {"radius", FIELD_REAL, offsetof(StepOptions, radius_m), "10", 0.1, 1000,
     "how far it carries, in metres; 10 if left out"},
    {"by", FIELD_TEXT, offsetof(StepOptions, by), NULL, 0, 0, "who made it, if anyone"},
};

/* Nobody for NO_GROUP. False, having failed the run, if none of the group is in the world. */
static bool find_first(const ActCall *call, uint32_t group, EntityId *id)
{
    *id = NOBODY;
    if (group == NO_GROUP)
        return true;
    const Roster *roster = &call->run->roster;
    for (uint32_t i = 0; i < roster->groups[group].count; i++) {
        *id = roster->groups[group].items[i]->id;
        if (entities_exists(&call->run->sim->world->entities, *id))
            return true;
    }
    return report_absent(call, &call->run->scenario->groups.items[group]);
}

static bool has_health(const ActCall *call, const Member *member)
{
    return world_fighter(call->run->sim->world, member->id.slot)->max_health > 0.0f ||
           run_fail(call->run, (Blame){call->act->quote, member},
                    "this cannot be done, as its archetype has no 'health'");
}

static bool damage_member(const ActCall *call, const Member *member)
{
    EntityId by;
    if (!has_health(call, member) || !find_first(call, call->act->by, &by))
        return false;
    health_damage(call->run->sim->world, member->id, by, call->act->amount);
    return true;
}

static ActStatus damage(const ActCall *call)
{
    return do_to_members(call, call->group, UINT32_MAX, damage_member);
}

static bool heal_member(const ActCall *call, const Member *member)
{
    health_heal(call->run->sim->world, member->id, call->act->amount);
    return has_health(call, member);
}

static ActStatus heal(const ActCall *call)
{
    return do_to_members(call, call->group, UINT32_MAX, heal_member);
}

static bool stun_member(const ActCall *call, const Member *member)
{
    health_stun(call->run->sim->world, member->id, call->act->seconds);
    return has_health(call, member);
}

static ActStatus stun(const ActCall *call)
{
    return do_to_members(call, call->group, UINT32_MAX, stun_member);
}

static bool kill_member(const ActCall *call, const Member *member)
{
    EntityId by;
    if (!has_health(call, member) || !find_first(call, call->act->by, &by))
        return false;
    health_kill(call->run->sim->world, member->id, by);
    return true;
}

static ActStatus kill_members(const ActCall *call)
{
    return do_to_members(call, call->act->group, UINT32_MAX, kill_member);
}

static bool give_to_member(const ActCall *call, const Member *member)
{
    Stack stack = {(uint16_t)(call->act->number + 1), (uint16_t)((const StepOptions *)call->act->options)->count};
    return inventory_add(call->run->sim->world, member->id.slot, stack) == stack.count ||
           run_fail(call->run, (Blame){call->act->quote, member}, "this cannot be done, as it has no room for them");
}

static ActStatus give(const ActCall *call)
{
    return do_to_members(call, call->group, UINT32_MAX, give_to_member);
}

static ActStatus make_noise(const ActCall *call)
{
    World *world = call->run->sim->world;
    Happening noise = {HAPPENED_NOISE, .position = call->act->point,
                       .amount = ((const StepOptions *)call->act->options)->radius_m};
    EntityId beside;
    if (!find_first(call, call->act->by, &noise.actor) || !find_first(call, call->act->group, &beside))
        return ACT_FAILED;
    if (!entity_id_is_nobody(beside))
        noise.position = world->entities.position[beside.slot];
    happenings_add(&world->happenings, noise);
    return ACT_DONE;
}

typedef struct {
    bool has_combat, is_success;
} GameOptions;

static const Field LINK_OPTIONS[] = {
    {"has_combat", FIELD_BOOL, offsetof(GameOptions, has_combat), "false", 0, 0, "attacks are asked of it too"},
};

static ActStatus link_game(const ActCall *call)
{
    Sim *sim = call->run->sim;
    sim_apply(sim, &(Input){INPUT_LINK, .link = &(LinkInput){LINK_GAME_CAME}});
    remote_set_combat(sim->world, ((const GameOptions *)call->act->options)->has_combat, USUAL_ATTACK_TIMEOUT_S);
    return ACT_DONE;
}

static const Field ANSWER_OPTIONS[] = {
    {"success", FIELD_BOOL, offsetof(GameOptions, is_success), "true", 0, 0, "whether the action succeeded"},
};

static bool answer_member(const ActCall *call, const Member *member)
{
    World *world = call->run->sim->world;
    return remote_answer(world, remote_pending(&world->combat.remote, member->id.slot),
                         ((const GameOptions *)call->act->options)->is_success) ||
           run_fail(call->run, (Blame){call->act->quote, member},
                    "there is nothing to answer, as it is not waiting for the game");
}

static ActStatus answer(const ActCall *call)
{
    return do_to_members(call, call->act->group, UINT32_MAX, answer_member);
}

static const Verb VERBS[] = {
    {"set", TAKES_KEYS, "Writes blackboard keys. The world's keys need no `who`.", set_keys},
    {"raise", TAKES_EVENT, "Sends the event to `who`, or else to everyone.", raise_event},
    {"remove", TAKES_NPCS, "Takes NPCs out of the world.", remove_npcs, FIELDS_OF(REMOVE_OPTIONS),
     sizeof(RemoveOptions)},
    {"open", TAKES_DOOR, "Opens it.", open_door},
    {"close", TAKES_DOOR, "Closes it, and unlocks it.", close_door},
    {"lock", TAKES_DOOR, "Closes it and locks it.", lock_door},
    {"place", TAKES_OBSTACLE, "Puts it in place.", place_obstacle},
    {"clear", TAKES_OBSTACLE, "Takes it away.", clear_obstacle},
    {"switch_on", TAKES_LIGHT, "Lights it.", switch_on},
    {"switch_off", TAKES_LIGHT, "Puts it out.", switch_off},
    {"noise", TAKES_TARGET, "Makes a noise there.", make_noise, FIELDS_OF(NOISE_OPTIONS), sizeof(StepOptions)},
    {"damage", TAKES_AMOUNT, "Hits `who` for that much.", damage, FIELDS_OF(BY_OPTIONS), sizeof(StepOptions),
     .needs_who = true},
    {"heal", TAKES_AMOUNT, "Gives `who` that much health.", heal, .needs_who = true},
    {"stun", TAKES_TIME, "Stuns `who` for that long.", stun, .needs_who = true},
    {"kill", TAKES_ANYONE, "Kills them, with no hit and no noise.", kill_members, FIELDS_OF(BY_OPTIONS),
     sizeof(StepOptions)},
    {"give", TAKES_ITEM, "Gives it to `who`.", give, FIELDS_OF(GIVE_OPTIONS), sizeof(StepOptions), .needs_who = true},
    {"link_game", TAKES_NOTHING, "From now on a game's server is there, so `Remote` waits for an `answer`.", link_game,
     FIELDS_OF(LINK_OPTIONS), sizeof(GameOptions)},
    {"answer", TAKES_ANYONE, "Answers what they have asked of that server.", answer, FIELDS_OF(ANSWER_OPTIONS),
     sizeof(GameOptions)},
};
const Verbs STEP_VERBS = {VERBS, COUNT_OF(VERBS)};
