/* The floor inside a volume, cut into triangles so that points can be drawn evenly over it. */
#pragma once

#include "world/core/random.h"
#include "world/nav/mesh.h"

typedef struct {
    Vec2 corners[3];
    PolyId poly;
    double area_so_far_m2; /* its own, and that of all before it */
} NavPatchPiece;

typedef struct {
    Volume volume;
    const NavPatchPiece *pieces;
    uint32_t count; /* 0 if there is no floor in it */
} NavPatch;

/*
 * It leaves out doorways, and scraps such as table tops: islands that have less than a tenth as much floor in the
 * volume as the one with most. The pieces are in the arena.
 */
NavPatch nav_patch_cut(const NavMesh *mesh, const Volume *volume, Arena *arena);

/* The patch must be of this mesh, and not empty. */
NavPoint nav_patch_draw(const NavPatch *patch, const NavMesh *mesh, Random *random);
