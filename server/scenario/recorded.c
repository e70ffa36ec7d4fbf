#include "server/scenario/recorded.h"

#include "server/scenario/verbs.h"
#include "server/sim/difference.h"
#include "server/store/level_file.h"
#include "server/store/sources.h"

static bool replay_to(Playback *playback, Tick tick, Executor *executor, Problem *problem)
{
    if (tick < playback_tick(playback))
        return problem_set(problem, "it begins at tick %llu; give a later one",
                           (unsigned long long)playback_tick(playback));
    while (playback_tick(playback) < tick || tape_is_at_reload(&playback->tape)) {
        PlaybackResult result = playback_advance(playback, executor);
        if (result == PLAYBACK_ENDED)
            return problem_set(problem, "it ends at tick %llu; give an earlier one",
                               (unsigned long long)playback_tick(playback));
        if (result == PLAYBACK_FAILED)
            return problem_set(problem, "%s", playback->problem.text);
    }
    return true;
}

static bool open_moment(Recorded *recorded, const RecordingChoice *choice, Bundle *bundle, Executor *executor,
                        Problem *problem)
{
    Archive *archive = &recorded->archive;
    Playback *playback = &recorded->playback;
    Bytes file;
    if (!bundle_get(bundle, choice->file, &file, problem))
        return false;
    if (!archive_open(archive, file) || archive->condition == ARCHIVE_IS_DAMAGED)
        return problem_set(problem, "%s", archive->problem.text);

    bool has_tick = choice->tick != TICK_NEVER;
    if (!playback_open(playback, archive, archive_state_for(archive, has_tick ? choice->tick : 0), KERNEL_AUTO,
                       executor))
        return problem_set(problem, "%s", playback->problem.text);
    if (!replay_to(playback, has_tick ? choice->tick : playback_tick(playback), executor, problem))
        return false;

    Moment *moment = &playback->moment;
    moment_take(moment, playback->sim);
    recorded->origin = (ScenarioOrigin){&moment->request, moment->edition->content, playback->sim->world, recorded};
    return true;
}

/* The recorded files hide any on the disk that have their names. */
static Bundle *gather_files(Recorded *recorded, const Bundle *bundle)
{
    const Bundle *stored = &recorded->playback.moment.edition->bundle;
    recorded->files.source = bundle->source;
    for (uint32_t i = 0; i < stored->files.count; i++)
        bundle_add(&recorded->files, stored->files.items[i].path, stored->files.items[i].bytes);
    return &recorded->files;
}

static bool share_level(Recorded *recorded, Diagnostics *diagnostics)
{
    const Moment *moment = &recorded->playback.moment;
    const Scenario *scenario = recorded->scenario;
    if (!level_share(&scenario->content->level, &moment->baked, &recorded->level, diagnostics))
        return false;

    Changes changes = {0};
    changes_find_in_places(&changes, &moment->edition->level.places, &recorded->level.places);
    recorded->is_baked_alike =
        changes.need_restart.count == 0 ||
        diagnostics_error(diagnostics, scenario->at, "%s, and the recording's level is baked already; add 'world:'",
                          changes.need_restart.items[0]);
    changes_release(&changes);
    return recorded->is_baked_alike;
}

static bool load_level(Recorded *recorded, Bundle *bundle, Executor *executor, Diagnostics *diagnostics)
{
    if (!recorded->scenario->world_name)
        return share_level(recorded, diagnostics);
    if (!level_load(&recorded->scenario->content->level, bundle, executor, NULL, &recorded->level, diagnostics))
        return false;
    recorded->is_baked_alike = levels_are_baked_alike(&recorded->playback.moment.baked, &recorded->level);
    return true;
}

static void warn_of_drift(const Recorded *recorded, Location at, Diagnostics *diagnostics)
{
    const Playback *playback = &recorded->playback;
    if (playback->diverged_at != TICK_NEVER)
        diagnostics_warning(diagnostics, at,
                            "this npcd departs from the recording by tick %llu, so the start is not what happened; "
                            "start at a tick that has a state, as npcd replay --list gives them",
                            (unsigned long long)playback->diverged_at);

    Carried carried;
    sim_destroy(moment_carry(&playback->moment, recorded->scenario->content, &recorded->level, recorded->is_baked_alike,
                             &carried, &(Problem){0}));
    const Carried *first = playback->start.is_transplanted ? &playback->start : &carried;
    if (first->is_transplanted)
        diagnostics_warning(diagnostics, at, "every brain starts afresh, as %s; to keep them, record it again",
                            first->reason.text);
}

