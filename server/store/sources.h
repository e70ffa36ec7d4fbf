/* What a simulation was made from, as the parts of an archive: its level, and its content. */
#pragma once

#include "server/sim/edition.h"
#include "server/store/part.h"

/* These give parts, which are the caller's to free(). The first is false if the level is too large. */
bool sources_pack_level(PartLabel label, const Level *baked, Bytes *part, Problem *problem);
Bytes sources_pack_content(PartLabel label, const ContentRequest *request, const Edition *edition);

/* *files starts all zero. The request's text is put in the arena. Its kernel is `kernel`, whatever was stored. */
bool sources_read_content(const Part *part, Kernel kernel, ContentRequest *request, Bundle *files, Arena *arena,
                          Problem *problem);

/*
 * As level_load would have made it, for the definition of the content that was stored with it. *level starts all zero,
 * and must be released whatever the result. The name of the release that stored it is put in the arena.
 */
bool sources_read_level(const Part *part, const LevelDef *def, Executor *executor, Level *level, const char **release,
                        Arena *arena, Problem *problem);

/*
 * Whether two prepared levels have the same triangles, navmeshes and cover. Their places are for changes_find_in_places
 * to compare, so it makes no odds which file each came from: a baked level holds those of its world file too.
 */
bool levels_are_baked_alike(const Level *one, const Level *other);
