/* The life of a move: begun by a command, given a route, and ended with a reason. Private to world/. */
#pragma once

#include "world/world.h"

/* These apply commands, one at a time. */
void move_begin(World *world, const Command *command);
void move_cancel(World *world, const Command *command);
void move_drift(World *world, const Command *command);
void move_set_pace(World *world, const Command *command);
void move_face(World *world, const Command *command);
void move_steer(World *world, const Command *command);

/* These write only the slot's own rows, so parallel phases may call them. */
void move_take_route(World *world, uint32_t slot, const Corridor *corridor, Vec3 end);
void move_end(World *world, uint32_t slot, MoveStatus reason);
