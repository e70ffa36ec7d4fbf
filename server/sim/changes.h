/* How two editions differ, in words, and which of the differences a running world cannot take. */
#pragma once

#include "server/sim/edition.h"
#include "server/sim/pairing.h"

typedef ARRAY_OF(const char *) Sentences;

/* All zero is empty. A long list is cut short, and ends by saying so. */
typedef struct {
    Arena arena;
    Sentences live;
    Sentences need_restart;
} Changes;

void changes_release(Changes *changes);

/* Files, settings and the level's options. `after` has content, and has asked for the level's files. */
void changes_find_in_files(Changes *changes, const Edition *before, const Edition *after);

/* Those of the above that are the level's. */
void changes_find_in_level(Changes *changes, const Edition *before, const Edition *after);

void changes_find_in_places(Changes *changes, const Places *before, const Places *after);

/* Declared keys, archetypes, spawns, squads, tokens, layers and the things of combat. None of these needs a restart. */
void changes_find_in_content(Changes *changes, const Content *before, const Content *after, const Pairing *pairing);
