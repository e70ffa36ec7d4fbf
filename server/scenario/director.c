#include "server/scenario/director.h"

#include "server/scenario/finding.h"

void director_init(Director *director, Run *run)
{
    const Scenario *scenario = run->scenario;
    director->cues = memory_alloc(scenario->steps.count, sizeof *director->cues);
    director->performers = memory_alloc(scenario->players.count, sizeof *director->performers);
    for (uint32_t i = 0; i < scenario->steps.count; i++)
        director->cues[i].due = TICK_NEVER;
    for (uint32_t i = 0; i < scenario->players.count; i++) {
        director->performers[i].number = i;
        if (scenario->players.items[i].starts_present)
            player_join(run, i);
    }
}

void director_release(Director *director, const Run *run)
{
    for (uint32_t i = 0; i < run->scenario->players.count; i++) {
        if (director->performers[i].search)
            search_destroy(director->performers[i].search);
    }
    free(director->performers);
    free(director->cues);
}

static bool is_triggered(Run *run, const Step *step)
{
    if (run_now(run) < run_ticks_in(run, step->at_s))
        return false;
    return !step->has_trigger || finding_of(run, &step->trigger, NULL, step->act->quote).truth == TRUTH_TRUE;
}

static void tend_step(Run *run, const Step *step, Cue *cue)
{
    if (cue->due == TICK_NEVER && is_triggered(run, step))
        cue->due = run_now(run) + run_ticks_in(run, step->after_s);
    if (cue->is_done || cue->due > run_now(run))
        return;
    cue->is_done = step->act->verb->perform(&(ActCall){run, step->act, step->group}) != ACT_RUNNING;
    roster_refresh(&run->roster);
}

static void perform(Run *run, const ScriptedPlayer *player, Performer *performer)
{
    while (performer->line < player->act_count) {
        const Act *act = &player->script[performer->line];
        if (act->verb->presence == PRESENCE_NEEDED &&
            !entities_is_alive(&run->sim->world->entities, roster_player(&run->roster, performer->number)->id)) {
            performer->began = run_now(run) + 1;
            return;
        }
        if (act->verb->perform(&(ActCall){run, act, player->group, performer}) != ACT_DONE)
            return;
        performer->line++;
        performer->deeds_begun = 0;
        performer->began = run_now(run);
    }
}

void director_act(Director *director, Run *run)
{
    const Scenario *scenario = run->scenario;
    for (uint32_t i = 0; i < scenario->steps.count; i++)
        tend_step(run, &scenario->steps.items[i], &director->cues[i]);
    for (uint32_t i = 0; i < scenario->players.count; i++)
        perform(run, &scenario->players.items[i], &director->performers[i]);
}

static void report_undone(Run *run, const Step *step, const Cue *cue)
{
    Blame blame = {step->act->quote};
    if (step->has_trigger && cue->due == TICK_NEVER && run_now(run) > run_ticks_in(run, step->at_s)) {
        blame.member = finding_of(run, &step->trigger, NULL, blame.quote).witness;
        blame.question = step->trigger.condition.question;
        run_fail(run, blame, "this step never happened, as its 'when' did not hold before the run ended");
    } else if (run->scenario->duration_s > 0.0f) {
        run_fail(run, blame, "the run ended before this step; raise 'duration'");
    } else {
        run_fail(run, blame, "every expectation was met before this step, so none of them tests it");
    }
}

/* The rest of a player's script may be left undone. */
static void report_unchecked(Run *run, const ScriptedPlayer *player, const Performer *performer)
{
    for (uint32_t line = performer->line; line < player->act_count; line++) {
        const Act *act = &player->script[line];
        if (act->is_check) {
            run_fail(
                run, (Blame){act->quote},
                "the run ended before the player had done this, so it was never checked; give a longer 'duration'");
            return;
        }
    }
}

void director_conclude(const Director *director, Run *run)
{
    for (uint32_t i = 0; i < run->scenario->steps.count; i++) {
        if (!director->cues[i].is_done)
            report_undone(run, &run->scenario->steps.items[i], &director->cues[i]);
    }
    for (uint32_t i = 0; i < run->scenario->players.count; i++)
        report_unchecked(run, &run->scenario->players.items[i], &director->performers[i]);
}
