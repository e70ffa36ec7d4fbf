/* Search: takes place after place of its squad's search, and runs its child at each. */
#include "ai/actions/held_move.h"
#include "ai/catalog.h"
#include "ai/claims.h"
#include "ai/decide/timer.h"
#include "ai/journal.h"
#include "ai/sense/perception.h"
#include "ai/tactics/squads/squads.h"

/* A place that someone stands on is checked from this near. */
#define BESIDE_M 2.0f

typedef struct {
    Target around;
    float radius_m, spacing_m, memory_s;
    Gait gait;
    float arrive_m;
    Avoidance avoid;
} SearchPorts;

typedef enum { PHASE_ASKING, PHASE_WALKING, PHASE_CHECKING } Phase;

typedef struct {
    HeldMove move;
    uint32_t ticket;
    Tick asked_at;
    uint32_t phase;
    Vec3 place;
} SearchMemory;

static const Field PORTS[] = {
    {"around", FIELD_TEXT, offsetof(SearchPorts, around.text), NULL, 0, 0,
     "x;y;z, a marker, or a {key} with a position or an entity; read as the node starts", .is_required = true,
     .role = PORT_TARGET},
    {"radius", FIELD_REAL, offsetof(SearchPorts, radius_m), "10", 0.1, 1000, "of the area, in metres"},
    {"spacing", FIELD_REAL, offsetof(SearchPorts, spacing_m), "5", 0.5, 1000, "between places, in metres"},
    {"memory", FIELD_DURATION, offsetof(SearchPorts, memory_s), "30s", 0, LONGEST_WAIT_S,
     "how long the squad remembers what it has checked"},
    GAIT_PORT(SearchPorts, "walk"),
    ARRIVE_PORT(SearchPorts, "0.5"),
    AVOID_PORTS(SearchPorts),
};

static bool search_check(const void *ports, Problem *problem)
{
    return target_check(&((const SearchPorts *)ports)->around, "around", problem);
}

static void search_bind(void *ports, const Binder *binder)
{
    target_bind_place(&((SearchPorts *)ports)->around, binder);
    avoidance_bind(&((SearchPorts *)ports)->avoid, binder);
}

/* Being told again of an old sighting is no news. */
static Tick latest_news(const Mind *mind)
{
    const Perception *perception = mind->perception;
    const Contact *target = perception ? mind_contact(mind, perception->target) : NULL;
    if (target)
        return target->sensed_at;
    return perception && perception->has_stimulus && !perception->is_stimulus_hearsay ? perception->stimulus_at : 0;
}

/* The answer is there on the next tick. */
static TaskStatus ask(const TaskCall *call, SquadRequest request)
{
    SearchMemory *memory = call->memory;
    if (!squad_request(call->mind, memory->ticket, request))
        return task_fail(call, TOO_MANY_REQUESTS);
    memory->phase = PHASE_ASKING;
    memory->asked_at = call->mind->now;
    mind_wake_at(call->mind, call->mind->now + 1);
    return task_hold(call);
}

static TaskStatus ask_for_next(const TaskCall *call)
{
    return ask(call, (SquadRequest){SQUAD_SEARCH_ON});
}

static TaskStatus search_start(const TaskCall *call)
{
    const SearchPorts *ports = call->ports;
    SearchMemory *memory = call->memory;
    Belief around;
    if (!target_find(&ports->around, call->mind, &around))
        return action_end_move(call, MOVE_UNREACHABLE);
    memory->ticket = mind_new_ticket(call->mind);
    SearchOrder order = {around.footing, ports->radius_m, ports->spacing_m, ports->memory_s, latest_news(call->mind)};
    return ask(call, (SquadRequest){SQUAD_BEGIN_SEARCH, .search = order});
}

static TaskStatus set_off(const TaskCall *call, Vec3 place)
{
    const SearchPorts *ports = call->ports;
    SearchMemory *memory = call->memory;
    NavPoint goal = ground_near(call->mind, place);
    if (goal.poly == NAV_NONE)
        return ask_for_next(call);
    memory->phase = PHASE_WALKING;
    memory->place = goal.position;
    return held_move_go_round(&memory->move, call->mind, goal, ports->gait, ports->arrive_m, &ports->avoid)
               ? task_hold(call)
               : action_end_move(call, MOVE_CANCELLED);
}

static bool is_as_near_as_it_can_get(const TaskCall *call)
{
    Vec3 place = ((const SearchMemory *)call->memory)->place;
    return vec3_distance(mind_position(call->mind), place) <= BESIDE_M &&
           ground_is_stood_on(call->mind, place, ((const SearchPorts *)call->ports)->arrive_m);
}

/* A place that cannot be reached is passed over for good. */
static TaskStatus check_place(const TaskCall *call)
{
    SearchMemory *memory = call->memory;
    if (memory->phase == PHASE_WALKING) {
        MoveStatus status = held_move_status(&memory->move, call->mind);
        if (status == MOVE_RUNNING && is_as_near_as_it_can_get(call))
            status = MOVE_ARRIVED;
        if (status == MOVE_RUNNING)
            return task_hold(call);
        if (action_end_move(call, status) == TASK_FAILURE)
            return status == MOVE_CANCELLED ? TASK_FAILURE : ask_for_next(call);
        memory->phase = PHASE_CHECKING;
    }
    TaskStatus status = task_tick_child(call, 0);
    return status == TASK_RUNNING || status == TASK_FAILURE ? status : ask_for_next(call);
}

static TaskStatus go_on(const TaskCall *call)
{
    SearchMemory *memory = call->memory;
    Mind *mind = call->mind;
    const Searcher *searcher = &mind->squad_state->members.searcher[mind->self.slot];
    const SquadSearch *search = &mind->squad_state->all.search[mind->squad];
    if (mind->now == memory->asked_at) {
        mind_wake_at(mind, mind->now + 1);
        return task_hold(call);
    }
    if (searcher->ticket != memory->ticket) {
        journal_note_choice(mind, "to give up", call->task->at, "it has changed squad, or begun another search");
        return TASK_FAILURE;
    }
    if (searcher->search == 0) {
        journal_note_choice(mind, "to stop searching", call->task->at, "its squad has no place left to check");
        return TASK_SUCCESS;
    }
    if (searcher->search != search->number && memory->phase != PHASE_CHECKING)
        return ask_for_next(call);
    return memory->phase == PHASE_ASKING ? set_off(call, search->places[searcher->place]) : check_place(call);
}

static void let_go(const TaskCall *call)
{
    SearchMemory *memory = call->memory;
    if (memory->move.ticket != 0)
        action_halt_move(call);
    claim_give_back(call->mind, memory->ticket);
}

static TaskStatus search_tick(const TaskCall *call)
{
    TaskStatus status = go_on(call);
    if (status != TASK_RUNNING)
        let_go(call);
    return status;
}

static const TaskType TYPES[] = {
    {
        .name = "Search",
        .help = "Goes to places in an area that none of its squad has checked, and runs its child at each. It succeeds "
                "when none is left.",
        .shape = TASK_DECORATOR,
        .is_move = true,
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(SearchPorts),
        .memory_bytes = sizeof(SearchMemory),
        .start = search_start,
        .tick = search_tick,
        .halt = let_go,
        .check = search_check,
        .bind = search_bind,
    },
};

const TaskFamily SEARCH_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};
