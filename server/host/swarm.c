/*
 * The swarm's loop. The bots take their frames in turn, spread evenly over a frame's time, as real players' would be.
 * Between turns it reads whichever sockets have something, so that arrivals are timed far more finely than a frame.
 * It naps, and is not woken by each datagram: on one machine those wakings would be charged to the server.
 */
#include "server/host/swarm.h"

#include "server/host/relay.h"
#include "server/host/swarm_member.h"
#include "server/net/net.h"

#include <errno.h>
#include <signal.h>
#include <sodium.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

#define NS_PER_S 1e9
#define NAP_S 0.002
#define FRAME_S (1.0 / BOT_FRAME_RATE)
#define LAG_PERCENTILE 99.0

enum {
    MOST_TURNS = 128, /* between readings; the smallest socket buffer holds their inputs */
    MOST_READY = 256,
    SPARE_FILES = 16,
};

typedef struct {
    SwarmCommons commons;
    Member *members;
    Relay *relay; /* NULL if the link is perfect */
    sigset_t signals;
    uint64_t origin_ns;
    uint64_t next_turn;
    double next_progress_s;
} Swarm;

bool swarm_has_kept_up(const Histogram *lag_ms)
{
    return histogram_percentile(lag_ms, LAG_PERCENTILE) <= SWARM_TOLERABLE_LAG_MS;
}

bool swarm_report_is_sound(const SwarmReport *report)
{
    return swarm_has_kept_up(&report->measures[MEASURE_LAG_MS]) && report->link_mishaps == 0;
}

const char *swarm_close_name(uint32_t code)
{
    static const char *const OWN_NAMES[SWARM_CLOSE_CODES] = {
        [NPCD_CLOSE_NO_ANSWER] = "no_answer",
        [NPCD_CLOSE_LOST] = "lost",
        [NPCD_CLOSE_NOT_AUTHENTIC] = "not_authentic",
        [NPCD_CLOSE_LOCAL] = "local",
    };
    const char *name = code < NPCD_GOODBYE_REASONS ? GOODBYE_NAMES[code] : OWN_NAMES[code];
    return name ? name : "unknown";
}

static double elapsed_s(const Swarm *swarm)
{
    return (double)(uv_hrtime() - swarm->origin_ns) / NS_PER_S;
}

static double processor_s(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / NS_PER_S;
}

/* False if a signal to stop came first. */
static bool nap(const Swarm *swarm, double seconds)
{
    struct timespec wait = {.tv_nsec = (long)(fmax(seconds, 0.0) * NS_PER_S)};
    return sigtimedwait(&swarm->signals, NULL, &wait) < 0;
}

static void pump_relay(Swarm *swarm)
{
    if (swarm->relay)
        relay_pump(swarm->relay, uv_hrtime() - swarm->origin_ns);
}

/* False if there may be more. */
static bool read_sockets(Swarm *swarm)
{
    struct epoll_event ready[MOST_READY];
    int count = epoll_wait(swarm->commons.poller, ready, MOST_READY, 0);
    for (int i = 0; i < count; i++)
        member_receive(ready[i].data.ptr, &swarm->commons, elapsed_s(swarm));
    return count < MOST_READY;
}

static double next_turn_s(const Swarm *swarm)
{
    return (double)swarm->next_turn * FRAME_S / swarm->commons.def->players;
}

/* False if more are due. Frames that are skipped count as late, or a long stall would weigh no more than a short. */
static bool take_turns(Swarm *swarm)
{
    SwarmCommons *commons = &swarm->commons;
    uint32_t players = commons->def->players;
    for (uint32_t taken = 0; taken < MOST_TURNS; taken++) {
        double now_s = elapsed_s(swarm);
        for (; now_s - next_turn_s(swarm) > FRAME_S; swarm->next_turn += players)
            swarm_measure(commons, MEASURE_LAG_MS, (now_s - next_turn_s(swarm)) * 1000.0, players);
        if (now_s < next_turn_s(swarm))
            return true;
        swarm_measure(commons, MEASURE_LAG_MS, (now_s - next_turn_s(swarm)) * 1000.0, 1);
        member_play_frame(&swarm->members[swarm->next_turn++ % players], commons, now_s);
    }
    return false;
}

static uint32_t count_failed(const SwarmReport *report)
{
    return report->turned_away.count + report->dropped.count;
}

static void show_progress(Swarm *swarm, double now_s)
{
    SwarmCommons *commons = &swarm->commons;
    const SwarmDef *def = commons->def;
    if (def->progress_interval_s == 0.0f || now_s < swarm->next_progress_s)
        return;

    SwarmProgress progress = {
        .elapsed_s = now_s,
        .failed = count_failed(commons->report),
        .desyncs = commons->report->desyncs,
        .kbit_per_player = swarm_kbit(commons->recent_bytes, commons->recent_seconds_played),
        .measures = commons->recent,
    };
    for (uint32_t i = 0; i < def->players; i++)
        progress.playing += swarm->members[i].stage == MEMBER_PLAYING;
    def->on_progress(def->context, &progress);

    memset(commons->recent, 0, sizeof commons->recent);
    commons->recent_bytes = 0;
    commons->recent_seconds_played = 0.0;
    double interval_s = (double)def->progress_interval_s;
    swarm->next_progress_s = (floor(now_s / interval_s) + 1.0) * interval_s;
}

