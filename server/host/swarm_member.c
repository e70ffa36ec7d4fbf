#include "server/host/swarm_member.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <time.h>

#define MS_PER_S 1000.0

/* Long enough for the server to hear of the last player's leaving, so that a full one has room. */
#define VACANT_S 0.5

enum {
    MAX_SILENT_FRAMES = 2 * BOT_FRAME_RATE, /* ENet would take much longer to notice that the server has gone */
    TOKEN_LASTS_S = 120,
};

enum { FOR_PLAY, FOR_CHURN };

void swarm_measure(SwarmCommons *commons, Measure measure, double value, uint64_t times)
{
    histogram_add(&commons->report->measures[measure], value, times);
    histogram_add(&commons->recent[measure], value, times);
}

void member_init(Member *member, SwarmCommons *commons, uint32_t number, BotKind kind)
{
    const SwarmDef *def = commons->def;
    EntityId id = {number, 0};
    *member = (Member){
        .stage_ends_s = (double)def->ramp_s * number / def->players,
        .input_credit = number % BOT_FRAME_RATE,
        .churn = random_for(def->seed, id, 0, FOR_CHURN),
        .bot = {kind, random_for(def->seed, id, 0, FOR_PLAY), def->gathers ? &commons->meeting : NULL},
    };
}

static void enter(Member *member, MemberStage stage, double now_s, double ends_s)
{
    member->stage = stage;
    member->stage_began_s = now_s;
    member->stage_ends_s = ends_s;
    member->snapshot_s = 0.0;
    member->frames_since_snapshot = 0;
}

/* Exponential, so that the swarm's churn is steady from the start, and does not come in waves. */
static double draw_wait_s(Member *member, float mean_s)
{
    return mean_s > 0.0f ? -(double)mean_s * log(1.0 - (double)random_unit(&member->churn)) : HUGE_VAL;
}

static void hang_up(Member *member)
{
    npcd_client_destroy(member->client);
    member->client = NULL;
}

static void fail(Member *member, SwarmCommons *commons, uint32_t code, const char *reason)
{
    bool was_in = member->stage != MEMBER_JOINING && member->stage != MEMBER_WAITING;
    Failures *failures = was_in ? &commons->report->dropped : &commons->report->turned_away;
    if (failures->count++ == 0)
        problem_set(&failures->first, "%s", reason);
    failures->by_code[code < SWARM_CLOSE_CODES ? code : NPCD_CLOSE_UNKNOWN]++;
    member->stage = MEMBER_FAILED;
    hang_up(member);
}

static void end_with_match(Member *member, SwarmCommons *commons)
{
    commons->report->saw_match_end++;
    member->stage = MEMBER_DONE;
    hang_up(member);
}

static void count_snapshots(Member *member, SwarmCommons *commons, uint64_t count, double now_s)
{
    if (count == 0)
        return;
    if (member->snapshot_s > 0.0) {
        swarm_measure(commons, MEASURE_GAP_MS, (now_s - member->snapshot_s) * MS_PER_S, 1);
        swarm_measure(commons, MEASURE_GAP_MS, 0.0, count - 1);
    }
    commons->report->snapshots += count;
    member->snapshot_s = now_s;
    member->frames_since_snapshot = 0;
}

static void count_news(Member *member, SwarmCommons *commons, double now_s)
{
    SwarmReport *report = commons->report;
    const NpcdSessionStats *stats = npcd_session_stats(npcd_client_session(member->client));
    const NpcdSessionStats *old = &member->counted;
    count_snapshots(member, commons, stats->snapshots - old->snapshots, now_s);
    if (stats->responses > old->responses)
        swarm_measure(commons, MEASURE_RESPONSE_MS, (double)stats->last_response_s * MS_PER_S, 1);
    report->checks_made += stats->checks_made - old->checks_made;
    report->desyncs += stats->desyncs - old->desyncs + stats->malformed - old->malformed;
    report->snapshots_missed += stats->snapshots_missed - old->snapshots_missed;
    report->events_missed += stats->events_missed - old->events_missed;
    member->counted = *stats;

    uint64_t bytes = npcd_client_bytes_received(member->client) - member->bytes_counted;
    double played_s = member->stage == MEMBER_PLAYING ? now_s - member->polled_s : 0.0;
    member->bytes_counted += bytes;
    member->polled_s = now_s;
    member->bytes += bytes;
    member->seconds_played += played_s;
    commons->recent_bytes += bytes;
    commons->recent_seconds_played += played_s;
}

static void begin_play(Member *member, SwarmCommons *commons, double now_s)
{
    SwarmReport *report = commons->report;
    double waited_ms = (now_s - member->stage_began_s) * MS_PER_S;
    if (member->stage == MEMBER_RESUMING) {
        swarm_measure(commons, MEASURE_RESUME_MS, waited_ms, 1);
        report->resumed++;
    } else {
        swarm_measure(commons, MEASURE_JOIN_MS, waited_ms, 1);
        report->joined++;
        member->was_welcomed = true;
        member->leaves_at_s = now_s + draw_wait_s(member, commons->def->leave_after_s);
    }
    enter(member, MEMBER_PLAYING, now_s, now_s + draw_wait_s(member, commons->def->disconnect_after_s));
}

/* A closed socket leaves the set by itself, and adding one again does no harm. Each input polls in any case. */
static void watch_socket(Member *member, const SwarmCommons *commons)
{
    struct epoll_event event = {EPOLLIN | EPOLLET, {.ptr = member}};
    epoll_ctl(commons->poller, EPOLL_CTL_ADD, (int)npcd_client_socket(member->client), &event);
}

