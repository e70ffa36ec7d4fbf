#include "ai/decide/utility.h"

#include "ai/beliefs.h"
#include "ai/catalog.h"
#include "ai/decide/backoff.h"
#include "ai/journal.h"
#include "ai/sense/perception.h"

#include <string.h>

/* All zero is none. */
typedef struct {
    uint32_t option; /* plus 1 */
    EntityId target;
} Pick;

typedef struct {
    Tick committed_until;
    Pick current;
    Backoff passed_over[]; /* by child */
} UtilityMemory;

typedef struct {
    Pick pick;
    double score;
} Bid;

/* The best so far, in order; an earlier option wins a tie. It has room for a runner-up, for the journal. */
typedef struct {
    Bid bids[MAX_TOP_OPTIONS + 1];
    uint32_t count;
    bool is_current_vetoed;
    Listener *listener; /* if not NULL, it hears every score */
} Ranking;

static bool is_same_pick(Pick a, Pick b)
{
    return a.option == b.option && entity_id_equal(a.target, b.target);
}

static double evaluate(const Script *script, uint32_t statement, Mind *mind)
{
    double number = 0.0;
    script_watch(script, mind, script_stamp(script, mind));
    return script_number_at(script, statement, mind, &number) ? number : (double)NAN;
}

double utility_score(const UtilityOption *option, Mind *mind)
{
    double score = (double)option->weight;
    for (uint32_t i = 0; i < option->consideration_count && score > 0.0; i++) {
        const Consideration *consideration = &option->considerations[i];
        double input = evaluate(consideration->input, 0, mind);
        score *= isnan(input)
                     ? 0.0
                     : curve_compensate(curve_respond(&consideration->curve, input), option->consideration_count);
    }
    return score;
}

static void offer(const TaskCall *call, Ranking *ranking, Pick pick, double score)
{
    bool is_current = is_same_pick(pick, ((const UtilityMemory *)call->memory)->current);
    if (ranking->listener)
        ranking->listener->hear(
            ranking->listener,
            (Remark){"scores", task_label(&call->task->children[pick.option - 1]), score, is_current, pick.target});
    if (!(score > 0.0))
        return;
    if (is_current) {
        score *= 1.0 + (double)((const UtilityDef *)call->ports)->commitment;
        ranking->is_current_vetoed = false;
    }

    uint32_t i = ranking->count;
    for (; i > 0 && score > ranking->bids[i - 1].score; i--) {
        if (i < COUNT_OF(ranking->bids))
            ranking->bids[i] = ranking->bids[i - 1];
    }
    if (i < COUNT_OF(ranking->bids))
        ranking->bids[i] = (Bid){pick, score};
    ranking->count = min_u32(ranking->count + 1, COUNT_OF(ranking->bids));
}

/* All of them, though scoring stops at the first that gives 0. */
static void tell_considerations(const TaskCall *call, Pick pick, Listener *listener)
{
    const UtilityOption *option = &((const UtilityDef *)call->ports)->options[pick.option - 1];
    for (uint32_t i = 0; i < option->consideration_count; i++) {
        const Consideration *consideration = &option->considerations[i];
        double input = evaluate(consideration->input, 0, call->mind);
        listener->hear(listener,
                       (Remark){"considerations", consideration->input->text,
                                isnan(input) ? 0.0 : curve_respond(&consideration->curve, input), .about = pick.target,
                                .option = task_label(&call->task->children[pick.option - 1]), .input = input});
    }
}

static void offer_option(const TaskCall *call, Ranking *ranking, Pick pick)
{
    offer(call, ranking, pick, utility_score(&((const UtilityDef *)call->ports)->options[pick.option - 1], call->mind));
    if (ranking->listener)
        tell_considerations(call, pick, ranking->listener);
}

static uint32_t list_targets(const UtilityOption *option, const Mind *mind, EntityId *targets)
{
    Belief found[MAX_BELIEFS_FOUND];
    uint32_t count = 0;
    if (!option->is_for_contacts) {
        count = beliefs_nearest(mind, (BeliefQuery){option->archetype, option->range_m}, found, MAX_BELIEFS_FOUND);
        for (uint32_t i = 0; i < count; i++)
            targets[i] = found[i].id;
    }
    for (uint32_t i = 0; option->is_for_contacts && mind->perception && i < MAX_CONTACTS; i++) {
        if (mind->perception->contacts[i].is_noticed)
            targets[count++] = mind->perception->contacts[i].id;
    }
    return count;
}

