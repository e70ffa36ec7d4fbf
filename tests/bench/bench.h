/*
 * A benchmark returns a JSON object. Its members that are objects are the contenders, which the table shows side by
 * side; the rest are figures for the run as a whole.
 */
#pragma once

#include <jansson.h>

json_t *bench_bandwidth(void);
json_t *bench_battle(void);
json_t *bench_checkpoint(void);
json_t *bench_crowd(void);
json_t *bench_influence(void);
json_t *bench_inspector(void);
json_t *bench_link(void);
json_t *bench_paths(void);
json_t *bench_queries(void);
json_t *bench_combat(void);
json_t *bench_planners(void);
json_t *bench_routine(void);
json_t *bench_scripts(void);
json_t *bench_senses(void);
json_t *bench_sockets(void);
json_t *bench_squads(void);
json_t *bench_surface(void);
json_t *bench_terrain(void);
json_t *bench_trees(void);
json_t *bench_waiting(void);

/* Runs this program again with COUNT_OPTION and the variant, which it passes to bench_trees_count. */
#define COUNT_OPTION "--count-trees"
double bench_count_instructions(const char *variant);
void bench_trees_count(const char *variant);

/* Only what runs between two of these is counted. */
void bench_toggle_counting(void);

/* The processor time of this thread, which other work on the machine disturbs less than it does the clock. */
double bench_seconds(void);

/* Sets a member, rounded to four significant figures. */
void bench_set(json_t *object, const char *name, double value);

/* Sets `name` to the median of a figure from each round, and `name`_least and `name`_most to their spread. */
void bench_set_spread(json_t *object, const char *name, const double *rounds, size_t count);
