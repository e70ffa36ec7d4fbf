/* Reads a world and its level from memory, keeping whatever was said about them. */
#pragma once

#include "tests/unit/test.h"

typedef struct {
    Bundle bundle; /* add the level's files before reading */
    Content *content;
    Level level;
    bool is_read;
    char messages[4096];
} LoadedLevel;

/* `world` is the text of "w.yaml". The level is read, but not prepared. */
void loaded_level_read(LoadedLevel *loaded, const char *world);
void loaded_level_release(LoadedLevel *loaded);

/* Also releases it. */
void loaded_level_expect_refused(LoadedLevel *loaded, const char *world, const char *message);

/* Fails the test if there is none. */
const Place *loaded_level_place(const LoadedLevel *loaded, PlaceKind kind, const char *name);

/* Seen from above, of the triangles that face up less those that face down. */
float loaded_level_floor_m2(const LoadedLevel *loaded);

/* A copy of `text`, to be freed, with the first `from` changed. Fails the test if there is none. */
char *text_replaced(const char *text, const char *from, const char *to);

#define EXPECT_POINT(point, ...)                                                                                  \
    EXPECT(vec3_distance((point), (Vec3){__VA_ARGS__}) < 0.002f, #point " is (%g, %g, %g)", (point).x, (point).y, \
           (point).z)
