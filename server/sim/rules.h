/* Where the simulation gives a world's scripted rules their say. */
#pragma once

#include "server/sim/sim.h"

/* One that no rule takes is refused, and counted. */
void rules_take_command(Sim *sim, uint32_t player, const PlayerCommand *command);

/* A line that an outside model wrote. The rule may change it in place, and false means that it must not be said. */
bool rules_filter_line(Sim *sim, EntityId speaker, EntityId listener, TextBuffer *line);
