/* npcd replay --world: the recorded inputs, given to the recorded content and to an edited one, side by side. */
#include "server/cli/replay_run.h"
#include "server/host/files.h"
#include "server/host/log.h"
#include "server/sim/difference.h"

/* The files that a designer has at hand are most like the latest that were recorded. */
Tick replay_edited_start(const ReplayRun *run)
{
    if (run->flags.from != TICK_NEVER)
        return run->flags.from;
    const Archive *archive = &run->archive;
    Tick start = archive->parts.items[archive_state_for(archive, 0)].label.tick;
    for (const Part *part = archive->parts.items; part < archive->parts.items + archive->parts.count; part++) {
        if (part->label.kind == PART_CONTENT && part->label.tick > start && part->label.tick < run->flags.until)
            start = part->label.tick;
    }
    return start;
}

static bool make_reloads_that_are_due(ReplayRun *run)
{
    while (tape_is_at_reload(&run->playback.tape)) {
        if (replay_advance(run) == PLAYBACK_FAILED)
            return false;
    }
    return true;
}

/* The level is the recorded one, wherever the edited world keeps its own. NULL after saying why. */
static Reload *load_edited(const ReplayRun *run)
{
    const Moment *moment = &run->playback.moment;
    ContentRequest request = moment->request;
    request.world_path = run->flags.world;
    request.level_path = moment->edition->content->level.path;
    request.is_linted = true;

    Reload *edited = reload_prepare(moment->edition, &moment->baked, &request, &(Bundle){.source = file_read});
    log_diagnostics(&edited->diagnostics);
    for (uint32_t i = 0; i < edited->changes.need_restart.count; i++)
        log_failure("%s; only edits that a reload could make can be compared", edited->changes.need_restart.items[i]);
    if (edited->verdict == RELOAD_FITS)
        return edited;
    reload_destroy(edited);
    return NULL;
}

static Sim *fork_edited(ReplayRun *run, const Reload *edited, uint32_t *restarted)
{
    Playback *playback = &run->playback;
    const Edition *edition = edited->edition;
    if (playback_tick(playback) == 0 && playback->reloads == 0) {
        Diagnostics already_given = {0};
        Sim *sim = sim_create(edition->content, &edition->level, &already_given);
        diagnostics_release(&already_given);
        return sim;
    }

    Carried carried;
    moment_take(&playback->moment, playback->sim);
    Sim *sim = moment_carry(&playback->moment, edition->content, &edition->level, true, &carried, &(Problem){0});
    assert(sim && !carried.is_transplanted && "the edit fits");
    *restarted = carried.npcs.restarted;

    uint64_t true_hash = sim_hash(playback->sim);
    sim_disturb_like(playback->sim, sim, &edited->pairing);
    playback->is_altered = sim_hash(playback->sim) != true_hash;
    return sim;
}

static void step_edited(ReplayRun *run, Sim *sim)
{
    Tape *tape = &run->playback.tape;
    const Edition *recorded = run->playback.moment.edition;
    for (uint32_t i = 0; i < tape->inputs.count; i++)
        input_renumber(&tape->inputs.items[i], recorded->content, &recorded->level, sim);
    replay_follow_agent(run, sim);
    sim_step(sim, tape_inputs(tape), run->executor);
    fault_log_update(&run->faults, sim);
}

static json_t *describe_difference(const Difference *difference, Tick tick)
{
    return json_pack("{sI so so ss so so si}", "tick", (json_int_t)tick, "agent", json_of_id(difference->agent),
                     "archetype", json_of_text(difference->archetype), "aspect", difference->aspect, "recorded",
                     json_of_text(difference->before.bytes), "edited", json_of_text(difference->after.bytes), "agents",
                     difference->agents_differing);
}

/* NULL if the recording could not be read. */
static json_t *find_difference(ReplayRun *run, Sim *sim)
{
    Playback *playback = &run->playback;
    Difference difference;
    while (!sims_differ(playback->sim, sim, &difference)) {
        if (playback_tick(playback) >= run->flags.until || tape_is_at_reload(&playback->tape))
            return json_null();
        PlaybackResult result = replay_advance(run);
        if (result != PLAYBACK_STEPPED)
            return result == PLAYBACK_ENDED && replay_run_to(run, run->flags.until) ? json_null() : NULL;
        step_edited(run, sim);
    }
    return describe_difference(&difference, playback_tick(playback));
}

bool replay_edited(ReplayRun *run)
{
    Tick start = replay_edited_start(run);
    Reload *edited = replay_run_to(run, start) && make_reloads_that_are_due(run) ? load_edited(run) : NULL;
    if (!edited)
        return false;

    uint32_t restarted = 0;
    Sim *sim = fork_edited(run, edited, &restarted);
    json_t *difference = find_difference(run, sim);
    bool is_alike = json_is_null(difference);
    if (difference)
        json_object_set_new(run->report, "edited",
                            json_pack("{sI si so so?}", "first_tick", (json_int_t)start, "restarted", restarted,
                                      "difference", difference, "explanation", replay_explain(run, sim)));
    sim_destroy(sim);
    reload_destroy(edited);
    return is_alike;
}
