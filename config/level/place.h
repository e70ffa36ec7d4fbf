/* Reads the definition of one place, whether a world file wrote it or it was made from a node of a level's file. */
#pragma once

#include "config/yaml.h"
#include "world/places.h"

enum { MAX_PLACE_NAME_BYTES = 63, MAX_ROUTE_POINTS = 1024 };

typedef struct {
    const char *section; /* of a world file */
    Fields fields;
    const char *const *list_keys; /* the keys that hold lists, ending with NULL; or NULL */
} PlaceSyntax;

extern const PlaceSyntax PLACE_SYNTAX[PLACE_KIND_COUNT];
extern const Fields ROUTE_POINT_FIELDS;

/* Whether [x, y, z] may be written for {at: [x, y, z]}. */
static inline bool place_may_be_a_point(PlaceKind kind)
{
    return kind == PLACE_MARKER || kind == PLACE_SPAWN_POINT || kind == PLACE_LIGHT;
}

/* Adds the place that `definition`, a value in a mapping, describes. Its key is the place's name. */
bool place_read(PlaceKind kind, const YamlNode *definition, Places *places, Diagnostics *diagnostics);

/* places_add, saying which limit was passed. */
bool place_add(Places *places, PlaceKind kind, const Place *place, Location at, Diagnostics *diagnostics);
