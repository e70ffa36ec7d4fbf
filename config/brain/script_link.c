#include "config/brain/script_link.h"

#include "ai/script/formula.h"
#include "ai/script/functions.h"
#include "ai/script/operators.h"
#include "config/brain/script_meaning.h"
#include "config/suggest.h"

#include <string.h>

static void visit_expression(Expression *expression, void (*visit)(Expression *, void *), void *context)
{
    for (uint32_t i = 0; i < expression->operand_count; i++)
        visit_expression(expression->operands[i], visit, context);
    visit(expression, context);
}

void script_visit(const Script *script, void (*visit)(Expression *expression, void *context), void *context)
{
    for (uint32_t i = 0; i < script->count; i++)
        visit_expression(script->statements[i], visit, context);
}

TypeSet expression_types(const Expression *expression)
{
    Expression *const *operands = expression->operands;
    switch (expression->op) {
    case OP_CONSTANT:
        return (TypeSet)(1 << expression->constant.type);
    case OP_GUEST:
        return TYPES_ENTITY;
    case OP_CALL:
        return expression->function->gives;
    case OP_CHOOSE:
        return expression_types(operands[1]) | expression_types(operands[2]);
    case OP_JOIN:
        return TYPES_TEXT;
    case OP_ADD: {
        TypeSet left = expression_types(operands[0]), right = expression_types(operands[1]);
        if (!left || !right)
            return 0;
        TypeSet text = left & right & TYPES_TEXT;
        return left == TYPES_TEXT && text ? TYPES_TEXT : text | 1 << VALUE_REAL;
    }
    default:
        return expression->key ? expression->key->types : 1 << VALUE_REAL;
    }
}

uint32_t expression_room(const Expression *expression)
{
    TypeSet types = expression_types(expression);
    if (expression->op == OP_CONSTANT)
        return value_room(expression->constant);
    if (expression->key)
        return expression->key->room;
    if (expression->op == OP_CHOOSE)
        return max_u32(expression_room(expression->operands[1]), expression_room(expression->operands[2]));
    if (types & TYPES_TEXT)
        return expression->op == OP_CALL ? MAX_DECLARED_TEXT_BYTES : MAX_TEXT_BYTES;
    return types & TYPES_POSITION ? sizeof(Vec3) : sizeof(double);
}

/* A value of that type that the expression could give, chosen to be as acceptable as possible. */
static Value sample(const Expression *expression, ValueType type)
{
    if (expression->op == OP_CONSTANT)
        return expression->constant;
    if (type == VALUE_TEXT)
        return value_text("1");
    return type == VALUE_REAL ? value_real(1.0) : type == VALUE_INTEGER ? value_integer(1) : (Value){type};
}

typedef struct {
    const Task *root;
    Diagnostics *diagnostics;
} Check;

static void check_condition(const Expression *expression, const Check *check)
{
    if (expression_types(expression) == TYPES_TEXT)
        diagnostics_warning(check->diagnostics, expression->at,
                            "this is text, which is neither true nor false; compare it with something");
}

static void check_binary(const Expression *expression, const Check *check)
{
    const Expression *left = expression->operands[0], *right = expression->operands[1];
    if (expression->is_chained)
        left = left->operands[1];
    TypeSet left_types = expression_types(left), right_types = expression_types(right);
    if (!left_types || !right_types)
        return;

    TextBuffer first, second;
    Value result;
    Problem problem;
    for (ValueType a = VALUE_INTEGER; a < VALUE_TYPE_COUNT; a++) {
        for (ValueType b = VALUE_INTEGER; left_types & 1 << a && b < VALUE_TYPE_COUNT; b++) {
            if (right_types & 1 << b &&
                operate_on_two(expression->op, sample(left, a), sample(right, b), &first, &result, &problem))
                return;
        }
    }
    bool is_of_place =
        !((left_types | right_types) & ~(TYPES_PLACE | TYPES_NUMBER)) && (left_types | right_types) & TYPES_PLACE;
    if (is_of_place)
        diagnostics_error(check->diagnostics, expression->at,
                          "%s cannot take %s and %s; use distance(), or compare with nobody or nowhere",
                          OPERATOR_SYMBOLS[expression->op], types_describe(left_types, &first),
                          types_describe(right_types, &second));
    else
        diagnostics_warning(check->diagnostics, expression->at,
                            "%s will fail here, with %s on its left and %s on its right; check the two",
                            OPERATOR_SYMBOLS[expression->op], types_describe(left_types, &first),
                            types_describe(right_types, &second));
}

