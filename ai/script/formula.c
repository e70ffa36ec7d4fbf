#include "ai/script/formula.h"

#include "ai/script/evaluate.h"

#include <string.h>

/* NaN if it gives no number, which only sends the statement to the plain evaluator. */
__attribute__((noinline)) static double evaluate_to_number(const Expression *expression, Mind *mind)
{
    Evaluation evaluation;
    evaluation.mind = mind;
    Value value;
    bool is_number = evaluate_statement(expression, &evaluation, &value) && value_is_number(value);
    return is_number ? value_number(value) : (double)NAN;
}

/* Beyond 2^53 the accumulator may have rounded an integer that the plain evaluator would copy exactly. */
static inline bool store(Entry *entry, double number, const Instruction *instruction, Mind *mind)
{
    int64_t bits, old_bits;
    if (!(fabs(number) < 0x1p53))
        return false;
    if (entry->type == VALUE_INTEGER) {
        bits = (int64_t)number;
        if ((double)bits != number)
            return false;
    } else if (entry->type == VALUE_REAL) {
        memcpy(&bits, &number, sizeof bits);
    } else {
        return false;
    }

    entry->writes++;
    memcpy(&old_bits, entry->value, sizeof old_bits);
    if (bits != old_bits) {
        memcpy(entry->value, &bits, sizeof bits);
        entry->changes++;
        mind_note_change(mind, instruction->watch_bit);
    }
    return true;
}

/* NOLINTNEXTLINE(readability-function-size): one case for each instruction, and a call for each would cost too much. */
FormulaResult formula_run(const Instruction *formula, Mind *mind)
{
    uint8_t *memory = mind->memory;
    double stack[FORMULA_STACK];
    double *top = stack;
    double value = 0.0;

    for (const Instruction *at = formula;; at++) {
        double operand = at->operand;
    dispatch:
        switch ((Opcode)at->opcode) {
        case CODE_LOAD:
            value = operand;
            break;
        case CODE_KEY:
            if (!entry_number(memory, at->offset, &value))
                return (FormulaResult){at->statement};
            break;
        case CODE_EVALUATE:
            value = evaluate_to_number(at->expression, mind);
            if (isnan(value))
                return (FormulaResult){at->statement};
            break;
        case CODE_BOUND:
            if (!entry_number(memory, at->bound.offset, &value))
                return (FormulaResult){at->statement};
            value = bound_holds(&at->bound, value);
            break;
        case CODE_PUSH:
            *top++ = value;
            break;
        case CODE_POP:
            operand = value;
            value = *--top; /* NOLINT(clang-analyzer-*): each pop was compiled with its push */
            at++;
            goto dispatch;
        case CODE_ADD:
            value += operand;
            break;
        case CODE_SUBTRACT:
            value -= operand;
            break;
        case CODE_MULTIPLY:
            value *= operand;
            break;
        case CODE_DIVIDE:
            value /= operand;
            break;
        case CODE_AND:
            value = value != 0.0 && operand != 0.0;
            break;
        case CODE_OR:
            value = value != 0.0 || operand != 0.0;
            break;
        case CODE_EQUAL:
            value = numbers_are_equal(value, operand);
            break;
        case CODE_NOT_EQUAL:
            value = !numbers_are_equal(value, operand);
            break;
        case CODE_LESS:
            value = value < operand;
            break;
        case CODE_GREATER:
            value = value > operand;
            break;
        case CODE_LESS_OR_EQUAL:
            value = value <= operand;
            break;
        case CODE_GREATER_OR_EQUAL:
            value = value >= operand;
            break;
        case CODE_NOT:
            value = value == 0.0;
            break;
        case CODE_SKIP:
            at += at->offset;
            break;
        case CODE_SKIP_IF_FALSE:
            if (value == 0.0)
                at += at->offset;
            break;
        case CODE_SKIP_UNLESS_BOUND:
            if (!entry_number(memory, at->bound.offset, &value))
                return (FormulaResult){at->statement};
            if (!bound_holds(&at->bound, value))
                at += at->offset;
            break;
        case CODE_STORE:
            if (!store((Entry *)(memory + at->offset), value, at, mind))
                return (FormulaResult){at->statement};
            break;
        case CODE_END:
            return (FormulaResult){at->statement, value != 0.0};
        default:
            __builtin_unreachable();
        }
    }
}
