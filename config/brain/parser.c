/* Recursive descent, with a table for the levels of binary operators. */
#include "config/brain/parser.h"

#include "config/brain/calls.h"
#include "config/brain/lexer.h"
#include "world/core/slips.h"
#include "world/core/utf8.h"

#include <string.h>

typedef struct {
    const Language *language;
    Arena *arena;
    Excerpt rest; /* from the token on */
    Token token;
    bool follows_digit; /* the token starts right after a number */
    uint32_t depth;
    bool has_failed;
    bool assigns;
} Parser;

typedef struct {
    Operator op;
    uint32_t level; /* higher binds tighter */
} Binary;

static const Binary BINARIES[] = {
    {OP_OR, 1},       {OP_AND, 2},     {OP_EQUAL, 3},         {OP_NOT_EQUAL, 3},
    {OP_LESS, 3},     {OP_GREATER, 3}, {OP_LESS_OR_EQUAL, 3}, {OP_GREATER_OR_EQUAL, 3},
    {OP_BIT_OR, 4},   {OP_BIT_XOR, 4}, {OP_BIT_AND, 5},       {OP_ADD, 6},
    {OP_SUBTRACT, 6}, {OP_JOIN, 6},    {OP_MULTIPLY, 7},      {OP_DIVIDE, 7},
};

/* Only a script's first error is reported, as the rest follow from it. Returns NULL. */
static Expression *fail(Parser *parser, Location at, const char *problem)
{
    if (!parser->has_failed)
        diagnostics_error(parser->language->diagnostics, at, "%s", problem);
    parser->has_failed = true;
    return NULL;
}

static void advance(Parser *parser)
{
    Problem problem;
    const char *after = parser->rest.text + parser->token.text.length;
    bool was_number = parser->token.kind == TOKEN_VALUE && ascii_is_digit(after[-1]);
    parser->token = lexer_next(after, &problem);
    parser->follows_digit = was_number && parser->token.text.start == after;
    parser->rest = excerpt_from(&parser->rest, (size_t)(parser->token.text.start - parser->rest.text));
    if (parser->token.kind == TOKEN_ERROR)
        fail(parser, parser->rest.at, problem.text);
}

static bool token_is(const Parser *parser, const char *text)
{
    Text written = parser->token.text;
    return written.length == strlen(text) && memcmp(written.start, text, written.length) == 0;
}

static bool may_be_decimal_comma(const Parser *parser)
{
    return parser->follows_digit && token_is(parser, ",") && ascii_is_digit(parser->token.text.start[1]);
}

static bool take(Parser *parser, const char *sign)
{
    if (parser->token.kind != TOKEN_SIGN || !token_is(parser, sign))
        return false;
    advance(parser);
    return true;
}

static Expression *unexpected(Parser *parser, const char *wanted)
{
    static const char *const WORDS[][2] = {{"and", "&&"}, {"or", "||"}, {"AND", "&&"}, {"OR", "||"}};
    Problem problem;
    Text written = parser->token.text;
    if (parser->token.kind == TOKEN_END)
        problem_set(&problem, "the expression ends too soon; it needs %s here", wanted);
    else
        problem_set(&problem, "'%.*s' is out of place; the expression needs %s here", (int)min_u32(written.length, 40),
                    written.start, wanted);
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (token_is(parser, WORDS[i][0]))
            problem_set(&problem, "'%s' is not an operator; write %s", WORDS[i][0], WORDS[i][1]);
    }
    if (may_be_decimal_comma(parser))
        problem_set(&problem, "',' is out of place; " DECIMAL_COMMA_ADVICE);
    return fail(parser, parser->rest.at, problem.text);
}

static Expression *too_deep(Parser *parser, Location at)
{
    return fail(parser, at, "this expression is nested over 128 deep; split it into statements");
}

/* NULL if an operand is. */
static Expression *make(Parser *parser, Expression expression)
{
    for (uint32_t i = 0; i < expression.operand_count; i++) {
        if (!expression.operands[i])
            return NULL;
        expression.depth = max_u32(expression.depth, expression.operands[i]->depth + 1);
    }
    if (expression.depth > MAX_EXPRESSION_DEPTH)
        return too_deep(parser, expression.at);
    return arena_copy(parser->arena, &expression, 1, sizeof expression);
}

