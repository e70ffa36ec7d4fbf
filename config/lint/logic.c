#include "config/lint/logic.h"

#include "ai/script/functions.h"
#include "ai/script/operators.h"
#include "config/brain/script_link.h"

#include <stdio.h>
#include <string.h>

enum { MAX_TERMS = 8, MAX_VALUES = 32, MAX_TEXTS = 16, MAX_TRIES = 4096, STEPS_FOR_A_BRAIN = 1000000 };

/* Text constants are stood in for by numbers from here on, which only equality can tell apart. */
#define FIRST_TEXT 1e15

typedef struct {
    const Expression *expression;
    double values[MAX_VALUES]; /* worth trying */
    uint32_t value_count;
    uint32_t tried;
    bool is_signed; /* it is compared with a negative number, so it is meant to be negative at times */
} Term;

typedef struct {
    Term terms[MAX_TERMS];
    uint32_t term_count;
    Text texts[MAX_TEXTS];
    uint32_t text_count;
    bool is_beyond_us; /* it cannot be evaluated */
    bool has_gaps;     /* the values that are tried may miss some that matter */
} Puzzle;

void logic_init(Logic *logic, const Content *content)
{
    *logic = (Logic){content, STEPS_FOR_A_BRAIN};
}

static bool texts_match(Text one, Text other)
{
    return one.length == other.length && memcmp(one.start, other.start, one.length) == 0;
}

static bool constants_are_alike(Value one, Value other)
{
    if (value_is_number(one) && value_is_number(other))
        return value_number(one) == value_number(other);
    if (one.type == VALUE_POSITION && other.type == VALUE_POSITION)
        return one.position.x == other.position.x && one.position.y == other.position.y &&
               one.position.z == other.position.z;
    return one.type == other.type && (one.type != VALUE_TEXT || texts_match(one.text, other.text));
}

bool expressions_are_alike(const Expression *one, const Expression *other)
{
    if (one->op != other->op || one->key != other->key || one->function != other->function ||
        one->operand_count != other->operand_count || one->is_chained != other->is_chained)
        return false;
    if (one->op == OP_CONSTANT)
        return texts_are_equal(one->name, other->name) &&
               (one->name || constants_are_alike(one->constant, other->constant));
    for (uint32_t i = 0; i < one->operand_count; i++) {
        if (!expressions_are_alike(one->operands[i], other->operands[i]))
            return false;
    }
    return true;
}

static void append(char *text, size_t capacity, const char *more)
{
    size_t used = strlen(text);
    snprintf(text + used, capacity - used, "%s", more);
}

const char *term_describe(const Expression *term, TextBuffer *buffer)
{
    TextBuffer part;
    if (term->op == OP_CONSTANT && !term->name)
        return value_describe(term->constant, buffer);
    if (term->op == OP_CONSTANT)
        snprintf(buffer->bytes, sizeof buffer->bytes, "'%s'", term->name);
    else
        snprintf(buffer->bytes, sizeof buffer->bytes, "%s",
                 term->op == OP_KEY    ? term->key->name
                 : term->op == OP_CALL ? term->function->name
                                       : "...");
    for (uint32_t i = 0; term->op == OP_CALL && i < term->operand_count; i++) {
        append(buffer->bytes, sizeof buffer->bytes, i == 0 ? "(" : ", ");
        append(buffer->bytes, sizeof buffer->bytes, term_describe(term->operands[i], &part));
        append(buffer->bytes, sizeof buffer->bytes, i + 1 == term->operand_count ? ")" : "");
    }
    return buffer->bytes;
}

static bool is_nothing(const Expression *expression)
{
    return expression->op == OP_CALL &&
           (function_is(expression->function, "nobody") || function_is(expression->function, "nowhere"));
}

static bool is_term(const Expression *expression)
{
    return expression->op == OP_KEY || (expression->op == OP_CALL && !is_nothing(expression));
}

static Term *find_term(Puzzle *puzzle, const Expression *expression)
{
    for (uint32_t i = 0; i < puzzle->term_count; i++) {
        if (expressions_are_alike(puzzle->terms[i].expression, expression))
            return &puzzle->terms[i];
    }
    return NULL;
}

static void add_value(Puzzle *puzzle, Term *term, double value)
{
    const Expression *expression = term->expression;
    bool is_flag = expression->op == OP_KEY && expression->key->is_flag;
    TypeSet types = expression_types(expression);
    bool is_whole = types && !(types & 1 << VALUE_REAL);
    if ((is_flag && value != 0 && value != 1) || (is_whole && value != floor(value)))
        return;
    for (uint32_t i = 0; i < term->value_count; i++) {
        if (term->values[i] == value)
            return;
    }
    if (term->value_count == MAX_VALUES)
        puzzle->has_gaps = true;
    else
        term->values[term->value_count++] = value;
}

/* Round numbers come first, as they make the better example. */
static void add_values_near(Puzzle *puzzle, Term *term, double constant)
{
    const double values[] = {floor(constant) + 1, ceil(constant) - 1, constant, constant + 1e-4, constant - 1e-4};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        add_value(puzzle, term, values[i]);
    term->is_signed |= constant < 0;
}

