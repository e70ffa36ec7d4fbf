/*
 * Scripts: the one language of conditions, assignments and live ports. It is BehaviorTree.CPP's, with facts, functions,
 * entities and positions added.
 *
 * A script is one or more statements, and its value is the last one's. An error stops it, and is reported as a fault
 * before these functions return. What it had assigned by then stays assigned.
 */
#pragma once

#include "ai/mind.h"
#include "ai/script/expression.h"

typedef struct Script {
    const struct Instruction *formula; /* a faster way to run it, or NULL; see formula.h */
    Expression **statements;
    uint32_t count;

    const Key **reads; /* each once */
    uint32_t read_count;
    uint64_t watch_bits;
    bool is_unsteady;  /* it can change though no key does, as distance() can */
    bool reads_events; /* or with an event */
    bool assigns;

    const char *text;
    Location at;
} Script;

typedef enum { VERDICT_FALSE, VERDICT_TRUE, VERDICT_ERROR } Verdict;

bool script_run(const Script *script, Mind *mind);
Verdict script_test(const Script *script, Mind *mind);

/* Text is put in the buffer, and terminated. */
bool script_evaluate(const Script *script, Mind *mind, Value *value, TextBuffer *buffer);

/* One statement, which must give a number. */
bool script_number_at(const Script *script, uint32_t statement, Mind *mind, double *number);

/* The key, if the script is nothing but its name. Otherwise NULL. */
const Key *script_lone_key(const Script *script);

/* A number that changes when a key that the script reads does. */
uint32_t script_stamp(const Script *script, const Mind *mind);

/*
 * Gives the agent a turn when the script's value may next be different: when a key changes, or at its think rate if
 * the script is unsteady. `seen` is the stamp from when it was last evaluated, so that a change since is not missed.
 */
void script_watch(const Script *script, Mind *mind, uint32_t seen);
