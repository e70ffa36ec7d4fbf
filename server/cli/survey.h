/* What a designer needs to know of one navmesh: its islands, and the places that miss it. */
#pragma once

#include "world/level.h"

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

/* The mean of a polygon's corners, on its surface. */
Vec3 survey_poly_middle(const NavMesh *mesh, PolyId id);
