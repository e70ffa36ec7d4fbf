#include "server/scenario/play.h"

#include "server/scenario/director.h"
#include "server/scenario/judge.h"
#include "server/scenario/recorded.h"

#include <string.h>

enum { FAULTS_AT_ONCE = 64 };

/* A shallow copy, whose settings are those of one run. */
static Content content_for(const Scenario *scenario, Take take)
{
    Content content = *scenario->content;
    content.settings.seed = take.seed;
    content.settings.tick_rate = take.tick_rate;
    content.settings.max_players = max_u32(scenario->first_player + scenario->players.count, 1);
    content.reserved_player_spawns = scenario->players.count;
    return content;
}

/* On another level, a world's brains draw warnings about its places, mostly for characters who are not in the cast. */
bool play_bind(Scenario *scenario, const Level *level, Diagnostics *diagnostics)
{
    uint32_t lines_before = diagnostics->lines.count;
    bool is_bound = content_bind(scenario->content, level, diagnostics);
    if (is_bound && scenario->has_replaced_level)
        diagnostics_keep_first(diagnostics, lines_before);
    return is_bound;
}

bool play_check(const Scenario *scenario, const Level *level, Diagnostics *diagnostics)
{
    return sim_check(scenario->content, level, diagnostics);
}

/* Fails the run for an error that is not expected. True if the expected one came. */
static bool review_faults(Run *run)
{
    const char *expected = run->scenario->expected_error;
    bool has_expected = false;
    Fault faults[FAULTS_AT_ONCE];
    uint32_t count = ai_take_faults(run->sim->ai, faults, COUNT_OF(faults));
    for (const Fault *fault = faults; fault < faults + count; fault++) {
        if (expected && strstr(fault->problem.text, expected))
            has_expected = true;
        else
            run_fail(run, (Blame){{fault->at}, roster_find(&run->roster, fault->agent)}, "a brain met an error: %s",
                     fault->problem.text);
    }
    return has_expected;
}

/* The tick would begin with these respawns anyway. Done first, they have journals in time for their first turns. */
static void step(Run *run)
{
    spawner_step(&run->sim->spawner);
    roster_refresh(&run->roster);
    sim_step(run->sim, (Inputs){0}, NULL);
    roster_refresh(&run->roster);
}

static void play_through(Run *run, RecordedPlayers *players, Director *director, Judge *judge)
{
    const Scenario *scenario = run->scenario;
    bool has_expected_error = false;
    bool is_over = false;
    while (!is_over) {
        recorded_players_act(players, run->sim);
        director_act(director, run);
        if (run->has_failed)
            return;
        step(run);
        has_expected_error |= review_faults(run);

        bool are_met = judge_observe(judge, run);
        if (run->has_failed)
            return;
        is_over = scenario->duration_s > 0.0f ? run_now(run) >= run_ticks_in(run, scenario->duration_s) : are_met;
    }

    director_conclude(director, run);
    judge_conclude(judge, run);
    if (scenario->expected_error && !has_expected_error)
        run_fail(run, (Blame){scenario->expected_error_quote}, "no brain met an error with these words");
}

bool play(const Scenario *scenario, const Level *level, Take take, Tick *ticks, Failure *failure)
{
    Content content = content_for(scenario, take);
    const Recorded *recorded = scenario->origin ? scenario->origin->recorded : NULL;
    Diagnostics already_given = {0};
    Sim *sim = recorded ? recorded_begin(recorded, &content) : sim_create(&content, level, &already_given);
    diagnostics_release(&already_given);
    assert(sim);

    Run run = {scenario, sim, .failure = failure, .first_tick = world_tick(sim->world)};
    RecordedPlayers players;
    Director director;
    Judge judge;
    recorded_players_init(&players, recorded, run.first_tick);
    roster_init(&run.roster, scenario, run.sim);
    director_init(&director, &run);
    judge_init(&judge, &run);
    play_through(&run, &players, &director, &judge);
    *ticks = run_now(&run);

    judge_release(&judge);
    director_release(&director, &run);
    roster_release(&run.roster);
    tape_release(&players.tape);
    sim_destroy(run.sim);
    return !run.has_failed;
}
