/* Makes places from a model's named nodes. What a node's custom properties leave out comes from where it stands. */
#pragma once

#include "config/level/model.h"

/* Sets `is_stand_in`, by node, for those whose meshes only show a place and are not part of the level. */
bool node_places_read(Model *model, const char *path, Places *places, bool *is_stand_in, Diagnostics *diagnostics);
