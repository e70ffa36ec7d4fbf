/* The value of a layer at one place, worked out from its sources. */
#pragma once

#include "ai/tactics/influence/notes.h"
#include "ai/tactics/influence/sources.h"

/* Whose knowledge a layer is read with. */
typedef struct {
    const Allegiance *allegiance;
    bool has_senses; /* if not, it knows the truth */
} Viewpoint;

typedef struct {
    const World *world;
    const Sources *sources;
    const Layer *layer; /* not a derived one */
    uint32_t number;
    Viewpoint viewpoint;
} SpreadQuestion;

/* The place is on influence_mesh. Adds the work that it took to *counts. */
float spread_value(const SpreadQuestion *question, NavPoint place, ReadCounts *counts);
