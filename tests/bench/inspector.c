/*
 * What an open inspector adds to the tick. A thread asks over loopback for what the page does, as often as it does.
 *
 * The page is open and closed by turns, a second at a time, so that the machine's moods fall on both alike.
 */
#include "server/admin/admin.h"
#include "server/host/pacer.h"
#include "tests/bench/bench.h"
#include "tests/bench/real_time.h"
#include "tests/support/kept.h"
#include "tests/support/scenes.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define VIEW "/v1/view?limit=5000&since=0&minds=true"
#define TOTAL "{\"total\":"
#define CLOSE_UP VIEW "&min_x=200&max_x=290&min_z=200&max_z=260&sights=true"

enum {
    NPCS = 20000,
    TOWN_SIDE = 512,
    SETTLING_TICKS = 150,
    TURNS = 40,
    TICKS_PER_TURN = 30,
    AGENT_EVERY_MS = 250,
    STATUS_EVERY_MS = 1000
};

typedef struct {
    Address address;
    const char *view; /* with NULL it asks for nothing, which shows the benchmark's own noise */
    atomic_bool is_open, should_stop, has_stopped;
    uint64_t bytes;
    uint32_t agents_in_view; /* in the latest view */
} Page;

static void get(Page *page, int connection, const char *route)
{
    char text[(1 << 16) + 1] = {0};
    int length = snprintf(text, sizeof text, "GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", route);
    bool is_sent = write(connection, text, (size_t)length) == length;
    assert(is_sent);

    /* The only line of a body is its last, and a header's lines end with a carriage return too. */
    for (char last[2] = {0}; last[0] != '}' || last[1] != '\n';) {
        ssize_t count = read(connection, text, sizeof text - 1);
        assert(count > 0 && (last[1] != 0 || strncmp(text, "HTTP/1.1 200", strlen("HTTP/1.1 200")) == 0));
        const char *total = memmem(text, (size_t)count, TOTAL, strlen(TOTAL));
        if (total)
            page->agents_in_view = (uint32_t)strtoul(total + strlen(TOTAL), NULL, 10);
        last[0] = (char)(count > 1 ? text[count - 2] : last[1]);
        last[1] = text[count - 1];
        page->bytes += (uint64_t)count;
    }
}

/* As server/inspector/model/feeds.js has it. */
static uint64_t pause_ms_after(const Page *page)
{
    return (uint64_t)fmin(fmax(70.0, 0.6 * page->agents_in_view), 1000.0);
}

static void browse(void *context)
{
    Page *page = context;
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    int failed = connect(connection, (struct sockaddr *)&page->address.socket, sizeof page->address.socket);
    assert(!failed);

    uint64_t view_ms = 0, agent_ms = 0, status_ms = 0;
    for (uint64_t open_ms = 0; !atomic_load(&page->should_stop);) {
        uint64_t began_ms = uv_hrtime() / 1000000;
        bool is_open = atomic_load(&page->is_open);
        is_open &= page->view != NULL;
        if (is_open && open_ms >= view_ms) {
            get(page, connection, page->view);
            view_ms = open_ms + pause_ms_after(page);
        }
        if (is_open && open_ms >= agent_ms) {
            get(page, connection, "/v1/agent?id=1");
            agent_ms = open_ms + AGENT_EVERY_MS;
        }
        if (is_open && open_ms >= status_ms) {
            get(page, connection, "/v1/status");
            status_ms = open_ms + STATUS_EVERY_MS;
        }
        uv_sleep(2);
        open_ms += is_open ? uv_hrtime() / 1000000 - began_ms : 0;
    }
    close(connection);
    atomic_store(&page->has_stopped, true);
}

/* By whether the page is open. */
typedef struct {
    double ticks_ms[2][TURNS / 2 * TICKS_PER_TURN];
    uint32_t counts[2];
    double serving_s;
    uint64_t late_ticks;
} Costs;

