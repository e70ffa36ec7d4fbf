/* Orders of every kind that fit the yard, for seeds. */
#pragma once

#include "proto/link.pb-c.h"
#include "server/sim/sim.h"

/* The same for the same number. It is in the arena. */
Npcd__Link__ToNpcd *orders_draw(const Sim *sim, uint32_t number, Arena *arena);
