/*
 * A benchmark returns a JSON object. Its members that are objects are the contenders, which the table shows side by
 * side; the rest are figures for the run as a whole.
 */
#pragma once

#include <jansson.h>

json_t *bench_crowd(void);
json_t *bench_paths(void);
json_t *bench_surface(void);
json_t *bench_terrain(void);

/* The processor time of this thread, which other work on the machine disturbs less than it does the clock. */
double bench_seconds(void);

/* Sets a member, rounded to four significant figures. */
void bench_set(json_t *object, const char *name, double value);
