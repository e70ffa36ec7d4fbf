/* A glTF or FBX file as a tree of named nodes and their triangles, in the level's coordinates. */
#pragma once

#include "config/level/level.h"
#include "config/yaml.h"

enum { MAX_NODE_DEPTH = 256, MAX_MODEL_TRIANGLES = 50000000 };
#define TOO_MANY_TRIANGLES "the level has over %d triangles; export its collision meshes alone"

typedef struct {
    Vec3 axes[3]; /* where the unit vectors along x, y and z go */
    Vec3 origin;
} Transform;

typedef struct {
    const char *name;
    const char *mesh_name;      /* "" if it has none */
    const YamlNode *properties; /* the first of its custom properties; the rest follow by `next` */
    Transform transform;
    uint32_t first_triangle, triangle_count; /* its own */
    uint32_t end;                            /* the nodes after it and before this one are its descendants */
} ModelNode;

/* All zero is empty. Names and properties are in the arena. */
typedef struct {
    ARRAY_OF(ModelNode) nodes; /* parents come before their children */
    Geometry geometry;
    Arena arena;
} Model;

static inline Vec3 transform_direction(const Transform *transform, Vec3 v)
{
    const Vec3 *axes = transform->axes;
    return vec3_add(vec3_add(vec3_scale(axes[0], v.x), vec3_scale(axes[1], v.y)), vec3_scale(axes[2], v.z));
}

static inline Vec3 transform_point(const Transform *transform, Vec3 point)
{
    return vec3_add(transform_direction(transform, point), transform->origin);
}

/* Reads a .gltf, .glb or .fbx file into the level's geometry and places. */
bool model_read(const LevelDef *def, Bundle *bundle, Bytes bytes, Level *level, Diagnostics *diagnostics);
