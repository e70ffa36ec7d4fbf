/* The verbs of `steps:`. Each is done at once, between two ticks. */
#include "ai/probe.h"
#include "server/scenario/act_call.h"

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
    const Roster *roster = &call->run->roster;
    for (uint32_t i = 0; i < roster->count; i++) {
        if (roster_is_present(roster, &roster->members[i]))
            return status_of(assign(call, &roster->members[i]));
    }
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
    uint32_t how_many;
} RemoveOptions;

static const Field REMOVE_OPTIONS[] = {
    {"how_many", FIELD_COUNT, offsetof(RemoveOptions, how_many), NULL, 1, MAX_NPCS, "of a group; all if left out"},
};

static bool remove_member(const ActCall *call, const Member *member)
{
    sim_apply(call->run->sim, &(Input){.kind = INPUT_REMOVE, .entity = member->id});
    return true;
}

static ActStatus remove_npcs(const ActCall *call)
{
    const RemoveOptions *options = call->act->options;
    return do_to_members(call, call->act->group, options->how_many ? options->how_many : UINT32_MAX, remove_member);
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
};
const Verbs STEP_VERBS = {VERBS, COUNT_OF(VERBS)};
