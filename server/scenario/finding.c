#include "server/scenario/finding.h"

#include "ai/probe.h"

#include <string.h>

typedef struct {
    uint32_t counts[TRUTH_TRUE + 1];
    const Member *first[TRUTH_TRUE + 1];
} Tally;

static Truth truth_of(bool is_so)
{
    return is_so ? TRUTH_TRUE : TRUTH_FALSE;
}

static Truth answer(Run *run, const Question *question, const Member *member, Quote quote)
{
    if (run_find_absent_guest(run, question))
        return TRUTH_UNKNOWN;
    Value value;
    TextBuffer buffer;
    Problem problem;
    bool is_true;
    if (run_ask(run, member->id, question, question->script, &value, &buffer, &problem) &&
        value_truth(value, &is_true, &problem))
        return truth_of(is_true);
    run_fail(run, (Blame){quote, member, question}, "this cannot be checked: %s", problem.text);
    return TRUTH_UNKNOWN;
}

static bool is_in_state(const Run *run, const Condition *condition, const Member *member)
{
    const Sim *sim = run->sim;
    const char *state = sim->content->states.items[sim->ai->brains.state[member->id.slot]];
    for (uint32_t i = 0; i < condition->state_count; i++) {
        if (strcmp(condition->states[i], state) == 0 ||
            probe_is_in(sim->ai, sim->world, member->id, condition->states[i]))
            return true;
    }
    return false;
}

static bool has_replied(const Published *published, EntityId id, const char *words)
{
    const PublishedEvents *events = &published->events;
    for (uint32_t i = 0; i < events->count; i++) {
        const NpcdEvent *event = &events->items[i];
        if (event->kind == NPCD_SPEECH && npcd_id_equal(event->actor, published_id(id)) &&
            strstr(events->words[i].text, words))
            return true;
    }
    return false;
}

static bool has_emitted(const Published *published, EntityId id, const char *label)
{
    const PublishedEvents *events = &published->events;
    for (uint32_t i = 0; i < events->count; i++) {
        const NpcdEvent *event = &events->items[i];
        bool is_about = npcd_id_equal(event->actor, published_id(id)) ||
                        npcd_id_equal(event->subject, published_id(id)) ||
                        (event->actor.generation == 0 && event->subject.generation == 0);
        if (event->kind == NPCD_GAME_EVENT && is_about && strcmp(events->words[i].label, label) == 0)
            return true;
    }
    return false;
}

static Truth examine(Run *run, const Condition *condition, const Member *member, Quote quote)
{
    if (!roster_is_present(&run->roster, member))
        return truth_of(condition->wants_absence);
    if (condition_is_of_presence(condition))
        return truth_of(!condition->wants_absence);
    if ((condition->replied && !has_replied(&run->sim->published, member->id, condition->replied)) ||
        (condition->emitted && !has_emitted(&run->sim->published, member->id, condition->emitted)))
        return TRUTH_FALSE;
    if (condition->state_count == 0 && !condition->question)
        return TRUTH_TRUE;
    if (!roster_has_had_turn(&run->roster, member))
        return TRUTH_UNKNOWN;
    if (condition->state_count > 0 && !is_in_state(run, condition, member))
        return TRUTH_FALSE;
    return condition->question ? answer(run, condition->question, member, quote) : TRUTH_TRUE;
}

static Truth truth_of_count(const Tally *tally, uint32_t at_least, uint32_t at_most)
{
    uint32_t fewest = tally->counts[TRUTH_TRUE];
    uint32_t most = fewest + tally->counts[TRUTH_UNKNOWN];
    if (most < at_least || fewest > at_most)
        return TRUTH_FALSE;
    return fewest >= at_least && most <= at_most ? TRUTH_TRUE : TRUTH_UNKNOWN;
}

static const Member *choose_witness(const Tally *tally, Truth best)
{
    const Truth order[] = {best, TRUTH_FALSE, TRUTH_UNKNOWN, TRUTH_TRUE};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (tally->first[order[i]])
            return tally->first[order[i]];
    }
    return NULL;
}

static Finding find_of_world(Run *run, const Question *question, Quote quote)
{
    const Member *anyone = roster_anyone(&run->roster);
    return (Finding){.truth = anyone ? answer(run, question, anyone, quote) : TRUTH_UNKNOWN};
}

Finding finding_of(Run *run, const Claim *claim, const Member *only, Quote quote)
{
    const Subject *subject = &claim->subject;
    if (subject->group == NO_GROUP)
        return find_of_world(run, claim->condition.question, quote);

    const Members *members = &run->roster.groups[subject->group];
    bool is_of_presence = condition_is_of_presence(&claim->condition);
    Tally tally = {0};
    uint32_t asked = 0;
    for (uint32_t i = 0; i < (only ? 1 : members->count); i++) {
        const Member *member = only ? only : members->items[i];
        if (!is_of_presence && !roster_is_present(&run->roster, member))
            continue;
        Truth truth = examine(run, &claim->condition, member, quote);
        if (tally.counts[truth]++ == 0)
            tally.first[truth] = member;
        asked++;
    }

    Finding finding = {.is_of_nobody = asked == 0, .holders = tally.counts[TRUTH_TRUE]};
    uint32_t at_most = subject->quantifier == OF_COUNT ? subject->at_most : UINT32_MAX;
    uint32_t at_least = subject->quantifier == OF_COUNT ? subject->at_least : subject->quantifier == OF_ALL ? asked : 1;
    finding.truth = asked == 0 ? TRUTH_FALSE : truth_of_count(&tally, at_least, at_most);

    /* Nobody is few enough for `at_most`, but a mere want of anyone must not meet an expectation. */
    if (asked == 0 && subject->quantifier == OF_COUNT && at_least == 0)
        finding.truth = TRUTH_UNKNOWN;
    finding.witness = choose_witness(&tally, finding.holders > at_most ? TRUTH_TRUE : finding.truth);
    if (!finding.witness)
        finding.witness = only ? only : members->items[0];
    return finding;
}
