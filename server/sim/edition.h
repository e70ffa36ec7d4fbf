/*
 * One reading of a world's files, and all that was made of it. A running world has one, and a reload brings the next.
 *
 * Editions share the level's bake, which is made once. Each has its own places, so markers and routes can be edited.
 */
#pragma once

#include "config/content.h"

typedef struct {
    Bundle bundle;
    Content *content; /* NULL if the files have errors */
    Level level;      /* all zero until it is bound */

    /* The level's files are those of `bundle.wanted` from here on. */
    uint32_t first_level_file;
} Edition;

/* Takes the bundle, and reads all but the level. Never NULL. The request's text must outlive the result. */
Edition *edition_load(const ContentRequest *request, const Bundle *files, Diagnostics *diagnostics);
void edition_destroy(Edition *edition);

/* Gives it its level. `baked` must outlive it. */
bool edition_bind(Edition *edition, const Level *baked, Diagnostics *diagnostics);
