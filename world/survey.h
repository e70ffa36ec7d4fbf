/* What a designer needs to know of one navmesh: its islands, its floors, and the places that do not fit it. */
#pragma once

#include "world/core/problem.h"
#include "world/level.h"

/* A point as a world file has it. */
#define POINT_FORMAT "[%.1f, %.1f, %.1f]"
#define POINT_ARGUMENTS(point) (double)(point).x, (double)(point).y, (double)(point).z

typedef struct {
    float area_m2;   /* seen from above */
    Vec3 point;      /* the middle of its largest polygon */
    uint32_t number; /* the mesh's own */
} SurveyIsland;

typedef struct {
    double area_m2;
    SurveyIsland *islands; /* largest first */
    uint32_t island_count;
    uint32_t *ranks; /* by the mesh's island number: an index into islands */
} Survey;

void survey_init(Survey *survey, const NavMesh *mesh);
void survey_release(Survey *survey);

/* Whether a marker, a point of a route or an end of a link here would find the mesh. */
bool survey_reaches(const NavMesh *mesh, Vec3 point);

/* If so, *where is the first point of the place that misses the mesh. For a link, that makes it dead. */
bool survey_is_off_mesh(const NavMesh *mesh, PlaceKind kind, const Place *place, Vec3 *where);

/* The island that a marker here would be on, by the mesh's own number; or NAV_NONE. */
uint32_t survey_island_at(const NavMesh *mesh, Vec3 point);

/* The ground straight above and below a point, from the lowest up. Returns how many floors it wrote. */
uint32_t survey_floors(const NavMesh *mesh, Vec2 point, NavPoint *floors, uint32_t capacity);

/* Words for where a point that misses the mesh could go, as "the ground there is at y = 0.0 or 4.0". */
void survey_advise(const NavMesh *mesh, Vec3 point, Problem *advice);

typedef struct {
    Vec3 at;       /* where one passes the door */
    float width_m; /* of the doorway from wall to wall; 0 if the door stands in the open */
    Vec3 middle;   /* of that doorway */
} SurveyGap;

/* Whether one can walk past an end of a door while every door is shut, and each obstacle is as it starts. */
bool survey_finds_gap(const LevelSize *size, uint16_t door, SurveyGap *gap);

/* The mean of a polygon's corners, on its surface. */
Vec3 survey_poly_middle(const NavMesh *mesh, PolyId id);
