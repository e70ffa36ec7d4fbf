/*
 * Which nodes of a model are places.
 *
 * Artists call meshes Door_01 and lamps Light.001 without meaning anything by it, so a name alone is enough only in
 * a form that they do not use: `door.gate`, in lower case. A looser one, such as Door_gate, needs a custom property
 * that is one of its kind's keys, unless it is an empty marker or spawn point, which changes nothing if it is wrong.
 * The property `place`, true or false, settles it either way.
 */
#pragma once

#include "config/level/model.h"

#define PLACE_PROPERTY "place"

typedef enum {
    NODE_IS_SCENERY,
    NODE_IS_DOUBTFUL, /* scenery, though its name is like a place's */
    NODE_IS_PLACE,
} NodeRole;

/* Unless it is scenery, also gives its kind and its name, which is part of the node's. */
NodeRole node_role(const ModelNode *node, PlaceKind *kind, const char **name);

/* NULL if it has no such custom property. */
const YamlNode *node_property(const ModelNode *node, const char *key);

/* Whether a definition of the kind can have the key. */
bool place_has_key(PlaceKind kind, const char *key);

/* Like strcmp, but a run of digits counts by its value, so that point2 comes before point10. */
int node_name_compare(const char *a, const char *b);
