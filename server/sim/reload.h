/*
 * Reads a running world's files again, and decides whether it can take them.
 *
 * It is all or nothing: one error, or one change that needs a restart, refuses the whole. So what runs is always what
 * a start from one set of files would have loaded. Preparing only reads the running edition, so it can be done on
 * another thread while the world ticks; then sim_reload makes the swap.
 */
#pragma once

#include "server/sim/changes.h"

typedef enum { RELOAD_FITS, RELOAD_HAS_ERRORS, RELOAD_NEEDS_RESTART } ReloadVerdict;

typedef struct {
    ReloadVerdict verdict;
    Edition *edition; /* never NULL, and its bundle says which files were wanted. Set it to NULL to keep it. */
    Diagnostics diagnostics;
    Changes changes;
    Pairing pairing; /* if it fits */
} Reload;

/* Takes `files`, a bundle with a source or with the files in it. `baked` is the level that `running` was bound to. */
Reload *reload_prepare(const Edition *running, const Level *baked, const ContentRequest *request, const Bundle *files);
void reload_destroy(Reload *reload);

/* Whether an edition that is not yet bound could be given the bake of another, whatever else differs between them. */
bool reload_can_share_level(const Edition *running, const Level *baked, Edition *edition);
