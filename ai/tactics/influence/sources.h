/*
 * Everything that can be a source of influence, as it stood at the latest refresh, sorted into squares of ground.
 *
 * Sources are in groups, so that a reader visits only those that it may know of: the members of each faction where they
 * truly are, each faction's contacts where it last perceived them, and each layer's things.
 */
#pragma once

#include "ai/tactics/influence/layer.h"
#include "ai/tactics/influence/witnesses.h"

enum {
    GROUP_MEMBERS = 0,                               /* plus a faction */
    GROUP_CONTACTS = GROUP_MEMBERS + NO_FACTION + 1, /* plus the faction that knows of them */
    GROUP_THINGS = GROUP_CONTACTS + NO_FACTION + 1,  /* plus a layer */
};

typedef struct {
    Vec3 position;
    Vec2 facing; /* zero if it has none, or that is not known */
    float eye_height_m;
    float unseen_s;
    float weight;
} Source;

typedef struct {
    uint32_t key;  /* its group and its square */
    uint32_t next; /* in its bucket: a row plus 1, or 0 */
    PolyId poly;   /* only ever compared, so it is harmless once its tile has been baked again */
    uint32_t archetype;
    uint32_t faction; /* as Entities.faction has it */
} SourceTag;

typedef struct {
    Table table;
    Source *source;
    SourceTag *tag;
    Witnesses *witnesses; /* of a thing */
} SourceRows;

/* By the hash of a key. */
typedef struct {
    Table table;
    uint32_t *first; /* a row plus 1, or 0 */
} SourceBuckets;

/* By slot. */
typedef struct {
    Table table;
    uint64_t *known_to; /* a bit for each faction that has it among its contacts */
} Acquaintance;

typedef struct {
    SourceRows rows;
    Acquaintance acquaintance;
    SourceBuckets buckets;
    uint32_t *sightings; /* scratch, by slot */
} Sources;

/* There is room for all that the world could hold. */
void sources_init(Sources *sources, const InfluenceDef *def, const WorldDef *world);
void sources_release(Sources *sources);

/* After the senses have looked, and while nobody thinks. Returns the steps spent on finding witnesses. */
uint64_t sources_gather(Sources *sources, const struct Ai *ai, const World *world);

/* Walks over a group's sources in the squares that a circle touches. */
typedef struct {
    const Sources *sources;
    uint32_t group;
    uint32_t min_column, max_column, max_row;
    uint32_t column, row;
    uint32_t key, next;
    uint32_t looked_at; /* squares and rows so far */
} SourceWalk;

SourceWalk sources_around(const Sources *sources, const World *world, uint32_t group, Vec3 centre, float radius_m);
bool sources_next(SourceWalk *walk, uint32_t *row);

/* All layers lie on the navmesh of the default size. */
static inline const NavMesh *influence_mesh(const World *world)
{
    return world->meshes[0];
}

/* False if the point is not near that mesh. A point in a shut door is taken to the nearer side. */
bool influence_locate(const World *world, Vec3 point, NavPoint *place);
