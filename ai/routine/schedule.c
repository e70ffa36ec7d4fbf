#include "ai/routine/schedule.h"

#include "ai/journal.h"
#include "world/clock.h"

#define NO_CHILD UINT32_MAX

/* A purpose of random_for. A one-shot's is its salt. */
enum { PURPOSE_LATENESS = 0x5C4ED01E };

/* It lasts from run to run, for the sake of `settled_day`. */
typedef struct {
    Tick next_change; /* when a block next begins or ends */
    Tick rest_until;  /* no block is begun before this, unless the blocks change */
    uint32_t active;  /* the child that runs, or NO_CHILD */
    uint32_t cause;   /* the same; but while the fallback runs, the child that failed */

    /* By child: the last day on which a one-shot had its chance. */
    uint32_t settled_day[];
} ScheduleMemory;

typedef struct {
    const TaskCall *call;
    const ScheduleDef *def;
    ScheduleMemory *memory;
    Mind *mind;
    Tick day_ticks;
    Tick time; /* by the agent's own clock, which starts some days in so that yesterday is never day 0 */
} Turn;

static Turn turn_of(const TaskCall *call)
{
    const ScheduleDef *def = call->ports;
    const World *world = call->mind->world;
    Random random = random_for(world->def.seed, call->mind->self, 0, PURPOSE_LATENESS);
    Tick lateness = random_below(&random, (uint32_t)clock_ticks_in(world, def->spread));
    Tick day_ticks = clock_day_ticks(world);
    return (Turn){call, def, call->memory, call->mind, day_ticks, clock_now(world) + 3 * day_ticks - lateness};
}

/* The latest time that an entry began. */
typedef struct {
    uint32_t day;
    Tick ticks_ago;
    Tick ticks_left; /* 0 if it is over */
} Occasion;

static Occasion occasion_of(const Turn *turn, uint32_t child)
{
    const ScheduleEntry *entry = &turn->def->entries[child];
    Tick begins = clock_ticks_in(turn->mind->world, entry->begins);
    Tick ends = clock_ticks_in(turn->mind->world, entry->begins + entry->lasts);
    Tick length = ends > begins ? ends - begins : 1;
    Tick ago = (turn->time - begins) % turn->day_ticks;
    return (Occasion){(uint32_t)((turn->time - begins) / turn->day_ticks), ago, ago < length ? length - ago : 0};
}

static bool is_allowed(const Turn *turn, uint32_t child)
{
    const Script *when = turn->def->entries[child].when;
    return !when || script_test(when, turn->mind) == VERDICT_TRUE;
}

/* Whether what runs, or what the fallback stands in for, is before this child. */
static bool is_busy_before(const Turn *turn, uint32_t child)
{
    return turn->memory->cause < child;
}

static void switch_to(const Turn *turn, uint32_t child)
{
    ScheduleMemory *memory = turn->memory;
    if (memory->active != NO_CHILD)
        task_halt(&turn->call->task->children[memory->active], turn->mind);
    memory->active = child;
    memory->cause = child;
}

static void begin(const Turn *turn, uint32_t child)
{
    switch_to(turn, child);
    if (!turn->mind->journal)
        return;

    const Task *task = &turn->call->task->children[child];
    const ScheduleEntry *entry = &turn->def->entries[child];
    const char *when = entry->when ? entry->when->text : "";
    const char *joint = entry->when ? " and " : "";
    uint32_t minute = (uint32_t)(clock_hour(turn->mind->world) * MINUTES_PER_HOUR);
    uint32_t hour = minute / MINUTES_PER_HOUR;
    minute %= MINUTES_PER_HOUR;
    if (child < turn->def->first_one_shot)
        journal_note_choice(turn->mind, task->name, task->at, "%s", when);
    else if (entry->chance < 1.0f)
        journal_note_choice(turn->mind, task->name, task->at, "it is %02u:%02u and a chance of %g came up%s%s", hour,
                            minute, (double)entry->chance, joint, when);
    else
        journal_note_choice(turn->mind, task->name, task->at, "it is %02u:%02u%s%s", hour, minute, joint, when);
}

static void choose_emergency(const Turn *turn)
{
    for (uint32_t child = 0; child < turn->def->first_one_shot && !is_busy_before(turn, child + 1); child++) {
        if (is_allowed(turn, child))
            begin(turn, child);
    }
}

/* The draw depends on the day and not on the tick, so it does not matter when the agent gets round to it. */
static void choose_one_shot(const Turn *turn)
{
    const ScheduleDef *def = turn->def;
    const World *world = turn->mind->world;
    if (is_busy_before(turn, def->first_block) || !world->entities.is_on_site[turn->mind->self.slot])
        return;
    for (uint32_t child = def->first_one_shot; child < def->first_block; child++) {
        Occasion occasion = occasion_of(turn, child);
        if (occasion.ticks_left == 0 || turn->memory->settled_day[child] == occasion.day)
            continue;
        turn->memory->settled_day[child] = occasion.day;
        Random random = random_for(world->def.seed, turn->mind->self, occasion.day, def->entries[child].salt);
        if (random_unit(&random) < def->entries[child].chance && is_allowed(turn, child)) {
            begin(turn, child);
            return;
        }
    }
}

