#include "config/brain/script_meaning.h"

#include "ai/script/functions.h"
#include "config/brain/script_link.h"
#include "config/suggest.h"

#include <stdio.h>
#include <string.h>

/* Nobody makes a time this many times longer, but to change its unit; 500 gives half of it in milliseconds. */
#define LEAST_CHANGE_OF_UNIT 100.0

static bool is_number(const Expression *expression)
{
    return expression->op == OP_CONSTANT && value_is_number(expression->constant);
}

static bool is_call_of(const Expression *expression, const char *name)
{
    return expression->op == OP_CALL && function_is(expression->function, name);
}

/* Whether it has a plain number that would turn seconds into milliseconds, as a factor or as a divisor. */
static bool changes_unit(const Expression *expression, Operator op)
{
    if (is_number(expression) && !expression->is_time) {
        double number = value_number(expression->constant);
        return op == OP_MULTIPLY ? number >= LEAST_CHANGE_OF_UNIT : number * LEAST_CHANGE_OF_UNIT <= 1.0;
    }
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        if (changes_unit(expression->operands[i], op))
            return true;
    }
    return false;
}

static bool has_time_operand(const Expression *expression)
{
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        if (expression_is_time(expression->operands[i]))
            return true;
    }
    return false;
}

bool expression_is_time(const Expression *expression)
{
    Expression *const *operands = expression->operands;
    switch (expression->op) {
    case OP_CONSTANT:
        return expression->is_time;
    case OP_CHOOSE:
        return expression_is_time(operands[1]) || expression_is_time(operands[2]);
    case OP_MULTIPLY:
        return !changes_unit(expression, OP_MULTIPLY) && has_time_operand(expression);
    case OP_DIVIDE:
        return expression_is_time(operands[0]) && !expression_is_time(operands[1]) &&
               !changes_unit(operands[1], OP_DIVIDE);
    case OP_NEGATE:
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_CALL:
        return has_time_operand(expression);
    default:
        return expression->key && expression->key->holds_time;
    }
}

/* `20h` is 72,000 seconds, which no time of day ever reaches. */
static bool check_hour(const Expression *fact, const Expression *other, Diagnostics *diagnostics)
{
    if (!is_call_of(fact, "hour") || !expression_is_time(other))
        return true;
    return diagnostics_error(diagnostics, other->at,
                             "this is a time in seconds, and hour goes from 0 up to 24; write a plain number, such as "
                             "20.5 for 20:30");
}

static void check_choice(const Function *fact, const Expression *given, Diagnostics *diagnostics)
{
    char text[MAX_TEXT_BYTES + 1];
    snprintf(text, sizeof text, "%.*s", (int)given->constant.text.length, given->constant.text.start);
    Suggestion suggestion = {.unknown = text};
    for (const char *const *choice = fact->choices; *choice; choice++) {
        if (strcmp(*choice, text) == 0)
            return;
        suggestion_offer(&suggestion, *choice);
    }
    diagnostics_error(diagnostics, given->at, "%s is never '%s'; %s", fact->name, text, suggestion_advice(&suggestion));
}

/* One of the world's constants may be out of range on purpose, to turn something off. */
static void check_compared(Operator op, const Expression *fact, const Expression *other, Diagnostics *diagnostics)
{
    if (fact->op != OP_CALL || !check_hour(fact, other, diagnostics) || other->op != OP_CONSTANT)
        return;
    const Function *function = fact->function;
    bool is_equality = op == OP_EQUAL || op == OP_NOT_EQUAL;
    if (function->choices && is_equality && other->constant.type == VALUE_TEXT)
        check_choice(function, other, diagnostics);
    else if (function->most > 0 && is_number(other) && !other->is_named &&
             value_number(other->constant) > function->most)
        diagnostics_warning(diagnostics, other->at,
                            "%s is never above %g, so this always has the same answer; lower it", function->name,
                            function->most);
    else if (is_equality && is_call_of(fact, "hour"))
        diagnostics_warning(diagnostics, fact->at,
                            "hour has a fraction, and is at this value for one tick at most; compare floor(hour)");
}

static void check_arguments(const Expression *call, Diagnostics *diagnostics)
{
    Expression *const *arguments = call->operands;
    if (is_call_of(call, "chance") && is_number(arguments[0]) && value_number(arguments[0]->constant) > 1.0)
        diagnostics_error(diagnostics, arguments[0]->at, "a chance goes from 0 to 1; write 0.25 for 25%%");
    if (is_call_of(call, "clamp") && is_number(arguments[1]) && is_number(arguments[2]) &&
        value_number(arguments[1]->constant) > value_number(arguments[2]->constant))
        diagnostics_error(diagnostics, arguments[1]->at, "clamp's low is above its high; write %s",
                          call->function->usage);
}

void meaning_check_expression(const Expression *expression, Diagnostics *diagnostics)
{
    Operator op = expression->op;
    if (op == OP_CALL) {
        check_arguments(expression, diagnostics);
    } else if (operator_compares(op)) {
        const Expression *left = expression->operands[0], *right = expression->operands[1];
        left = expression->is_chained ? left->operands[1] : left;
        check_compared(op, left, right, diagnostics);
        check_compared(op, right, left, diagnostics);
    } else if (op == OP_ADD || op == OP_SUBTRACT) {
        check_hour(expression->operands[0], expression->operands[1], diagnostics);
        check_hour(expression->operands[1], expression->operands[0], diagnostics);
    }
}

/* As part of a condition, one of the world's constants may be asked whether it is 0. */
static void check_not_a_time(const Expression *condition, bool is_whole, Diagnostics *diagnostics)
{
    if (condition->op == OP_AND || condition->op == OP_OR) {
        check_not_a_time(condition->operands[0], false, diagnostics);
        check_not_a_time(condition->operands[1], false, diagnostics);
    }
    if (condition->op == OP_CONSTANT && condition->is_time && (is_whole || !condition->is_named))
        diagnostics_error(diagnostics, condition->at,
                          "a time is not a condition; to wait that long, give a transition an `after`, or use a Sleep");
}

void meaning_check_use(const Task *task, const ScriptUse *use, Diagnostics *diagnostics)
{
    const Expression *result = script_result(use->script);
    if (use->port && use->port->role == PORT_MILLISECONDS && expression_is_time(result))
        diagnostics_error(diagnostics, use->script->at,
                          "%s's %s counts milliseconds, and a time in an expression or a key is in seconds; multiply "
                          "this by 1000",
                          task->type->name, use->port->name);

    if (use->is_condition)
        check_not_a_time(result, true, diagnostics);

    /* YAML's conditions may not assign at all. A tree's may, as BehaviorTree.CPP allows it. */
    if (use->is_condition && task->source->element && result->op == OP_ASSIGN && result->operands[0]->op == OP_CONSTANT)
        diagnostics_warning(diagnostics, result->at,
                            "this sets '%s', and does not test it; to compare, write ==", result->key->name);

    if (use->is_fraction && result->op == OP_CALL && result->function->most > 1)
        diagnostics_warning(diagnostics, result->at,
                            "%s goes above 1, and the curve takes all of that for 1; give its range as `from` and `to`",
                            result->function->name);
}
