#include "ai/script/bound.h"

/* Up to here, a whole number and the tolerance add up exactly, so a bound agrees with numbers_are_equal. */
#define LARGEST_FOR_EQUALITY 0x1p20

enum { MAX_GATE_BOUNDS = 8 };

static bool is_own_number(const Expression *expression)
{
    return expression->op == OP_KEY && expression->key->scope == SCOPE_AGENT &&
           !(expression->key->types & ~TYPES_NUMBER);
}

static bool bound_from_comparison(const Expression *comparison, Bound *bound)
{
    const Expression *left = comparison->operands[0], *right = comparison->operands[1];
    if (!is_own_number(left) || right->op != OP_CONSTANT || !value_is_number(right->constant))
        return false;

    double limit = value_number(right->constant);
    *bound = (Bound){left->key->offset, comparison->op != OP_NOT_EQUAL, -HUGE_VAL, HUGE_VAL};
    switch (comparison->op) {
    case OP_LESS:
        bound->high = nextafter(limit, -HUGE_VAL);
        return true;
    case OP_LESS_OR_EQUAL:
        bound->high = limit;
        return true;
    case OP_GREATER:
        bound->low = nextafter(limit, HUGE_VAL);
        return true;
    case OP_GREATER_OR_EQUAL:
        bound->low = limit;
        return true;
    default:
        bound->low = limit - VALUE_TOLERANCE;
        bound->high = limit + VALUE_TOLERANCE;
        return limit == floor(limit) && fabs(limit) <= LARGEST_FOR_EQUALITY;
    }
}

bool bound_from(const Expression *expression, Bound *bound)
{
    if (operator_compares(expression->op))
        return bound_from_comparison(expression, bound);
    const Expression *flag = expression->op == OP_NOT ? expression->operands[0] : expression;
    if (!is_own_number(flag))
        return false;
    *bound = (Bound){flag->key->offset, expression->op == OP_NOT, 0.0, 0.0};
    return true;
}

static bool add_bounds(const Expression *expression, Bound *bounds, uint32_t *count)
{
    if (expression->op == OP_AND)
        return add_bounds(expression->operands[0], bounds, count) && add_bounds(expression->operands[1], bounds, count);
    return *count < MAX_GATE_BOUNDS && bound_from(expression, &bounds[(*count)++]);
}

const Gate *gate_from(const Script *script, Arena *arena)
{
    Bound bounds[MAX_GATE_BOUNDS];
    uint32_t count = 0;
    if (script->count != 1 || !add_bounds(script->statements[0], bounds, &count))
        return NULL;
    Gate *gate = arena_alloc(arena, 1, sizeof *gate + count * sizeof(Bound));
    gate->count = count;
    memcpy(gate->bounds, bounds, count * sizeof(Bound));
    return gate;
}
