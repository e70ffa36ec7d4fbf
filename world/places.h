/* The named things that a designer puts in a level. These are definitions: what changes of them is in the world. */
#pragma once

#include "world/core/memory.h"
#include "world/volume.h"

typedef enum {
    PLACE_MARKER,
    PLACE_SPAWN_POINT,
    PLACE_ROUTE,
    PLACE_DOOR,
    PLACE_LINK,
    PLACE_AREA,
    PLACE_OBSTACLE,
    PLACE_LIGHT,
    PLACE_TRIGGER,
    PLACE_KIND_COUNT,
} PlaceKind;

typedef enum { DOOR_OPEN, DOOR_CLOSED, DOOR_LOCKED } DoorState;
typedef enum { LINK_JUMP, LINK_LADDER, LINK_DROP, LINK_LIFT, LINK_TELEPORT } LinkKind;

/* As users write them, each ending with NULL. */
extern const char *const PLACE_KIND_NAMES[];
extern const char *const DOOR_STATE_NAMES[];
extern const char *const LINK_KIND_NAMES[];

enum { MAX_PLACES_OF_KIND = 4096, MAX_AREA_TYPES = 31, PLACE_NONE = UINT16_MAX };

typedef struct {
    Vec3 position;
    float wait_s;
} RoutePoint;

typedef struct {
    const char *name;

    /*
     * Every kind has a base: a route's is its first point, and a link's is where it starts. Doors, areas, obstacles
     * and triggers have a shape; a door is a box. For a spawn point, radius_m is how far it scatters; for a light,
     * how far it reaches.
     */
    Volume volume;

    struct {
        const RoutePoint *points;
        uint32_t count; /* at least 2 */
        bool is_loop;
    } route;
    struct {
        DoorState state;         /* at the start */
        const char *const *keys; /* the factions that can pass it when it is locked */
        uint32_t key_count;
        float closes_after_s; /* once someone has opened it on their way; 0 is never */
    } door;
    struct {
        LinkKind kind;
        Vec3 to;
        bool is_one_way;
        float duration_s; /* 0: see place_link_seconds */
    } link;
    struct {
        const char *type; /* what archetypes give a cost for, such as "mud" */
    } area;
    struct {
        bool is_present; /* at the start */
    } obstacle;
    struct {
        float intensity;
        bool is_on;
    } light;
} Place;

/* A place's number is its index among those of its kind. All zero is empty. */
typedef struct {
    ARRAY_OF(Place) of[PLACE_KIND_COUNT];
    ARRAY_OF(const char *) area_types; /* in order of first use */
    Arena arena;
} Places;

void places_release(Places *places);

/* Copies the place and all that it points to. False if there are too many of its kind, or too many area types. */
bool places_add(Places *places, PlaceKind kind, const Place *place);

/* PLACE_NONE if there is none. */
uint16_t places_find(const Places *places, PlaceKind kind, const char *name);
uint16_t places_find_area_type(const Places *places, const char *type);

/* Of a route. Any other kind has none. */
bool place_has_same_points(const Place *before, const Place *after);

/* Whether every route of the first is in the second, unchanged and under the same number. */
bool places_keep_routes(const Places *before, const Places *after);

/* How long crossing a link takes: its own duration, or one that suits its kind and length. */
float place_link_seconds(const Place *link);