static Term *add_term(Puzzle *puzzle, const Expression *expression)
{
    Term *term = find_term(puzzle, expression);
    if (!term && puzzle->term_count < MAX_TERMS) {
        term = &puzzle->terms[puzzle->term_count++];
        *term = (Term){expression};
    }
    puzzle->is_beyond_us |= !term;
    return term;
}

static double number_of(Puzzle *puzzle, Value constant)
{
    if (value_is_number(constant))
        return value_number(constant);
    if (constant.type != VALUE_TEXT) {
        puzzle->is_beyond_us = true;
        return 0;
    }
    uint32_t i = 0;
    while (i < puzzle->text_count && !texts_match(puzzle->texts[i], constant.text))
        i++;
    if (i == puzzle->text_count && i < MAX_TEXTS)
        puzzle->texts[puzzle->text_count++] = constant.text;
    puzzle->is_beyond_us |= i == MAX_TEXTS || value_is_number(value_from_literal(constant.text));
    return FIRST_TEXT + 4.0 * i;
}

static bool is_literal(const Expression *expression)
{
    return expression->op == OP_CONSTANT || is_nothing(expression) ||
           (expression->op == OP_NEGATE && is_literal(expression->operands[0]));
}

/* Nobody and nowhere are 0, as they are false. */
static double literal_value(Puzzle *puzzle, const Expression *literal)
{
    if (is_nothing(literal))
        return 0;
    return literal->op == OP_NEGATE ? -literal_value(puzzle, literal->operands[0])
                                    : number_of(puzzle, literal->constant);
}

static const Expression *left_of(const Expression *comparison)
{
    return comparison->is_chained ? comparison->operands[0]->operands[1] : comparison->operands[0];
}

/* Whether it may give another answer for no other reason than that it is asked again. */
static bool is_fleeting(const Expression *expression)
{
    const Function *function = expression->op == OP_CALL ? expression->function : NULL;
    bool is = function && (function->draws || function->parameters[0] == PARAMETER_EVENT ||
                           function->parameters[0] == PARAMETER_STATE);
    for (uint32_t i = 0; i < expression->operand_count; i++)
        is |= is_fleeting(expression->operands[i]);
    return is;
}

static void gather_term(Puzzle *puzzle, const Expression *expression, double compared_with)
{
    Term *term = add_term(puzzle, expression);
    if (term)
        add_values_near(puzzle, term, compared_with);
    puzzle->is_beyond_us |= is_fleeting(expression);
}

static void gather(Puzzle *puzzle, const Expression *expression);

static void gather_comparison(Puzzle *puzzle, const Expression *comparison)
{
    const Expression *left = left_of(comparison), *right = comparison->operands[1];
    bool orders = comparison->op != OP_EQUAL && comparison->op != OP_NOT_EQUAL;
    puzzle->is_beyond_us |= orders && (expression_types(left) | expression_types(right)) & TYPES_TEXT;
    if (comparison->is_chained)
        gather(puzzle, comparison->operands[0]);
    if (is_term(left) && is_literal(right)) {
        gather_term(puzzle, left, literal_value(puzzle, right));
    } else if (is_literal(left) && is_term(right)) {
        gather_term(puzzle, right, literal_value(puzzle, left));
    } else {
        gather(puzzle, left);
        gather(puzzle, right);
        puzzle->has_gaps |= !is_literal(left) || !is_literal(right);
    }
}

static void gather(Puzzle *puzzle, const Expression *expression)
{
    Operator op = expression->op;
    if (is_term(expression)) {
        gather_term(puzzle, expression, 0);
    } else if (is_literal(expression)) {
        literal_value(puzzle, expression);
    } else if (operator_compares(op)) {
        gather_comparison(puzzle, expression);
    } else {
        bool is_logical = op == OP_AND || op == OP_OR || op == OP_NOT;
        puzzle->has_gaps |= !is_logical;
        puzzle->is_beyond_us |= !is_logical && (op < OP_ADD || op > OP_DIVIDE);
        for (uint32_t i = 0; i < expression->operand_count; i++)
            gather(puzzle, expression->operands[i]);
    }
}

/* What is asked about nobody is false, or infinitely distant, so such a call is not free of its argument. */
static double term_value(Puzzle *puzzle, const Expression *expression)
{
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        const Term *argument = find_term(puzzle, expression->operands[i]);
        if (argument && expression->function->parameters[i] != PARAMETER_NUMBER &&
            argument->values[argument->tried] == 0)
            return function_is(expression->function, "distance") ? (double)INFINITY : 0;
    }
    const Term *term = find_term(puzzle, expression);
    return term->values[term->tried];
}

