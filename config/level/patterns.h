/* Flags for a mesh's triangles, by its name. */
#pragma once

#include "world/geometry.h"

enum { MESH_RULE_COUNT = 3 };

typedef struct {
    const char *key;  /* under `level:` */
    const char *word; /* a name that has this after '_', '-' or '.' needs no pattern */
    uint32_t flag;
} MeshRule;

extern const MeshRule MESH_RULES[MESH_RULE_COUNT];

/* For each rule, patterns in which '*' stands for any text and '?' for one byte. All zero is none. */
typedef struct {
    const char *const *globs[MESH_RULE_COUNT];
    uint32_t counts[MESH_RULE_COUNT];
} MeshPatterns;

/* TRIANGLE_* flags. Case is ignored, and a name matches with or without a copy's suffix. No name gives none. */
uint32_t patterns_flags(const MeshPatterns *patterns, const char *name, size_t length);

/* The length of a name without the suffix that Blender gives a copy, such as ".001". */
size_t name_stem_length(const char *name, size_t length);
