/*
 * Warnings about brains that load, but would freeze or misbehave, and about places that do not fit their level.
 *
 * A designer must be able to trust them, so each is given only on good evidence. A node that the analysis does not
 * know, such as a new action or a foreign node, is assumed to be able to do anything, and so causes none.
 */
#pragma once

#include "config/content.h"

typedef enum {
    WARN_NEVER_RUNS,
    WARN_NEVER_TAKEN,
    WARN_ENDLESS_RESTART,
    WARN_NO_TIMEOUT,
    WARN_NO_FAILURE_PATH,
    WARN_OSCILLATION,
    WARN_UNWRITTEN_KEY,
    WARN_MISSPELT_KEY,
    WARN_UNRAISED_EVENT,
    WARN_TWO_WRITERS,
    WARN_TWO_MOVES,
    WARN_STATIONARY_MOVE,
    WARN_IDLE_OBSERVER,
    WARN_NO_ENEMIES,
    WARN_HARMLESS_ATTACK,
    WARN_EMPTY_LAYER,
    WARN_SCRIPT_NAME,
    WARN_HIDES_BUILTIN,
    WARN_OFF_MESH,
    WARN_CUT_OFF,
    WARN_DOOR_GAP,
    WARNING_COUNT,
} Warning;

/* The name and the help of each Warning, by which it is shown and silenced. */
extern const Fields WARNINGS;

/* How much is known of what surrounds a program. */
typedef enum {
    LINT_PART,         /* it may be meant to run inside another */
    LINT_ALONE,        /* it is a whole brain, but its world is not known */
    LINT_BROKEN_WORLD, /* it is an archetype's brain, but errors may have hidden what the others write and raise */
    LINT_WORLD,        /* it is an archetype's brain, and all the others are known */
} LintScope;

void lint_program(const Content *content, const Program *program, LintScope scope, Diagnostics *diagnostics);

/* All of a world's programs. `is_whole` is false if it loaded with errors. */
void lint_world(const Content *content, bool is_whole, Diagnostics *diagnostics);

/* For content that has been bound to this level, which has its navmeshes. */
void lint_level(const Content *content, const Level *level, Diagnostics *diagnostics);
