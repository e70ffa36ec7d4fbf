#include "ai/script/evaluate.h"

#include "ai/script/functions.h"
#include "ai/script/operators.h"

#include <string.h>

static bool evaluate(const Expression *expression, Evaluation *evaluation, Value *value);

/* For a step that has set the problem if it failed. */
static bool blame(const Expression *expression, Evaluation *evaluation, bool is_well)
{
    if (!is_well)
        evaluation->failed_at = expression->at;
    return is_well;
}

/* Gives up the scratch above `mark`, and moves the value's text there, where no assignment can change it. */
static bool keep(Evaluation *evaluation, uint32_t mark, Value *value)
{
    evaluation->scratch_used = mark;
    if (value->type != VALUE_TEXT)
        return true;
    if (mark + value->text.length > SCRATCH_BYTES)
        return problem_set(&evaluation->problem, "this holds too much text at once; split it into statements");
    value->text.start = memmove(evaluation->scratch + mark, value->text.start, value->text.length);
    evaluation->scratch_used += value->text.length;
    return true;
}

static bool read_key(const Key *key, Evaluation *evaluation, Value *value)
{
    *value = entry_value(mind_entry(evaluation->mind, key));
    return value->type != VALUE_NONE ||
           problem_set(&evaluation->problem, "'%s' has no value; give it one first with :=, or declare it", key->name);
}

/* Many agents may add to a shared key in one tick, so it is the difference that is sent and not the sum. */
static bool add_to_shared(const Expression *expression, Value amount, Evaluation *evaluation)
{
    const Key *key = expression->key;
    Request request = {REQUEST_ADD, .key = key};
    request.value = value_real(expression->update == OP_ADD ? value_number(amount) : -value_number(amount));
    if (!key_coerce(key, &request.value, &evaluation->problem))
        return false;
    return mind_request(evaluation->mind, &request) ||
           problem_set(&evaluation->problem, "a turn may make %d shared writes and events; make fewer",
                       MAX_REQUESTS_PER_THOUGHT);
}

static bool assign(const Expression *expression, Evaluation *evaluation, Value *value)
{
    const Key *key = expression->key;
    uint32_t mark = evaluation->scratch_used;
    Value old = {0};
    TextBuffer joined;
    if (expression->op != OP_CREATE && !read_key(key, evaluation, &old))
        return false;
    if (expression->op == OP_UPDATE) {
        Value amount = *value;
        if (!operate_on_two(expression->update, old, amount, &joined, value, &evaluation->problem))
            return false;
        bool is_sum = expression->update == OP_ADD || expression->update == OP_SUBTRACT;
        if (key->scope != SCOPE_AGENT && is_sum && value_is_number(old) && !key->is_flag)
            return add_to_shared(expression, amount, evaluation);
    }
    return mind_assign(evaluation->mind, key, value, &evaluation->problem) && keep(evaluation, mark, value);
}

/* In a chain, each comparison hands its right operand on to the next, and the first that is false ends it. */
static bool compare_in_chain(const Expression *expression, Evaluation *evaluation, Value *result, Value *right)
{
    Value left = {0};
    if (expression->is_chained) {
        if (!compare_in_chain(expression->operands[0], evaluation, result, &left))
            return false;
        if (result->real == 0.0)
            return true;
    } else if (!evaluate(expression->operands[0], evaluation, &left)) {
        return false;
    }
    return evaluate(expression->operands[1], evaluation, right) &&
           blame(expression, evaluation,
                 operate_on_two(expression->op, left, *right, NULL, result, &evaluation->problem));
}

static bool choose(const Expression *expression, Evaluation *evaluation, Value *value)
{
    bool truth = false;
    return evaluate(expression->operands[0], evaluation, value) &&
           blame(expression->operands[0], evaluation, value_truth(*value, &truth, &evaluation->problem)) &&
           evaluate(expression->operands[truth ? 1 : 2], evaluation, value);
}

static bool apply(const Expression *expression, Value *operands, Evaluation *evaluation, Value *value, TextBuffer *made)
{
    if (expression->op == OP_KEY)
        return read_key(expression->key, evaluation, value);
    if (expression->op == OP_CALL)
        return function_call(expression->function, operands, expression->operand_count, evaluation->mind, value,
                             &evaluation->problem);
    if (operator_assigns(expression->op)) {
        *value = operands[0];
        return assign(expression, evaluation, value);
    }
    if (expression->operand_count == 1)
        return operate_on_one(expression->op, operands[0], value, &evaluation->problem);
    return operate_on_two(expression->op, operands[0], operands[1], made, value, &evaluation->problem);
}

static bool evaluate(const Expression *expression, Evaluation *evaluation, Value *value)
{
    uint32_t mark = evaluation->scratch_used;
    Value operands[MAX_OPERANDS] = {0};
    TextBuffer made;

    if (expression->op == OP_CONSTANT) {
        *value = expression->constant;
        return true;
    }
    if (expression->op == OP_GUEST) {
        *value = evaluation->mind->guests[expression->constant.integer];
        return true;
    }
    if (expression->op == OP_CHOOSE)
        return choose(expression, evaluation, value);
    if (operator_compares(expression->op))
        return compare_in_chain(expression, evaluation, value, &operands[0]) && keep(evaluation, mark, value);

    for (uint32_t i = 0; i < expression->operand_count; i++) {
        if (!evaluate(expression->operands[i], evaluation, &operands[i]))
            return false;
    }
    return blame(expression, evaluation,
                 apply(expression, operands, evaluation, value, &made) && keep(evaluation, mark, value));
}

bool evaluate_statement(const Expression *expression, Evaluation *evaluation, Value *value)
{
    evaluation->scratch_used = 0;
    return evaluate(expression, evaluation, value);
}
