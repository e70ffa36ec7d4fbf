#include "ai/script/operators.h"

#include <string.h>

const char *const OPERATOR_SYMBOLS[OP_COUNT] = {
    [OP_NEGATE] = "-",
    [OP_COMPLEMENT] = "~",
    [OP_NOT] = "!",
    [OP_ADD] = "+",
    [OP_SUBTRACT] = "-",
    [OP_MULTIPLY] = "*",
    [OP_DIVIDE] = "/",
    [OP_JOIN] = "..",
    [OP_BIT_AND] = "&",
    [OP_BIT_OR] = "|",
    [OP_BIT_XOR] = "^",
    [OP_AND] = "&&",
    [OP_OR] = "||",
    [OP_EQUAL] = "==",
    [OP_NOT_EQUAL] = "!=",
    [OP_LESS] = "<",
    [OP_GREATER] = ">",
    [OP_LESS_OR_EQUAL] = "<=",
    [OP_GREATER_OR_EQUAL] = ">=",
    [OP_CREATE] = ":=",
    [OP_ASSIGN] = "=",
};

static bool refuse(Operator op, Value left, Value right, Problem *problem)
{
    TextBuffer left_words, right_words;
    return problem_set(problem, "%s %s %s has no meaning; check the types", value_describe(left, &left_words),
                       OPERATOR_SYMBOLS[op], value_describe(right, &right_words));
}

bool operate_on_one(Operator op, Value operand, Value *result, Problem *problem)
{
    bool truth;
    if (op == OP_NOT) {
        if (!value_truth(operand, &truth, problem))
            return false;
        *result = value_real(!truth);
        return true;
    }

    TextBuffer words;
    if (!value_is_number(operand) || (op == OP_COMPLEMENT && !(fabs(value_number(operand)) < 0x1p63)))
        return problem_set(problem, "%s%s has no meaning; check its type", OPERATOR_SYMBOLS[op],
                           value_describe(operand, &words));
    double number = value_number(operand);
    *result = value_real(op == OP_NEGATE ? -number : (double)~(int64_t)number);
    return true;
}

static bool join(Value left, Value right, TextBuffer *buffer, Value *result, Problem *problem)
{
    TextBuffer rest;
    Text first, second;
    if (!value_as_text(right, &rest, &second, problem) || !value_as_text(left, buffer, &first, problem))
        return false;
    if (first.length + second.length > MAX_TEXT_BYTES)
        return problem_set(problem, "text may be %d bytes long; shorten it", MAX_TEXT_BYTES);
    memcpy(buffer->bytes + first.length, second.start, second.length);
    *result = (Value){VALUE_TEXT, .text = {buffer->bytes, first.length + second.length}};
    return true;
}

static bool combine_bits(Operator op, Value left, Value right, Value *result, Problem *problem)
{
    if (!value_convert(&left, VALUE_INTEGER, problem) || !value_convert(&right, VALUE_INTEGER, problem))
        return false;
    if (op == OP_BIT_AND)
        *result = value_real((double)(left.integer & right.integer));
    else if (op == OP_BIT_OR)
        *result = value_real((double)(left.integer | right.integer));
    else
        *result = value_real((double)(left.integer ^ right.integer));
    return true;
}

static double calculate(Operator op, double left, double right)
{
    switch (op) {
    case OP_ADD:
        return left + right;
    case OP_SUBTRACT:
        return left - right;
    case OP_MULTIPLY:
        return left * right;
    case OP_DIVIDE:
        return left / right;
    case OP_EQUAL:
        return numbers_are_equal(left, right);
    case OP_NOT_EQUAL:
        return !numbers_are_equal(left, right);
    case OP_LESS:
        return left < right;
    case OP_GREATER:
        return left > right;
    case OP_LESS_OR_EQUAL:
        return left <= right;
    default:
        assert(op == OP_GREATER_OR_EQUAL);
        return left >= right;
    }
}

static double text_order(Text left, Text right)
{
    int order = memcmp(left.start, right.start, min_u32(left.length, right.length));
    return order != 0 ? order : (double)left.length - right.length;
}

static bool are_same_place(Value left, Value right)
{
    if (left.type == VALUE_ENTITY)
        return entity_id_equal(left.entity, right.entity);
    return left.position.x == right.position.x && left.position.y == right.position.y &&
           left.position.z == right.position.z;
}

static bool compare(Operator op, Value left, Value right, Value *result, Problem *problem)
{
    TypeSet types = (TypeSet)(1 << left.type | 1 << right.type);
    if (types == TYPES_TEXT) {
        *result = value_real(calculate(op, text_order(left.text, right.text), 0.0));
        return true;
    }
    if (types & TYPES_PLACE) {
        if (left.type != right.type || (op != OP_EQUAL && op != OP_NOT_EQUAL))
            return refuse(op, left, right, problem);
        *result = value_real(are_same_place(left, right) == (op == OP_EQUAL));
        return true;
    }
    if (!value_convert(&left, VALUE_REAL, problem) || !value_convert(&right, VALUE_REAL, problem))
        return false;
    *result = value_real(calculate(op, left.real, right.real));
    return true;
}

static bool combine_truths(Operator op, Value left, Value right, Value *result, Problem *problem)
{
    bool first, second;
    if (!value_truth(left, &first, problem) || !value_truth(right, &second, problem))
        return false;
    *result = value_real(op == OP_AND ? first && second : first || second);
    return true;
}

bool operate_on_two(Operator op, Value left, Value right, TextBuffer *buffer, Value *result, Problem *problem)
{
    if (operator_compares(op))
        return compare(op, left, right, result, problem);
    if (op == OP_AND || op == OP_OR)
        return combine_truths(op, left, right, result, problem);

    int texts = (left.type == VALUE_TEXT) + (right.type == VALUE_TEXT);
    if ((op == OP_JOIN && texts > 0) || (op == OP_ADD && texts == 2))
        return join(left, right, buffer, result, problem);
    if (op == OP_JOIN || !value_is_number(left) || !value_is_number(right))
        return refuse(op, left, right, problem);
    if (op == OP_BIT_AND || op == OP_BIT_OR || op == OP_BIT_XOR)
        return combine_bits(op, left, right, result, problem);
    *result = value_real(calculate(op, value_number(left), value_number(right)));
    return true;
}
