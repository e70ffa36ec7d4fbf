/*
 * The checks that need a level: that the names of places are its own, and that everyone has ground to stand on.
 *
 * With `skips_bake`, a level that is not baked already is only read, which is enough for the names.
 */
#pragma once

#include "config/content.h"

void check_world_level(Content *content, Bundle *bundle, bool skips_bake, Diagnostics *diagnostics);

/* Loads each scenario of a file as `npcd test` would, and plays none. */
void check_scenarios(const char *path, Bundle *bundle, bool skips_bake, Diagnostics *diagnostics);
