#include "server/host/viewer.h"

#include "server/admin/admin.h"
#include "server/host/credentials.h"
#include "server/host/log.h"

#include <signal.h>
#include <stdio.h>

/* The loop gets a turn after each slice, so that a long seek can be watched, and sent elsewhere. */
enum { TURN_MS = 4, SLICE_NS = 30000000 };

typedef struct {
    const ViewerDef *def;
    Playback playback;
    Admin admin;
    Reel reel;
    Http *http;
    bool has_failed;

    uv_loop_t loop;
    uv_timer_t timer;
    uv_signal_t signals[2];
    uint64_t last_turn_ns;
    double ticks_owed;
} Viewer;

static void finish(Viewer *viewer)
{
    if (uv_is_closing((uv_handle_t *)&viewer->timer))
        return;
    viewer->admin.sim = NULL;
    http_close(viewer->http);
    uv_close((uv_handle_t *)&viewer->timer, NULL);
    for (size_t i = 0; i < COUNT_OF(viewer->signals); i++)
        uv_close((uv_handle_t *)&viewer->signals[i], NULL);
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    finish(handle->data);
}

/* Going back and forth under one content must not make the page load the level again. */
static void show(Viewer *viewer)
{
    Playback *playback = &viewer->playback;
    uint64_t content = archive_last_before(viewer->def->archive, PART_CONTENT, playback->tape.place.part);
    admin_take_world(&viewer->admin, playback->sim, playback->moment.request.world_path);
    viewer->admin.edition = (uint64_t)viewer->def->archive->parts.items[0].label.date << 20 | content;
}

static bool open_at(Viewer *viewer, Tick tick)
{
    const ViewerDef *def = viewer->def;
    playback_release(&viewer->playback);
    if (playback_open(&viewer->playback, def->archive, archive_state_for(def->archive, tick), def->kernel,
                      def->executor)) {
        show(viewer);
        return true;
    }
    log_failure("%s: %s", def->path, viewer->playback.problem.text);
    viewer->has_failed = true;
    return false;
}

/* False at the end. */
static bool step(Viewer *viewer)
{
    Playback *playback = &viewer->playback;
    Admin *admin = &viewer->admin;
    PlaybackResult result = PLAYBACK_RELOADED;
    while (result == PLAYBACK_RELOADED && playback_tick(playback) < viewer->reel.last_tick) {
        admin_before_tick(admin);
        result = playback_advance(playback, viewer->def->executor);
        if (result == PLAYBACK_RELOADED)
            show(viewer);
    }
    if (playback->diverged_at < viewer->reel.diverged_at)
        viewer->reel.diverged_at = playback->diverged_at;
    if (result == PLAYBACK_STEPPED) {
        admin_after_tick(admin);
        return true;
    }

    if (result == PLAYBACK_FAILED) {
        log_error("%s", playback->problem.text);
        viewer->reel.last_tick = playback_tick(playback);
    }
    admin->control.is_paused = true;
    admin->control.steps_left = 0;
    return false;
}

static void seek(Viewer *viewer, uint64_t until_ns)
{
    Reel *reel = &viewer->reel;
    const Archive *archive = viewer->def->archive;
    Tick now = playback_tick(&viewer->playback);
    Tick nearest_state = archive->parts.items[archive_state_for(archive, reel->seeking)].label.tick;
    if ((reel->seeking < now || nearest_state > now + 1) && !open_at(viewer, reel->seeking)) {
        finish(viewer);
        return;
    }

    bool can_go_on = true;
    viewer->admin.control.ignores_breakpoints = true;
    while (can_go_on && playback_tick(&viewer->playback) < reel->seeking && uv_hrtime() < until_ns)
        can_go_on = step(viewer);
    viewer->admin.control.ignores_breakpoints = false;
    if (!can_go_on || playback_tick(&viewer->playback) == reel->seeking)
        reel->seeking = TICK_NEVER;
}

static void on_turn(uv_timer_t *timer)
{
    Viewer *viewer = timer->data;
    const Control *control = &viewer->admin.control;
    uint64_t now_ns = uv_hrtime();
    double ticks_per_s = viewer->playback.sim->world->def.tick_rate * (double)control_speed(control);
    viewer->ticks_owed += (double)(now_ns - viewer->last_turn_ns) / 1e9 * ticks_per_s;
    viewer->last_turn_ns = now_ns;
    if (viewer->reel.seeking != TICK_NEVER) {
        seek(viewer, now_ns + SLICE_NS);
    } else {
        while (viewer->ticks_owed >= 1.0 && control_wants_tick(control) && uv_hrtime() < now_ns + SLICE_NS &&
               step(viewer))
            viewer->ticks_owed -= 1.0;
    }

    /* What it could not do, or was not asked to, is not caught up with. */
    viewer->ticks_owed = fmin(viewer->ticks_owed, 1.0);
}

static bool open_port(Viewer *viewer, Address *address)
{
    Problem problem;
    if (address_parse(viewer->def->address, address, &problem) &&
        credentials_read_admin_tokens(viewer->def->token_file, &viewer->admin.access.tokens, &problem))
        viewer->http = http_open(&viewer->loop, address, admin_answer, &viewer->admin, &problem);
    if (!viewer->http) {
        log_failure("%s", problem.text);
        return false;
    }
    viewer->admin.access.is_public = !address_is_loopback(address);
    return true;
}

static void start(Viewer *viewer)
{
    static const int SIGNALS[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        uv_signal_init(&viewer->loop, &viewer->signals[i]);
        viewer->signals[i].data = viewer;
        uv_signal_start(&viewer->signals[i], on_signal, SIGNALS[i]);
    }
    uv_timer_init(&viewer->loop, &viewer->timer);
    viewer->timer.data = viewer;
    viewer->last_turn_ns = uv_hrtime();
    uv_timer_start(&viewer->timer, on_turn, TURN_MS, TURN_MS);
}

bool viewer_run(const ViewerDef *def)
{
    const Archive *archive = def->archive;
    Viewer *viewer = memory_alloc(1, sizeof *viewer);
    viewer->def = def;
    viewer->reel = (Reel){
        def->path,  archive,   archive->parts.items[archive_state_for(archive, 0)].label.tick, tape_last_tick(archive),
        def->start, TICK_NEVER};
    viewer->admin.reel = &viewer->reel;
    viewer->admin.control.is_paused = true;
    signal(SIGPIPE, SIG_IGN);
    int failed = uv_loop_init(&viewer->loop);
    assert(!failed);

    Address address;
    bool has_started = open_at(viewer, def->start == TICK_NEVER ? 0 : def->start) && open_port(viewer, &address);
    if (has_started) {
        admin_survey(&viewer->admin, &viewer->playback.moment.baked);
        start(viewer);
        printf("Open http://%s:%u to watch %s, and press Ctrl-C here to stop.\n", address_to_reach(&address),
               address.port, def->path);
        fflush(stdout);
        uv_run(&viewer->loop, UV_RUN_DEFAULT);
    }

    bool is_done = has_started && !viewer->has_failed;
    http_destroy(viewer->http);
    admin_release(&viewer->admin);
    playback_release(&viewer->playback);
    uv_loop_close(&viewer->loop);
    free(viewer);
    return is_done;
}
