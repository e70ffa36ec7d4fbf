/* Every start is matched by exactly one finish or halt, whatever holds the task and however it is cut short. */
#include "tests/unit/dry_run.h"

#include "ai/catalog.h"
#include "ai/decide/machine.h"
#include "ai/probe.h"
#include "tests/unit/stage.h"

typedef struct {
    char text[1 << 16];
} Page;

static void put(Page *page, const char *a, const char *b, const char *c)
{
    size_t used = strlen(page->text);
    int length = snprintf(page->text + used, sizeof page->text - used, "%s%s%s", a, b, c);
    EXPECT(used + (size_t)length < sizeof page->text, "the page is full");
}

/* What a port must be given for its node to run its children, by the port's name. NULL leaves it out. */
static const char *port_value(const Field *port)
{
    static const char *const VALUES[][2] = {
        {"msec", "2s"},     {"delay_msec", "0"},  {"num_cycles", "2"},       {"num_attempts", "2"},
        {"if", "n < 5"},    {"queue", "'1;1'"},   {"value", "'{v}'"},        {"entry", "n"},
        {"duration", "0s"}, {"every", "300ms"},   {"variable", "'{n}'"},     {"case_1", "0"},
        {"case_2", "2"},    {"weights", "'1;n'"}, {"catch_on_halt", "true"}, {"scores", "'2.5;n'"},
    };
    for (size_t i = 0; i < COUNT_OF(VALUES); i++) {
        if (strcmp(port->name, VALUES[i][0]) == 0)
            return VALUES[i][1];
    }
    EXPECT(!port->is_required, "the port %s needs a value here", port->name);
    return NULL;
}

/* Those that need a level cannot be in a dry run. They are halted in schedule_test.c. */
static bool is_holder(const TaskType *type)
{
    return type->shape != TASK_LEAF && !type->is_expanded && catalog_origin(type) != ORIGIN_WORLD;
}

/* Writes up to where its children go, and returns how many it should have. They are closed with "]}}". */
static uint32_t open_holder(Page *page, const TaskType *type, const char *hooks)
{
    put(page, "{", type->name, ": {");
    for (const Field *port = type->ports.items; port < type->ports.items + type->ports.count; port++) {
        if (port_value(port)) {
            put(page, port->name, ": ", port_value(port));
            put(page, ", ", "", "");
        }
    }
    put(page, hooks, "do: [", "");
    return type->shape == TASK_DECORATOR ? 1 : max_u32(type->min_children, 2);
}

/* Follows the stubs, and knows from their own reports alone which should be running. */
typedef struct {
    const Task *running[4096];
    uint32_t running_count;
    uint32_t starts, halts;
    uint64_t seed;
} Ledger;

static bool ledger_remove(Ledger *ledger, const Task *stub)
{
    for (uint32_t i = 0; i < ledger->running_count; i++) {
        if (ledger->running[i] == stub) {
            ledger->running[i] = ledger->running[--ledger->running_count];
            return true;
        }
    }
    return false;
}

static void ledger_note_result(void *context, const Task *stub, TaskStatus status)
{
    Ledger *ledger = context;
    ledger->starts += !ledger_remove(ledger, stub);
    if (status == TASK_RUNNING)
        ledger->running[ledger->running_count++] = stub;
}

static void ledger_note_halt(void *context, const Task *stub)
{
    Ledger *ledger = context;
    EXPECT(ledger_remove(ledger, stub), "seed %d: a task that was not running was halted", (int)ledger->seed);
    ledger->halts++;
}

typedef struct {
    uint32_t stubs, states;
} Running;

static void count_running(const Task *task, const Mind *mind, bool parent_runs, uint64_t seed, Running *running)
{
    bool runs = task_is_running(task, mind);
    EXPECT(!runs || parent_runs, "seed %d: %s runs under a task that does not", (int)seed, task->type->name);
    running->stubs += runs && task->type == catalog_find("Stub");
    running->states += runs && task_is_state(task);
    for (uint32_t i = 0; i < task->child_count; i++)
        count_running(&task->children[i], mind, runs, seed, running);
}

/* Each brain may hold the next, and the first is the root. */
static const char *const BRAINS[] = {"m", "b1", "b2", "b3", "{Raise: go}"};
enum { BRAIN_COUNT = COUNT_OF(BRAINS) - 1 };

