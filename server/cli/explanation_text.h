/* What server/sim/explain.h gives, for a person; and the means to print other JSON in the same way. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

void explanation_print(json_t *agent);

/* Null is "none", and a point has one decimal. */
void print_value(json_t *value);

/* Of an object's members. One that is missing or null is 0, empty, or has no value. */
long long integer_at(json_t *object, const char *name);
const char *text_at(json_t *object, const char *name);
bool has_value(json_t *object, const char *name);