/* A target that is in range is not dropped merely because a crowd has come nearer. */
static bool is_crowded_out(const TaskCall *call, uint32_t child, const EntityId *targets, uint32_t count)
{
    const UtilityOption *option = &((const UtilityDef *)call->ports)->options[child];
    Pick current = ((const UtilityMemory *)call->memory)->current;
    if (current.option != child + 1 || count < MAX_BELIEFS_FOUND)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (entity_id_equal(targets[i], current.target))
            return false;
    }
    return vec3_distance(beliefs_position(call->mind, current.target), mind_position(call->mind)) <= option->range_m;
}

/* The key holds each in turn, and is then put back as it was, so that nothing else sees it change. */
static void offer_for_each(const TaskCall *call, uint32_t child, Ranking *ranking)
{
    const UtilityOption *option = &((const UtilityDef *)call->ports)->options[child];
    Mind *mind = call->mind;
    Entry *entry = board_entry(mind->memory, option->each);
    uint8_t saved[sizeof(Entry) + sizeof(EntityId)];
    EntityId targets[MAX_BELIEFS_FOUND + 1];
    uint32_t count = list_targets(option, mind, targets);
    if (is_crowded_out(call, child, targets, count))
        targets[count++] = ((const UtilityMemory *)call->memory)->current.target;

    memcpy(saved, entry, sizeof saved);
    for (uint32_t i = 0; i < count; i++) {
        entry_store(entry, option->each, value_entity(targets[i]));
        offer_option(call, ranking, (Pick){child + 1, targets[i]});
    }
    memcpy(entry, saved, sizeof saved);
    mind_poll(mind);
}

static void rank(const TaskCall *call, Ranking *ranking)
{
    const UtilityDef *def = call->ports;
    const UtilityMemory *memory = call->memory;
    ranking->count = 0;
    ranking->is_current_vetoed = true;
    for (uint32_t child = 0; child < call->task->child_count; child++) {
        if (!timer_has_run_out(&memory->passed_over[child].timer, call->mind))
            continue;
        if (def->scores)
            offer(call, ranking, (Pick){child + 1}, evaluate(def->scores, child, call->mind));
        else if (def->options[child].each)
            offer_for_each(call, child, ranking);
        else
            offer_option(call, ranking, (Pick){child + 1});
    }
}

/* Among the top few, by their scores. */
static const Bid *draw(const Ranking *ranking, uint32_t count, Mind *mind)
{
    double total = 0.0;
    for (uint32_t i = 0; i < count; i++)
        total += ranking->bids[i].score;
    Random random = mind_random(mind);
    double left = total * (double)random_unit(&random);
    uint32_t i = 0;
    for (; i + 1 < count && left >= ranking->bids[i].score; i++)
        left -= ranking->bids[i].score;
    return &ranking->bids[i];
}

/* NULL to keep to the current one. A running option is not drawn against again while it is among the top few. */
static const Bid *choose(const TaskCall *call, const Ranking *ranking)
{
    const UtilityMemory *memory = call->memory;
    uint32_t top = min_u32(((const UtilityDef *)call->ports)->top, ranking->count);
    if (!ranking->is_current_vetoed) {
        if (!timer_has_run_out(&(Timer){memory->committed_until}, call->mind))
            return NULL;
        for (uint32_t i = 0; i < top && task_child_is_running(call, memory->current.option - 1); i++) {
            if (is_same_pick(ranking->bids[i].pick, memory->current))
                return NULL;
        }
    }
    const Bid *bid = top > 1 ? draw(ranking, top, call->mind) : &ranking->bids[0];
    return is_same_pick(bid->pick, memory->current) ? NULL : bid;
}

static void note_choice(const TaskCall *call, const Ranking *ranking, const Bid *bid)
{
    const Task *chosen = &call->task->children[bid->pick.option - 1];
    const Bid *rival = &ranking->bids[bid == ranking->bids];
    if (ranking->count > 1)
        journal_note_choice(call->mind, task_label(chosen), chosen->at, "it scored %.3g against %.3g for %s",
                            bid->score, rival->score, task_label(&call->task->children[rival->pick.option - 1]));
    else
        journal_note_choice(call->mind, task_label(chosen), chosen->at, "it scored %.3g, and nothing else did",
                            bid->score);
}

static void take_up(const TaskCall *call, Pick pick)
{
    const UtilityDef *def = call->ports;
    UtilityMemory *memory = call->memory;
    const UtilityOption *option = def->options ? &def->options[pick.option - 1] : NULL;
    if (memory->current.option != 0)
        task_halt(&call->task->children[memory->current.option - 1], call->mind);
    memory->current = pick;
    memory->committed_until = mind_deadline(call->mind, (double)(option ? option->min_time_s : def->min_time_s));
    if (memory->committed_until > call->mind->now)
        mind_wake_at(call->mind, memory->committed_until);
}

