/* Shows how `npcd bots` is going, on standard error: one live line on a terminal, and plain lines elsewhere. */
#pragma once

#include "server/host/swarm.h"

typedef struct {
    double total_s;
    bool is_terminal;
    bool has_live_line;
} BotsProgress;

/* Hooks it into the swarm, and chooses the interval if that is not a number. It must not be moved afterwards. */
void bots_progress_init(BotsProgress *meter, SwarmDef *def);

/* Wipes the live line, so that other text can follow. */
void bots_progress_release(BotsProgress *meter);
