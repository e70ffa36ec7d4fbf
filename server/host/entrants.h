/* Who has played in a match, and how each stood when last seen, for its result. */
#pragma once

#include "server/net/net.h"
#include "server/sim/sim.h"

#include <jansson.h>

/* Later ones are not listed. */
enum { MAX_ENTRANTS = 8192 };

typedef struct {
    char id[MAX_PLAYER_ID_BYTES + 1];
    Tick first_seen, last_seen;
    NpcdKeys keys;
} Entrant;

/* All zero is empty. */
typedef struct {
    ARRAY_OF(Entrant) list;
    ARRAY_OF(uint32_t) seats; /* by player number: 0 if it is vacant, or else 1 more than their place in the list */
} Entrants;

void entrants_release(Entrants *entrants);

/* After every tick. One who comes back under the same id is the same entrant. Returns how many are connected. */
uint32_t entrants_update(Entrants *entrants, const Sim *sim, const Net *net);

json_t *entrants_describe(const Entrants *entrants, const Sim *sim);
