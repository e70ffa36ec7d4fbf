#include "ai/journal.h"

#include <stdarg.h>
#include <stdio.h>

static bool is_same(const Decision *a, const Decision *b)
{
    return a->kind == b->kind && a->subject == b->subject && location_is_same(a->at, b->at);
}

/* The same instant decision among those since the last lasting one, or NULL. */
static Decision *find_repeat(Journal *journal, const Decision *decision)
{
    for (uint32_t back = 1; back <= min_u32(journal->count, JOURNAL_LENGTH); back++) {
        Decision *earlier = &journal->decisions[(journal->count - back) % JOURNAL_LENGTH];
        if (!earlier->was_instant)
            break;
        if (is_same(earlier, decision))
            return earlier;
    }
    return NULL;
}

static void note(Mind *mind, Decision decision)
{
    Journal *journal = mind->journal;
    if (!journal)
        return;
    Decision *kept = decision.was_instant ? find_repeat(journal, &decision) : NULL;
    decision.tick = mind->now;
    decision.times = kept ? kept->times + 1 : 1;
    *(kept ? kept : &journal->decisions[journal->count++ % JOURNAL_LENGTH]) = decision;
}

static bool is_worth_noting(const Task *task)
{
    return !task->type->is_condition && (task->name || task->type->shape == TASK_LEAF);
}

/* That a holder has started is known only after its children have run, but it came first. */
static void move_newest_back(Journal *journal, uint32_t count_before)
{
    Decision newest = journal->decisions[(journal->count - 1) % JOURNAL_LENGTH];
    uint32_t at = journal->count - 1;
    for (; at > count_before && journal->count - at < JOURNAL_LENGTH; at--)
        journal->decisions[at % JOURNAL_LENGTH] = journal->decisions[(at - 1) % JOURNAL_LENGTH];
    journal->decisions[at % JOURNAL_LENGTH] = newest;
}

void journal_note_tick(Mind *mind, const Task *task, bool was_running, TaskStatus status, uint32_t count_before)
{
    static const DecisionKind KINDS[] = {[TASK_RUNNING] = DECISION_STARTED,
                                         [TASK_SUCCESS] = DECISION_SUCCEEDED,
                                         [TASK_FAILURE] = DECISION_FAILED,
                                         [TASK_SKIPPED] = DECISION_SKIPPED};
    bool is_instant = !was_running && status != TASK_RUNNING;
    bool is_news =
        is_instant ? task->type->shape == TASK_LEAF && status != TASK_SKIPPED : was_running != (status == TASK_RUNNING);
    if (!mind->journal)
        return;
    const char *reason = status == TASK_FAILURE ? mind->journal->why_failing : NULL;
    mind->journal->why_failing = NULL;
    if (!is_news || !is_worth_noting(task))
        return;

    Decision decision = {.kind = KINDS[status], .was_instant = is_instant, .subject = task_label(task), .at = task->at};
    if (reason)
        snprintf(decision.reason, sizeof decision.reason, "%s", reason);
    note(mind, decision);
    if (status == TASK_RUNNING)
        move_newest_back(mind->journal, count_before);
}

void journal_note_halt(Mind *mind, const Task *task)
{
    if (is_worth_noting(task))
        note(mind, (Decision){.kind = DECISION_HALTED, .subject = task_label(task), .at = task->at});
}

void journal_note_choice(Mind *mind, const char *chosen, Location at, const char *reason, ...)
{
    if (!mind->journal)
        return;
    Decision decision = {.kind = DECISION_CHOSE, .subject = chosen, .at = at};
    va_list arguments;
    va_start(arguments, reason);
    vsnprintf(decision.reason, sizeof decision.reason, reason, arguments);
    va_end(arguments);
    note(mind, decision);
}

void journal_note_error(Mind *mind, Location at)
{
    note(mind, (Decision){.kind = DECISION_ERROR, .was_instant = true, .subject = "error", .at = at});
}

void journal_explain_failure(Mind *mind, const char *reason)
{
    if (mind->journal)
        mind->journal->why_failing = reason;
}

const Decision *journal_at(const Journal *journal, uint32_t index)
{
    uint32_t kept = min_u32(journal->count, JOURNAL_LENGTH);
    return index < kept ? &journal->decisions[(journal->count - kept + index) % JOURNAL_LENGTH] : NULL;
}

void decision_describe(const Decision *decision, char *text, size_t capacity)
{
    static const char *const VERBS[] = {
        [DECISION_STARTED] = "started",     [DECISION_SUCCEEDED] = "succeeded in", [DECISION_FAILED] = "failed in",
        [DECISION_SKIPPED] = "skipped",     [DECISION_HALTED] = "halted",          [DECISION_CHOSE] = "chose",
        [DECISION_ERROR] = "met a run-time"};
    char times[32] = "";
    if (decision->times > 1)
        snprintf(times, sizeof times, " (%u times)", decision->times);
    snprintf(text, capacity, "%s %s%s%s%s", VERBS[decision->kind], decision->subject,
             decision->reason[0] ? ", as " : "", decision->reason, times);
}
