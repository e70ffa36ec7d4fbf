/* What a glTF file's JSON must satisfy before assimp sees it. */
#pragma once

#include "world/core/problem.h"

#include <jansson.h>

#define GLTF_DRACO "KHR_draco_mesh_compression"

/*
 * Its version, extensions, node tree and meshes, and that every accessor they use lies within its buffer. Removes
 * points and lines, some of which assimp would stumble over.
 */
bool gltf_check(json_t *root, Problem *problem);

/* The top nodes of the scene that the file says to show, or else of its first. */
json_t *gltf_scene_nodes(const json_t *root);

/* The item of a top-level array that `index` names. NULL if either is absent, or the index is out of range. */
json_t *gltf_item(const json_t *root, const char *array, const json_t *index);

/* Of a mesh that has been checked. */
uint64_t gltf_triangle_count(const json_t *root, const json_t *mesh);
