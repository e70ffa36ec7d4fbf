/* A YAML file as a tree that remembers where each part came from, and the means to read structs from it. */
#pragma once

#include "config/diagnostics.h"
#include "world/core/field.h"

typedef enum { NODE_SCALAR, NODE_LIST, NODE_MAPPING } YamlKind;

typedef struct YamlNode {
    YamlKind kind;
    Location at;
    const char *text; /* of a scalar */
    const char *key;  /* if it is a value in a mapping */
    Location key_at;
    const struct YamlNode *children; /* the first; the rest follow by `next` */
    const struct YamlNode *next;
    bool is_quoted; /* a scalar in quotes or in a block, which is text whatever it looks like */
} YamlNode;

/*
 * Reads what text_decode does. The tree lives in the arena. Aliases and merge keys are resolved, and tags, duplicate
 * keys and slips (world/core/slips.h) reported. NULL after an error that leaves no tree to check further.
 */
const YamlNode *yaml_read(const char *path, Bytes bytes, Arena *arena, Diagnostics *diagnostics);

/* NULL if the key is absent, or the node is not a mapping. */
const YamlNode *yaml_find(const YamlNode *mapping, const char *key);

/* For telling what kind of file this is meant to be. */
bool yaml_has_key_in_any_case(const YamlNode *mapping, const char *key);

/* Reports an error that calls the node `what` if it is of another kind. A blank counts as an empty list or mapping. */
bool yaml_expect(const YamlNode *node, YamlKind kind, const char *what, Diagnostics *diagnostics);

/*
 * Sets the fields that a mapping names, and reports keys that are unknown or missing. A field called "speed.walk"
 * is the key `walk` in the mapping `speed`. `other_keys`, which ends with NULL or is NULL, are left to the caller.
 */
bool yaml_read_fields(const YamlNode *mapping, const char *what, Fields fields, const char *const *other_keys,
                      void *target, Diagnostics *diagnostics);

/* Adds a copy of `value` to a list or mapping that the caller has made, and returns it. In a list the key is NULL. */
YamlNode *yaml_append(YamlNode *parent, const char *key, const YamlNode *value, Arena *arena);

/* `over` laid on `base`: mappings are merged key by key at every depth, and the rest replaced. Either may be NULL. */
const YamlNode *yaml_overlay(const YamlNode *base, const YamlNode *over, Arena *arena);

/* How many children a node has. */
uint32_t yaml_count(const YamlNode *node);

/* A value that is a list of names, or one text with commas between them. NULL gives none. They live in the arena. */
const char *const *yaml_read_words(const YamlNode *node, Arena *arena, uint32_t *count, Diagnostics *diagnostics);
