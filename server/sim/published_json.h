/* Parts of the published copy, in JSON. */
#pragma once

#include "server/sim/published.h"

#include <jansson.h>

/* Meters and replicated keys, by name. */
json_t *published_describe_keys(const Published *published, const NpcdKeys *keys);
