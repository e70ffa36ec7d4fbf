#include "ai/script/formula.h"
#include "ai/script/functions.h"

typedef struct {
    ARRAY_OF(Instruction) code;
    uint16_t statement;
    uint32_t stacked;
} Compiler;

/* CODE_LOAD, which is 0, for those that the machine lacks. */
static const Opcode BINARY_CODES[OP_COUNT] = {
    [OP_ADD] = CODE_ADD,
    [OP_SUBTRACT] = CODE_SUBTRACT,
    [OP_MULTIPLY] = CODE_MULTIPLY,
    [OP_DIVIDE] = CODE_DIVIDE,
    [OP_AND] = CODE_AND,
    [OP_OR] = CODE_OR,
    [OP_EQUAL] = CODE_EQUAL,
    [OP_NOT_EQUAL] = CODE_NOT_EQUAL,
    [OP_LESS] = CODE_LESS,
    [OP_GREATER] = CODE_GREATER,
    [OP_LESS_OR_EQUAL] = CODE_LESS_OR_EQUAL,
    [OP_GREATER_OR_EQUAL] = CODE_GREATER_OR_EQUAL,
};

static uint32_t emit(Compiler *compiler, Opcode opcode, Instruction instruction)
{
    instruction.opcode = (uint16_t)opcode;
    instruction.statement = compiler->statement;
    ARRAY_PUSH(&compiler->code, instruction);
    return compiler->code.count - 1;
}

static bool has_effects(const Expression *expression)
{
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        if (has_effects(expression->operands[i]))
            return true;
    }

    /* A formula that meets an error has the statement evaluated again, and a script's steps would be spent twice. */
    const Function *function = expression->op == OP_CALL ? expression->function : NULL;
    return operator_assigns(expression->op) || (function && (function->draws || function->scripted));
}

static bool is_only_numbers(TypeSet types)
{
    return (types & ~TYPES_NUMBER) == 0;
}

/* Whether it gives a number if it gives anything. */
static bool is_numeric(const Expression *expression)
{
    switch (expression->op) {
    case OP_CONSTANT:
        return value_is_number(expression->constant);
    case OP_KEY:
        return is_only_numbers(expression->key->types);
    case OP_CALL:
        return is_only_numbers(expression->function->gives);
    case OP_CHOOSE:
        return is_numeric(expression->operands[1]) && is_numeric(expression->operands[2]);
    case OP_ADD:
        return is_numeric(expression->operands[0]);
    default:
        return expression->op != OP_JOIN && expression->op != OP_GUEST;
    }
}

static bool has_numeric_operands(const Expression *expression)
{
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        if (!is_numeric(expression->operands[i]))
            return false;
    }
    return true;
}

static void compile(Compiler *compiler, const Expression *expression);

/* The left operand is in the accumulator. */
static void compile_operation(Compiler *compiler, Opcode opcode, const Expression *right)
{
    if (right->op == OP_CONSTANT) {
        emit(compiler, opcode, (Instruction){.operand = value_number(right->constant)});
        return;
    }
    emit(compiler, CODE_PUSH, (Instruction){0});
    compiler->stacked++;
    compile(compiler, right);
    compiler->stacked--;
    emit(compiler, CODE_POP, (Instruction){0});
    emit(compiler, opcode, (Instruction){0});
}

static void land_here(Compiler *compiler, uint32_t skip)
{
    compiler->code.items[skip].offset = compiler->code.count - skip - 1;
}

static void compile_choice(Compiler *compiler, const Expression *expression)
{
    Instruction test = {0};
    bool is_bound = bound_from(expression->operands[0], &test.bound);
    if (!is_bound)
        compile(compiler, expression->operands[0]);
    uint32_t to_second = emit(compiler, is_bound ? CODE_SKIP_UNLESS_BOUND : CODE_SKIP_IF_FALSE, test);
    compile(compiler, expression->operands[1]);
    uint32_t to_end = emit(compiler, CODE_SKIP, (Instruction){0});
    land_here(compiler, to_second);
    compile(compiler, expression->operands[2]);
    land_here(compiler, to_end);
}

/* Takes a numeric expression with no effects. */
static void compile(Compiler *compiler, const Expression *expression)
{
    Operator op = expression->op;
    bool is_within_reach = has_numeric_operands(expression) && compiler->stacked < FORMULA_STACK;
    Bound bound;
    if (op == OP_CONSTANT) {
        emit(compiler, CODE_LOAD, (Instruction){.operand = value_number(expression->constant)});
    } else if (op == OP_KEY && expression->key->scope == SCOPE_AGENT) {
        emit(compiler, CODE_KEY, (Instruction){.offset = expression->key->offset});
    } else if (bound_from(expression, &bound)) {
        emit(compiler, CODE_BOUND, (Instruction){.bound = bound});
    } else if (is_within_reach && op == OP_CHOOSE) {
        compile_choice(compiler, expression);
    } else if (is_within_reach && (op == OP_NOT || op == OP_NEGATE)) {
        compile(compiler, expression->operands[0]);
        emit(compiler, op == OP_NOT ? CODE_NOT : CODE_MULTIPLY, (Instruction){.operand = -1.0});
    } else if (is_within_reach && BINARY_CODES[op] != CODE_LOAD && !expression->is_chained) {
        compile(compiler, expression->operands[0]);
        compile_operation(compiler, BINARY_CODES[op], expression->operands[1]);
    } else {
        emit(compiler, CODE_EVALUATE, (Instruction){.expression = expression});
    }
}

static bool compile_statement(Compiler *compiler, const Expression *statement)
{
    const Key *key = operator_assigns(statement->op) ? statement->key : NULL;
    const Expression *value = key ? statement->operands[0] : statement;
    if (has_effects(value) || !is_numeric(value) || (key && (key->scope != SCOPE_AGENT || key->is_flag)))
        return false;

    if (statement->op == OP_UPDATE) {
        emit(compiler, CODE_KEY, (Instruction){.offset = key->offset});
        compile_operation(compiler, BINARY_CODES[statement->update], value);
    } else {
        compile(compiler, value);
    }
    if (key)
        emit(compiler, CODE_STORE, (Instruction){.offset = key->offset, .watch_bit = key->watch_bit});
    return true;
}

/* It ends at the first statement that does not suit, and the plain evaluator goes on from there. */
const Instruction *formula_compile(const Script *script, Arena *arena)
{
    Compiler compiler = {0};
    while (compiler.statement < script->count && compile_statement(&compiler, script->statements[compiler.statement]))
        compiler.statement++;
    emit(&compiler, CODE_END, (Instruction){0});

    const Instruction *formula =
        compiler.statement > 0 ? arena_copy(arena, compiler.code.items, compiler.code.count, sizeof *formula) : NULL;
    free(compiler.code.items);
    return formula;
}