static void play(Swarm *swarm)
{
    const SwarmDef *def = swarm->commons.def;
    const SwarmReport *report = swarm->commons.report;
    double end_s = (double)def->ramp_s + (double)def->seconds;
    for (;;) {
        double began_s = elapsed_s(swarm);
        pump_relay(swarm);
        bool is_idle = read_sockets(swarm);
        is_idle &= take_turns(swarm);
        pump_relay(swarm);
        show_progress(swarm, began_s);
        if (began_s >= end_s || count_failed(report) + report->saw_match_end == def->players ||
            !nap(swarm, is_idle ? began_s + NAP_S - elapsed_s(swarm) : 0.0))
            return;
    }
}

/* The kind that is furthest below its share, as seats are given out by the Sainte-Lague method. */
static BotKind next_kind(const uint32_t shares[BOT_KIND_COUNT], uint32_t counts[BOT_KIND_COUNT])
{
    BotKind best = 0;
    for (BotKind kind = 1; kind < BOT_KIND_COUNT; kind++) {
        if (shares[kind] * (2 * (uint64_t)counts[best] + 1) > shares[best] * (2 * (uint64_t)counts[kind] + 1))
            best = kind;
    }
    counts[best]++;
    return best;
}

static bool allow_sockets(const SwarmDef *def, Problem *problem)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return true;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    uint32_t needed = def->players * (lossy_link_is_perfect(&def->link) ? 1 : 2) + SPARE_FILES;
    return needed <= limit.rlim_max ||
           problem_set(problem, "%u bots need %u open files, and the limit is %u; raise it, or run several swarms",
                       def->players, needed, (uint32_t)limit.rlim_max);
}

static bool open_sockets(Swarm *swarm, Problem *problem)
{
    SwarmCommons *commons = &swarm->commons;
    const SwarmDef *def = commons->def;
    if (!allow_sockets(def, problem))
        return false;
    if (!lossy_link_is_perfect(&def->link)) {
        swarm->relay = relay_open(&def->server, &def->link, def->seed, problem);
        if (!swarm->relay)
            return false;
    }
    commons->target = swarm->relay ? *relay_address(swarm->relay) : def->server;
    commons->poller = epoll_create1(EPOLL_CLOEXEC);
    return commons->poller >= 0 || problem_set(problem, "cannot watch the bots' sockets: %s", strerror(errno));
}

static void begin(Swarm *swarm)
{
    SwarmCommons *commons = &swarm->commons;
    const SwarmDef *def = commons->def;
    sigemptyset(&swarm->signals);
    sigaddset(&swarm->signals, SIGINT);
    sigaddset(&swarm->signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &swarm->signals, NULL);

    commons->name = randombytes_random();
    commons->meeting = def->meeting;
    swarm->members = memory_alloc(def->players, sizeof(Member));
    uint32_t counts[BOT_KIND_COUNT] = {0};
    for (uint32_t i = 0; i < def->players; i++)
        member_init(&swarm->members[i], commons, i, next_kind(def->shares, counts));
    swarm->next_progress_s = (double)def->progress_interval_s;
    swarm->origin_ns = uv_hrtime();
}

/* Their goodbyes must cross the link, or the server would keep their avatars for them. */
static void empty_relay(Swarm *swarm)
{
    double end_s = elapsed_s(swarm) + (double)lossy_link_longest_delay_s(&swarm->commons.def->link);
    while (elapsed_s(swarm) < end_s && nap(swarm, NAP_S))
        pump_relay(swarm);
    pump_relay(swarm);
}

static void finish(Swarm *swarm)
{
    SwarmReport *report = swarm->commons.report;
    if (swarm->relay) {
        report->link = relay_stats(swarm->relay);
        report->link_mishaps = relay_mishaps(swarm->relay);
    }
    for (uint32_t i = 0; i < swarm->commons.def->players; i++) {
        member_finish(&swarm->members[i], &swarm->commons);
        pump_relay(swarm);
    }
    report->entities_in_view /= max_u32(report->connected, 1);
    report->kbit_per_player /= max_u32(report->connected, 1);
    report->metres_per_player = report->total.metres / max_u32(report->connected, 1);
    if (swarm->relay)
        empty_relay(swarm);
    close(swarm->commons.poller);
    free(swarm->members);
}

bool swarm_run(const SwarmDef *def, SwarmReport *report, Problem *problem)
{
    Swarm *swarm = memory_alloc(1, sizeof *swarm);
    swarm->commons.def = def;
    swarm->commons.report = report;
    bool is_open = open_sockets(swarm, problem);
    if (is_open) {
        begin(swarm);
        double used_before_s = processor_s();
        play(swarm);
        report->seconds = elapsed_s(swarm);
        report->cores_used = (processor_s() - used_before_s) / report->seconds;
        finish(swarm);
    }
    relay_close(swarm->relay);
    free(swarm);
    return is_open;
}
