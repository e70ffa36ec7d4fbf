#include "ai/script/script.h"

#include "ai/script/evaluate.h"
#include "ai/script/formula.h"

static bool report(const Evaluation *evaluation)
{
    return mind_fault(evaluation->mind, evaluation->failed_at, "%s", evaluation->problem.text);
}

static bool evaluate_from(const Script *script, uint32_t first, Evaluation *evaluation, Value *value)
{
    for (uint32_t i = first; i < script->count; i++) {
        if (!evaluate_statement(script->statements[i], evaluation, value))
            return report(evaluation);
    }
    return true;
}

/* These two are not inlined, so that a script whose formula serves does not pay for their frames. */
__attribute__((noinline)) static bool run_from(const Script *script, uint32_t first, Mind *mind)
{
    Evaluation evaluation;
    evaluation.mind = mind;
    Value value;
    return evaluate_from(script, first, &evaluation, &value);
}

__attribute__((noinline)) static Verdict test_from(const Script *script, uint32_t first, Mind *mind)
{
    Evaluation evaluation;
    evaluation.mind = mind;
    Value value = {0};
    bool truth;
    if (!evaluate_from(script, first, &evaluation, &value))
        return VERDICT_ERROR;
    if (value_truth(value, &truth, &evaluation.problem))
        return truth ? VERDICT_TRUE : VERDICT_FALSE;
    evaluation.failed_at = script->statements[script->count - 1]->at;
    report(&evaluation);
    return VERDICT_ERROR;
}

bool script_run(const Script *script, Mind *mind)
{
    uint32_t done = script->formula ? formula_run(script->formula, mind).statements_done : 0;
    return done == script->count || run_from(script, done, mind);
}

Verdict script_test(const Script *script, Mind *mind)
{
    FormulaResult result = script->formula ? formula_run(script->formula, mind) : (FormulaResult){0};
    if (result.statements_done < script->count)
        return test_from(script, result.statements_done, mind);
    return result.is_true ? VERDICT_TRUE : VERDICT_FALSE;
}

bool script_evaluate(const Script *script, Mind *mind, Value *value, TextBuffer *buffer)
{
    Evaluation evaluation;
    evaluation.mind = mind;
    if (!evaluate_from(script, 0, &evaluation, value))
        return false;
    return value->type != VALUE_TEXT || value_as_text(*value, buffer, &value->text, &evaluation.problem);
}

bool script_number_at(const Script *script, uint32_t statement, Mind *mind, double *number)
{
    Evaluation evaluation;
    evaluation.mind = mind;
    Value value;
    if (!evaluate_statement(script->statements[statement], &evaluation, &value))
        return report(&evaluation);
    evaluation.failed_at = script->statements[statement]->at;
    if (!value_convert(&value, VALUE_REAL, &evaluation.problem))
        return report(&evaluation);
    *number = value.real;
    return true;
}

const Key *script_lone_key(const Script *script)
{
    return script->count == 1 && script->statements[0]->op == OP_KEY ? script->statements[0]->key : NULL;
}

uint32_t script_stamp(const Script *script, const Mind *mind)
{
    uint32_t stamp = 0;
    for (uint32_t i = 0; i < script->read_count; i++)
        stamp += mind_entry(mind, script->reads[i])->changes;
    return stamp;
}

void script_watch(const Script *script, Mind *mind, uint32_t seen)
{
    mind->watched |= script->watch_bits;
    if (script->is_unsteady)
        mind_poll(mind);
    if (script_stamp(script, mind) != seen)
        mind_wake_at(mind, mind->now + 1);
}
