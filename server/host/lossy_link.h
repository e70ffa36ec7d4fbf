/*
 * A simulated network, which loses, delays and reorders datagrams. It has no socket and no clock: times are
 * nanoseconds since it was created.
 */
#pragma once

#include "world/core/random.h"

/* Each applies to each direction. All zero is a perfect link. */
typedef struct {
    float loss_percent;
    float delay_s;
    float jitter_s;        /* up to this much more delay, evenly spread; by itself it reorders nothing */
    float reorder_percent; /* held back for LOSSY_LINK_HOLD_BACK_S more, while later ones pass */
    float surge_s;         /* more delay, in the second half of each period */
    float surge_period_s;
} LossyLinkDef;

/* Half as long again as a tick at the usual rate. */
#define LOSSY_LINK_HOLD_BACK_S 0.05f

/* One direction of one connection. The fate of its nth datagram depends only on the generator that it starts with. */
typedef struct {
    Random random;
    uint64_t last_due_us;
} LossyPath;

typedef struct {
    uint64_t address; /* whatever its sender wants to know on its arrival */
    size_t size;
    uint8_t bytes[];
} Datagram;

typedef struct {
    uint64_t sent, lost, held_back;
} LossyLinkStats;

typedef struct LossyLink LossyLink;

bool lossy_link_is_perfect(const LossyLinkDef *def);

LossyLink *lossy_link_create(const LossyLinkDef *def);
void lossy_link_destroy(LossyLink *link);

/* The bytes are copied. */
void lossy_link_send(LossyLink *link, LossyPath *path, uint64_t address, Bytes bytes, uint64_t now_ns);

/* The next that has arrived, to be released with free(); or NULL. */
Datagram *lossy_link_receive(LossyLink *link, uint64_t now_ns);

/* The longest that a datagram sent now could be on its way. */
float lossy_link_longest_delay_s(const LossyLinkDef *def);

LossyLinkStats lossy_link_stats(const LossyLink *link);
