/* Fits a baked level to the options, sizes and places that come with it. Private to store/. */
#pragma once

#include "server/store/baked_level.h"

LevelImport level_import_of(const LevelDef *def);

/*
 * For a level that has been read but not prepared. Tiles that no longer fit are dropped with a warning, so that
 * level_prepare bakes them again. What the stored triangles cannot give is an error.
 */
bool baked_level_fit(const LevelDef *def, const LevelImport *stored, Level *level, Diagnostics *diagnostics);
