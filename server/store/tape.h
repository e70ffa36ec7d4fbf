/* A recording's ticks: the inputs of each, and now and then the hash of the state. */
#pragma once

#include "server/sim/input.h"
#include "server/store/archive.h"
#include "server/store/archive.pb-c.h"

/* The body of a PART_TICKS. All zero is empty; release it with free(items). */
typedef ARRAY_OF(uint8_t) TapeBytes;

void tape_write_step(TapeBytes *bytes, Inputs inputs);
void tape_write_hash(TapeBytes *bytes, uint64_t hash);

typedef struct {
    uint32_t part, entry;
    Tick tick; /* how many are complete */
} TapePlace;

typedef struct {
    const Archive *archive;
    uint32_t max_players;
    TapePlace place;
    Npcd__Store__Ticks *ticks; /* of that part; NULL until it is needed */

    /* What the last item was. */
    ARRAY_OF(Input) inputs;
    Arena edits; /* that they point to */
    uint64_t hash;
    const Part *reload;
    Problem problem;
} Tape;

typedef enum { TAPE_STEP, TAPE_HASH, TAPE_RELOAD, TAPE_END, TAPE_DAMAGE } TapeItem;

void tape_init(Tape *tape, const Archive *archive, TapePlace place, uint32_t max_players);
void tape_release(Tape *tape);

/* Where a recording ends, or is cut. */
Tick tape_last_tick(const Archive *archive);

/* The next item. Every input of a step is safe to give to the simulation. */
TapeItem tape_read(Tape *tape);

/* The same, if it is a hash. */
bool tape_read_hash(Tape *tape);

bool tape_is_at_reload(Tape *tape);

static inline Inputs tape_inputs(const Tape *tape)
{
    return (Inputs){tape->inputs.items, tape->inputs.count};
}
