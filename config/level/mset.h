/*
 * Reads a navmesh that RecastDemo saved: a header that starts "MSET", then each tile in Detour's format. Builds of
 * Detour with 32-bit and with 64-bit references write different sizes under the same version, and both are read.
 */
#pragma once

#include "config/level/level.h"

/* By its first bytes. A tile cache counts, so that it can be refused by name. */
bool mset_is_one(Bytes bytes);

/* Gives the level its one size, whose tiles point into `bytes`, and a link for each off-mesh connection. */
bool mset_read(const LevelDef *def, Bytes bytes, Level *level, Diagnostics *diagnostics);
