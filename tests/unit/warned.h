/* For tests of warnings. The arguments are those of dry_run_create: a world's sections, and a tree or NULL. */
#pragma once

#include "tests/unit/dry_run.h"

#define MACHINE(states)                                                                        \
    "blackboard: {hp: {type: integer, external: true}, fear: {type: number, external: true}, " \
    "foe: {type: entity, external: true}, lit: {type: bool, external: true}}\n"                \
    "machines: {m: {states: {\n" states "}}}"

/* Fails the test unless there is exactly one warning, of this kind, with this text in its line. */
void expect_warning(const char *sections, const char *tree, const char *kind, const char *text);

void expect_no_warning(const char *sections, const char *tree);