static const char *pick(Random *random, const char *const *words, size_t count)
{
    return words[random_below(random, (uint32_t)count)];
}

static void write_task(Page *page, Random *random, int depth, int brain)
{
    static const char *const HOOKS[] = {
        "", "", "", "", "_while: n < 5, ", "_skipIf: n == 1, ", "_failureIf: n == 2, ", "_post: unset, "};
    static const char *const RESULTS[] = {"R", "RS", "RRF", "S", "F", "RRRRSF", "SRF"};
    const char *hooks = pick(random, HOOKS, COUNT_OF(HOOKS));
    if (depth == 0 || random_below(random, 5) == 0) {
        if (random_below(random, 8) == 0) {
            put(page, BRAINS[brain + 1], ", ", "");
            return;
        }
        put(page, "{Stub: {", hooks, "results: ");
        put(page, pick(random, RESULTS, COUNT_OF(RESULTS)), "}}, ", "");
        return;
    }

    const TaskType *type = NULL;
    while (!type || !is_holder(type))
        type = catalog_at(random_below(random, 128));
    for (uint32_t count = open_holder(page, type, hooks); count > 0; count--)
        write_task(page, random, count > 2 ? 0 : depth - 1, brain);
    put(page, "]}}, ", "", "");
}

static void write_state(Page *page, Random *random, int brain, int depth)
{
    static const char *const TARGETS[] = {"{a: ", "{b: ", "{c: ", "{d: ", "{p: ", "{success: ", "{failure: "};
    static const char *const CAUSES[] = {"n == 3",
                                         "{on: done}",
                                         "{on: failure}",
                                         "{on: go}",
                                         "{after: 500ms}",
                                         "{when: n > 4, for: 200ms}",
                                         "{when: n == 0, urgent: true}"};
    static const char *const EXTRAS[] = {"", "", "", "min_time: 300ms, ", "when: n < 4, ", "while: n < 6, "};
    put(page, "enter: open += 1, exit: open -= 1, ", depth < 0 ? "" : pick(random, EXTRAS, COUNT_OF(EXTRAS)), "to: [");
    for (uint32_t count = random_below(random, 3); count > 0; count--) {
        put(page, pick(random, TARGETS, COUNT_OF(TARGETS)), pick(random, CAUSES, COUNT_OF(CAUSES)), "}, ");
    }
    put(page, "], do: ", "", "");
    write_task(page, random, depth < 0 ? 0 : depth, brain);
}

static int depth_of(int brain)
{
    return brain < 2 ? 3 - brain : 1;
}

static void write_machine(Page *page, Random *random, int brain)
{
    static const char *const STATES[] = {"states: {a: {", "}, b: {", "}, p: {", "states: {c: {", "}, d: {"};
    write_state(page, random, brain, -1);
    for (size_t state = 0; state < COUNT_OF(STATES); state++) {
        put(page, STATES[state], "", "");
        write_state(page, random, brain, depth_of(brain));
    }
    put(page, "}}}}", "", "");
}

/* The parts have a task between each two. */
static void write_parts(Page *page, Random *random, int brain, const char *const *parts)
{
    for (; parts[1]; parts++) {
        put(page, parts[0], "do: ", "");
        write_task(page, random, depth_of(brain), brain);
    }
    put(page, parts[0], "", "");
}