static Costs take_turns(Kept *kept, Admin *admin, Page *page)
{
    Costs costs = {0};
    Pacer pacer;
    pacer_init(&pacer, kept->sim->world->def.tick_rate, uv_hrtime());
    for (int tick = 0; tick < TURNS * TICKS_PER_TURN; tick++) {
        bool is_open = tick / TICKS_PER_TURN % 2 == 1;
        atomic_store(&page->is_open, is_open);
        costs.serving_s += bench_serve_until(&kept->loop, pacer_deadline_ns(&pacer));
        if (!is_open && admin->lookout.asked_ns != 0) {
            ai_drop_journals(kept->sim->ai);
            lookout_release(&admin->lookout);
        }

        uint64_t began_ns = uv_hrtime();
        admin_before_tick(admin);
        sim_step(kept->sim, (Inputs){0}, kept->executor);
        admin_after_tick(admin);
        uint64_t now_ns = uv_hrtime();
        costs.ticks_ms[is_open][costs.counts[is_open]++] = (double)(now_ns - began_ns) / 1e6;
        pacer_finish_tick(&pacer, now_ns, now_ns - began_ns);
    }
    costs.late_ticks = pacer.late_ticks;
    return costs;
}

static json_t *watch(Kept *kept, Admin *admin, Page *page)
{
    uv_thread_t thread;
    int failed = uv_thread_create(&thread, browse, page);
    assert(!failed);
    Costs costs = take_turns(kept, admin, page);
    atomic_store(&page->should_stop, true);
    while (!atomic_load(&page->has_stopped))
        uv_run(&kept->loop, UV_RUN_NOWAIT);
    uv_thread_join(&thread);

    double closed_ms = bench_percentile(costs.ticks_ms[false], costs.counts[false], 50);
    double open_ms = bench_percentile(costs.ticks_ms[true], costs.counts[true], 50);
    double serving_ms = costs.serving_s * 1e3 / costs.counts[true];
    json_t *figures = json_object();
    bench_set(figures, "closed_median_tick_ms", closed_ms);
    bench_set(figures, "open_median_tick_ms", open_ms);
    bench_set(figures, "serving_ms_per_tick", serving_ms);
    bench_set(figures, "percent_added", 100.0 * ((open_ms + serving_ms) / closed_ms - 1.0));
    bench_set(figures, "agents_in_view", page->agents_in_view);
    bench_set(figures, "late_ticks", (double)costs.late_ticks);
    bench_set(figures, "kb_per_s", (double)page->bytes / 1e3 / (TURNS / 2.0));
    return figures;
}

json_t *bench_inspector(void)
{
    Bundle files;
    ContentRequest request = kept_wanderers(NPCS, TOWN_SIDE, &files);

    Kept kept;
    kept_open(&kept, &request, &files, &(KeepingOptions){0}, 0);
    Admin *admin = memory_alloc(1, sizeof *admin);
    admin_survey(admin, &kept.baked);
    admin_take_world(admin, kept.sim, request.world_path);
    Address address;
    Problem problem;
    Http *http = address_parse("127.0.0.1:0", &address, &problem)
                     ? http_open(&kept.loop, &address, admin_answer, admin, &problem)
                     : NULL;
    assert(http);
    for (int tick = 0; tick < SETTLING_TICKS; tick++)
        kept_step(&kept, (Inputs){0});

    json_t *result = json_object();
    json_object_set_new(result, "never_open", watch(&kept, admin, &(Page){address}));
    json_object_set_new(result, "whole_level", watch(&kept, admin, &(Page){address, VIEW}));
    json_object_set_new(result, "close_up", watch(&kept, admin, &(Page){address, CLOSE_UP}));
    json_object_set_new(result, "with_paths", watch(&kept, admin, &(Page){address, CLOSE_UP "&paths=true"}));
    http_close(http);
    uv_run(&kept.loop, UV_RUN_DEFAULT);
    http_destroy(http);
    admin_release(admin);
    free(admin);
    kept_close(&kept);
    return result;
}
