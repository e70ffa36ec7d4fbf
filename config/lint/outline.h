/* A program as the warnings see it: each task with its parent, and with what it can come to. Private to config/lint/.
 */
#pragma once

#include "ai/decide/machine.h"
#include "config/brain/source.h"
#include "config/lint/lint.h"
#include "config/lint/logic.h"

/* A bit for each TaskStatus. */
typedef uint8_t Outcomes;

enum {
    RUNS = 1 << TASK_RUNNING,
    SUCCEEDS = 1 << TASK_SUCCESS,
    FAILS = 1 << TASK_FAILURE,
    SKIPS = 1 << TASK_SKIPPED,
    ENDS = SUCCEEDS | FAILS | SKIPS,
};

/* What a task may give in the turn in which it starts, and in any turn. */
typedef enum { AT_ONCE, EVER, HORIZON_COUNT } Horizon;

typedef struct Node {
    const Task *task;
    struct Node *parent;
    struct Node *children;
    uint32_t index; /* among its parent's */

    /* All that it may give, and perhaps more. Run-time errors are left out. */
    Outcomes gives[HORIZON_COUNT];

    /* Set if it cannot start even when its parent does: the reason, and how to mend it. */
    const char *why_never;
    bool is_reached; /* neither it nor anything above it has such a reason */
} Node;

typedef struct {
    const Content *content;
    const Program *program;
    LintScope scope;
    Diagnostics *diagnostics;
    Arena arena;
    Logic logic;
    ARRAY_OF(Node *) nodes; /* each before its children; the first is the root */
} Lint;

/* By the node, one above it or the world. */
bool lint_is_silenced(const Lint *lint, const Node *node, Warning kind);

/* Says nothing if that kind is silenced. */
void lint_warn(const Lint *lint, const Node *node, Location at, Warning kind, const char *format, ...)
    PRINTF_LIKE(5, 6);

/* In the lint's arena. */
const char *lint_text(Lint *lint, const char *format, ...) PRINTF_LIKE(2, 3);

/* Makes the nodes, and works out what each gives and whether it is reached. */
void outline_build(Lint *lint);

/* Whether it is npcd's own node of that type, and not a script's that hides it. */
bool node_is(const Node *node, const char *type);

/* Its name in quotes, or else its type. */
const char *node_label(Lint *lint, const Node *node);

/* The first node that is reached, here or below, of which the test holds. NULL if there is none. */
const Node *node_find(const Node *node, bool (*test)(const Node *node));

bool node_is_move(const Node *node);
bool node_is_foreign(const Node *node);

/* The value of a port that is a number, a flag or a choice. NAN if it comes from the blackboard. */
double node_port(const Node *node, const char *name);
bool node_port_is_live(const Node *node, const char *name);
const Script *node_port_script(const Node *node, const char *name);

/* These are NULL if the node is a script's or has no such port, or it is left out or live. */
const char *node_port_text(const Node *node, const char *name);
const struct SpotQuery *node_query(const Node *node);

/* These set `gives`, and the children's `why_never`, once the children's `gives` are known. */
void outcomes_of_node(Lint *lint, Node *node);
void outcomes_of_machine(Lint *lint, Node *machine);
void outcomes_of_schedule(Node *schedule);

/* Any state of the machine that `state` is in. */
Node *machine_node_of(const Node *state, const Task *wanted);

/* Why a state's transition is never taken, and how to mend that; or NULL if it may be. */
const char *transition_why_never(Lint *lint, const Node *state, const Transition *transition);

/* The families of warnings. Each is called for every node that is reached. */
void lint_flow(Lint *lint, const Node *node);
void lint_transitions(Lint *lint, const Node *node);
void lint_choosers(Lint *lint, const Node *node);
void lint_scripts(Lint *lint);                                      /* with no program */
void lint_event(Lint *lint, const Node *node, const EventUse *use); /* that is waited for; the node may be NULL */
void lint_names(Lint *lint, const Node *node);
void lint_conflicts(Lint *lint, const Node *node);

/* Once for a brain whose world is whole. */
void lint_fights(Lint *lint);
void lint_layers(Lint *lint);
