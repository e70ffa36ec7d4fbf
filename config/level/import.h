/* Reads glTF and FBX through assimp, which sees only bytes from the bundle. Its log is global, so read one level at a
 * time. */
#pragma once

#include "config/level/model.h"

/* Applies every node's transform, an FBX file's own units and axes, and then `up` and `scale`. */
bool import_model(const LevelDef *def, Bundle *bundle, Bytes bytes, Model *model, Diagnostics *diagnostics);
