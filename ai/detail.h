/*
 * Decides each NPC's level of detail, and whether it is on a player's screen. Private to ai/.
 *
 * Each is reviewed five times a second, against the players near it. A level is left only some way beyond where it is
 * entered, so that one who stands on an edge does not flicker. What a level means is up to those who read it: the
 * crowd, the senses and the brains.
 */
#pragma once

#include "ai/ai.h"

struct DetailScratch *detail_scratch_create(const WorldDef *world);
void detail_scratch_destroy(struct DetailScratch *scratch);
