#include "server/store/baked_places.h"

/* Beyond any length or time that a designer can give, and small enough that arithmetic on it stays finite. */
#define MAX_MAGNITUDE 1e7f

enum { POINT_NUMBERS = 3, ROUTE_POINT_NUMBERS = 4 };

static_assert(sizeof(Vec3) == POINT_NUMBERS * sizeof(float), "a point is stored as its floats");
static_assert(sizeof(RoutePoint) == ROUTE_POINT_NUMBERS * sizeof(float), "a route's point is stored as its floats");

static Npcd__Store__Place *describe_place(PlaceKind kind, const Place *place, Arena *arena)
{
    Npcd__Store__Place *saved = arena_alloc(arena, 1, sizeof *saved);
    npcd__store__place__init(saved);
    saved->kind = kind;
    saved->name = (char *)place->name;
    saved->n_position = POINT_NUMBERS;
    saved->position = (float *)&place->volume.base;
    saved->n_size = POINT_NUMBERS;
    saved->size = (float *)&place->volume.size;
    saved->yaw_radians = place->volume.yaw;
    saved->radius = place->volume.radius_m;

    saved->n_route_points = place->route.count * ROUTE_POINT_NUMBERS;
    saved->route_points = (float *)place->route.points;
    saved->route_is_loop = place->route.is_loop;
    saved->door_state = place->door.state;
    saved->n_door_keys = place->door.key_count;
    saved->door_keys = (char **)place->door.keys;
    saved->door_closes_after = place->door.closes_after_s;
    saved->link_kind = place->link.kind;
    saved->n_link_to = kind == PLACE_LINK ? POINT_NUMBERS : 0;
    saved->link_to = (float *)&place->link.to;
    saved->link_is_one_way = place->link.is_one_way;
    saved->link_duration = place->link.duration_s;
    saved->area_type = (char *)place->area.type;
    saved->obstacle_is_present = place->obstacle.is_present;
    saved->light_intensity = place->light.intensity;
    saved->light_is_on = place->light.is_on;
    return saved;
}

void baked_places_describe(const Places *places, Npcd__Store__Level *saved, Arena *arena)
{
    size_t count = 0;
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++)
        count += places->of[kind].count;
    saved->places = arena_alloc(arena, count, sizeof(void *));
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < places->of[kind].count; i++)
            saved->places[saved->n_places++] = describe_place(kind, &places->of[kind].items[i], arena);
    }
}

bool baked_name_is_valid(const char *name)
{
    for (const char *c = name; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            return false;
    }
    return name[0] != '\0';
}

static bool are_within(const float *numbers, size_t count, float least)
{
    for (size_t i = 0; i < count; i++) {
        if (!(numbers[i] >= least && numbers[i] <= MAX_MAGNITUDE))
            return false;
    }
    return true;
}

static bool has_valid_counts(const Npcd__Store__Place *saved)
{
    bool has_its_route = saved->kind == PLACE_ROUTE ? saved->n_route_points >= 2 * ROUTE_POINT_NUMBERS &&
                                                          saved->n_route_points % ROUTE_POINT_NUMBERS == 0
                                                    : saved->n_route_points == 0;
    return has_its_route && saved->n_position == POINT_NUMBERS && saved->n_size == POINT_NUMBERS &&
           saved->n_link_to == (saved->kind == PLACE_LINK ? POINT_NUMBERS : 0);
}

static bool has_valid_numbers(const Npcd__Store__Place *saved)
{
    for (size_t i = POINT_NUMBERS; i < saved->n_route_points; i += ROUTE_POINT_NUMBERS) {
        if (saved->route_points[i] < 0.0f)
            return false;
    }
    float amounts[] = {saved->radius, saved->door_closes_after, saved->link_duration, saved->light_intensity};
    return are_within(amounts, COUNT_OF(amounts), 0.0f) && are_within(saved->size, saved->n_size, 0.0f) &&
           are_within(saved->position, saved->n_position, -MAX_MAGNITUDE) &&
           are_within(&saved->yaw_radians, 1, -MAX_MAGNITUDE) &&
           are_within(saved->link_to, saved->n_link_to, -MAX_MAGNITUDE) &&
           are_within(saved->route_points, saved->n_route_points, -MAX_MAGNITUDE);
}

static bool has_valid_names(const Npcd__Store__Place *saved)
{
    for (size_t i = 0; i < saved->n_door_keys; i++) {
        if (!baked_name_is_valid(saved->door_keys[i]))
            return false;
    }
    return baked_name_is_valid(saved->name) && (saved->kind != PLACE_AREA || baked_name_is_valid(saved->area_type));
}

/* NULL if it has none. */
static const char *fault_of(const Npcd__Store__Place *saved, const Places *places)
{
    if (saved->kind >= PLACE_KIND_COUNT || saved->door_state > DOOR_LOCKED || saved->link_kind > LINK_TELEPORT)
        return "is of an unknown kind";
    if (!has_valid_counts(saved))
        return "has too few or too many coordinates";
    if (!has_valid_numbers(saved))
        return "has a number out of range";
    if (saved->kind == PLACE_DOOR && saved->radius > 0.0f)
        return "is a door but not a box";
    if (!has_valid_names(saved))
        return "has a name that is empty or not text";
    return places_find(places, saved->kind, saved->name) == PLACE_NONE ? NULL : "has the name of an earlier one";
}

static Vec3 point_from(const float *numbers)
{
    return (Vec3){numbers[0], numbers[1], numbers[2]};
}

static Place place_from(const Npcd__Store__Place *saved)
{
    return (Place){
        .name = saved->name,
        .volume = {point_from(saved->position), point_from(saved->size), saved->yaw_radians, saved->radius},
        .route = {(const RoutePoint *)saved->route_points, (uint32_t)(saved->n_route_points / ROUTE_POINT_NUMBERS),
                  saved->route_is_loop},
        .door = {saved->door_state, (const char *const *)saved->door_keys, (uint32_t)saved->n_door_keys,
                 saved->door_closes_after},
        .link = {saved->link_kind, saved->n_link_to > 0 ? point_from(saved->link_to) : (Vec3){0},
                 saved->link_is_one_way, saved->link_duration},
        .area = {saved->area_type},
        .obstacle = {saved->obstacle_is_present},
        .light = {saved->light_intensity, saved->light_is_on},
    };
}

bool baked_places_read(const Npcd__Store__Level *saved, Places *places, Problem *problem)
{
    for (size_t i = 0; i < saved->n_places; i++) {
        const char *fault = fault_of(saved->places[i], places);
        if (fault)
            return problem_set(problem, "place %zu %s", i, fault);
        Place place = place_from(saved->places[i]);
        if (!places_add(places, saved->places[i]->kind, &place))
            return problem_set(problem, "it has too many places of one kind, or too many types of area");
    }
    return true;
}
