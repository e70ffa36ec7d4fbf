/* What the operators make of values. Every one that gives a number gives a real. */
#pragma once

#include "ai/script/expression.h"

bool operate_on_one(Operator op, Value operand, Value *result, Problem *problem);

/* Text that it makes is put in the buffer. */
bool operate_on_two(Operator op, Value left, Value right, TextBuffer *buffer, Value *result, Problem *problem);