static void write_world(Page *page, Random *random)
{
    static const struct {
        const char *section;
        const char *parts[5];
    } KINDS[] = {
        {"machines"},
        {"utilities",
         {"min_time: 300ms, retry: 200ms, top: 2, options: {a: {consider: n / 6, ", "}, b: {consider: n < 3, ",
          "}, c: {weight: 0.4, ", "}}"}},
        {"goap",
         {"retry: 200ms, facts: {low: n < 4, ready: , done: }, actions: {a: {gives: ready, ",
          "}, b: {needs: [ready, low], gives: done, ", "}, c: {cost: n, gives: done, ",
          "}}, goals: {prepare: {wants: ready, when: n == 5}, finish: {wants: done}}"}},
        {"htn",
         {"retry: 200ms, facts: {low: n < 4}, actions: {a: {", "}, b: {needs: low, ", "}, c: {",
          "}}, tasks: {all: {best: {when: n == 1, steps: c}, next: [a, b], last: [c, a]}}"}},
    };
    uint32_t kinds[BRAIN_COUNT];
    for (int brain = 0; brain < BRAIN_COUNT; brain++)
        kinds[brain] = random_below(random, 2) ? 0 : random_below(random, COUNT_OF(KINDS));

    put(page, "blackboard: {n: integer, open: integer}\n", "", "");
    for (uint32_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        put(page, KINDS[kind].section, ":\n", "");
        for (int brain = 0; brain < BRAIN_COUNT; brain++) {
            if (kinds[brain] != kind)
                continue;
            put(page, "  ", BRAINS[brain], ": {");
            if (kind == 0)
                write_machine(page, random, brain);
            else
                write_parts(page, random, brain, KINDS[kind].parts);
            put(page, "}\n", "", "");
        }
    }
}

static void expect_balance(const DryRun *run, const Ledger *ledger, bool root_runs)
{
    Running running = {0};
    TextBuffer buffer;
    count_running(run->program->root, &run->rehearsal->mind, root_runs, ledger->seed, &running);
    EXPECT(running.stubs == ledger->running_count, "seed %d: %u leaves run, and %u have started and not ended",
           (int)ledger->seed, running.stubs, ledger->running_count);
    EXPECT(strtoul(dry_run_get(run, "open", &buffer), NULL, 10) == running.states,
           "seed %d: enters less exits are %s, with %u states active", (int)ledger->seed, buffer.bytes, running.states);
}

TEST(in_random_nests_of_brains_every_start_has_one_finish_or_halt)
{
    Page *page = memory_alloc(1, sizeof *page);
    uint32_t starts = 0, halts = 0;
    for (uint64_t seed = 0; seed < 600; seed++) {
        Random random = {seed};
        page->text[0] = '\0';
        write_world(page, &random);
        DryRun *run = dry_run_create(page->text, NULL);
        Ledger ledger = {.seed = seed};
        run->onlooker = (Onlooker){ledger_note_result, ledger_note_halt, &ledger};
        run->rehearsal->mind.journal = seed % 2 ? &run->journal : NULL;

        for (int step = 0; step < 80; step++) {
            if (random_below(&random, 3) == 0)
                dry_run_set(run, "n", value_integer(random_below(&random, 7)));
            expect_balance(run, &ledger, dry_run_step(run) == TASK_RUNNING);
            if (random_below(&random, 20) == 0 || step == 79) {
                rehearsal_halt(run->rehearsal, run->memory);
                expect_balance(run, &ledger, false);
            }
        }
        starts += ledger.starts;
        halts += ledger.halts;
        dry_run_destroy(run);
    }
    ck_assert_uint_gt(starts, 20000);
    ck_assert_uint_gt(halts, 5000);
    free(page);
}

/* Under the holder, each child is a wait of three turns and then a Stub, so a fresh start shows as a full wait. */
static void write_pre_empted(Page *page, const TaskType *type)
{
    put(page, "blackboard: {n: integer, alarm: bool}\nmachines:\n", "  m: {do: {ReactiveFallback: [",
        "{ScriptCondition: alarm}, [{Script: n = 0}, ");
    for (uint32_t count = open_holder(page, type, ""); count > 0; count--)
        put(page, "[{Sleep: 200ms}, {Stub: R}], ", "", "");
    put(page, "]}}]]}}\n", "", "");
}

TEST(an_action_under_any_holder_is_halted_once_when_pre_empted_and_starts_afresh)
{
    Page *page = memory_alloc(1, sizeof *page);
    for (uint32_t i = 0; catalog_at(i); i++) {
        if (!is_holder(catalog_at(i)))
            continue;
        page->text[0] = '\0';
        write_pre_empted(page, catalog_at(i));
        DryRun *run = dry_run_create(page->text, NULL);
        Ledger ledger = {0};
        run->onlooker = (Onlooker){ledger_note_result, ledger_note_halt, &ledger};

        for (int round = 0; round < 2; round++) {
            dry_run_set(run, "alarm", value_integer(false));
            dry_run_expect(run, "R|R|");
            EXPECT(ledger.running_count == 0, "%s did not start afresh", catalog_at(i)->name);
            dry_run_expect(run, "R|");
            EXPECT(ledger.running_count > 0, "%s ran nothing", catalog_at(i)->name);
            dry_run_set(run, "alarm", value_integer(true));
            dry_run_expect(run, "R|");
            EXPECT(ledger.running_count == 0 && ledger.halts == ledger.starts, "%s", catalog_at(i)->name);
        }
        dry_run_destroy(run);
    }
    free(page);
}

