/* What a new game has for editors: schemas, a line in each YAML file that names its own, and a Groot2 project. */
#pragma once

#include "config/bundle.h"

typedef ARRAY_OF(BundleFile) GameFiles;

/* All that it adds or changes lives in the arena. */
void editor_files_add(GameFiles *files, Arena *arena);