static double evaluate(Puzzle *puzzle, const Expression *expression)
{
    if (is_term(expression))
        return term_value(puzzle, expression);
    if (is_literal(expression))
        return literal_value(puzzle, expression);
    double first = evaluate(puzzle, expression->operands[0]);
    if (expression->op == OP_NOT)
        return first == 0;
    if (expression->is_chained && first == 0)
        return 0;

    Value left = value_real(expression->is_chained ? evaluate(puzzle, left_of(expression)) : first);
    Value right = value_real(evaluate(puzzle, expression->operands[1]));
    Value result = value_real(0);
    TextBuffer buffer;
    Problem problem;
    puzzle->has_gaps |= !operate_on_two(expression->op, left, right, &buffer, &result, &problem);
    return value_number(result);
}

static bool meets(Puzzle *puzzle, const Demands *demands)
{
    for (const Demand *demand = demands->items; demand < demands->items + demands->count; demand++) {
        bool truth = !demand->condition || evaluate(puzzle, script_result(demand->condition)) != 0;
        if (truth != demand->truth)
            return false;
    }
    return true;
}

/* False once every combination has been tried. */
static bool try_next(Puzzle *puzzle)
{
    for (Term *term = puzzle->terms; term < puzzle->terms + puzzle->term_count; term++) {
        if (++term->tried < term->value_count)
            return true;
        term->tried = 0;
    }
    return false;
}

/* Most quantities in a game are never negative, so an example that needs one to be proves little. */
static bool is_far_fetched(const Puzzle *puzzle)
{
    for (const Term *term = puzzle->terms; term < puzzle->terms + puzzle->term_count; term++) {
        if (term->values[term->tried] < 0 && !term->is_signed)
            return true;
    }
    return false;
}

static void describe_example(Puzzle *puzzle, Problem *example)
{
    example->text[0] = '\0';
    for (const Term *term = puzzle->terms; term < puzzle->terms + puzzle->term_count; term++) {
        double value = term_value(puzzle, term->expression);
        TypeSet types = expression_types(term->expression);
        TextBuffer buffer;
        append(example->text, sizeof example->text, term > puzzle->terms ? " and " : "");
        append(example->text, sizeof example->text, term_describe(term->expression, &buffer));
        snprintf(buffer.bytes, sizeof buffer.bytes, " is %g", value);
        if (types & TYPES_PLACE)
            snprintf(buffer.bytes, sizeof buffer.bytes, " is %s", value == 0 ? "not set" : "set");
        else if (types == TYPES_TEXT)
            snprintf(buffer.bytes, sizeof buffer.bytes, " is some other text");
        for (uint32_t i = 0; i < puzzle->text_count; i++) {
            if (value == FIRST_TEXT + 4.0 * i)
                snprintf(buffer.bytes, sizeof buffer.bytes, " is '%.*s'", (int)puzzle->texts[i].length,
                         puzzle->texts[i].start);
        }
        append(example->text, sizeof example->text, buffer.bytes);
    }
}

void demands_add(Demands *demands, const Script *condition, bool truth)
{
    if (!condition && truth)
        return;
    if (demands->count == MAX_DEMANDS)
        demands->is_too_long = true;
    else
        demands->items[demands->count++] = (Demand){condition, truth};
}

Answer logic_can_meet(Logic *logic, const Demands *demands, Problem *example)
{
    if (logic->steps_left == 0 || demands->is_too_long)
        return ANSWER_UNKNOWN;
    logic->steps_left--;
    Puzzle puzzle = {0};
    for (const Demand *demand = demands->items; demand < demands->items + demands->count; demand++) {
        if (demand->condition && demand->condition->assigns)
            return ANSWER_UNKNOWN;
        if (demand->condition)
            gather(&puzzle, script_result(demand->condition));
    }
    for (Term *term = puzzle.terms; term < puzzle.terms + puzzle.term_count; term++)
        add_value(&puzzle, term, 0);
    if (puzzle.is_beyond_us)
        return ANSWER_UNKNOWN;

    for (uint32_t tries = 0; tries < MAX_TRIES && logic->steps_left > 0; tries++) {
        logic->steps_left--;
        bool is_met = meets(&puzzle, demands);
        if (is_met && !is_far_fetched(&puzzle)) {
            if (example)
                describe_example(&puzzle, example);
            return ANSWER_YES;
        }
        puzzle.has_gaps |= is_met;
        if (!try_next(&puzzle))
            return puzzle.has_gaps ? ANSWER_UNKNOWN : ANSWER_NO;
    }
    return ANSWER_UNKNOWN;
}

bool logic_is_always(Logic *logic, const Script *condition, bool truth)
{
    const Content *content = logic->content;
    if (!condition)
        return truth;
    for (uint32_t i = 0; i < content->constants.count; i++) {
        if (strstr(condition->text, content->constants.items[i].name))
            return false;
    }
    return logic_can_meet(logic, &(Demands){{{condition, !truth}}, 1}, NULL) == ANSWER_NO;
}

bool logic_terms_are_among(const Script *one, const Script *other)
{
    Puzzle own = {0}, others = {0};
    gather(&own, script_result(one));
    gather(&others, script_result(other));
    for (uint32_t i = 0; i < own.term_count; i++) {
        if (!find_term(&others, own.terms[i].expression))
            return false;
    }
    return own.term_count > 0;
}