#define COUNTED_WORLD                                                                         \
    "blackboard: {calm: {type: bool, initial: true}, halts: {type: integer, scope: world}}\n" \
    "archetypes: {npc: {brain: tree.xml, think_rate: 0.1}}\nspawns: [{archetype: npc, at: [5, 0, 5]}]"
#define COUNTED_MOVE "<GoTo name='go' goal='15;0;5' _onHalted='@halts += 1'/>"

static EntityId first_npc(const Scene *scene)
{
    return entities_id(&scene->sim->world->entities, 0);
}

static int64_t halts_in(const Scene *scene)
{
    return probe_read(scene->sim->ai, first_npc(scene), schema_find(&scene->content->ai.schema, "halts")).integer;
}

static void disturb(Scene *scene)
{
    Problem problem;
    const Key *calm = schema_find(&scene->content->ai.schema, "calm");
    ck_assert(probe_write(scene->sim->ai, scene->sim->world, first_npc(scene), calm, value_integer(false), &problem));
}

TEST(a_guard_that_turns_false_halts_its_action_once_in_that_tick_and_frees_its_path)
{
    static const char *const TREES[] = {
        TREE("<ReactiveSequence>" CONDITION("calm") "<Sequence>" COUNTED_MOVE
                                                    "<Sleep name='there' msec='99s'/></Sequence></ReactiveSequence>"),
        TREE("<Observe if='calm' abort='self'><Sequence>" COUNTED_MOVE
             "<Sleep name='there' msec='99s'/></Sequence></Observe>"),
        TREE("<Sequence _while='calm'>" COUNTED_MOVE "<Sleep name='there' msec='99s'/></Sequence>"),
    };
    for (size_t i = 0; i < COUNT_OF(TREES); i++) {
        Scene *walking = stage_field(20, COUNTED_WORLD, TREES[i]);
        const Movers *movers = &walking->sim->world->movers;
        scene_run(walking, 30);
        ck_assert_int_eq(movers->status[0], MOVE_RUNNING);
        disturb(walking);
        scene_run(walking, 1);
        ck_assert_int_eq(halts_in(walking), 1);
        ck_assert_int_eq(movers->status[0], MOVE_CANCELLED);
        scene_run(walking, 600);
        ck_assert_int_eq(halts_in(walking), 1);
        ck_assert_float_lt(stage_position(walking, 0).x, 8.0f);
        scene_destroy(walking);

        Scene *arrived = stage_field(20, COUNTED_WORLD, TREES[i]);
        stage_await(arrived, "there", 10);
        disturb(arrived);
        scene_run(arrived, 600);
        ck_assert_int_eq(halts_in(arrived), 0);
        scene_destroy(arrived);
    }
}

TEST(an_agent_that_despawns_has_its_actions_halted_once)
{
    static const char TREE[] =
        "<root main_tree_to_execute='M'><BehaviorTree ID='T'>" COUNTED_MOVE "</BehaviorTree>"
        "<BehaviorTree ID='M'><Parallel><SubTree ID='T'/>"
        "<Precondition if='!calm' else='RUNNING'><Despawn/></Precondition></Parallel></BehaviorTree></root>";
    for (int by_itself = 0; by_itself < 2; by_itself++) {
        Scene *scene = stage_field(20, COUNTED_WORLD, TREE);
        scene_run(scene, 30);
        if (by_itself)
            disturb(scene);
        sim_step(scene->sim, (Inputs){&(Input){.kind = INPUT_REMOVE, .entity = first_npc(scene)}, !by_itself}, NULL);
        ck_assert_uint_eq(world_population(scene->sim->world, ENTITY_NPC), 0);
        scene_run(scene, 30);
        ck_assert_int_eq(halts_in(scene), 1);
        scene_destroy(scene);
    }
}
