/* Values as the commands and the admin routes give them in JSON. */
#pragma once

#include "world/core/id.h"
#include "world/core/location.h"
#include "world/core/vec.h"

#include <jansson.h>

/* Rounded to the millimetre, or to a thousandth of any other unit; null unless it is finite. A point is [x, y, z]. */
json_t *json_of_real(double value);
json_t *json_of_point(Vec3 point);

/* A name from a file may be in any encoding, and JSON takes only UTF-8, so other text keeps only its ASCII. */
json_t *json_of_text(const char *text);

/* Each is null for never, nobody, or nowhere in any file. */
json_t *json_of_tick(Tick tick);
json_t *json_of_id(EntityId id);
json_t *json_of_location(Location at);
