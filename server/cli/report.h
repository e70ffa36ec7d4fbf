/* What `npcd bake` prints about a level, on standard output. */
#pragma once

#include "world/level.h"

void report_print_json(const Level *level);
void report_print_text(const Level *level, const char *path);
