#include "server/store/playback.h"

#include "server/store/sources.h"

bool playback_open(Playback *playback, const Archive *archive, uint32_t state, Kernel kernel, Executor *executor)
{
    Moment *moment = &playback->moment;
    *playback = (Playback){.kernel = kernel, .diverged_at = TICK_NEVER};
    if (!moment_load(moment, archive, state, kernel, executor, &playback->problem))
        return false;
    playback->sim = moment_restore(moment, &playback->start, &playback->problem);
    playback->verified_to = moment->label.tick;
    playback->is_altered = moment->is_untrusted && playback->start.is_transplanted;
    tape_init(&playback->tape, archive, (TapePlace){.part = state, .tick = moment->label.tick},
              moment->edition->content->settings.max_players);
    return playback->sim != NULL;
}

void playback_release(Playback *playback)
{
    tape_release(&playback->tape);
    sim_destroy(playback->sim);
    moment_release(&playback->moment);
}

static void compare_hash(Playback *playback)
{
    if (playback->is_altered)
        return;
    playback->hashes++;
    if (playback->diverged_at != TICK_NEVER)
        return;
    if (sim_spot_check(playback->sim) == playback->tape.hash)
        playback->verified_to = playback_tick(playback);
    else
        playback->diverged_at = playback_tick(playback);
}

static bool reload_content(Playback *playback, const Part *part)
{
    Moment *moment = &playback->moment;
    ContentRequest request;
    Bundle files = {0};
    if (!sources_read_content(part, playback->kernel, &request, &files, &moment->arena, &playback->problem))
        return false;

    Reload *reload = reload_prepare(moment->edition, &moment->baked, &request, &files);
    Edition *edition = reload->edition;
    bool fits = reload->verdict == RELOAD_FITS;
    if (fits) {
        sim_reload(playback->sim, edition->content, &edition->level, &reload->pairing);
        reload->edition = moment->edition;
        moment->edition = edition;
        moment->request = request;
        playback->reloads++;
    } else {
        problem_set(&playback->problem, "this npcd cannot make the reload at tick %llu: %s",
                    (unsigned long long)part->label.tick,
                    reload->verdict == RELOAD_HAS_ERRORS ? diagnostics_first_error(&reload->diagnostics)
                                                         : reload->changes.need_restart.items[0]);
    }
    reload_destroy(reload);
    return fits;
}

PlaybackResult playback_advance(Playback *playback, Executor *executor)
{
    Tape *tape = &playback->tape;
    TapeItem item;
    while ((item = tape_read(tape)) == TAPE_HASH)
        compare_hash(playback);

    switch (item) {
    case TAPE_STEP:
        sim_step(playback->sim, tape_inputs(tape), executor);
        while (tape_read_hash(tape))
            compare_hash(playback);
        return PLAYBACK_STEPPED;
    case TAPE_RELOAD:
        return reload_content(playback, tape->reload) ? PLAYBACK_RELOADED : PLAYBACK_FAILED;
    case TAPE_END:
        return PLAYBACK_ENDED;
    default:
        playback->problem = tape->problem;
        return PLAYBACK_FAILED;
    }
}
