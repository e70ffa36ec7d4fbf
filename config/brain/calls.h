/* Calls in expressions: which function is meant, and what the names that are passed to it stand for. */
#pragma once

#include "config/brain/parser.h"

/* Completes an OP_CALL whose operands have been parsed. False after an error. */
bool call_resolve(const Language *language, const char *name, Expression *call);

/* Finds or adds an event. False after an error. */
bool event_add(Content *content, const char *name, Location at, EventId *event, Diagnostics *diagnostics);
