/* The nodes that hold a token while a child runs. */
#include "ai/catalog.h"
#include "ai/decide/timer.h"
#include "ai/journal.h"
#include "ai/sense/perception.h"
#include "ai/tactics/squads/squads.h"
#include "ai/target.h"

enum { WITH_IT, MEANWHILE };

typedef struct {
    Target target;
    const char *pool_name;
    uint32_t pool;
    float timeout_s;
} TokenPorts;

typedef struct {
    Tick asked_at;
    Timer patience;
    EntityId chosen; /* of an archetype */
    EntityId target; /* whose token it has asked for */
    uint32_t ticket; /* 0 while it has no claim */
    uint32_t is_held;
} TokenMemory;

static const Field PORTS[] = {
    {"token", FIELD_TEXT, offsetof(TokenPorts, pool_name), NULL, 0, 0, "one of the world's `tokens`",
     .is_required = true},
    {"target", FIELD_TEXT, offsetof(TokenPorts, target.text), NULL, 0, 0,
     "whose pool, if it is per target: an archetype, or a {key} with an entity; its own `target` if left out",
     .role = PORT_TARGET},
    RANGE_PORT(TokenPorts),
    {"timeout", FIELD_DURATION, offsetof(TokenPorts, timeout_s), "0s", 0, LONGEST_WAIT_S,
     "how long to queue, before it fails; 0 is no limit"},
};

static void token_bind(void *subject, const Binder *binder)
{
    TokenPorts *ports = subject;
    Named found;
    if (ports->pool_name && binder->find(binder, ports->pool_name, 1u << NAME_OF_TOKEN, &found))
        ports->pool = found.number;
    if (ports->target.text && binder->find(binder, ports->target.text, 1u << NAME_OF_ARCHETYPE, &found)) {
        ports->target.kind = TARGET_ARCHETYPE;
        ports->target.archetype = found.number;
    }
}

/* False if the pool is per target, and there is none. */
static bool find_target(const TaskCall *call, EntityId *target)
{
    const TokenPorts *ports = call->ports;
    TokenMemory *memory = call->memory;
    Mind *mind = call->mind;
    *target = NOBODY;
    if (mind->content->squad_rules.pools[ports->pool].per != PER_TARGET)
        return true;

    Belief belief;
    if (target_is_given(&ports->target)) {
        if (ports->target.kind == TARGET_POINT && !position_is_nowhere(ports->target.point))
            return mind_fault(mind, call->task->at, "%s: a position has no tokens; give an entity",
                              call->task->type->name);
        *target = target_track(&ports->target, mind, &memory->chosen, &belief) ? belief.id : NOBODY;
    } else if (mind->perception) {
        *target = mind->perception->target;
        mind->watched |= mind->content->sensing.keys[SENSED_TARGET]->watch_bit;
    } else {
        return mind_fault(mind, call->task->at, "%s: this archetype has no senses to pick a target; add `target`",
                          call->task->type->name);
    }
    return !entity_id_is_nobody(*target);
}

static void let_go(const TaskCall *call)
{
    TokenMemory *memory = call->memory;
    if (memory->ticket != 0)
        claim_give_back(call->mind, memory->ticket);
    memory->ticket = 0;
    memory->is_held = false;
}

static bool ask(const TaskCall *call, EntityId target)
{
    const TokenPorts *ports = call->ports;
    TokenMemory *memory = call->memory;
    Mind *mind = call->mind;
    task_halt(&call->task->children[WITH_IT], mind);
    let_go(call);
    uint32_t ticket = mind_new_ticket(mind);
    if (!squad_request(mind, ticket, (SquadRequest){SQUAD_ASK_FOR_TOKEN, .token = {ports->pool, target}}))
        return false;
    memory->ticket = ticket;
    memory->target = target;
    memory->asked_at = mind->now;
    memory->patience.deadline = ports->timeout_s > 0.0f ? mind_deadline(mind, (double)ports->timeout_s) : TICK_NEVER;
    return true;
}

static TaskStatus wait_in_queue(const TaskCall *call)
{
    const TokenPorts *ports = call->ports;
    TokenMemory *memory = call->memory;
    Mind *mind = call->mind;
    if (timer_has_run_out(&memory->patience, mind)) {
        journal_note_choice(mind, "to give up", call->task->at, "no '%s' token came free",
                            mind->content->squad_rules.pools[ports->pool].name);
        return TASK_FAILURE;
    }

    /* The other child is not started for the one tick that even a free token takes to come. */
    bool has_answer = mind->now > memory->asked_at;
    if (!has_answer)
        mind_wake_at(mind, mind->now + 1);
    if (call->task->child_count <= MEANWHILE || !(has_answer || task_child_is_running(call, MEANWHILE)))
        return task_hold(call);
    return task_tick_child(call, MEANWHILE) == TASK_RUNNING ? TASK_RUNNING : task_yield(call);
}

static TaskStatus use_token(const TaskCall *call)
{
    const TokenPorts *ports = call->ports;
    TokenMemory *memory = call->memory;
    Mind *mind = call->mind;
    if (!memory->is_held) {
        journal_note_choice(mind, "to take its turn", call->task->at, "it has a '%s' token, after %.1f s",
                            mind->content->squad_rules.pools[ports->pool].name,
                            (double)(mind->now - memory->asked_at) / mind->world->def.tick_rate);
        if (call->task->child_count > MEANWHILE)
            task_halt(&call->task->children[MEANWHILE], mind);
    }
    memory->is_held = true;
    return task_tick_child(call, WITH_IT);
}

static TaskStatus go_on(const TaskCall *call)
{
    const TokenPorts *ports = call->ports;
    TokenMemory *memory = call->memory;
    Mind *mind = call->mind;
    EntityId target;
    if (!find_target(call, &target))
        return TASK_FAILURE;

    const TokenClaim *claim =
        memory->ticket ? tokens_find(&mind->squad_state->tokens, mind->self.slot, memory->ticket) : NULL;
    if (memory->ticket == 0 || !entity_id_equal(target, memory->target) || (claim && claim->pool != ports->pool))
        return ask(call, target) ? wait_in_queue(call) : task_fail(call, TOO_MANY_REQUESTS);
    if (claim && claim->state == CLAIM_HELD)
        return use_token(call);
    if (claim || mind->now == memory->asked_at)
        return wait_in_queue(call);
    journal_note_choice(mind, "to give up", call->task->at, "its claim was lost, or it has too many");
    return TASK_FAILURE;
}

static TaskStatus token_tick(const TaskCall *call)
{
    TaskStatus status = go_on(call);
    if (status != TASK_RUNNING)
        let_go(call);
    return status;
}

static const TaskType TYPES[] = {
    {
        .name = "WithToken",
        .help = "Queues for a token, and holds it while its child runs.",
        .shape = TASK_DECORATOR,
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(TokenPorts),
        .memory_bytes = sizeof(TokenMemory),
        .tick = token_tick,
        .halt = let_go,
        .bind = token_bind,
    },
    {
        .name = "WithTokenElse",
        .help = "A WithToken for its first child, which runs the second again and again while it queues.",
        .shape = TASK_CONTROL,
        .min_children = 2,
        .max_children = 2,
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(TokenPorts),
        .memory_bytes = sizeof(TokenMemory),
        .tick = token_tick,
        .halt = let_go,
        .bind = token_bind,
    },
};

const TaskFamily TOKEN_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};