static bool load(Recorded *recorded, const ScenarioSource *source, Bundle *bundle, Executor *executor,
                 Diagnostics *diagnostics)
{
    RecordingChoice choice;
    Problem problem;
    if (!source_read_recording(source, bundle, &choice, diagnostics))
        return false;
    if (!open_moment(recorded, &choice, bundle, executor, &problem))
        return diagnostics_error(diagnostics, choice.at, "cannot start from %s: %s", choice.file, problem.text);

    Bundle *files = yaml_find(source->root, "world") ? bundle : gather_files(recorded, bundle);
    recorded->scenario = scenario_load(source, &SCENARIO_VOCABULARY, &recorded->origin, files, diagnostics);
    if (!recorded->scenario || !load_level(recorded, files, executor, diagnostics) ||
        !content_bind(recorded->scenario->content, &recorded->level, diagnostics) ||
        !sim_check(recorded->scenario->content, &recorded->level, diagnostics))
        return false;
    warn_of_drift(recorded, choice.at, diagnostics);
    return true;
}

Recorded *recorded_load(const ScenarioSource *source, Bundle *bundle, Executor *executor, Diagnostics *diagnostics)
{
    Recorded *recorded = memory_alloc(1, sizeof *recorded);
    if (load(recorded, source, bundle, executor, diagnostics))
        return recorded;
    recorded_destroy(recorded);
    return NULL;
}

void recorded_destroy(Recorded *recorded)
{
    if (!recorded)
        return;
    level_release(&recorded->level);
    scenario_destroy(recorded->scenario);
    bundle_release(&recorded->files);
    playback_release(&recorded->playback);
    archive_release(&recorded->archive);
    free(recorded);
}

Sim *recorded_begin(const Recorded *recorded, const Content *content)
{
    return moment_carry(&recorded->playback.moment, content, &recorded->level, recorded->is_baked_alike, &(Carried){0},
                        &(Problem){0});
}

void recorded_players_init(RecordedPlayers *players, const Recorded *recorded, Tick first_tick)
{
    *players = (RecordedPlayers){recorded, first_tick, .has_ended = !recorded};
    if (recorded)
        tape_init(&players->tape, &recorded->archive, recorded->playback.tape.place,
                  recorded->playback.tape.max_players);
}

static void stop_players(const RecordedPlayers *players, Sim *sim)
{
    for (uint32_t player = 0; player < min_u32(sim->players.table.rows, players->tape.max_players); player++) {
        uint32_t slot = sim->players.avatar[player].slot;
        if (entities_exists(&sim->world->entities, sim->players.avatar[player]))
            sim_apply(sim, &(Input){INPUT_STEER, player, .yaw = sim->world->entities.yaw[slot],
                                    .gait = sim->world->poses.gait[slot]});
    }
}

/* As far behind the run's present as it was behind the recording's. */
static Tick retime_seen(Tick seen, Tick recorded_now, uint32_t recorded_rate, const World *world)
{
    if (seen == 0 || seen >= recorded_now)
        return 0;
    Tick lag_ticks = (recorded_now - seen) * world->def.tick_rate / recorded_rate;
    return lag_ticks < world_tick(world) ? world_tick(world) - lag_ticks : 1;
}

/* The tick of this run at which the input of a recorded tick was given. */
static Tick retime_input(const RecordedPlayers *players, Tick tick, const World *world)
{
    const Playback *playback = &players->recorded->playback;
    uint32_t recorded_rate = playback->moment.edition->content->settings.tick_rate;
    if (tick < playback->tape.place.tick)
        return tick;
    Tick elapsed = tick - playback->tape.place.tick;
    return players->first_tick + (elapsed * world->def.tick_rate + recorded_rate - 1) / recorded_rate;
}

static void act_one_tick(RecordedPlayers *players, Sim *sim)
{
    Tape *tape = &players->tape;
    Tick recorded_now = tape->place.tick;
    TapeItem item = tape_read(tape);
    while (item == TAPE_HASH)
        item = tape_read(tape);
    players->has_ended = item != TAPE_STEP;
    if (players->has_ended) {
        stop_players(players, sim);
        return;
    }

    const Edition *before = players->recorded->playback.moment.edition;
    for (uint32_t i = 0; i < tape->inputs.count; i++) {
        Input *input = &tape->inputs.items[i];
        input_renumber(input, before->content, &before->level, sim);
        input->deed.seen = retime_seen(input->deed.seen, recorded_now, before->content->settings.tick_rate, sim->world);
        if (input->kind == INPUT_REPLY)
            input->talk.said_at = retime_input(players, input->talk.said_at, sim->world);
        sim_apply(sim, input);
    }
}

void recorded_players_act(RecordedPlayers *players, Sim *sim)
{
    if (players->has_ended)
        return;
    const Playback *playback = &players->recorded->playback;
    uint32_t recorded_rate = playback->moment.edition->content->settings.tick_rate;
    Tick run_tick = world_tick(sim->world) - players->first_tick;
    Tick due = playback->tape.place.tick + run_tick * recorded_rate / sim->world->def.tick_rate;
    while (!players->has_ended && players->tape.place.tick <= due)
        act_one_tick(players, sim);
}
