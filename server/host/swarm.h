/* Simulated players. Each has a socket of its own and uses the client library, exactly as a game would. */
#pragma once

#include "server/host/address.h"
#include "server/host/bot.h"

typedef struct {
    Address server;
    uint32_t players;
    float seconds;
    uint64_t seed;
    uint32_t shares[BOT_KIND_COUNT]; /* of each kind among them; not all 0 */
} SwarmDef;

typedef struct {
    uint32_t connected; /* were welcomed */
    uint32_t dropped;   /* of those, lost the connection before the end */
    uint64_t checks_made;
    uint64_t desyncs; /* failed checks, and packets that did not fit the replica */
    double entities_in_view;
    double kbit_per_player;
    double metres_per_player;
    uint64_t events_missed;
    uint32_t bots[BOT_KIND_COUNT]; /* that were welcomed */
    BotRecord records[BOT_KIND_COUNT], total;
    char first_failure[256]; /* why the first bot that failed did; empty if none did */
} SwarmReport;

/* Ends early on SIGINT or SIGTERM, or once no bot has a connection. */
SwarmReport swarm_run(const SwarmDef *def);
