/* Edits the files of a running scene, and reloads it. `world` and `tree` are as for scene_create. */
#pragma once

#include "server/sim/reload.h"
#include "tests/unit/stage.h"

/* Changes nothing. `level` is the level's new text, or NULL. The caller destroys the result. */
Reload *edit_prepare(const Scene *scene, const char *level, const char *world, const char *tree);

/* Takes a reload that fits. The old content is destroyed, so that a sanitizer finds any use of it. */
SwapCounts edit_swap(Scene *scene, Reload *reload);

/* Both of those. It fails the test unless the reload fits. */
SwapCounts edit_apply(Scene *scene, const char *world, const char *tree);

/* All on one line, with "; " after each. Valid until the next call. */
const char *edit_join(const Sentences *sentences);