static Tick next_change_of_blocks(const Turn *turn)
{
    Tick soonest = turn->day_ticks;
    for (uint32_t child = turn->def->first_block; child < turn->def->fallback; child++) {
        Occasion occasion = occasion_of(turn, child);
        Tick wait = occasion.ticks_left > 0 ? occasion.ticks_left : turn->day_ticks - occasion.ticks_ago;
        soonest = wait < soonest ? wait : soonest;
    }
    return turn->mind->now + soonest;
}

static void choose_block(const Turn *turn)
{
    ScheduleMemory *memory = turn->memory;
    Mind *mind = turn->mind;
    bool is_free = memory->active == NO_CHILD && mind->now >= memory->rest_until;
    if (is_busy_before(turn, turn->def->first_block) || (!is_free && mind->now < memory->next_change))
        return;

    memory->next_change = next_change_of_blocks(turn);
    memory->rest_until = 0;
    bool was_refused = false;
    for (uint32_t child = turn->def->first_block; child < turn->def->fallback; child++) {
        if (occasion_of(turn, child).ticks_left == 0)
            continue;
        if (child == memory->cause)
            return;
        if (is_allowed(turn, child)) {
            begin(turn, child);
            return;
        }
        was_refused = true;
    }
    switch_to(turn, NO_CHILD);
    memory->rest_until = was_refused ? mind_deadline(mind, (double)turn->def->retry_s) : memory->next_change;
}

static void fall_back(const Turn *turn)
{
    const ScheduleDef *def = turn->def;
    ScheduleMemory *memory = turn->memory;
    const Task *task = turn->call->task;
    if (memory->cause >= def->first_block)
        memory->rest_until = mind_deadline(turn->mind, (double)def->retry_s);
    memory->active = def->fallback < task->child_count ? def->fallback : NO_CHILD;
    if (memory->active == NO_CHILD)
        return;

    const Task *fallback = &task->children[def->fallback];
    journal_note_choice(turn->mind, fallback->name, fallback->at, "%s failed", task->children[memory->cause].name);
    if (task_tick(fallback, turn->mind) != TASK_RUNNING)
        memory->active = NO_CHILD;
}

/* Chooses, and runs what is chosen. True if that has come to an end. */
static bool advance(const Turn *turn, bool *was_instant)
{
    ScheduleMemory *memory = turn->memory;
    choose_emergency(turn);
    choose_one_shot(turn);
    choose_block(turn);
    if (memory->active == NO_CHILD)
        return false;

    *was_instant = !task_child_is_running(turn->call, memory->active);
    TaskStatus status = task_tick_child(turn->call, memory->active);
    if (status == TASK_FAILURE && memory->active != turn->def->fallback)
        fall_back(turn);
    else if (status != TASK_RUNNING)
        memory->active = NO_CHILD;
    if (memory->active == NO_CHILD)
        memory->cause = NO_CHILD;
    return memory->active == NO_CHILD;
}

static uint32_t stamp_emergencies(const Turn *turn)
{
    uint32_t stamp = 0;
    for (uint32_t child = 0; child < turn->def->first_one_shot; child++)
        stamp += script_stamp(turn->def->entries[child].when, turn->mind);
    return stamp;
}

static void ask_to_be_woken(const Turn *turn)
{
    const ScheduleDef *def = turn->def;
    const ScheduleMemory *memory = turn->memory;
    Mind *mind = turn->mind;
    for (uint32_t child = 0; child < def->first_one_shot && !is_busy_before(turn, child + 1); child++)
        script_watch(def->entries[child].when, mind, script_stamp(def->entries[child].when, mind));
    if (is_busy_before(turn, def->first_block))
        return;

    if (memory->next_change > mind->now)
        mind_wake_at(mind, memory->next_change);
    if (memory->active == NO_CHILD && memory->rest_until > mind->now)
        mind_wake_at(mind, memory->rest_until);
    for (uint32_t child = def->first_one_shot; child < def->first_block; child++)
        mind_wake_at(mind, mind->now + turn->day_ticks - occasion_of(turn, child).ticks_ago);
}

static TaskStatus schedule_tick(const TaskCall *call)
{
    Turn turn = turn_of(call);
    uint32_t seen = stamp_emergencies(&turn);

    /* What ends as it begins would go round for ever, so the next choice waits for the next regular turn. */
    bool was_instant = false;
    bool has_ended = advance(&turn, &was_instant);
    if (has_ended && !was_instant && call->mind->has_unseen_write)
        return task_pause(call);
    if (has_ended && !was_instant)
        has_ended = advance(&turn, &was_instant);
    if (has_ended)
        mind_poll(call->mind);

    if (stamp_emergencies(&turn) != seen)
        mind_wake_at(call->mind, call->mind->now + 1);
    ask_to_be_woken(&turn);
    return turn.memory->active == NO_CHILD ? task_hold(call) : TASK_RUNNING;
}

static TaskStatus schedule_start(const TaskCall *call)
{
    ScheduleMemory *memory = call->memory;
    memory->next_change = 0;
    memory->rest_until = 0;
    memory->active = NO_CHILD;
    memory->cause = NO_CHILD;
    return schedule_tick(call);
}

const TaskType SCHEDULE_TASK = {
    .name = "Schedule",
    .shape = TASK_CONTROL,
    .may_interrupt = true,
    .memory_bytes = sizeof(ScheduleMemory),
    .child_bytes = sizeof(uint32_t),
    .has_lasting_memory = true,
    .start = schedule_start,
    .tick = schedule_tick,
};
