#include "server/host/trainer.h"

#include "server/host/fault_log.h"
#include "server/host/files.h"
#include "server/host/log.h"
#include "server/host/thread_pool.h"
#include "server/sim/edition.h"
#include "server/store/level_file.h"

#include <signal.h>
#include <stdio.h>

enum {
    TEND_EVERY_MS = 250,
    SLICE_NS = 20000000, /* of a long turn; between two, the loop sees to signals and sockets */
};

typedef struct {
    Edition *edition;
    Level baked;
    Executor *executor;
    Content content; /* the edition's, but for the seed */
    Sim *sim;
    FaultLog faults;
    uint32_t ticks_left; /* of the turn */
    uint64_t episodes, ticks;

    LinkPort *port;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_idle_t busy;
    uv_signal_t signals[2];
} Trainer;

static void reset(Trainer *trainer, uint64_t seed)
{
    sim_destroy(trainer->sim);
    trainer->content.settings.seed = seed;
    trainer->sim = sim_create_empty(&trainer->content, &trainer->edition->level, (SimRoom){0});
    sim_populate(trainer->sim);
    trainer->episodes++;
}

static void run_ticks(Trainer *trainer, LinkServer *link)
{
    uint64_t stop_ns = uv_hrtime() + SLICE_NS;
    do {
        sim_step(trainer->sim, (Inputs){0}, trainer->executor);
        fault_log_update(&trainer->faults, trainer->sim);
        trainer->ticks++;
        if (--trainer->ticks_left > 0)
            link_send(link);
        else
            link_end_turn(link, trainer->sim);
    } while (trainer->ticks_left > 0 && uv_hrtime() < stop_ns);
}

static void begin_turn(Trainer *trainer, LinkServer *link)
{
    Inputs inputs = link_take_inputs(link);
    for (uint32_t i = 0; i < inputs.count; i++)
        sim_apply(trainer->sim, &inputs.items[i]);

    LinkTurn turn;
    if (!link_take_turn(link, &turn)) {
        link_wait(link);
    } else if (turn.resets) {
        reset(trainer, turn.seed);
        link_end_turn(link, trainer->sim);
    } else {
        trainer->ticks_left = turn.ticks;
    }
}

static void on_busy(uv_idle_t *idle);

static void serve(void *context)
{
    Trainer *trainer = context;
    LinkServer *link = link_port_server(trainer->port);
    if (trainer->ticks_left > 0 && !link_keep_turn(link))
        trainer->ticks_left = 0;
    if (trainer->ticks_left == 0)
        begin_turn(trainer, link);
    if (trainer->ticks_left > 0)
        run_ticks(trainer, link);
    link_port_tend(trainer->port);
    if (trainer->ticks_left > 0 || link_has_work(link))
        uv_idle_start(&trainer->busy, on_busy);
    else
        uv_idle_stop(&trainer->busy);
}

static void on_busy(uv_idle_t *idle)
{
    serve(idle->data);
}

static void on_timer(uv_timer_t *timer)
{
    serve(timer->data);
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    Trainer *trainer = handle->data;
    link_shut_down(link_port_server(trainer->port), NULL);
    link_port_close(trainer->port);
    uv_close((uv_handle_t *)&trainer->timer, NULL);
    uv_close((uv_handle_t *)&trainer->busy, NULL);
    for (size_t i = 0; i < COUNT_OF(trainer->signals); i++)
        uv_close((uv_handle_t *)&trainer->signals[i], NULL);
}

static void start(Trainer *trainer)
{
    static const int SIGNALS[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        uv_signal_init(&trainer->loop, &trainer->signals[i]);
        trainer->signals[i].data = trainer;
        uv_signal_start(&trainer->signals[i], on_signal, SIGNALS[i]);
    }
    uv_idle_init(&trainer->loop, &trainer->busy);
    uv_timer_init(&trainer->loop, &trainer->timer);
    trainer->busy.data = trainer;
    trainer->timer.data = trainer;
    uv_timer_start(&trainer->timer, on_timer, TEND_EVERY_MS, TEND_EVERY_MS);
    link_port_start(trainer->port, trainer->sim, true, serve, trainer);

    const Address *address = link_port_address(trainer->port);
    printf("npcd is waiting for a trainer on tcp://%s:%u\n", address->host, address->port);
    fflush(stdout);
}

static bool load(Trainer *trainer, const ContentRequest *request)
{
    Diagnostics diagnostics = {0};
    Edition *edition = trainer->edition = edition_load(request, &(Bundle){.source = file_read}, &diagnostics);
    if (edition->content) {
        trainer->executor = thread_pool_create(edition->content->settings.threads);
        if (level_load(&edition->content->level, &edition->bundle, trainer->executor, NULL, &trainer->baked,
                       &diagnostics) &&
            edition_bind(edition, &trainer->baked, &diagnostics)) {
            trainer->content = *edition->content;
            trainer->sim = sim_create(&trainer->content, &edition->level, &diagnostics);
        }
    }
    log_diagnostics(&diagnostics);
    diagnostics_release(&diagnostics);
    return trainer->sim != NULL;
}

bool trainer_run(const ContentRequest *request, const LinkOptions *options)
{
    Trainer trainer = {0};
    signal(SIGPIPE, SIG_IGN);
    int failed = uv_loop_init(&trainer.loop);
    assert(!failed);

    Problem problem;
    trainer.port = link_port_open(options, &trainer.loop, &problem);
    bool is_ready = trainer.port && load(&trainer, request);
    if (!trainer.port)
        log_failure("%s", problem.text);
    if (is_ready)
        start(&trainer);
    else
        link_port_close(trainer.port);
    uv_run(&trainer.loop, UV_RUN_DEFAULT);
    if (is_ready)
        log_info("stopped after %llu resets and %llu ticks", (unsigned long long)trainer.episodes,
                 (unsigned long long)trainer.ticks);

    link_port_destroy(trainer.port);
    sim_destroy(trainer.sim);
    edition_destroy(trainer.edition);
    level_release(&trainer.baked);
    thread_pool_destroy(trainer.executor);
    uv_loop_close(&trainer.loop);
    return is_ready;
}
