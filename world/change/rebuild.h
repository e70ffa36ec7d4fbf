/* Bakes tiles again as obstacles change, in copies of the level's navmeshes. Private to world/. */
#pragma once

#include "world/world.h"

typedef struct Rebuild Rebuild;

/* Points the world's meshes at the copies. */
Rebuild *rebuild_create(World *world);
void rebuild_destroy(Rebuild *rebuild);
void rebuild_list_tables(Rebuild *rebuild, TableSet *tables);

/* Begins a batch if none is under way, bakes up to `budget` of its tiles, and puts them in once all are done. */
void rebuild_step(World *world, uint32_t budget, Executor *executor);

/* Makes the meshes and the half-done batch that the tables describe. */
void rebuild_restore(World *world);

uint32_t rebuild_tiles_waiting(const Rebuild *rebuild);
uint64_t rebuild_tiles_failed(const Rebuild *rebuild);
