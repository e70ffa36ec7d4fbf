/* Warnings about the parts of planners and schedules: one that keeps others from running, and one that never gets to.
 */
#include "ai/plan/goap.h"
#include "ai/plan/htn.h"
#include "ai/routine/schedule.h"
#include "config/lint/outline.h"
#include "world/clock.h"

#include <string.h>

static bool covers(const ScheduleEntry *block, uint32_t minute)
{
    return (minute + MINUTES_PER_DAY - block->begins) % MINUTES_PER_DAY < block->lasts;
}

static bool is_hidden(const ScheduleDef *def, uint32_t block)
{
    for (uint32_t minute = 0; minute < MINUTES_PER_DAY; minute++) {
        bool is_open = covers(&def->entries[block], minute);
        for (uint32_t earlier = def->first_block; is_open && earlier < block; earlier++)
            is_open = def->entries[earlier].when || !covers(&def->entries[earlier], minute);
        if (is_open)
            return false;
    }
    return true;
}

void outcomes_of_schedule(Node *schedule)
{
    const ScheduleDef *def = schedule->task->ports;
    for (uint32_t block = def->first_block; block < def->fallback; block++) {
        if (is_hidden(def, block))
            schedule->children[block].why_never = "earlier blocks take all its hours; move it before them";
    }
    schedule->gives[AT_ONCE] = RUNS;
    schedule->gives[EVER] = RUNS;
}

static bool goes_on_for_ever(const Node *action)
{
    return action->gives[EVER] & RUNS && !(action->gives[EVER] & SUCCEEDS);
}

static void warn_of_endless_action(Lint *lint, const Node *action, const char *waiter)
{
    lint_warn(
        lint, action, action->task->at, WARN_NEVER_RUNS,
        "%s never succeeds, and '%s' waits for it to; give it an end, such as a Stay's `duration` or a Patrol's `laps`",
        node_label(lint, action), waiter);
}

/* An action that needs what no other but this one gives. NULL if there is none. */
static const Node *find_dependant(const Node *action)
{
    const Node *planner = action->parent;
    const Repertoire *repertoire = planner->task->ports;
    FactRule gives = repertoire->actions[action->index].gives;
    Facts only_its = gives.values;
    for (uint32_t i = 0; i < planner->task->child_count; i++)
        only_its &= i == action->index ? only_its : ~repertoire->actions[i].gives.values;
    for (uint32_t i = 0; i < planner->task->child_count; i++) {
        if (i != action->index && repertoire->actions[i].needs.values & only_its)
            return &planner->children[i];
    }
    return NULL;
}

/* A method in which other steps come after the action. NULL if there is none. */
static const Method *find_method_held_up(const Node *action)
{
    const HtnDef *def = action->parent->task->ports;
    for (const Compound *compound = def->compounds; compound < def->compounds + def->compound_count; compound++) {
        for (const Method *method = compound->methods; method < compound->methods + compound->method_count; method++) {
            if (method->step_count > 1 && memchr(method->steps, (int)action->index, method->step_count - 1))
                return method;
        }
    }
    return NULL;
}

void lint_choosers(Lint *lint, const Node *node)
{
    const TaskType *holder = node->parent ? node->parent->task->type : NULL;
    if ((holder != &GOAP_TASK && holder != &HTN_TASK) || !goes_on_for_ever(node))
        return;
    const Method *method = holder == &HTN_TASK ? find_method_held_up(node) : NULL;
    const Node *dependant = holder == &GOAP_TASK ? find_dependant(node) : NULL;
    if (method || dependant)
        warn_of_endless_action(lint, node, method ? method->name : dependant->task->name);
}
