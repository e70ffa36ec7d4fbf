/* Which of a machine's transitions can be taken, which states they reach, and so how the machine can end. */
#include "config/lint/outline.h"

Node *machine_node_of(const Node *state, const Task *wanted)
{
    while (!state_contains(state->task, wanted))
        state = state->parent;
    while (state->task != wanted) {
        const Node *child = state->children;
        while (child->task->type != &STATE_TASK || !state_contains(child->task, wanted))
            child++;
        state = child;
    }
    return (Node *)state;
}

static Node *substate_node(const Node *state, uint32_t substate)
{
    return &state->children[(state_def(state->task)->task != NULL) + substate];
}

static bool is_always_open(Lint *lint, const Task *state)
{
    const StateDef *def = state_def(state);
    return logic_is_always(&lint->logic, def->when, true) && logic_is_always(&lint->logic, def->stay, true);
}

static bool is_never_open(Lint *lint, const Task *state)
{
    const StateDef *def = state_def(state);
    return logic_is_always(&lint->logic, def->when, false) || logic_is_always(&lint->logic, def->stay, false);
}

/* Whether it may find none of its substates open, which counts as a failure. */
static bool may_be_stuck(Lint *lint, const StateDef *def)
{
    for (uint32_t i = 0; i < def->substate_count; i++) {
        if (is_always_open(lint, &def->substates[i]))
            return false;
    }
    return def->substate_count > 0;
}

/* The results that may be passed out to a state's transitions, from it and from those within it. */
static Outcomes results_within(Lint *lint, const Node *state)
{
    const StateDef *def = state_def(state->task);
    Outcomes task = def->task ? state->children[0].gives[EVER] : 0;
    Outcomes results =
        (task & (SUCCEEDS | SKIPS) ? SUCCEEDS : 0) | (task & FAILS || may_be_stuck(lint, def) ? FAILS : 0);
    for (uint32_t i = 0; i < def->substate_count; i++)
        results |= results_within(lint, substate_node(state, i));
    return results;
}

static bool is_sure_to_go(const Node *state, const Transition *transition)
{
    const Task *above = transition->target;
    for (; above && !state_contains(above, state->task); above = state_def(above)->parent) {
        if (state_def(above)->when || state_def(above)->stay)
            return false;
    }
    return transition->target != state->task || !(state_def(above)->when || state_def(above)->stay);
}

/* Whether the earlier is taken whenever the later would be. */
static bool shadows(Lint *lint, const Node *state, const Transition *earlier, const Transition *later)
{
    bool is_same_trigger = earlier->trigger == later->trigger && earlier->event == later->event;
    bool covers = earlier->trigger == TRIGGER_CONDITION ? later->trigger <= TRIGGER_EVENT
                  : earlier->trigger == TRIGGER_DONE    ? later->trigger > TRIGGER_EVENT
                                                        : is_same_trigger;
    bool may_stay = earlier->target &&
                    (state_contains(state->task, earlier->target) || state_contains(earlier->target, state->task));
    if (!covers || earlier->for_s > 0 || earlier->after_s > later->after_s ||
        (later->is_urgent && !earlier->is_urgent) || (may_stay && earlier->trigger == TRIGGER_EVENT) ||
        !is_sure_to_go(state, earlier))
        return false;
    Demands only_later = {{{later->when, true}, {earlier->when, false}}, 2};
    return logic_can_meet(&lint->logic, &only_later, NULL) == ANSWER_NO;
}

const char *transition_why_never(Lint *lint, const Node *state, const Transition *transition)
{
    static const Outcomes AWAITED[] = {
        [TRIGGER_SUCCESS] = SUCCEEDS, [TRIGGER_FAILURE] = FAILS, [TRIGGER_DONE] = SUCCEEDS | FAILS};
    static const char *const VERBS[] = {
        [TRIGGER_SUCCESS] = "succeeds", [TRIGGER_FAILURE] = "fails", [TRIGGER_DONE] = "ends"};
    if (transition->when && logic_is_always(&lint->logic, transition->when, false))
        return lint_text(lint, "'%s' is never true; mend that condition", transition->when->text);
    if (transition->trigger > TRIGGER_EVENT && !(results_within(lint, state) & AWAITED[transition->trigger]))
        return lint_text(lint, "%s has no task that ever %s; give it one, or use `when` or `after`",
                         node_label(lint, state), VERBS[transition->trigger]);
    for (const Transition *earlier = state_def(state->task)->transitions; earlier < transition; earlier++) {
        if (shadows(lint, state, earlier, transition))
            return lint_text(lint, "the earlier one, '%s', always comes first; exchange them", earlier->reason);
    }
    return NULL;
}

typedef struct {
    Lint *lint;
    bool *is_entered; /* by a state's number */
    ARRAY_OF(Node *) waiting;
    Outcomes endings;
} Tour;

static void enter(Tour *tour, Node *state)
{
    if (is_never_open(tour->lint, state->task))
        return;
    for (; state && !tour->is_entered[state_def(state->task)->number]; state = state->parent) {
        tour->is_entered[state_def(state->task)->number] = true;
        ARRAY_PUSH(&tour->waiting, state);
        if (state->task->type == &MACHINE_TASK)
            break;
    }
}

static void follow_selection(Tour *tour, const Node *state)
{
    const StateDef *def = state_def(state->task);
    bool is_settled = def->initial && is_always_open(tour->lint, def->initial);
    if (def->initial)
        enter(tour, machine_node_of(state, def->initial));
    for (uint32_t i = 0; i < def->substate_count && !is_settled; i++) {
        enter(tour, substate_node(state, i));
        is_settled = is_always_open(tour->lint, &def->substates[i]);
    }
}

static void follow_transitions(Tour *tour, const Node *state)
{
    const StateDef *def = state_def(state->task);
    for (const Transition *transition = def->transitions; transition < def->transitions + def->transition_count;
         transition++) {
        if (transition_why_never(tour->lint, state, transition))
            continue;
        if (transition->target)
            enter(tour, machine_node_of(state, transition->target));
        else
            tour->endings |= (Outcomes)(1 << transition->ending);
    }
}

static void mark_unentered(const Tour *tour, const Node *state)
{
    const StateDef *def = state_def(state->task);
    for (uint32_t i = 0; i < def->substate_count; i++) {
        Node *substate = substate_node(state, i);
        const StateDef *own = state_def(substate->task);
        if (tour->is_entered[own->number])
            mark_unentered(tour, substate);
        else if (is_never_open(tour->lint, substate->task))
            substate->why_never = "its condition is never true; mend that";
        else if (own->when || own->stay)
            substate->why_never = "a state with no condition is always picked before it; move it above that one, and "
                                  "remove any `initial`, or add a transition to it";
        else
            substate->why_never = "no transition that can be taken leads to it; add one, or remove the state";
    }
}

void outcomes_of_machine(Lint *lint, Node *machine)
{
    const StateDef *def = state_def(machine->task);
    Tour tour = {lint, arena_alloc(&lint->arena, def->end, sizeof(bool))};
    enter(&tour, machine);
    for (uint32_t i = 0; i < tour.waiting.count; i++) {
        follow_selection(&tour, tour.waiting.items[i]);
        follow_transitions(&tour, tour.waiting.items[i]);
    }
    mark_unentered(&tour, machine);
    free(tour.waiting.items);

    Outcomes gives = RUNS | tour.endings | (!def->task && may_be_stuck(lint, def) ? FAILS : 0);
    machine->gives[AT_ONCE] = gives;
    machine->gives[EVER] = gives;
}
