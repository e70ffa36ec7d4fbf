/* Making a parsed script ready to run, once it is known what its keys can hold and where they are. */
#pragma once

#include "ai/task.h"
#include "config/diagnostics.h"

/* Calls `visit` for every expression of a script, each after its operands. */
void script_visit(const Script *script, void (*visit)(Expression *expression, void *context), void *context);

/* What an expression may give. None, if it reads a key that nothing writes. */
TypeSet expression_types(const Expression *expression);

/* The most bytes that its value can need on a board. */
uint32_t expression_room(const Expression *expression);

static inline const Expression *script_result(const Script *script)
{
    return script->statements[script->count - 1];
}

/*
 * Reports what is sure to fail when it is evaluated. A mistake in BehaviorTree.CPP's own language is only a warning,
 * since that library would load it. `root` is the brain whose states it may name, or NULL.
 */
void script_check(const Script *script, bool is_condition, const Task *root, Diagnostics *diagnostics);

/* Sets what it reads, and compiles its formula. */
void script_finish(Script *script, Arena *arena);