/* A task that could not be built might have had any label. */
static bool offer_labels(const Task *task, Suggestion *suggestion)
{
    if (!task->type)
        return true;
    bool is_found =
        strcmp(task_label(task), suggestion->unknown) == 0 || strcmp(task->type->name, suggestion->unknown) == 0;
    if (task->name || task->type->shape == TASK_LEAF)
        suggestion_offer(suggestion, task_label(task));
    for (uint32_t i = 0; i < task->child_count && !is_found; i++)
        is_found = offer_labels(&task->children[i], suggestion);
    return is_found;
}

static void check_call(const Expression *call, const Check *check)
{
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const Expression *argument = call->operands[i];
        ParameterKind kind = call->function->parameters[i];
        TypeSet types = expression_types(argument);
        TextBuffer wanted, given;
        if (types && !(types & parameter_types(kind)))
            diagnostics_error(check->diagnostics, argument->at, "%s takes %s here, not %s; write %s",
                              call->function->name, types_describe(parameter_types(kind), &wanted),
                              types_describe(types, &given), call->function->usage);
        if (kind != PARAMETER_STATE)
            continue;
        Suggestion suggestion = {.unknown = argument->constant.text.start};
        if (!check->root || !offer_labels(check->root, &suggestion))
            diagnostics_error(check->diagnostics, argument->at, "this brain has no state or node '%s'; %s",
                              suggestion.unknown, suggestion_advice(&suggestion));
    }
}

static void check_assignment(const Expression *assignment, const Check *check)
{
    const Key *key = assignment->key;
    const Expression *given = assignment->operands[0];
    TypeSet types = expression_types(given);
    if (!key->is_declared || !types || assignment->op == OP_UPDATE)
        return;

    Problem problem;
    for (ValueType type = VALUE_INTEGER; type < VALUE_TYPE_COUNT; type++) {
        Value value = sample(given, type);
        bool is_located =
            key->types == TYPES_POSITION && (type == VALUE_ENTITY || (type == VALUE_TEXT && given->op != OP_CONSTANT));
        if (types & 1 << type && (is_located || key_coerce(key, &value, &problem)))
            return;
    }
    TextBuffer wanted, offered;
    if (given->op != OP_CONSTANT)
        problem_set(&problem, "it holds %s, and this is %s", types_describe(key->types, &wanted),
                    types_describe(types, &offered));
    diagnostics_error(check->diagnostics, assignment->at, "'%s' cannot be set: %s; see its declaration on line %u",
                      key->name, problem.text, key->at.line);
}

static void check_expression(Expression *expression, void *context)
{
    const Check *check = context;
    meaning_check_expression(expression, check->diagnostics);
    if (expression->op == OP_CALL)
        check_call(expression, check);
    else if (operator_assigns(expression->op))
        check_assignment(expression, check);
    else if (expression->op == OP_CHOOSE || expression->op == OP_NOT)
        check_condition(expression->operands[0], check);
    else if (expression->operand_count == 2)
        check_binary(expression, check);
}

void script_check(const Script *script, bool is_condition, const Task *root, Diagnostics *diagnostics)
{
    Check check = {root, diagnostics};
    script_visit(script, check_expression, &check);
    if (is_condition)
        check_condition(script_result(script), &check);
}

typedef struct {
    Script *script;
    ARRAY_OF(const Key *) reads;
} Reading;

static void note_reading(Expression *expression, void *context)
{
    Reading *reading = context;
    if (expression->op == OP_CALL) {
        reading->script->is_unsteady |= expression->function->is_unsteady;
        reading->script->reads_events |= expression->function->parameters[0] == PARAMETER_EVENT;
    }
    if (expression->op != OP_KEY && expression->op != OP_UPDATE)
        return;
    for (uint32_t i = 0; i < reading->reads.count; i++) {
        if (reading->reads.items[i] == expression->key)
            return;
    }
    ARRAY_PUSH(&reading->reads, expression->key);
    reading->script->watch_bits |= expression->key->watch_bit;
}

void script_finish(Script *script, Arena *arena)
{
    Reading reading = {script};
    script_visit(script, note_reading, &reading);
    script->reads = arena_copy(arena, reading.reads.items, reading.reads.count, sizeof(Key *));
    script->read_count = reading.reads.count;
    script->formula = formula_compile(script, arena);
    free(reading.reads.items);
}
