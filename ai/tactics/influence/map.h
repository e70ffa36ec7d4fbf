/*
 * The influence map.
 *
 * Nothing is laid over the level. A refresh notes where the sources are and forgets every cell. The first to read a
 * cell works it out from the sources, and later readers find it in a hash table. So the work follows the readers, no
 * read finds a hole, and memory depends on the population and not on the level's size.
 *
 * A read must be answered, so the budget is kept by refreshing less often: steps spent beyond it are owed, and the next
 * refresh waits until they are paid. Everyone's cells then grow older alike.
 */
#pragma once

#include "ai/mind.h"
#include "ai/tactics/influence/spread.h"

/* By the hash of a key. A cell that finds its places taken replaces another. */
typedef struct {
    Table table;
    CellKey *key;
    float *value;
} Cells;

/* One row. */
typedef struct {
    Table table;
    uint32_t *refresh; /* counts from 1 */
    Tick *due_at;
    uint64_t *steps_owed;
    uint64_t *obstacles; /* a hash of those that were in the navmesh at the refresh */
    Tick *calm_from;     /* a new target before this does not bring the refresh forward */
} MapClock;

typedef struct {
    ReadCounts counts;
    uint64_t refreshes;
    uint64_t refreshes_deferred; /* put off by a tick, for the budget */
} MapStats;

typedef struct InfluenceMap {
    Sources sources;
    Cells cells;
    MapClock clock;
    MapStats stats; /* not state */
} InfluenceMap;

/* NULL if there are no layers. */
InfluenceMap *influence_map_create(const InfluenceDef *def, const WorldDef *world);
void influence_map_destroy(InfluenceMap *map);
void influence_map_list_tables(InfluenceMap *map, TableSet *tables);

/* Takes over the state of the map before a reload, if it can. If not, it is refreshed at the next tick. */
void influence_map_carry_over(InfluenceMap *to, const InfluenceMap *from, bool has_same_numbers);

/* Once in each tick, between looking and thinking: refreshes the map if that is due. */
void influence_map_step(InfluenceMap *map, const struct Ai *ai, const World *world);

/* Keeps the cells that were noted and empties the notes. Returns the steps that they took. */
uint64_t influence_map_keep(InfluenceMap *map, CellNotes *notes);

/* The same, and those steps are owed. The map may be NULL. */
void influence_map_charge(InfluenceMap *map, CellNotes *notes);

typedef struct {
    const InfluenceMap *map;
    const World *world;
    Layers layers;
    Viewpoint viewpoint;
    CellNotes *notes; /* may be NULL */
} MapReader;

MapReader influence_reader(const struct Ai *ai, const World *world, uint32_t archetype, CellNotes *notes);

/* The place is on influence_mesh. */
float influence_read(const MapReader *reader, uint32_t layer, NavPoint place);

/* The place that stands for a polygon's part of a square: the nearest to the square's middle that is well inside it. */
Vec3 cell_point(const NavMesh *mesh, PolyId poly, Vec2 middle);
