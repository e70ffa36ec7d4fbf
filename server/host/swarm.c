#include "server/host/swarm.h"

#include "proto/client/client.h"
#include "server/host/pacer.h"
#include "world/core/memory.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <uv.h>

enum {
    JOINS_PER_FRAME = 50,
    FRAMES_PER_CHECK = 15,
    MAX_SILENT_FRAMES = 2 * BOT_FRAME_RATE, /* ENet would take much longer to notice that the server has gone */
};

/* A bot and its connection. */
typedef struct {
    NpcdClient *client;
    Bot bot;
    uint64_t snapshots;
    uint32_t frames_since_snapshot;
    double seconds_played;
    uint64_t entities_seen; /* summed over frames */
} Member;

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

/* False once its connection has closed. */
static bool play_frame(Member *member, double frame_s)
{
    NpcdStatus status = npcd_client_poll(member->client);
    if (status != NPCD_PLAYING)
        return status != NPCD_CLOSED;

    NpcdSession *session = npcd_client_session(member->client);
    uint64_t snapshots = npcd_session_stats(session)->snapshots;
    member->frames_since_snapshot = snapshots == member->snapshots ? member->frames_since_snapshot + 1 : 0;
    member->snapshots = snapshots;
    if (member->frames_since_snapshot > MAX_SILENT_FRAMES)
        npcd_session_close(session, NPCD_CLOSE_LOST, "no snapshot came for 2 s");

    uint32_t in_view;
    npcd_session_entities(session, &in_view);
    member->entities_seen += in_view - (npcd_session_avatar(session) != NULL);
    member->seconds_played += frame_s;

    if (member->bot.frame % FRAMES_PER_CHECK == 0)
        npcd_session_request_check(session);
    bot_play_frame(&member->bot, session);
    npcd_client_send_input(member->client, &member->bot.input);
    return true;
}

static void add_record(BotRecord *sum, const BotRecord *record)
{
    for (Tally tally = 0; tally < TALLY_COUNT; tally++)
        sum->tallies[tally] += record->tallies[tally];
    sum->metres += record->metres;
    sum->metres_crouched += record->metres_crouched;
}

static void add_to_report(SwarmReport *report, Member *member)
{
    const Bot *bot = &member->bot;
    const NpcdSession *session = npcd_client_session(member->client);
    NpcdStatus status = npcd_session_status(session);
    if (status != NPCD_PLAYING && !report->first_failure[0])
        snprintf(report->first_failure, sizeof report->first_failure, "%s",
                 status == NPCD_CLOSED ? npcd_session_close_reason(session) : "the server did not answer");
    if (bot->frame == 0)
        return;

    NpcdSessionStats stats = *npcd_session_stats(session);
    double kbit = (double)npcd_client_bytes_received(member->client) * 8.0 / 1000.0;
    report->connected++;
    report->dropped += status == NPCD_CLOSED;
    report->checks_made += stats.checks_made;
    report->desyncs += stats.desyncs + stats.malformed;
    report->events_missed += stats.events_missed;
    report->entities_in_view += (double)member->entities_seen / (double)bot->frame;
    report->kbit_per_player += kbit / member->seconds_played;
    report->bots[bot->kind]++;
    add_record(&report->records[bot->kind], &bot->record);
    add_record(&report->total, &bot->record);
}

static SwarmReport make_report(Member *members, uint32_t count)
{
    SwarmReport report = {0};
    for (uint32_t i = 0; i < count; i++)
        add_to_report(&report, &members[i]);
    report.entities_in_view /= max_u32(report.connected, 1);
    report.kbit_per_player /= max_u32(report.connected, 1);
    report.metres_per_player = report.total.metres / max_u32(report.connected, 1);
    return report;
}

static void allow_many_sockets(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

/* False if one of the signals came first. */
static bool sleep_until(uint64_t deadline_ns, const sigset_t *signals)
{
    uint64_t now_ns = uv_hrtime();
    struct timespec wait = {.tv_nsec = deadline_ns > now_ns ? (long)(deadline_ns - now_ns) : 0};
    return sigtimedwait(signals, NULL, &wait) < 0;
}

SwarmReport swarm_run(const SwarmDef *def)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    allow_many_sockets();

    Member *members = memory_alloc(def->players, sizeof *members);
    uint32_t counts[BOT_KIND_COUNT] = {0};
    uint32_t started = 0;
    Pacer pacer;
    pacer_init(&pacer, BOT_FRAME_RATE, uv_hrtime());
    uint64_t end_ns = pacer.origin_ns + (uint64_t)((double)def->seconds * 1e9);
    uint64_t last_frame_ns = pacer.origin_ns;
    bool is_anyone_left = true;

    while (is_anyone_left && last_frame_ns < end_ns && sleep_until(pacer_deadline_ns(&pacer), &signals)) {
        for (uint32_t last = min_u32(started + JOINS_PER_FRAME, def->players); started < last; started++) {
            members[started].bot =
                (Bot){next_kind(def->shares, counts), random_for(def->seed, (EntityId){started, 0}, 0, 0)};
            members[started].client = npcd_client_connect(def->server.host, def->server.port, NULL);
            assert(members[started].client && "out of memory");
        }

        uint64_t now_ns = uv_hrtime();
        is_anyone_left = started < def->players;
        for (uint32_t i = 0; i < started; i++)
            is_anyone_left |= play_frame(&members[i], (double)(now_ns - last_frame_ns) / 1e9);
        last_frame_ns = now_ns;
        pacer_finish_tick(&pacer, uv_hrtime(), 0);
    }

    SwarmReport report = make_report(members, started);
    for (uint32_t i = 0; i < started; i++)
        npcd_client_destroy(members[i].client);
    free(members);
    return report;
}
