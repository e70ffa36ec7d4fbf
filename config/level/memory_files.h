/* Serves assimp a list of files that are already in memory. It can open no other. */
#pragma once

#include "config/bundle.h"

#include <assimp/cfileio.h>

typedef ARRAY_OF(BundleFile) MemoryFiles;

/* The files, which others own, must outlive the result. */
struct aiFileIO memory_files_io(MemoryFiles *files);
