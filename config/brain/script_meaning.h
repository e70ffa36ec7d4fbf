/*
 * Expressions that can be evaluated, but cannot mean what their writer meant: a time in the wrong unit, a percentage
 * for a fraction, or a value that a fact never has.
 */
#pragma once

#include "config/brain/source.h"
#include "config/diagnostics.h"

/* Whether it is known to give seconds: it is made of times, and has not been scaled up to milliseconds. */
bool expression_is_time(const Expression *expression);

/* Looks at one operator or call, and not within its operands. */
void meaning_check_expression(const Expression *expression, Diagnostics *diagnostics);

/* For a script's value, against the condition, port or curve that takes it. */
void meaning_check_use(const Task *task, const ScriptUse *use, Diagnostics *diagnostics);
