/*
 * A level: its triangles, its places, and a navmesh for each size of agent. It does not change once prepared, and
 * many worlds may share it.
 *
 * A reader starts from all zero and fills in the first group of members; level_prepare makes the rest.
 */
#pragma once

#include "world/cover.h"
#include "world/nav/bake.h"
#include "world/places.h"

enum { MAX_AGENT_SIZES = 4 };

typedef struct {
    char name[64];
    NavAgent agent;

    /* If a reader gives tiles, in the order that nav_mesh_create wants, they are used instead of baking. */
    NavLayout layout;
    ARRAY_OF(Bytes) given_tiles; /* the bytes need last only until level_prepare returns */
    bool is_cover_given;         /* with those tiles: `cover` has its points already */

    NavMesh *mesh;
    NavBaker *baker; /* for baking tiles again; NULL if the level came without triangles */
    Cover cover;
} LevelSize;

typedef struct {
    Geometry geometry; /* empty for a level that came as a navmesh alone */
    Places places;
    LevelSize sizes[MAX_AGENT_SIZES]; /* the first is called "default" */
    uint32_t size_count;

    struct Sight *sight;

    Places file_places; /* those of its own file, before a world file's were added */
    bool is_shared;     /* it owns only `places`; see level_share */
} Level;

/* `progress` may be NULL. Whatever the result, the level must be released, and it must not be moved. */
bool level_prepare(Level *level, Executor *executor, const BakeProgress *progress, Problem *problem);
void level_release(Level *level);