static char *copy_text(Arena *arena, Text text)
{
    return memcpy(arena_alloc(arena, text.length + 1, 1), text.start, text.length);
}

const Constant *constant_find(const Content *content, const char *name)
{
    for (uint32_t i = 0; i < content->constants.count; i++) {
        if (strcmp(content->constants.items[i].name, name) == 0)
            return &content->constants.items[i];
    }
    return NULL;
}

static bool resolve(const Language *language, const char *name, Expression *expression)
{
    const Constant *constant = constant_find(language->content, name);
    if (!constant)
        return language->resolve(language->context, name, expression);
    expression->op = OP_CONSTANT;
    expression->constant = constant->value;
    expression->is_time = constant->is_time;
    expression->is_named = true;
    return true;
}

static Expression *parse_expression(Parser *parser);

static Expression *parse_call(Parser *parser, const char *name, Location at)
{
    Expression call = {OP_CALL, .at = at};
    if (!take(parser, ")")) {
        /* As in YAML's lists, max(1,5) has two values, but the spacing of clamp(x, 1,5) shows two kinds of comma. */
        bool has_bare_comma = false, has_spaced_comma = false;
        do {
            if (call.operand_count == MAX_OPERANDS)
                return fail(parser, parser->rest.at, "no function takes this many values; remove some");
            call.operands[call.operand_count++] = parse_expression(parser);
            has_bare_comma |= may_be_decimal_comma(parser);
            has_spaced_comma |= token_is(parser, ",") && parser->token.text.start[1] == ' ';
            if (has_bare_comma && has_spaced_comma)
                return fail(parser, at,
                            "this call has digits with only a comma between them, which could be one number or "
                            "two; " DECIMAL_COMMA_ADVICE ", and put a space after each comma between values");
        } while (!parser->has_failed && take(parser, ","));
        if (!take(parser, ")"))
            return unexpected(parser, "',' or ')'");
    }
    Expression *made = make(parser, call);
    parser->has_failed |= made && !call_resolve(parser->language, name, made);
    return parser->has_failed ? NULL : made;
}

static Expression *parse_primary(Parser *parser)
{
    Token token = parser->token;
    Expression expression = {OP_CONSTANT, .constant = token.value, .is_time = token.is_time, .at = parser->rest.at};
    if (take(parser, "(")) {
        Expression *inner = parse_expression(parser);
        return take(parser, ")") ? inner : unexpected(parser, "')'");
    }
    if (token.kind != TOKEN_VALUE && token.kind != TOKEN_NAME)
        return unexpected(parser, "a value or a name");

    bool is_not = token_is(parser, "not");
    advance(parser);
    if (is_not && parser->token.kind == TOKEN_NAME)
        return fail(parser, expression.at, "'not' is not an operator; write !");
    if (token.kind == TOKEN_NAME) {
        const char *name = copy_text(parser->arena, token.text);
        if (take(parser, "("))
            return parse_call(parser, name, expression.at);
        parser->has_failed = parser->has_failed || !resolve(parser->language, name, &expression);
    } else if (token.value.type == VALUE_TEXT) {
        expression.constant.text.start = copy_text(parser->arena, token.value.text);
    }
    return parser->has_failed ? NULL : make(parser, expression);
}

/* Every way of nesting passes through here, so this bounds the parser's own depth. */
static Expression *descend(Parser *parser, Expression *(*parse)(Parser *parser))
{
    if (parser->depth == MAX_EXPRESSION_DEPTH)
        return too_deep(parser, parser->rest.at);
    parser->depth++;
    Expression *expression = parse(parser);
    parser->depth--;
    return expression;
}

static Expression *parse_unary(Parser *parser)
{
    Location at = parser->rest.at;
    for (Operator op = OP_NEGATE; op <= OP_NOT; op++) {
        if (take(parser, OPERATOR_SYMBOLS[op]))
            return make(parser, (Expression){op, 1, {descend(parser, parse_unary)}, .at = at});
    }
    return parse_primary(parser);
}

static const Binary *take_binary(Parser *parser, uint32_t least_level)
{
    for (const Binary *binary = BINARIES; binary < BINARIES + COUNT_OF(BINARIES); binary++) {
        if (binary->level >= least_level && take(parser, OPERATOR_SYMBOLS[binary->op]))
            return binary;
    }
    return NULL;
}

