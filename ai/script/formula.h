/*
 * Formulas: the fast way to run a script that works on numbers.
 *
 * Keys have no fixed type, but nearly every script only ever meets numbers. A formula bets on that. It is a list of
 * instructions for a machine with one real accumulator, and it knows nothing of text or errors: on meeting anything
 * unusual it gives up, and the plain evaluator runs the script from the start of that statement. That is safe because a
 * statement is compiled only if its one effect is its last step.
 */
#pragma once

#include "ai/script/bound.h"

enum { FORMULA_STACK = 8 };

typedef enum {
    CODE_LOAD,     /* the accumulator becomes the operand */
    CODE_KEY,      /* or the number in one of the agent's own entries */
    CODE_EVALUATE, /* or what the plain evaluator makes of an expression with no effects */
    CODE_BOUND,    /* or whether a bound holds */
    CODE_PUSH,
    CODE_POP, /* the accumulator becomes the next instruction's operand, and the top of the stack takes its place */
    CODE_ADD,
    CODE_SUBTRACT,
    CODE_MULTIPLY,
    CODE_DIVIDE,
    CODE_AND,
    CODE_OR,
    CODE_EQUAL,
    CODE_NOT_EQUAL,
    CODE_LESS,
    CODE_GREATER,
    CODE_LESS_OR_EQUAL,
    CODE_GREATER_OR_EQUAL,
    CODE_NOT,
    CODE_SKIP,
    CODE_SKIP_IF_FALSE,
    CODE_SKIP_UNLESS_BOUND,
    CODE_STORE,
    CODE_END,
} Opcode;

typedef struct Instruction {
    uint16_t opcode;
    uint16_t statement;
    uint32_t offset; /* of an entry; or how many instructions to skip */
    union {
        double operand;
        Bound bound;
        const Expression *expression; /* CODE_EVALUATE */
        uint64_t watch_bit;           /* CODE_STORE */
    };
} Instruction;

typedef struct {
    uint32_t statements_done;
    bool is_true; /* the script's value, if all were done */
} FormulaResult;

/* In the arena, or NULL if the script does not suit. Its keys must have their places. */
const Instruction *formula_compile(const Script *script, Arena *arena);

FormulaResult formula_run(const Instruction *formula, Mind *mind);
