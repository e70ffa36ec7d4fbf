/* The plain evaluator, which walks an expression's tree. It is the definition of the language. Private to ai/. */
#pragma once

#include "ai/mind.h"
#include "ai/script/expression.h"

enum { SCRATCH_BYTES = 16 * MAX_TEXT_BYTES };

/* Set `mind`, and leave the rest: it is large, and is not read before it is written. */
typedef struct {
    Mind *mind;
    Problem problem;
    Location failed_at;
    uint32_t scratch_used;
    char scratch[SCRATCH_BYTES]; /* a stack of the texts that operators are waiting with */
} Evaluation;

/* Text lasts until the next call. On failure the evaluation has the problem, which is not yet reported. */
bool evaluate_statement(const Expression *expression, Evaluation *evaluation, Value *value);
