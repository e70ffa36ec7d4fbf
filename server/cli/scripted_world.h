/* A world that is read only for the nodes that its scripts define. */
#pragma once

#include "config/content.h"

typedef struct {
    Bundle bundle;
    Content *content; /* NULL if no world was named */
} ScriptedWorld;

/*
 * The path may be NULL. Errors in the world's brains are passed over, since an editor is how those get mended. False,
 * having printed why, if the world's file or its scripts cannot be read; there is then nothing to close.
 */
bool scripted_world_open(ScriptedWorld *world, const char *path);
void scripted_world_close(ScriptedWorld *world);
