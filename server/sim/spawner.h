/*
 * Makes the NPCs and players' avatars, and brings back the NPCs that have left.
 *
 * A spawn has one seat for each of its count. A seat remembers who holds it and when they left, and not when the next
 * is due, so that a reload which changes the wait applies to those who are waiting already.
 */
#pragma once

#include "server/sim/pairing.h"
#include "server/sim/placement.h"

/* The seats of the first spawn, then those of the second, and so on. */
typedef struct {
    Table table;
    EntityId *holder; /* nobody once they are known to have left */
    Tick *left_at;
    uint32_t *respawns;
} Seats;

/* One row. It says when the seats need looking over, so that most ticks do not. */
typedef struct {
    Table table;
    uint64_t *departures_seen;
    Tick *next_due;
} SeatWatch;

/* NPCs that belong to no spawn. A row is free once its holder is gone. */
typedef struct {
    Table table;
    EntityId *holder;
} Extras;

typedef struct {
    const Content *content;
    World *world;
    Ai *ai;
    Placement placement;
    Seats seats;
    SeatWatch watch;
    Extras extras;

    /* Not state: while the world's count of departures is this, so many rows of `extras` are known to be held. */
    uint64_t held_at_departures;
    uint32_t extras_held;
} Spawner;

void spawner_init(Spawner *spawner, const Content *content, World *world, Ai *ai);
void spawner_release(Spawner *spawner);
void spawner_list_tables(Spawner *spawner, TableSet *tables);

void spawner_populate(Spawner *spawner);

/* It does not seat them. `index` counts among the spawn's own seats. */
EntityId spawner_create_npc(Spawner *spawner, uint32_t spawn_number, uint32_t index);

/* In the players' squad. Nobody if there are max_spawned already. */
EntityId spawner_add_extra(Spawner *spawner, uint16_t archetype, NavPoint place, float yaw);

/* By spawn. The caller frees it. */
uint32_t *spawner_list_first_seats(const Content *content);

/* Once a tick, before anyone thinks. */
void spawner_step(Spawner *spawner);

/* At one of the content's spawns for players, or if it has none, near an NPC. `wanted` is as Input.spawn. */
EntityId spawner_add_player(Spawner *spawner, uint32_t player, uint32_t wanted);

/* The first half of a reload, under the old content: despawns those whose spawn or archetype is gone, and the last of a
 * spawn that shrank. */
void spawner_dismiss(Spawner *spawner, const Content *next, const Pairing *pairing);

/* The second, once the world and the brains have the new content: seats move to their spawns, and new ones are filled.
 */
void spawner_reload(Spawner *spawner, const Content *content, Ai *ai, const Pairing *pairing);
