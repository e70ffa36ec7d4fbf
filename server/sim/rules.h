/* Where the simulation gives a world's scripted rules their say, and carries out what they want done. */
#pragma once

#include "server/sim/sim.h"

/* Whenever the simulation has new brains. */
void rules_attach(Sim *sim);

/* One that no rule takes is refused, and counted. */
void rules_take_command(Sim *sim, uint32_t player, const PlayerCommand *command);

/* The same for anyone, but it only gives the answer. */
Refusal rules_try_command(Sim *sim, EntityId avatar, const PlayerCommand *command);

/* A line that an outside model wrote. The rule may change it in place, and false means that it must not be said. */
bool rules_filter_line(Sim *sim, EntityId speaker, EntityId listener, TextBuffer *line);

/* The avatar of the second may be nobody. */
void rules_note_join(Sim *sim, EntityId avatar, bool is_respawn);
void rules_note_leave(Sim *sim, EntityId avatar);

/*
 * Tells the rules of the deaths and events that they have not seen, and carries out their effects, until nothing more
 * comes of those. Only where nothing else is half done: between inputs, and between the phases of a tick.
 */
void rules_settle(Sim *sim);

/* After the inputs. */
void rules_begin_tick(Sim *sim);

/* After all else that can happen, as the brains must still take in any death that comes of it. */
void rules_finish_tick(Sim *sim);

/*
 * After a reload's halts, under the old content. A state may be saved before the next tick, and holds no happenings; so
 * brains take in deaths at once, and never learn of the noises and hits.
 */
void rules_finish_reload(Sim *sim);
