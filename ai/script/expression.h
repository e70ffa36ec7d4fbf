/* An expression as a tree, with its names resolved. config/brain makes them, and evaluate.h gives their meaning. */
#pragma once

#include "ai/blackboard.h"

typedef enum {
    OP_CONSTANT,
    OP_KEY,
    OP_GUEST, /* one of a query's named values */
    OP_CALL,  /* a fact is a call with no operands */
    OP_CHOOSE,

    OP_NEGATE,
    OP_COMPLEMENT,
    OP_NOT,

    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_JOIN,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_AND,
    OP_OR,

    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_GREATER,
    OP_LESS_OR_EQUAL,
    OP_GREATER_OR_EQUAL,

    OP_CREATE, /* := */
    OP_ASSIGN,
    OP_UPDATE, /* += and its like */

    OP_COUNT,
} Operator;

enum { MAX_OPERANDS = 3, MAX_EXPRESSION_DEPTH = 128 };

/* As they are written. NULL for those that have no one symbol. */
extern const char *const OPERATOR_SYMBOLS[OP_COUNT];

typedef struct Expression {
    Operator op;
    uint32_t operand_count;
    struct Expression *operands[MAX_OPERANDS]; /* an assignment has one: the value */

    Value constant;                  /* OP_CONSTANT; for OP_GUEST, its number */
    const char *name;                /* OP_CONSTANT: the marker, door, archetype or event that it stands for, or NULL */
    Key *key;                        /* OP_KEY and the assignments */
    const struct Function *function; /* OP_CALL */
    Operator update;                 /* OP_UPDATE: OP_ADD to OP_DIVIDE */
    bool is_time;                    /* OP_CONSTANT: it was written as a time, and so is in seconds */
    bool is_named;                   /* OP_CONSTANT: it is one of the world's constants */
    bool is_chained;                 /* a comparison whose left operand is the one before it in a < b < c */

    Location at;
    uint32_t depth;
} Expression;

static inline bool operator_compares(Operator op)
{
    return op >= OP_EQUAL && op <= OP_GREATER_OR_EQUAL;
}

static inline bool operator_assigns(Operator op)
{
    return op >= OP_CREATE && op <= OP_UPDATE;
}
