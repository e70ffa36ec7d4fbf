#include "server/scenario/run.h"

#include "ai/probe.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const Group *run_find_absent_guest(const Run *run, const Question *question)
{
    for (uint32_t i = 0; i < question->guest_count; i++) {
        if (!roster_is_present(&run->roster, run->roster.groups[question->guests[i]].items[0]))
            return &run->scenario->groups.items[question->guests[i]];
    }
    return NULL;
}

bool run_ask(const Run *run, EntityId id, const Question *question, const struct Script *script, Value *value,
             TextBuffer *buffer, Problem *problem)
{
    Value guests[MAX_GUESTS];
    for (uint32_t i = 0; i < question->guest_count; i++) {
        const Member *guest = run->roster.groups[question->guests[i]].items[0];
        guests[i] = value_entity(roster_is_present(&run->roster, guest) ? guest->id : NOBODY);
    }
    return probe_ask(run->sim->ai, run->sim->world, id, script, guests, value, buffer, problem);
}

static void take_reading(const Run *run, EntityId id, const Question *question, const Term *term, Reading *reading)
{
    Value value;
    TextBuffer text;
    Problem problem;
    reading->term = term->text;
    if (!run_ask(run, id, question, term->script, &value, &text, &problem))
        value = (Value){VALUE_NONE};

    const Member *member = value.type == VALUE_ENTITY ? roster_find(&run->roster, value.entity) : NULL;
    if (member)
        roster_name(&run->roster, member, reading->value.bytes);
    else if (value.type == VALUE_REAL)
        snprintf(reading->value.bytes, sizeof reading->value.bytes, "%g", value.real);
    else
        value_describe(value, &reading->value);
}

static void find_whereabouts(const Run *run, const Member *member, Whereabouts *who)
{
    roster_name(&run->roster, member, who->name);
    who->is_present = roster_is_present(&run->roster, member);
    if (!who->is_present)
        return;

    const Sim *sim = run->sim;
    uint32_t slot = member->id.slot;
    who->position = sim->world->entities.position[slot];
    if (sim->world->entities.kind[slot] == ENTITY_NPC)
        who->state = sim->content->states.items[sim->ai->brains.state[slot]];
}

static void call_witness(const Run *run, const Blame *blame, Witness *witness)
{
    if (blame->member) {
        find_whereabouts(run, blame->member, &witness->who);
        witness->journal = *blame->member->journal;
    }

    const Member *asked = blame->member ? blame->member : roster_anyone(&run->roster);
    if (!blame->question || !asked || !roster_is_present(&run->roster, asked))
        return;
    witness->reading_count = blame->question->term_count;
    for (uint32_t i = 0; i < witness->reading_count; i++)
        take_reading(run, asked->id, blame->question, &blame->question->terms[i], &witness->readings[i]);
}

/* Where it belongs among those who are kept so far. With no witness to be near, they keep the cast's order. */
static uint32_t rank_bystander(const Failure *failure, Vec3 position)
{
    const Whereabouts *witness = &failure->witness.who;
    uint32_t rank = failure->bystander_count;
    while (rank > 0 && witness->is_present &&
           vec3_distance_sq(position, witness->position) <
               vec3_distance_sq(failure->bystanders[rank - 1].who.position, witness->position))
        rank--;
    return rank;
}

static void call_bystanders(const Run *run, const Member *witness, Failure *failure)
{
    const Roster *roster = &run->roster;
    for (uint32_t i = 0; i < roster->all.count; i++) {
        const Member *member = roster->all.items[i];
        if (member == witness || !roster_is_present(roster, member))
            continue;
        uint32_t rank = rank_bystander(failure, run->sim->world->entities.position[member->id.slot]);
        if (rank == MAX_BYSTANDERS)
            continue;

        Bystander *bystander = &failure->bystanders[rank];
        failure->bystander_count = min_u32(failure->bystander_count + 1, MAX_BYSTANDERS);
        memmove(bystander + 1, bystander, (failure->bystander_count - 1 - rank) * sizeof *bystander);
        *bystander = (Bystander){0};
        find_whereabouts(run, member, &bystander->who);
        const Journal *journal = member->journal;
        if (journal->count > 0)
            bystander->latest = *journal_at(journal, min_u32(journal->count, JOURNAL_LENGTH) - 1);
    }
}

bool run_fail(Run *run, Blame blame, const char *format, ...)
{
    if (run->has_failed)
        return false;
    run->has_failed = true;

    const WorldDef *def = &run->sim->world->def;
    Failure *failure = run->failure;
    *failure = (Failure){.quote = blame.quote,
                         .seed = def->seed,
                         .tick_rate = def->tick_rate,
                         .first_tick = run->first_tick,
                         .tick = world_tick(run->sim->world)};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->problem.text, sizeof failure->problem.text, format, arguments);
    va_end(arguments);
    call_witness(run, &blame, &failure->witness);
    call_bystanders(run, blame.member, failure);
    return false;
}
