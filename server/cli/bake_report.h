/* What `npcd bake` prints about a level, on standard output. */
#pragma once

#include "world/level.h"

void bake_print_json(const Level *level);
void bake_print_text(const Level *level, const char *path);
