/*
 * Moves that avoid a layer.
 *
 * A search over a lattice chooses waypoints, and the world finds the way to each as it would to any goal. So doors,
 * links, crowds and the ending of the move are the world's business as ever, and a move whose waypoints are lost or
 * late simply goes on by the shortest route.
 *
 * There is one search at a time. Turns go round the slots, so each that waits is served before any is served twice,
 * and the queue has a place for everyone. What is left of the budget goes on reviews, which see whether the way ahead
 * has become dearer than it was.
 */
#pragma once

#include "ai/tactics/influence/lattice.h"

/* By slot. A row means nothing unless its entity's move with its ticket is running. */
typedef struct {
    Table table;
    uint32_t *ticket; /* 0 is none */
    uint32_t *generation;
    uint8_t *layer;
    float *cost;
    uint8_t *wants_search;
    Tick *stands_until; /* while it waits for its first waypoints; otherwise 0 */
    Tick *review_at;
    float *layer_cost_m; /* the least that the way ahead has come to; negative if the search failed */

    Vec3 (*waypoints)[MAX_WAYPOINTS];
    uint8_t *waypoint_count;
    uint8_t *next_waypoint; /* the one after that which it is making for */
    uint8_t *is_partial;
    Vec2 *leg; /* the way to the one that it is making for, from where it was given that */
} DetourRows;

/* One row. */
typedef struct {
    Table table;
    uint8_t *is_searching; /* for the slot before `next_to_search` */
    uint32_t *next_to_search, *next_to_review;
    uint64_t *steps_owed;
    uint64_t *obstacles; /* the map's hash of them as the search began */
} DetourDesk;

typedef struct {
    uint32_t waiting;
    uint64_t searches, steps;
    uint64_t failed; /* no way was found, or it was too long to search */
    uint64_t late;   /* moves that set off by the shortest route while they waited */
} DetourStats;

typedef struct Detours {
    DetourRows rows;
    DetourDesk desk;
    Lattice lattice;

    /* Not state. */
    CellNotes notes;
    DetourStats stats;
} Detours;

/* NULL if there are no layers. Then the rest of these do nothing. */
Detours *detours_create(const InfluenceDef *def, const WorldDef *world);
void detours_destroy(Detours *detours);
void detours_list_tables(Detours *detours, TableSet *tables);

/* Layers go by name. `has_same_numbers` is as for the map; without it, a half-done search begins again. */
void detours_carry_over(struct Ai *to, const struct Ai *from, bool has_same_numbers);

/* Just after the world has been given any command of a brain's. */
void detours_take_command(Detours *detours, World *world, const Command *command);

/* After the commands of a tick: hands out waypoints, and searches within the budget. */
void detours_serve(struct Ai *ai, World *world);
