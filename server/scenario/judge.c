#include "server/scenario/judge.h"

#include "server/scenario/finding.h"

#include <stdio.h>

/* A recording may start with more of an archetype than the scenario's files could know of. */
static uint32_t find_each_of(const Run *run, const Expectation *expectation)
{
    uint32_t each_of = expectation->each_of;
    for (uint32_t i = 0; each_of == NO_GROUP && i < expectation->stage_count; i++) {
        const Subject *subject = &expectation->stages[i].claim.subject;
        if (subject->quantifier == OF_EACH && subject->group != NO_GROUP &&
            run->roster.groups[subject->group].count > 1)
            each_of = subject->group;
    }
    return each_of;
}

void judge_init(Judge *judge, const Run *run)
{
    *judge = (Judge){0};
    for (uint32_t i = 0; i < run->scenario->expectations.count; i++) {
        const Expectation *expectation = &run->scenario->expectations.items[i];
        uint32_t each_of = find_each_of(run, expectation);
        if (each_of == NO_GROUP) {
            ARRAY_PUSH(judge, ((Progress){expectation, NO_GROUP}));
            continue;
        }
        const Members *members = &run->roster.groups[each_of];
        for (uint32_t m = 0; m < members->count; m++)
            ARRAY_PUSH(judge, ((Progress){expectation, each_of, members->items[m]}));
    }
}

void judge_release(Judge *judge)
{
    free(judge->items);
}

static const Stage *current_stage(const Progress *progress)
{
    const Expectation *expectation = progress->expectation;
    return progress->stage < expectation->stage_count ? &expectation->stages[progress->stage] : NULL;
}

static Finding look(Run *run, const Progress *progress)
{
    const Stage *stage = current_stage(progress);
    const Subject *subject = &stage->claim.subject;
    const Member *only = NULL;
    if (subject->quantifier == OF_EACH && subject->group != NO_GROUP)
        only = subject->group == progress->each_of ? progress->member : run->roster.groups[subject->group].items[0];
    return finding_of(run, &stage->claim, only, stage->quote);
}

static void fail(Run *run, const Progress *progress, const Finding *finding, const char *what)
{
    const Stage *stage = current_stage(progress);
    const Subject *subject = &stage->claim.subject;
    char tally[64] = "";
    char clock[64] = "";
    if (subject->quantifier != OF_EACH && progress->was_checked)
        snprintf(tally, sizeof tally, "; it holds of %u of %u", finding->holders,
                 run->roster.groups[subject->group].count);
    if (progress->stage > 0)
        snprintf(clock, sizeof clock, "; its times count from %.2fs", run_seconds_in(run, progress->began));
    run_fail(run, (Blame){stage->quote, finding->witness, stage->claim.condition.question}, "%s%s%s", what, tally,
             clock);
}

static void fail_unchecked(Run *run, const Progress *progress, const Finding *finding)
{
    const Claim *claim = &current_stage(progress)->claim;
    const Group *absent = finding->is_of_nobody ? &run->scenario->groups.items[claim->subject.group] : NULL;
    if (!absent && claim->condition.question)
        absent = run_find_absent_guest(run, claim->condition.question);

    Problem problem;
    if (absent)
        problem_set(&problem, "this was never checked, as '%s' was not in the world", absent->name);
    else if (claim->subject.group == NO_GROUP)
        problem_set(&problem, "this was never checked, as the world was empty");
    else
        problem_set(&problem, "this was never checked, as it ended before the NPC's first turn");
    fail(run, progress, finding, problem.text);
}

static void advance(const Run *run, Progress *progress)
{
    progress->stage++;
    progress->began = run_now(run);
    progress->was_checked = false;
}

static void close_window(Run *run, Progress *progress, const Finding *finding)
{
    if (!progress->was_checked)
        fail_unchecked(run, progress, finding);
    else if (current_stage(progress)->kind == STAGE_WITHIN)
        fail(run, progress, finding, "this did not happen in time");
    else
        advance(run, progress);
}

static void observe(Run *run, Progress *progress)
{
    const Stage *stage = current_stage(progress);
    Tick elapsed = run_now(run) - progress->began;
    if (elapsed < run_ticks_in(run, stage->opens_s))
        return;

    Finding finding = look(run, progress);
    bool holds = finding.truth == TRUTH_TRUE;
    progress->was_checked |= finding.truth != TRUTH_UNKNOWN && !finding.is_of_nobody;
    if (stage->kind == STAGE_WITHIN && holds && elapsed < run_ticks_in(run, stage->earliest_s))
        fail(run, progress, &finding, "this happened too soon");
    else if (stage->kind == STAGE_WITHIN && holds)
        advance(run, progress);
    else if (stage->kind == STAGE_ALWAYS && finding.truth == TRUTH_FALSE)
        fail(run, progress, &finding, "this must always hold, and does not");
    else if (stage->kind == STAGE_NEVER && holds)
        fail(run, progress, &finding, "this must never happen, and did");
    else if (!stage->is_open_ended && elapsed >= run_ticks_in(run, stage->closes_s))
        close_window(run, progress, &finding);
}

bool judge_observe(Judge *judge, Run *run)
{
    bool are_met = true;
    for (Progress *progress = judge->items; progress < judge->items + judge->count; progress++) {
        if (current_stage(progress))
            observe(run, progress);
        are_met = are_met && !current_stage(progress);
    }
    return are_met;
}

void judge_conclude(Judge *judge, Run *run)
{
    for (Progress *progress = judge->items; progress < judge->items + judge->count; progress++) {
        const Stage *stage = current_stage(progress);
        if (!stage)
            continue;
        Finding finding = look(run, progress);
        Tick elapsed = run_now(run) - progress->began;
        if (stage->is_open_ended && elapsed > 0 && elapsed >= run_ticks_in(run, stage->opens_s))
            close_window(run, progress, &finding);
        else
            fail(run, progress, &finding, "the run ended before this could be settled; raise 'duration'");
    }
}