void member_receive(Member *member, SwarmCommons *commons, double now_s)
{
    if (!member->client || member->stage == MEMBER_CUT_OFF)
        return;
    NpcdStatus status = npcd_client_poll(member->client);
    count_news(member, commons, now_s);

    const NpcdSession *session = npcd_client_session(member->client);
    if (status == NPCD_CLOSED && npcd_session_close_code(session) == NPCD_CLOSE_MATCH_OVER && member->was_welcomed)
        end_with_match(member, commons);
    else if (status == NPCD_CLOSED)
        fail(member, commons, npcd_session_close_code(session), npcd_session_close_reason(session));
    else if (status != NPCD_PLAYING && member->stage == MEMBER_PLAYING)
        fail(member, commons, NPCD_CLOSE_LOST, "the connection was lost");
    else if (status != NPCD_PLAYING)
        watch_socket(member, commons);
    else if (member->stage != MEMBER_PLAYING)
        begin_play(member, commons, now_s);
}

static void join(Member *member, SwarmCommons *commons, double now_s)
{
    const SwarmDef *def = commons->def;
    char id[MAX_PLAYER_ID_BYTES + 1];
    char token[NPCD_MAX_TOKEN_BYTES + 1] = "";
    Problem problem;
    snprintf(id, sizeof id, "bot-%08" PRIx32 "-%" PRIu64, commons->name, ++commons->players_named);
    if (def->secret && !token_make(def->secret, id, def->audience, time(NULL) + TOKEN_LASTS_S, token, &problem)) {
        fail(member, commons, NPCD_CLOSE_LOCAL, problem.text);
        return;
    }

    NpcdOptions options = {.token = token, .server_key = def->server_key, .game_version = def->game_version};
    member->client = npcd_client_connect(commons->target.host, commons->target.port, &options);
    assert(member->client && "out of memory");
    member->counted = (NpcdSessionStats){0};
    member->bytes_counted = 0;
    enter(member, MEMBER_JOINING, now_s, HUGE_VAL);
}

static void leave(Member *member, SwarmCommons *commons, double now_s)
{
    hang_up(member);
    const Bot *last = &member->bot;
    member->bot = (Bot){last->kind, last->random, last->meeting, last->record};
    commons->report->left++;
    enter(member, MEMBER_WAITING, now_s, now_s + VACANT_S + (double)commons->def->link.jitter_s);
}

static void come_and_go(Member *member, SwarmCommons *commons, double now_s)
{
    if (member->stage == MEMBER_PLAYING && now_s >= member->leaves_at_s)
        leave(member, commons, now_s);
    if (member->stage == MEMBER_WAITING && now_s >= member->stage_ends_s)
        join(member, commons, now_s);
    if (member->stage == MEMBER_PLAYING && now_s >= member->stage_ends_s)
        enter(member, MEMBER_CUT_OFF, now_s, now_s + (double)commons->def->outage_s);
    if (member->stage == MEMBER_CUT_OFF && now_s >= member->stage_ends_s) {
        npcd_client_reconnect(member->client);
        enter(member, MEMBER_RESUMING, now_s, HUGE_VAL);
    }
}

void member_play_frame(Member *member, SwarmCommons *commons, double now_s)
{
    come_and_go(member, commons, now_s);
    member->input_credit += commons->def->input_rate;
    bool sends = member->input_credit >= BOT_FRAME_RATE;
    member->input_credit %= BOT_FRAME_RATE;
    if (sends)
        member_receive(member, commons, now_s);
    if (member->stage != MEMBER_PLAYING)
        return;

    /* In frames, so that a stall of the bots' own does not count. */
    if (member->frames_since_snapshot++ > MAX_SILENT_FRAMES) {
        fail(member, commons, NPCD_CLOSE_LOST, "no snapshot came for 2 s");
        return;
    }

    NpcdSession *session = npcd_client_session(member->client);
    uint32_t in_view;
    npcd_session_entities(session, &in_view);
    member->entities_seen += in_view - (npcd_session_avatar(session) != NULL);
    member->frames++;
    if (now_s >= member->next_check_s) {
        npcd_session_request_check(session);
        member->next_check_s = now_s + (double)commons->def->check_interval_s;
    }
    bot_play_frame(&member->bot, session);
    if (sends)
        npcd_client_send_input(member->client, &member->bot.input);
}

static void add_record(BotRecord *sum, const BotRecord *record)
{
    for (Tally tally = 0; tally < TALLY_COUNT; tally++)
        sum->tallies[tally] += record->tallies[tally];
    sum->metres += record->metres;
    sum->metres_crouched += record->metres_crouched;
}

void member_finish(Member *member, SwarmCommons *commons)
{
    if (!member->was_welcomed && member->stage == MEMBER_JOINING)
        fail(member, commons, NPCD_CLOSE_NO_ANSWER, "the server did not answer");
    else if (!member->was_welcomed && member->stage == MEMBER_WAITING)
        fail(member, commons, NPCD_CLOSE_LOCAL, "the run ended first");
    hang_up(member);
    if (!member->was_welcomed)
        return;

    SwarmReport *report = commons->report;
    const Bot *bot = &member->bot;
    double kbit = swarm_kbit(member->bytes, member->seconds_played);
    swarm_measure(commons, MEASURE_KBIT, kbit, 1);
    report->connected++;
    report->kbit_per_player += kbit;
    report->entities_in_view += (double)member->entities_seen / fmax((double)member->frames, 1.0);
    report->gathered += bot->has_gathered && member->stage != MEMBER_FAILED;
    report->bots[bot->kind]++;
    add_record(&report->records[bot->kind], &bot->record);
    add_record(&report->total, &bot->record);
}
