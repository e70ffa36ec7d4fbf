/*
 * Simulated players. Each has a socket of its own and uses the client library, exactly as a game would.
 *
 * A bot is a place in the swarm. One player fills it at a time, and if that one leaves, a new one takes over. A bot
 * that is refused or dropped is not replaced.
 */
#pragma once

#include "server/host/address.h"
#include "server/host/bot.h"
#include "server/host/histogram.h"
#include "server/host/lossy_link.h"
#include "server/net/token.h"

/* The bots have kept up if 99% of their frames were no later than this. */
#define SWARM_TOLERABLE_LAG_MS 10.0

enum { SWARM_CLOSE_CODES = NPCD_CLOSE_LOCAL + 1 };

typedef enum {
    MEASURE_JOIN_MS,
    MEASURE_RESUME_MS,
    MEASURE_RESPONSE_MS,
    MEASURE_GAP_MS,
    MEASURE_KBIT,   /* one sample for each bot, at the end */
    MEASURE_LAG_MS, /* how late the bots' own frames were */
    MEASURE_COUNT
} Measure;

/* Bots that failed in one way. */
typedef struct {
    uint32_t count;
    uint32_t by_code[SWARM_CLOSE_CODES];
    Problem first; /* why the first of them did */
} Failures;

typedef struct {
    uint32_t connected;   /* bots that were welcomed */
    Failures turned_away; /* never got in, or their next player did not */
    Failures dropped;     /* lost a connection that they meant to keep, or could not resume one */
    uint32_t saw_match_end;
    uint64_t joined, left, resumed;
    uint64_t checks_made;
    uint64_t desyncs; /* failed checks, and packets that did not fit the replica */
    uint64_t snapshots, snapshots_missed, events_missed;
    double entities_in_view;
    double kbit_per_player;
    double metres_per_player;
    uint32_t gathered;
    uint32_t bots[BOT_KIND_COUNT]; /* that were welcomed */
    BotRecord records[BOT_KIND_COUNT], total;
    Histogram measures[MEASURE_COUNT];

    double seconds;
    double cores_used; /* by the bots */
    LossyLinkStats link;
    uint64_t link_mishaps; /* datagrams that it lost without meaning to */
} SwarmReport;

/* How things stand, and how they have gone since the last time. */
typedef struct {
    double elapsed_s;
    uint32_t playing;
    uint32_t failed;
    uint64_t desyncs;
    double kbit_per_player;
    const Histogram *measures; /* one for each Measure */
} SwarmProgress;

typedef struct {
    Address server;
    uint32_t players;
    float ramp_s;  /* over which they begin to join */
    float seconds; /* after that */
    float check_interval_s;
    uint32_t input_rate; /* at most BOT_FRAME_RATE */
    uint64_t seed;
    uint32_t shares[BOT_KIND_COUNT]; /* of each kind among them; not all 0 */
    bool gathers;
    Meeting meeting;

    float leave_after_s, disconnect_after_s; /* on average; 0 is never */
    float outage_s;
    LossyLinkDef link;

    const TokenSecret *secret; /* NULL for no tokens */
    const char *audience;
    const char *game_version, *server_key; /* each may be NULL */

    float progress_interval_s; /* 0 for none */
    void (*on_progress)(void *context, const SwarmProgress *progress);
    void *context;
} SwarmDef;

/*
 * Fills in a report that is all zero. Ends early on SIGINT or SIGTERM, or once every bot has failed. False if it could
 * not begin.
 */
bool swarm_run(const SwarmDef *def, SwarmReport *report, Problem *problem);

/* From the lag of the bots' frames. */
bool swarm_has_kept_up(const Histogram *lag_ms);

/* Whether the bots and their link did their part, so that its times are the server's doing. */
bool swarm_report_is_sound(const SwarmReport *report);

/* As users see it. */
const char *swarm_close_name(uint32_t code);
