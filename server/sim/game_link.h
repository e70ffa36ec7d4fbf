/*
 * The simulation's side of the link to a game's own server: who is there, and what it has made.
 *
 * All of it is state. So a checkpoint knows which of the game's orders it reflects, and a recording needs no game.
 */
#pragma once

#include "server/sim/aliases.h"
#include "server/sim/link_input.h"
#include "server/sim/sim.h"

/* One row. */
typedef struct {
    Table table;
    uint8_t *is_connected;
    Tick *gives_up_at; /* while a game that was lost is still expected */
    uint64_t *epoch, *applied;
    uint32_t *mirrored_count; /* never too low; it is put right in each tick */
} GameSession;

/* By slot. */
typedef struct {
    Table table;
    Tick *heard_at;
} Mirrors;

typedef struct GameLink {
    GameSession session;
    Mirrors mirrors;
    Aliases aliases;
} GameLink;

void game_link_create(Sim *sim);
void game_link_destroy(Sim *sim);
void game_link_list_tables(Sim *sim, TableSet *tables);

/* After the world was given more room, or the tables were loaded. */
void game_link_restore(Sim *sim);

void game_link_apply(Sim *sim, const LinkInput *input);

/* Once a tick, after the inputs: those who are mirrored move on, or are removed if the game has been given up. */
void game_link_step(Sim *sim);

/* Counts those who are mirrored afresh. */
uint32_t game_link_count_mirrored(Sim *sim);

/* Before a reload: removes those who are mirrored, if their archetype is gone or has come to think. */
void game_link_dismiss(Sim *sim, const Content *next, const Pairing *pairing);

/* Whether the game may mirror someone as this archetype. */
static inline bool game_link_can_mirror(const Content *content, uint16_t archetype)
{
    return !content->brains.items[archetype].program && !content->brains.items[archetype].senses;
}

/* Once the entities of a transplant have their slots. Nobody who was mirrored is among them. */
void game_link_transplant(Sim *sim, const Sim *old);
