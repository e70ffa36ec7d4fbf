/* Small glTF files. Their one mesh, number 0, is a level square from (0, 0, 0) to (1, 0, 1) that faces up. */
#pragma once

#include "tests/unit/loaded_level.h"

typedef struct {
    float corners[4][3];
    uint16_t indices[6];
} GltfSquare;

extern const GltfSquare GLTF_SQUARE;

/* A node 20 m square. */
#define GLTF_FLOOR "{'name': 'Floor', 'mesh': 0, 'scale': [20, 1, 20]}"

/* JSON with ' for ", to be freed, whose buffer is "square.bin". `roots` and `nodes` are the insides of arrays. */
char *gltf_text(const char *roots, const char *nodes);

/* Adds `text`, which it frees, with real quotes. */
void gltf_add_text(LoadedLevel *loaded, const char *path, char *text);

/* Holds "a.gltf" and "square.bin". */
LoadedLevel gltf_files(char *text, const GltfSquare *square);
