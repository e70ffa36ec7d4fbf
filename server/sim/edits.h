/* Making an operator's edits. Private to sim/. */
#pragma once

#include "server/sim/sim.h"

/* False, with nothing changed, if it cannot be made. *made is whom it spawned. Any values are safe. */
bool edit_make(Sim *sim, const Edit *edit, EntityId *made, Problem *problem);

/* A world whose content drops no obstacles has no room for any until this is called. */
void sim_make_room_for_obstacles(Sim *sim);
