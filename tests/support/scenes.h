/* Levels and worlds that tests and benchmarks share. Anything that fails to load prints why and aborts. */
#pragma once

#include "server/sim/edition.h"
#include "server/sim/sim.h"

/* A grid map's text, from rows that each end in a newline. The caller frees it, as with those below. */
char *scene_map(const char *rows);

/* A grid map that is all floor. */
char *scene_field(uint32_t side);

/* A grid map of 16 m lots, four in five of which have a building 10 m square. */
char *scene_town(uint32_t side);

/* A bundle that has just such a town, at this path. */
Bundle scene_town_file(const char *path, uint32_t side);

/* An OBJ file: two floors 20 m square, at heights 0 and 3, joined by a ramp that runs along x beyond z = 20. */
extern const char SCENE_TWO_FLOORS[];

Bytes bytes_of(const char *text);

/* The level's format is told from its text. */
Level *scene_bake(const char *text, float agent_radius_m);

/* The same with places, which it takes and releases. */
Level *scene_bake_with(const char *text, float agent_radius_m, Places *places);
void scene_free_level(Level *level);

/* Aborts if the point is off the mesh. */
NavPoint scene_point(const NavMesh *mesh, float x, float y, float z);

/* A loaded world. */
typedef struct {
    Bundle bundle;
    Content *content;
    Level level;
    Sim *sim;
    Edition *reloaded; /* NULL until a test reloads it; from then on this owns the content */
} Scene;

/* `world` is a world file without its `level`. `tree`, unless NULL, is the file that it can name as "tree.xml". */
Scene *scene_create(const char *level, const char *world, const char *tree);

/* The same with any other files, which it takes. */
Scene *scene_create_with(const char *level, const char *world, const Bundle *files);
void scene_destroy(Scene *scene);

/* With no inputs, on this thread. */
void scene_run(Scene *scene, uint32_t ticks);

/* The world's phases alone, for tests that give commands themselves. */
void scene_step_world(World *world, Executor *executor);
