#include "server/host/swarm.h"

#include "proto/client/client.h"
#include "server/host/pacer.h"
#include "world/core/angle.h"
#include "world/core/memory.h"
#include "world/core/random.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <uv.h>

#define BLOCKED_BELOW_CM_S 40

enum {
    FRAME_RATE = 30,
    JOINS_PER_FRAME = 50,
    FRAMES_PER_CHECK = 15,
    MAX_SILENT_FRAMES = 2 * FRAME_RATE, /* ENet would take much longer to notice that the server has gone */
    FRAMES_TO_GET_GOING = 15,
    MAX_FRAMES_ON_HEADING = 6 * FRAME_RATE,
};

typedef struct {
    NpcdClient *client;
    Random random;
    NpcdInput input;
    uint32_t frames_on_heading, heading_lasts_frames;
    uint64_t frames_played;
    uint64_t snapshots;
    uint32_t frames_since_snapshot;
    double seconds_played;
    uint64_t entities_seen; /* summed over frames */
    double metres_walked;
} Bot;

/* Walks straight for a while, and turns when the time is up or a wall has stopped it. */
static void steer(Bot *bot, const NpcdEntity *avatar)
{
    Vec2 velocity_cm_s = {(float)avatar->motion.velocity_cm_s[0], (float)avatar->motion.velocity_cm_s[2]};
    bot->metres_walked += (double)vec2_length(velocity_cm_s) / 100.0 / FRAME_RATE;
    bool is_blocked = bot->frames_on_heading > FRAMES_TO_GET_GOING && vec2_length(velocity_cm_s) < BLOCKED_BELOW_CM_S;
    if (++bot->frames_on_heading < bot->heading_lasts_frames && !is_blocked)
        return;

    float yaw = random_between(&bot->random, -PI, PI);
    Vec2 direction = yaw_direction(yaw);
    bot->input = (NpcdInput){direction.x, direction.z, yaw, .gait = random_below(&bot->random, 4) == 0};
    bot->frames_on_heading = 0;
    bot->heading_lasts_frames = FRAME_RATE + random_below(&bot->random, MAX_FRAMES_ON_HEADING);
}

/* False once the bot's connection has closed. */
static bool play_frame(Bot *bot, double frame_s)
{
    NpcdStatus status = npcd_client_poll(bot->client);
    if (status != NPCD_PLAYING)
        return status != NPCD_CLOSED;

    NpcdSession *session = npcd_client_session(bot->client);
    uint64_t snapshots = npcd_session_stats(session).snapshots;
    bot->frames_since_snapshot = snapshots == bot->snapshots ? bot->frames_since_snapshot + 1 : 0;
    bot->snapshots = snapshots;
    if (bot->frames_since_snapshot > MAX_SILENT_FRAMES)
        npcd_session_close(session, "no snapshot came for 2 s");

    uint32_t in_view;
    npcd_session_entities(session, &in_view);
    const NpcdEntity *avatar = npcd_session_avatar(session);
    if (avatar)
        steer(bot, avatar);
    bot->entities_seen += in_view - (avatar != NULL);
    bot->seconds_played += frame_s;

    if (bot->frames_played++ % FRAMES_PER_CHECK == 0)
        npcd_session_request_check(session);
    npcd_client_send_input(bot->client, &bot->input);
    return true;
}

static void add_to_report(SwarmReport *report, Bot *bot)
{
    const NpcdSession *session = npcd_client_session(bot->client);
    NpcdStatus status = npcd_session_status(session);
    if (status != NPCD_PLAYING && !report->first_failure[0])
        snprintf(report->first_failure, sizeof report->first_failure, "%s",
                 status == NPCD_CLOSED ? npcd_session_close_reason(session) : "the server did not answer");
    if (bot->frames_played == 0)
        return;

    NpcdSessionStats stats = npcd_session_stats(session);
    report->connected++;
    report->dropped += status == NPCD_CLOSED;
    report->checks_made += stats.checks_made;
    report->desyncs += stats.desyncs + stats.malformed;
    report->entities_in_view += (double)bot->entities_seen / (double)bot->frames_played;
    report->kbit_per_player += (double)npcd_client_bytes_received(bot->client) * 8.0 / 1000.0 / bot->seconds_played;
    report->metres_per_player += bot->metres_walked;
}

static SwarmReport make_report(Bot *bots, uint32_t count)
{
    SwarmReport report = {0};
    for (uint32_t i = 0; i < count; i++)
        add_to_report(&report, &bots[i]);
    report.entities_in_view /= max_u32(report.connected, 1);
    report.kbit_per_player /= max_u32(report.connected, 1);
    report.metres_per_player /= max_u32(report.connected, 1);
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

    Bot *bots = memory_alloc(def->players, sizeof *bots);
    uint32_t started = 0;
    Pacer pacer;
    pacer_init(&pacer, FRAME_RATE, uv_hrtime());
    uint64_t end_ns = pacer.origin_ns + (uint64_t)((double)def->seconds * 1e9);
    uint64_t last_frame_ns = pacer.origin_ns;
    bool is_anyone_left = true;

    while (is_anyone_left && last_frame_ns < end_ns && sleep_until(pacer_deadline_ns(&pacer), &signals)) {
        for (uint32_t last = min_u32(started + JOINS_PER_FRAME, def->players); started < last; started++) {
            bots[started].random = random_for(def->seed, (EntityId){started, 0}, 0, 0);
            bots[started].client = npcd_client_connect(def->server.host, def->server.port);
            assert(bots[started].client && "out of memory");
        }

        uint64_t now_ns = uv_hrtime();
        is_anyone_left = started < def->players;
        for (uint32_t i = 0; i < started; i++)
            is_anyone_left |= play_frame(&bots[i], (double)(now_ns - last_frame_ns) / 1e9);
        last_frame_ns = now_ns;
        pacer_finish_tick(&pacer, uv_hrtime(), 0);
    }

    SwarmReport report = make_report(bots, started);
    for (uint32_t i = 0; i < started; i++)
        npcd_client_destroy(bots[i].client);
    free(bots);
    return report;
}
