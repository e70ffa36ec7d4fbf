/*
 * Checking a set of files together.
 *
 * A tree or a machine means most in its world, which declares its keys and has its places. So one that a world names is
 * checked there, and one that no world names is checked in the nearest world of its folder or above. Only if there is
 * none is it checked alone.
 */
#pragma once

#include "config/content.h"

typedef struct {
    bool trusts_foreign_nodes;
    bool skips_bake;
} CheckOptions;

/* All zero is empty. */
typedef struct {
    Diagnostics diagnostics;
    Arena arena;
    ARRAY_OF(const char *) files;         /* the worlds, scenarios, trees and machines that were read */
    ARRAY_OF(const char *) foreign_nodes; /* the types that were taken on trust, each once */
} CheckReport;

/* Each path is a file or a folder. */
void checker_run(char *const *paths, uint32_t count, const CheckOptions *options, CheckReport *report);

void check_report_release(CheckReport *report);
