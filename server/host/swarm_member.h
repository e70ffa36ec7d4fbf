/* One bot of a swarm: its connection, its comings and goings, and what it measures. Private to the swarm. */
#pragma once

#include "proto/client/client.h"
#include "server/host/swarm.h"

typedef enum {
    MEMBER_WAITING, /* for its next player */
    MEMBER_JOINING,
    MEMBER_PLAYING,
    MEMBER_CUT_OFF, /* on purpose */
    MEMBER_RESUMING,
    MEMBER_FAILED,
    MEMBER_DONE, /* it played until its match was over */
} MemberStage;

/* What the members share. Times are seconds since the swarm began. */
typedef struct {
    const SwarmDef *def;
    SwarmReport *report;
    Address target; /* the server, or the relay to it */
    int poller;     /* an epoll set of the members' sockets, each with a pointer to its member */
    uint32_t name;  /* in its players' ids, so that several swarms can share a server */
    uint64_t players_named;
    Meeting meeting;

    /* Since progress was last shown. */
    Histogram recent[MEASURE_COUNT];
    uint64_t recent_bytes;
    double recent_seconds_played;
} SwarmCommons;

typedef struct {
    MemberStage stage;
    double stage_began_s;
    double stage_ends_s; /* while it waits, plays or is cut off */
    double leaves_at_s;
    Random churn;
    Bot bot;

    NpcdClient *client;
    NpcdSessionStats counted; /* what of the client's is in the report */
    uint64_t bytes_counted;
    double polled_s, next_check_s;
    double snapshot_s; /* when the last one of this connection came; 0 before the first */
    uint32_t frames_since_snapshot;
    uint32_t input_credit; /* each frame adds the input rate, and an input costs the frame rate */

    /* Over all of its players. */
    bool was_welcomed;
    uint64_t bytes;
    double seconds_played;
    uint64_t entities_seen; /* summed over frames */
    uint64_t frames;
} Member;

void swarm_measure(SwarmCommons *commons, Measure measure, double value, uint64_t times);

static inline double swarm_kbit(uint64_t bytes, double seconds)
{
    return seconds > 0.0 ? (double)bytes * 8.0 / 1000.0 / seconds : 0.0;
}

void member_init(Member *member, SwarmCommons *commons, uint32_t number, BotKind kind);

/* Takes in what has come to its socket. */
void member_receive(Member *member, SwarmCommons *commons, double now_s);

/* Call BOT_FRAME_RATE times a second. */
void member_play_frame(Member *member, SwarmCommons *commons, double now_s);

/* Leaves for good, and adds the bot to the report, whose means are left as sums. */
void member_finish(Member *member, SwarmCommons *commons);
