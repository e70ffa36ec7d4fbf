#include "world/places.h"

#include <string.h>

const char *const PLACE_KIND_NAMES[] = {"marker", "spawn_point", "route", "door",    "link",
                                        "area",   "obstacle",    "light", "trigger", NULL};
const char *const DOOR_STATE_NAMES[] = {"open", "closed", "locked", NULL};
const char *const LINK_KIND_NAMES[] = {"jump", "ladder", "drop", "lift", "teleport", NULL};

void places_release(Places *places)
{
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++)
        free(places->of[kind].items);
    free(places->area_types.items);
    arena_release(&places->arena);
    *places = (Places){0};
}

bool places_add(Places *places, PlaceKind kind, const Place *place)
{
    bool has_new_type = kind == PLACE_AREA && places_find_area_type(places, place->area.type) == PLACE_NONE;
    if (places->of[kind].count == MAX_PLACES_OF_KIND || (has_new_type && places->area_types.count == MAX_AREA_TYPES))
        return false;

    Arena *arena = &places->arena;
    Place copy = *place;
    copy.volume.yaw += 0.0f; /* a baked level cannot hold -0, and a world must run alike on either */
    copy.name = arena_string(arena, place->name);
    copy.route.points = arena_copy(arena, place->route.points, place->route.count, sizeof(RoutePoint));
    copy.area.type = kind == PLACE_AREA ? arena_string(arena, place->area.type) : NULL;
    const char **keys = arena_alloc(arena, place->door.key_count, sizeof *keys);
    for (uint32_t i = 0; i < place->door.key_count; i++)
        keys[i] = arena_string(arena, place->door.keys[i]);
    copy.door.keys = keys;

    if (has_new_type)
        ARRAY_PUSH(&places->area_types, copy.area.type);
    ARRAY_PUSH(&places->of[kind], copy);
    return true;
}

uint16_t places_find(const Places *places, PlaceKind kind, const char *name)
{
    for (uint32_t i = 0; i < places->of[kind].count; i++) {
        if (strcmp(places->of[kind].items[i].name, name) == 0)
            return (uint16_t)i;
    }
    return PLACE_NONE;
}

uint16_t places_find_area_type(const Places *places, const char *type)
{
    for (uint32_t i = 0; i < places->area_types.count; i++) {
        if (strcmp(places->area_types.items[i], type) == 0)
            return (uint16_t)i;
    }
    return PLACE_NONE;
}

bool place_has_same_points(const Place *before, const Place *after)
{
    bool is_same = before->route.count == after->route.count;
    for (uint32_t i = 0; is_same && i < after->route.count; i++) {
        const RoutePoint *a = &before->route.points[i];
        const RoutePoint *b = &after->route.points[i];
        is_same = vec3_distance_sq(a->position, b->position) == 0.0f && a->wait_s == b->wait_s;
    }
    return is_same;
}

bool places_keep_routes(const Places *before, const Places *after)
{
    bool is_kept = before->of[PLACE_ROUTE].count <= after->of[PLACE_ROUTE].count;
    for (uint32_t i = 0; is_kept && i < before->of[PLACE_ROUTE].count; i++) {
        const Place *a = &before->of[PLACE_ROUTE].items[i];
        const Place *b = &after->of[PLACE_ROUTE].items[i];
        is_kept = strcmp(a->name, b->name) == 0 && a->route.is_loop == b->route.is_loop && place_has_same_points(a, b);
    }
    return is_kept;
}

float place_link_seconds(const Place *link)
{
    static const float SPEEDS_M_S[] = {
        [LINK_JUMP] = 4.0f, [LINK_LADDER] = 1.0f, [LINK_DROP] = 5.0f, [LINK_LIFT] = 2.0f};
    static const float LEAST_S = 0.4f;
    if (link->link.duration_s > 0.0f)
        return link->link.duration_s;
    if (link->link.kind == LINK_TELEPORT)
        return LEAST_S;
    return max_f32(vec3_distance(link->volume.base, link->link.to) / SPEEDS_M_S[link->link.kind], LEAST_S);
}
