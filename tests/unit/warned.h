/* For tests of warnings and errors. `sections` and `tree` are as for dry_run_create. */
#pragma once

#include "tests/unit/dry_run.h"

#define MACHINE(states)                                                                        \
    "blackboard: {hp: {type: integer, external: true}, fear: {type: number, external: true}, " \
    "foe: {type: entity, external: true}, lit: {type: bool, external: true}}\n"                \
    "machines: {m: {states: {\n" states "}}}"

/* Fails the test unless there is exactly one warning, of this kind, with this text in its line. */
void expect_warning(const char *sections, const char *tree, const char *kind, const char *text);

void expect_no_warning(const char *sections, const char *tree);

/* Fails the test unless loading the world file, and binding it to the level, gives just one error, with this text. */
void expect_one_error(Level *level, const char *world, const char *text);
