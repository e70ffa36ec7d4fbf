/*
 * Who holds which spot, and who is waiting for a query.
 *
 * An agent holds at most one spot. Only the desk gives one out, as the tick ends and to one agent after another, so
 * two can never be given places that are too close. A thinking agent reads and writes only its own row.
 *
 * A spot belongs to the task that asked for it, under that task's ticket. When the task ends, the spot may be left to
 * linger: it is then the agent's until it walks away.
 */
#pragma once

#include "ai/mind.h"
#include "world/cover.h"

/* Beside those of a CoverPoint, which is what any spot is kept as. */
enum { SPOT_IS_COVER = COVER_ALL_FLAGS + 1, SPOT_CROUCHES = 2 * SPOT_IS_COVER };

/* By slot. It has no rows in a world with no queries. */
typedef struct HeldSpots {
    Table table;
    uint8_t *is_asking;
    uint32_t *last_ticket; /* it outlives the entity, so that the slot's next one cannot be taken for it */
    uint8_t *is_held;
    uint32_t *ticket;
    Vec3 *position;
    float *yaw;
    uint32_t *flags;
    float *spacing_m;
    float *lingers_within_m; /* 0 while a task holds it */
} HeldSpots;

/* One row, or none. */
typedef struct {
    Table table;
    struct QueryDesk *desk;
} QueryDesks;

typedef struct {
    uint64_t found, not_found;
    uint64_t abandoned; /* half done, when their task was halted */
    uint64_t work;
    uint64_t ticks_over_budget; /* in which some had to wait for the next */
} QueryStats;

typedef struct Spots {
    HeldSpots held;
    QueryDesks desks;

    /* Not state. The first four are worked out afresh in each tick in which a query runs. */
    Grid grid;
    uint32_t *given; /* the slots that have been given a spot since the grid was built */
    uint32_t given_count;
    float widest_spacing_m;
    struct Search *routes;
    QueryStats stats;
} Spots;

void spots_init(Spots *spots, const AiDef *def, const WorldDef *world);
void spots_release(Spots *spots);
void spots_list_tables(Spots *spots, TableSet *tables);

/* The agents whose brains changed must have been halted. */
void spots_carry_over(Spots *to, const Spots *from);

/* False, leaving *out alone, if the agent holds none. */
bool spot_held(const Mind *mind, CoverPoint *out);

/* These two do nothing if the agent's spot is not held under that ticket. */
void spot_give_back(Mind *mind, uint32_t ticket);
void spot_let_linger(Mind *mind, uint32_t ticket, float within_m);

/* Keeps a spot that lingers, however far its holder goes, until it is unpinned. */
typedef struct {
    uint32_t ticket;
    float lingered_within_m; /* 0 if a task holds it anyway */
} SpotPin;

SpotPin spot_pin(Mind *mind);
void spot_unpin(Mind *mind, SpotPin pin);

/* Whatever it is held under. */
void spots_drop(Spots *spots, uint32_t slot);
void spots_drop_those_left(Spots *spots, const World *world);

uint32_t spots_held_count(const Spots *spots);

/* The rest is for the desk, which must call this first in each tick. */
void spots_index(Spots *spots, const World *world);

/* At most once for each slot in a tick. */
void spots_give(Spots *spots, uint32_t slot, uint32_t ticket, const CoverPoint *point, float spacing_m);

/* Whether another holds a spot that is nearer than the wider of the two spacings. */
bool spots_is_taken(const Spots *spots, uint32_t slot, Vec3 position, float spacing_m);

/* To the nearest that is held by another who is not an enemy. Infinite if there is none within the range. */
float spots_distance_m(const Spots *spots, const World *world, uint32_t slot, Vec3 position, float range_m);