static Expression *parse_binary(Parser *parser, uint32_t least_level)
{
    Expression *left = parse_unary(parser);
    bool left_compares = false;
    while (left) {
        Location at = parser->rest.at;
        const Binary *binary = take_binary(parser, least_level);
        if (!binary)
            break;
        Expression *right = parse_binary(parser, binary->level + 1);
        bool compares = operator_compares(binary->op);
        left =
            make(parser, (Expression){binary->op, 2, {left, right}, .is_chained = compares && left_compares, .at = at});
        left_compares = compares;
    }
    return left;
}

static Expression *parse_choice(Parser *parser)
{
    Expression *condition = parse_binary(parser, 1);
    Location at = parser->rest.at;
    if (!condition || !take(parser, "?"))
        return condition;
    Expression *first = parse_expression(parser);
    if (!take(parser, ":"))
        return unexpected(parser, "':' and the other choice");
    return make(parser, (Expression){OP_CHOOSE, 3, {condition, first, descend(parser, parse_choice)}, .at = at});
}

static Expression *parse_assignment(Parser *parser)
{
    static const struct {
        const char *sign;
        Operator op, update;
    } ASSIGNMENTS[] = {{":=", OP_CREATE},
                       {"=", OP_ASSIGN},
                       {"+=", OP_UPDATE, OP_ADD},
                       {"-=", OP_UPDATE, OP_SUBTRACT},
                       {"*=", OP_UPDATE, OP_MULTIPLY},
                       {"/=", OP_UPDATE, OP_DIVIDE}};

    Expression *left = parse_choice(parser);
    for (size_t i = 0; left && i < COUNT_OF(ASSIGNMENTS); i++) {
        if (!take(parser, ASSIGNMENTS[i].sign))
            continue;
        if (left->op != OP_KEY)
            return fail(parser, left->at, "only a key can be given a value; to compare, write ==");
        parser->assigns = true;
        return make(parser, (Expression){ASSIGNMENTS[i].op,
                                         1,
                                         {parse_expression(parser)},
                                         .key = left->key,
                                         .update = ASSIGNMENTS[i].update,
                                         .at = left->at});
    }
    return left;
}

static Expression *parse_expression(Parser *parser)
{
    return descend(parser, parse_assignment);
}

static Script *make_script(Arena *arena, Expression *const *statements, uint32_t count, const Excerpt *source)
{
    Script script = {.count = count, .text = source->text, .at = source->at};
    script.statements = arena_copy(arena, statements, count, sizeof(Expression *));
    return arena_copy(arena, &script, 1, sizeof script);
}

Script *parse_script(const Language *language, const Excerpt *source)
{
    if (strlen(source->text) > MAX_SCRIPT_BYTES) {
        diagnostics_error(language->diagnostics, source->at, "a script may be %d bytes long; split it",
                          MAX_SCRIPT_BYTES);
        return NULL;
    }

    Parser parser = {language, &language->content->arena, *source};
    ARRAY_OF(Expression *) statements = {0};
    advance(&parser);
    do {
        Expression *statement = parse_expression(&parser);
        ARRAY_PUSH(&statements, statement);
        if (!take(&parser, ";") && parser.token.kind != TOKEN_END)
            unexpected(&parser, "an operator, or ';' before the next statement");
    } while (!parser.has_failed && parser.token.kind != TOKEN_END);

    Script *script = parser.has_failed ? NULL : make_script(parser.arena, statements.items, statements.count, source);
    if (script)
        script->assigns = parser.assigns;
    free(statements.items);
    return script;
}

static Script *script_of(const Language *language, Expression expression, const Excerpt *source)
{
    Arena *arena = &language->content->arena;
    Expression *statement = arena_copy(arena, &expression, 1, sizeof expression);
    return make_script(arena, &statement, 1, source);
}

Script *script_of_name(const Language *language, const char *name, Location at)
{
    Expression expression = {.at = at};
    return resolve(language, name, &expression) ? script_of(language, expression, &(Excerpt){name, at}) : NULL;
}

Script *script_of_value(const Language *language, Value value, const Excerpt *source)
{
    return script_of(language, (Expression){OP_CONSTANT, .constant = value, .at = source->at}, source);
}
