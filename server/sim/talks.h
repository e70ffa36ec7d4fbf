/* Players' conversations with NPCs. */
#pragma once

#include "server/sim/sim.h"

void talks_create(Sim *sim);
void talks_destroy(Sim *sim);
void talks_list_tables(Sim *sim, TableSet *tables);

/* Once the simulation has its new content. */
void talks_reload(Sim *sim);

/* INPUT_TALK or INPUT_REPLY. */
void talks_apply(Sim *sim, const Input *input);

/* Once a tick, after the inputs. */
void talks_step(Sim *sim);
