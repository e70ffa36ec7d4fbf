/* An archetype's intents, as a model is shown them. The caller owns each result. */
#pragma once

#include "ai/character.h"

#include <jansson.h>

/*
 * The JSON Schema of a reply. `known` is a list of the names that an entity may go by; with none, the intents that need
 * one are left out. It keeps to what strict endpoints have in common, so it has no ranges and no lengths.
 */
json_t *talk_schema(const Character *character, const json_t *known);

/* For the prompt, since an endpoint may enforce a schema without showing it to the model. It has the ranges too. */
json_t *talk_schema_explain(const Character *character);
