/* What assimp leaves to its caller in an FBX scene: units, axes, pivots and custom properties. */
#pragma once

#include "config/level/model.h"

#include <assimp/scene.h>

/* From the units and axes that the file declares to metres with Y up. */
bool fbx_find_axes(const struct aiScene *scene, Transform *transform, Problem *problem);

/* Whether assimp made the node up, to hold one step of a real node's transform. */
bool fbx_is_pivot(const struct aiNode *source);

/* Gives a node its names and properties. */
void fbx_describe_node(const struct aiScene *scene, const struct aiNode *source, ModelNode *node, Arena *arena);
