/* For tests of brains that need no world: one instance, stepped at 10 Hz, with a trace of what its Stubs do. */
#pragma once

#include "ai/journal.h"
#include "ai/rehearsal.h"
#include "tests/unit/test.h"

#define STUB(name, results) "<Stub name='" name "' results='" results "'/>"
#define SCRIPT(code) "<Script code=\"" code "\"/>"
#define CONDITION(code) "<ScriptCondition code=\"" code "\"/>"

typedef struct {
    Bundle bundle;
    Diagnostics diagnostics;
    Content *content; /* NULL if it did not load, and then the rest is unset */
    const Program *program;
    Rehearsal *rehearsal;
    uint8_t *memory;
    Onlooker onlooker;
    Journal journal;

    /* Each step lists what the stubs gave, with '!' for a halt, and then what the root gave: "aS b! S|". */
    char trace[4096];
} DryRun;

/*
 * `sections` are those of a world, and may be NULL. The brain is the machine `m` if `tree` is NULL. Otherwise it is the
 * file t.xml, which is `tree` if that starts with "<root", or else has those nodes.
 */
DryRun *dry_run_try(const char *sections, const char *tree);

/* The same, but fails the test unless it loads. */
DryRun *dry_run_create(const char *sections, const char *tree);
void dry_run_destroy(DryRun *run);

TaskStatus dry_run_step(DryRun *run);

/* Takes as many steps as `expected` has, and fails the test unless they give that trace. */
void dry_run_expect(DryRun *run, const char *expected);

/* Fails the test unless the root gives this status within so many steps. */
void dry_run_await(DryRun *run, TaskStatus status, uint32_t limit);

/* A declared key of the agent's own, or one of the main tree's. The value is written as text, as by value_describe. */
void dry_run_set(DryRun *run, const char *key, Value value);
const char *dry_run_get(const DryRun *run, const char *key, TextBuffer *buffer);

/* Fails the test unless `journal`, which the test has given to the mind, has a decision with this text in it. */
void dry_run_expect_decision(const DryRun *run, const char *text);

/* It arrives for the next step. */
void dry_run_raise(DryRun *run, const char *event);

/* Fails the test unless loading gives an error or a warning with this text in it. */
void expect_complaint(const char *sections, const char *tree, const char *text);
