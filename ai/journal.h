/*
 * An agent's recent decisions, for people to read.
 *
 * Nothing in the simulation reads a journal, so it is not state, and keeping one changes no result. It notes changes
 * and not turns: what started, ended or was halted, among leaves and named nodes. Conditions are left out, and an
 * action that keeps finishing at once is counted instead of repeated.
 */
#pragma once

#include "ai/task.h"

enum { JOURNAL_LENGTH = 32, REASON_BYTES = 160 };

typedef enum {
    DECISION_STARTED,
    DECISION_SUCCEEDED,
    DECISION_FAILED,
    DECISION_SKIPPED,
    DECISION_HALTED,
    DECISION_CHOSE, /* a holder changed course, as by a transition or an observer */
    DECISION_ERROR,
} DecisionKind;

typedef struct {
    Tick tick; /* of the latest time */
    DecisionKind kind;
    uint32_t times;
    bool was_instant;
    const char *subject;       /* a node's name or type; with DECISION_CHOSE, what was chosen */
    char reason[REASON_BYTES]; /* may be empty */
    Location at;
} Decision;

/* All zero is empty. Its text lives as long as the content. */
typedef struct Journal {
    uint32_t count;          /* of all that were ever noted */
    const char *why_failing; /* of the task whose tick is ending, or NULL */
    Decision decisions[JOURNAL_LENGTH];
} Journal;

/* These do nothing for an agent that keeps no journal. `count_before` is the journal's, from before the tick. */
void journal_note_tick(Mind *mind, const Task *task, bool was_running, TaskStatus status, uint32_t count_before);
void journal_note_halt(Mind *mind, const Task *task);
void journal_note_choice(Mind *mind, const char *chosen, Location at, const char *reason, ...) PRINTF_LIKE(4, 5);
void journal_note_error(Mind *mind, Location at);

/* For a task that is about to fail, as in "it is stuck". The text must last. */
void journal_explain_failure(Mind *mind, const char *reason);

/* The oldest that is still kept is 0. NULL past the newest. */
const Decision *journal_at(const Journal *journal, uint32_t index);

/* As in "chose flee, as health < 25", without the tick or the location. */
void decision_describe(const Decision *decision, char *text, size_t capacity);
