#include "tests/unit/test.h"

#include "server/host/log_limit.h"
#include "server/host/pacer.h"
#include "server/host/server.h"
#include "server/host/thread_pool.h"

#define NS_PER_MS UINT64_C(1000000)

TEST(ticks_that_each_start_late_do_not_drift)
{
    Pacer pacer;
    pacer_init(&pacer, 30, 5);
    for (int tick = 0; tick < 30 * 3600; tick++)
        pacer_finish_tick(&pacer, pacer_deadline_ns(&pacer) + 20 * NS_PER_MS, 1);
    ck_assert_uint_eq(pacer_deadline_ns(&pacer), 5 + 3600 * NS_PER_S);
    ck_assert_uint_eq(pacer.late_ticks, 0);
}

static uint32_t ticks_due_by(Pacer *pacer, uint64_t now_ns)
{
    uint32_t count = 0;
    for (; pacer_deadline_ns(pacer) <= now_ns; count++)
        pacer_finish_tick(pacer, now_ns, 1);
    return count;
}

TEST(a_short_stall_is_made_up_and_a_long_one_is_written_off)
{
    Pacer pacer;
    pacer_init(&pacer, 100, 0);
    ck_assert_uint_eq(ticks_due_by(&pacer, 35 * NS_PER_MS), 4);
    ck_assert_uint_eq(pacer.skipped_ticks, 0);

    ck_assert_uint_eq(ticks_due_by(&pacer, 10005 * NS_PER_MS), 1 + PACER_MAX_CATCH_UP_TICKS);
    ck_assert_uint_eq(pacer.ticks + pacer.skipped_ticks, 1001);
    ck_assert_uint_eq(pacer_deadline_ns(&pacer), 10010 * NS_PER_MS);
}

TEST(percentiles_cover_the_last_300_ticks)
{
    Pacer pacer;
    pacer_init(&pacer, 30, 0);
    ck_assert_float_eq(pacer_percentile_ms(&pacer, 50), 0.0f);
    pacer_finish_tick(&pacer, 0, 5000 * NS_PER_MS);
    for (uint64_t ms = 1; ms <= 300; ms++)
        pacer_finish_tick(&pacer, 0, ms * NS_PER_MS);
    ck_assert_float_eq_tol(pacer_percentile_ms(&pacer, 50), 150.0f, 0.01f);
    ck_assert_float_eq_tol(pacer_percentile_ms(&pacer, 99), 297.0f, 0.01f);
}

static void add_one(void *context, Chunk rows)
{
    for (uint32_t i = rows.begin; i < rows.end; i++)
        ((uint32_t *)context)[i]++;
}

TEST(the_pool_runs_every_row_of_every_job_once)
{
    enum { ROWS = 1001, JOBS = 2000 };
    uint32_t counts[ROWS] = {0};
    Executor *pool = thread_pool_create(4);
    ck_assert_uint_eq(pool->workers, 4);
    for (uint32_t job = 0; job < JOBS; job++)
        parallel_for(pool, ROWS, 1 + job % 300, add_one, counts);
    thread_pool_destroy(pool);
    for (uint32_t i = 0; i < ROWS; i++)
        EXPECT(counts[i] == JOBS, "row %u ran %u times", i, counts[i]);
}

TEST(a_flood_of_like_lines_is_thinned_and_costs_other_lines_nothing)
{
    static const char FORMATS[2 * LOG_KINDS] = "";
    LogLimit limit = {0};
    uint32_t allowed = 0;
    for (uint32_t ms = 0; ms <= 10000; ms++) {
        double now_s = 500.0 + ms / 1000.0;
        allowed += log_limit_allows(&limit, "flood", now_s);
        ck_assert(log_limit_allows(&limit, &FORMATS[ms % COUNT_OF(FORMATS)], now_s));
    }
    ck_assert_uint_eq(allowed, LOG_BURST_LINES + 10 * LOG_LINES_PER_S);
}

TEST(a_server_is_live_unless_it_should_have_ticked_and_has_not)
{
    Server server = {.stage = SERVER_RUNNING, .last_turn_ns = uv_hrtime() - 6 * NS_PER_S};
    ck_assert(!server_is_live(&server));
    server.stage = SERVER_WAITING;
    ck_assert(server_is_live(&server));
    server = (Server){.stage = SERVER_DRAINING, .last_turn_ns = uv_hrtime()};
    ck_assert(server_is_live(&server));
}
