#include "server/scenario/run.h"

#include "ai/probe.h"

#include <stdarg.h>
#include <stdio.h>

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

static void call_witness(const Run *run, const Blame *blame, Witness *witness)
{
    const Member *member = blame->member;
    roster_name(&run->roster, member, witness->name);
    witness->journal = *member->journal;
    witness->is_present = roster_is_present(&run->roster, member);
    if (!witness->is_present)
        return;

    const Sim *sim = run->sim;
    uint32_t slot = member->id.slot;
    witness->position = sim->world->entities.position[slot];
    if (sim->world->entities.kind[slot] == ENTITY_NPC)
        witness->state = sim->content->states.items[sim->ai->brains.state[slot]];
    witness->reading_count = blame->question ? blame->question->term_count : 0;
    for (uint32_t i = 0; i < witness->reading_count; i++)
        take_reading(run, member->id, blame->question, &blame->question->terms[i], &witness->readings[i]);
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
    if (blame.member)
        call_witness(run, &blame, &failure->witness);
    return false;
}
