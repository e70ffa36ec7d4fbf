/* Layers of influence as JSON, for the admin port. Reading them changes nothing in the simulation. */
#pragma once

#include "server/sim/sim.h"

#include <jansson.h>

enum { LAYER_VIEW_MAX_SIDE = 65 };

typedef struct {
    uint32_t layer;
    uint32_t archetype; /* whose knowledge it shows */
    Vec3 centre;
    float radius_m;
    float step_m;  /* at least 2 * radius_m / (LAYER_VIEW_MAX_SIDE - 1) */
    float reach_m; /* how far above or below the centre ground is looked for */
} LayerView;

json_t *layer_view_list(const Sim *sim);
json_t *layer_view_describe(const Sim *sim, const LayerView *view);

/* For /v1/status. */
json_t *layer_view_counts(const Sim *sim);
