/* The scenarios that `npcd test` was given, and what came of each. */
#pragma once

#include "config/scenario/source.h"

#include <jansson.h>

typedef enum { CASE_PASSED, CASE_FAILED, CASE_BROKEN, CASE_STATUS_COUNT } CaseStatus;

typedef struct {
    const char *file;
    const char *name;
    const ScenarioSource *source; /* NULL for a file that could not be read, which is a broken case from the start */
    bool is_alone;                /* in its file */

    CaseStatus status;
    uint32_t run_count, failed_count;
    double simulated_s, real_s;
    const char *headline; /* unless it passed: what is wrong, on one line */
    const char *details;  /* and at length */
    json_t *failure;      /* if it failed: the same, for programs */
    json_t *errors;       /* if it is broken: its diagnostics */
} TestCase;

/* All zero, with a source for the bundle, is empty. */
typedef struct {
    Arena arena;
    Bundle bundle;
    ARRAY_OF(ScenarioFile) files;
    ARRAY_OF(TestCase) cases;
    ARRAY_OF(const char *) said; /* the diagnostics that have been printed */
} TestSuite;

void suite_release(TestSuite *suite);

/* Adds the scenarios in a file, or in all the YAML files under a folder. Finding none is an error. */
void suite_add_path(TestSuite *suite, const char *path);

/* Keeps the scenarios with this name, and the files that could not be read. False, having said so, if none has it. */
bool suite_keep_only(TestSuite *suite, const char *name);

/* Prints those that have not been printed before, and clears them. With an error among them, the case is broken. */
void suite_report(TestSuite *suite, TestCase *test, Diagnostics *diagnostics);

uint32_t suite_count(const TestSuite *suite, CaseStatus status);