static TaskStatus run_current(const TaskCall *call)
{
    const UtilityDef *def = call->ports;
    Pick current = ((const UtilityMemory *)call->memory)->current;
    const Key *each = def->options ? def->options[current.option - 1].each : NULL;
    Value target = value_entity(current.target);
    Problem problem;
    if (each && !task_child_is_running(call, current.option - 1) && !mind_store(call->mind, each, &target, &problem))
        return task_fail(call, problem.text);
    return task_tick_child(call, current.option - 1);
}

static void drop_choice(const TaskCall *call)
{
    UtilityMemory *memory = call->memory;
    memory->current = (Pick){0};
    memory->committed_until = 0;
}

static TaskStatus utility_tick(const TaskCall *call)
{
    const UtilityDef *def = call->ports;
    UtilityMemory *memory = call->memory;
    Ranking ranking;
    ranking.listener = NULL;
    for (rank(call, &ranking); ranking.count > 0; rank(call, &ranking)) {
        const Bid *bid = choose(call, &ranking);
        if (bid) {
            note_choice(call, &ranking, bid);
            take_up(call, bid->pick);
        }
        TaskStatus status = run_current(call);
        if (status == TASK_RUNNING || status == TASK_SUCCESS)
            return status;

        backoff_begin(&memory->passed_over[memory->current.option - 1], call->mind, def->retry_s);
        drop_choice(call);
    }
    drop_choice(call);
    return TASK_FAILURE;
}

static TaskStatus utility_start(const TaskCall *call)
{
    UtilityMemory *memory = call->memory;
    for (uint32_t child = 0; child < call->task->child_count; child++)
        backoff_forgive(&memory->passed_over[child]);
    return utility_tick(call);
}

static void utility_explain(const TaskCall *call, Listener *listener)
{
    const UtilityMemory *memory = call->memory;
    rank(call, &(Ranking){.listener = listener});
    for (uint32_t child = 0; child < call->task->child_count; child++) {
        if (!timer_has_run_out(&memory->passed_over[child].timer, call->mind))
            listener->hear(listener, (Remark){"failed lately", task_label(&call->task->children[child]), NO_NUMBER});
    }
}

static const Field PORTS[] = {
    {"commitment", FIELD_REAL, offsetof(UtilityDef, commitment), "0.1", 0, 1000,
     "the share of its score that the current option gains"},
    {"min_time", FIELD_DURATION, offsetof(UtilityDef, min_time_s), "0s", 0, LONGEST_WAIT_S,
     "an option is kept for this long, unless it fails or scores 0"},
    {"top", FIELD_COUNT, offsetof(UtilityDef, top), "1", 1, MAX_TOP_OPTIONS,
     "it draws among this many of the best, by their scores"},
    {"retry", FIELD_DURATION, offsetof(UtilityDef, retry_s), "1s", 0, LONGEST_WAIT_S,
     "how long an option that has failed is passed over"},
    {"scores", FIELD_TEXT, offsetof(UtilityDef, scores), NULL, 0, 0,
     "an expression for each child, as hunger;0.3. One of 0 or less is left out", .is_required = true,
     .role = PORT_SCRIPT},
};
const Fields UTILITY_TUNING = {PORTS, COUNT_OF(PORTS) - 1};

static bool check_scores(const void *ports, uint32_t child_count, Problem *problem)
{
    const Script *scores = ((const UtilityDef *)ports)->scores;
    if (scores->assigns)
        return problem_set(problem, "scores assign a value; use a Script node for that");
    return scores->count == child_count ||
           problem_set(problem, "scores are %u, and its children %u; give one for each", scores->count, child_count);
}

static const TaskType TYPES[] = {
    {
        .name = "UtilityFallback",
        .help = "Runs the child with the highest score, and changes to another that comes to score more.",
        .shape = TASK_CONTROL,
        .may_interrupt = true,
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(UtilityDef),
        .memory_bytes = sizeof(UtilityMemory),
        .child_bytes = sizeof(Backoff),
        .has_lasting_memory = true,
        .start = utility_start,
        .tick = utility_tick,
        .halt = drop_choice,
        .check_children = check_scores,
        .explain = utility_explain,
    },
};

const TaskFamily UTILITY_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_BRAIN};

const TaskType UTILITY_TASK = {
    .name = "Utility",
    .shape = TASK_CONTROL,
    .may_interrupt = true,
    .memory_bytes = sizeof(UtilityMemory),
    .child_bytes = sizeof(Backoff),
    .has_lasting_memory = true,
    .start = utility_start,
    .tick = utility_tick,
    .halt = drop_choice,
    .explain = utility_explain,
};
