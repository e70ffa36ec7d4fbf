/*
 * Makes a glTF file safe for assimp, and answers what assimp cannot.
 *
 * Left to itself, assimp drops faces whose indices are out of range, misreads quantized positions, passes over
 * instances, and fails on materials and animations that do not matter here. So the JSON is read first: what would go
 * wrong is refused by name, and assimp is given a copy that holds only nodes, positions and indices. In that copy
 * each node is named by its number, and each buffer is a file in memory.
 */
#pragma once

#include "config/level/memory_files.h"
#include "config/level/model.h"

#include <jansson.h>

/* All zero is empty. */
typedef struct {
    json_t *root;
    MemoryFiles files; /* the first is the copy */
    Arena arena;
    uint32_t broken_line, broken_column; /* where a text file stops being JSON, or 0 */
} Gltf;

/* Takes JSON or GLB, and fetches side files from the bundle. Whatever the result, it must be released. */
bool gltf_open(Gltf *gltf, const char *path, Bytes bytes, Bundle *bundle, Problem *problem);
void gltf_release(Gltf *gltf);

/* Gives a node, which assimp calls `label`, its names and properties. Returns how many triangles it should have. */
uint64_t gltf_describe_node(const Gltf *gltf, const char *label, ModelNode *node, Arena *arena);
