/* An agent that sleeps behaves as one that thinks at every tick would, and takes few turns. */
#include "tests/unit/dry_run.h"

#include "ai/news.h"
#include "ai/probe.h"
#include "tests/unit/edit.h"

typedef struct {
    char text[1 << 16];
    Random random;
} Page;

static void put(Page *page, const char *text)
{
    EXPECT(strlen(page->text) + strlen(text) < sizeof page->text, "the page is full");
    memcpy(page->text + strlen(page->text), text, strlen(text) + 1);
}

static void put_any(Page *page, const char *const *words, size_t count)
{
    put(page, words[random_below(&page->random, (uint32_t)count)]);
}

static void put_condition(Page *page)
{
    static const char *const CONDITIONS[] = {
        "n < 3", "n != 1", "k", "'!k'", "n > 1", "'mod(time, 3) < 2'", "\"event('go')\"", "\"!event('go')\""};
    put_any(page, CONDITIONS, COUNT_OF(CONDITIONS));
    put(page, ", ");
}

static void put_task(Page *page, int depth, bool may_run_machine)
{
    static const char *const LEAVES[] = {"Sleep: {msec: 700, ",
                                         "Sleep: {msec: 9s, ",
                                         "Sleep: {msec: 9s, ",
                                         "WaitForEvent: {event: go, ",
                                         "AlwaysFailure: {",
                                         "AlwaysSuccess: {",
                                         "Script: {code: k = n > 2, ",
                                         "Stub: {results: RSF, ",
                                         "ScriptCondition: {code: k, ",
                                         "ScriptCondition: {code: n < 2, "};
    static const char *const DECORATORS[] = {"Inverter: {",
                                             "ForceFailure: {",
                                             "Timeout: {msec: 500, ",
                                             "Delay: {delay_msec: 300, ",
                                             "RunOnce: {",
                                             "Cooldown: {duration: 1s, ",
                                             "Repeat: {num_cycles: 2, ",
                                             "Observe: {if: ",
                                             "Observe: {abort: lower, if: ",
                                             "Precondition: {if: ",
                                             "Precondition: {else: RUNNING, if: "};
    static const char *const CONTROLS[] = {"Sequence: {",           "Fallback: {",    "ReactiveSequence: {",
                                           "ReactiveFallback: {",   "WhileDoElse: {", "IfThenElse: {",
                                           "ReactiveFallback: {",   "Parallel: {",    "Service: {every: 1s, ",
                                           "SequenceWithMemory: {", "TryCatch: {"};
    static const char *const HOOKS[] = {"_while: ", "_skipIf: ", "_failureIf: "};
    uint32_t children = depth == 0 ? 0 : min_u32(random_below(&page->random, 5), 2);
    if (children == 0 && may_run_machine && random_below(&page->random, 6) == 0) {
        put(page, "inner, ");
        return;
    }

    put(page, "{");
    if (children == 0)
        put_any(page, LEAVES, COUNT_OF(LEAVES));
    else if (children == 1)
        put_any(page, DECORATORS, COUNT_OF(DECORATORS));
    else
        put_any(page, CONTROLS, COUNT_OF(CONTROLS));
    if (strcmp(page->text + strlen(page->text) - strlen("if: "), "if: ") == 0)
        put_condition(page);
    if (random_below(&page->random, 5) == 0) {
        put_any(page, HOOKS, COUNT_OF(HOOKS));
        put_condition(page);
    }
    put(page, children ? "do: [" : "");
    for (uint32_t i = 0; i < children; i++)
        put_task(page, depth - 1, may_run_machine);
    put(page, children ? "]}}, " : "}}, ");
}

static void put_state(Page *page, const char *opening)
{
    static const char *const TARGETS[] = {"{a: {", "{p: {", "{c: {", "{d: {", "{success: {", "{failure: {"};
    static const char *const CAUSES[] = {
        "on: done, when: ", "on: go, when: ", "after: 1s, when: ", "for: 400ms, when: ", "when: "};
    static const char *const ENTRIES[] = {"when: ", "while: ", "min_time: 600ms, while: "};
    put(page, opening);
    if (random_below(&page->random, 2)) {
        put_any(page, ENTRIES, COUNT_OF(ENTRIES));
        put_condition(page);
    }
    put(page, "to: [");
    for (uint32_t count = random_below(&page->random, 3); count > 0; count--) {
        put_any(page, TARGETS, COUNT_OF(TARGETS));
        put_any(page, CAUSES, COUNT_OF(CAUSES));
        put_condition(page);
        put(page, "}}, ");
    }
    put(page, "], do: ");
    put_task(page, 1, false);
}

static void put_world(Page *page)
{
    put(page, "blackboard: {n: integer, k: bool}\nmachines:\n  m: {to: {m: {on: go, when: n < 0}}, do: ");
    put_task(page, 3, true);
    put_state(page, "}\n  inner: {states: {a: {");
    put_state(page, "}, p: {");
    put_state(page, "states: {c: {");
    put_state(page, "}, d: {");
    put(page, "}}}}}\n");
}

static bool run_alike(const Task *a, const Mind *a_mind, const Task *b, const Mind *b_mind)
{
    for (uint32_t i = 0; i < a->child_count; i++) {
        if (!run_alike(&a->children[i], a_mind, &b->children[i], b_mind))
            return false;
    }
    return task_is_running(a, a_mind) == task_is_running(b, b_mind);
}

/* Changes a key or sends an event now and then. True if that should wake the sleeper. */
static bool disturb(DryRun *wakeful, DryRun *sleeper, Random *random)
{
    uint32_t draw = random_below(random, 40);
    if (draw < 4) {
        dry_run_set(wakeful, "n", value_integer(draw));
        dry_run_set(sleeper, "n", value_integer(draw));
        return sleeper->rehearsal->mind.watched & schema_find(&sleeper->content->ai.schema, "n")->watch_bit;
    }
    if (draw == 4) {
        dry_run_raise(wakeful, "go");
        dry_run_raise(sleeper, "go");
    }
    return draw == 4;
}

/* Returns how many steps were slept through. */
static uint32_t compare_twins(Page *page, int seed)
{
    DryRun *wakeful = dry_run_create(page->text, NULL), *sleeper = dry_run_create(page->text, NULL);
    Mind *mind = &sleeper->rehearsal->mind;
    uint32_t slept = 0;
    for (int step = 0; step < 150; step++) {
        bool is_disturbed = disturb(wakeful, sleeper, &page->random);
        wakeful->trace[0] = sleeper->trace[0] = '\0';
        dry_run_step(wakeful);
        if (is_disturbed || mind->wake_tick <= mind->now) {
            dry_run_step(sleeper);
        } else {
            strcpy(sleeper->trace, "R|"); /* NOLINT(clang-analyzer-security.*): it fits */
            mind->now++;
            slept++;
        }
        TextBuffer first, second;
        EXPECT(strcmp(wakeful->trace, sleeper->trace) == 0 &&
                   strcmp(dry_run_get(wakeful, "k", &first), dry_run_get(sleeper, "k", &second)) == 0 &&
                   run_alike(wakeful->program->root, &wakeful->rehearsal->mind, sleeper->program->root, mind),
               "seed %d overslept at step %d in %.1500s", seed, step, page->text);
    }
    dry_run_destroy(wakeful);
    dry_run_destroy(sleeper);
    return slept;
}

TEST(in_random_nests_of_trees_and_machines_sleeping_changes_nothing)
{
    Page *page = memory_alloc(1, sizeof *page);
    uint32_t slept = 0;
    for (int seed = 0; seed < 2000; seed++) {
        page->random = (Random){(uint64_t)seed};
        page->text[0] = '\0';
        put_world(page);
        slept += compare_twins(page, seed);
    }
    ck_assert_uint_gt(slept, 50000);
    free(page);
}

/* In a pattern, ? stands for any condition, and @ for any small tree or one of some other tasks. */
static void put_pattern(Page *page, const char *pattern, const char *const *tasks, size_t task_count)
{
    for (; *pattern; pattern++) {
        if (*pattern == '?')
            put_condition(page);
        else if (*pattern == '@' && random_below(&page->random, 2))
            put_any(page, tasks, task_count);
        else if (*pattern == '@')
            put_task(page, 1, false);
        else
            put(page, (char[]){*pattern, '\0'});
    }
}

/* The brain is any of the four, and each may hold those before it. */
static void put_choosers(Page *page)
{
    static const char *const BRAINS[] = {
        "htn: {h: {retry: 400ms, facts: {p: ? q: k, own: },\n"
        "  actions: {a: {gives: q, do: @}, b: {needs: q, gives: own, do: @}, c: {when: ? do: @}, d: {do: @}},\n"
        "  tasks: {root: {one: {needs: p, steps: [sub, c]}, two: {when: ? steps: sub}, three: d},\n"
        "          sub: {near: b, far: [a, b]}}}}\n",
        "goap: {g: {retry: 400ms, facts: {p: ? q: k, r: lit, own: },\n"
        "  actions: {a: {gives: q, cost: 2 / n, do: @}, b: {needs: q, gives: own, do: @},\n"
        "            c: {needs: p, gives: own, cost: n, do: @}, d: {when: ? gives: r, do: @}},\n"
        "  goals: {one: {wants: own, when: ?}, two: {wants: [r, q], priority: n}}}}\n",
        "utilities: {u: {retry: 400ms, min_time: 500ms, options: {\n"
        "  a: {consider: [? ?], do: @}, b: {consider: {input: n, to: 4}, do: @}, c: {weight: 0.3, do: @}}}}\n",
        "schedules: {s: {retry: 400ms, spread: 1:00, fallback: @ emergencies: {a: {when: ? do: @}},\n"
        "  one_shots: {b: {at: 9, within: 6:00, do: @}, c: {at: 11, when: ? do: @}},\n"
        "  blocks: {d: {from: 20, to: 8, do: @}, e: {from: 6, to: 15, when: ? do: @}}}}\n",
    };
    static const char *const TASKS[] = {"{Stay: {venue: seat, duration: 600ms, queue_for: 1s}}, ",
                                        "{Stay: {venue: pit, duration: 600ms}}, ",
                                        "[{Sleep: 300ms}, {Script: lit = n > 1}], ",
                                        "h, ",
                                        "g, ",
                                        "u, "};
    put(page, "settings: {tick_rate: 10, plan_budget: 2, day_length: 6s}\n"
              "venues: {seat: {at: [3, 0, 3]}, pit: {at: [4, 0, 3], offsite: true}}\n"
              "spawns: [{archetype: npc, count: 2, at: [3, 0, 3], radius: 1}]\n");
    for (size_t i = 0; i < COUNT_OF(BRAINS); i++)
        put_pattern(page, BRAINS[i], TASKS, COUNT_OF(TASKS) - COUNT_OF(BRAINS) + 1 + i);
    put(page, "machines: {m: {to: {m: {on: go, when: n < 0}}, do: {Repeat: {num_cycles: -1, do: {ForceSuccess: ");
    put_any(page, (const char *const[]){"h", "g", "u", "s"}, COUNT_OF(BRAINS));
    put(page, "}}}}}\n");
}

#define CAST "blackboard: {n: integer, k: bool, lit: {type: bool, scope: world}}\narchetypes: {npc: {brain: m}}\n"

/* The same, but every key, event, state and archetype has another number. */
#define RECAST                                                                          \
    "blackboard: {spare: text, lit: {type: bool, scope: world}, k: bool, n: integer}\n" \
    "archetypes: {extra: {brain: tree.xml}, npc: {brain: m}}\n"

static void disturb_scene(Scene *scene, uint32_t draw)
{
    Ai *ai = scene->sim->ai;
    World *world = scene->sim->world;
    EntityId id = entities_id(&world->entities, draw % 2);
    Problem problem;
    if (draw < 8)
        probe_write(ai, world, id, schema_find(&ai->def.schema, "n"), value_integer(draw / 2), &problem);
    else if (draw < 10)
        news_apply(ai, world, &(Request){REQUEST_RAISE, id, .event = names_find(&scene->content->events, "go")});
}

static bool scenes_run_alike(const Scene *a, const Scene *b, uint32_t slot)
{
    Mind a_mind = ai_mind(a->sim->ai, a->sim->world, slot, NULL);
    Mind b_mind = ai_mind(b->sim->ai, b->sim->world, slot, NULL);
    return run_alike(a_mind.def->program->root, &a_mind, b_mind.def->program->root, &b_mind) &&
           stage_distance(a, slot, stage_position(b, slot)) == 0.0f;
}

static void compare_scenes(Page *page, int seed)
{
    size_t length = strlen(page->text);
    put(page, CAST);
    Scene *wakeful = stage_field(8, page->text, NULL), *sleeper = stage_field(8, page->text, NULL);
    page->text[length] = '\0';
    put(page, RECAST);
    uint32_t reload_tick = random_below(&page->random, 200);
    for (uint32_t tick = 0; tick < 200; tick++) {
        if (tick == reload_tick)
            EXPECT(edit_apply(sleeper, page->text, TREE("<WaitForEvent event='other'/>")).kept == 2, "seed %d", seed);
        uint32_t draw = random_below(&page->random, 80);
        disturb_scene(wakeful, draw);
        disturb_scene(sleeper, draw);
        wakeful->sim->ai->brains.wake_tick[0] = wakeful->sim->ai->brains.wake_tick[1] = 0;
        scene_run(wakeful, 1);
        scene_run(sleeper, 1);
        EXPECT(scenes_run_alike(wakeful, sleeper, 0) && scenes_run_alike(wakeful, sleeper, 1),
               "seed %d differs at tick %u in %.3500s", seed, tick, page->text);
    }
    scene_destroy(wakeful);
    scene_destroy(sleeper);
}

TEST(in_random_nests_of_the_other_four_kinds_neither_sleeping_nor_a_reload_of_the_rest_changes_anything)
{
    Page *page = memory_alloc(1, sizeof *page);
    for (int seed = 0; seed < 200; seed++) {
        page->random = (Random){(uint64_t)seed};
        page->text[0] = '\0';
        put_choosers(page);
        compare_scenes(page, seed);
    }
    free(page);
}

#define LONG_REST "<Sleep name='rest' msec='999s'/>"
#define ONE_SPAWN "\nspawns: [{archetype: npc, at: [5, 0, 5]}]"

TEST(a_branch_that_was_passed_over_or_cut_short_is_tried_again)
{
    static const char *const TREES[] = {
        TREE("<ReactiveFallback><Sleep name='go' msec='9s' _while='time > 2'/>" LONG_REST "</ReactiveFallback>"),
        TREE("<ReactiveFallback><Sleep name='go' msec='9s' _failureIf='time &lt; 2'/>" LONG_REST "</ReactiveFallback>"),
        TREE("<ReactiveFallback><Timeout msec='2s'><IfThenElse><ScriptCondition code='time > 1'/>"
             "<Sleep name='go' msec='9s'/><Sleep msec='9s'/></IfThenElse></Timeout>" LONG_REST "</ReactiveFallback>"),
    };
    for (size_t i = 0; i < COUNT_OF(TREES); i++) {
        Scene *scene = stage_field(10, "archetypes: {npc: {brain: tree.xml, think_rate: 5}}" ONE_SPAWN, TREES[i]);
        ck_assert_float_eq_tol(stage_await(scene, "go", 5), 2.2f, 0.25f);
        scene_destroy(scene);
    }
}

TEST(a_brain_that_ends_at_once_starts_again_only_at_its_think_rate)
{
#define SLOW_MACHINE(states) \
    "blackboard: {k: bool}\narchetypes: {npc: {brain: m, think_rate: 1}}\nmachines: {m: " states "}" ONE_SPAWN
    static const char *const WORLDS[] = {
        SLOW_MACHINE("{states: {a: {when: k}}}"),
        SLOW_MACHINE("{states: {a: {do: AlwaysSuccess, to: success}}}"),
        SLOW_MACHINE("{do: {Cooldown: {duration: 0s, do: AlwaysSuccess}}, to: success}"),
    };
    for (size_t i = 0; i < COUNT_OF(WORLDS); i++) {
        Scene *scene = stage_field(10, WORLDS[i], NULL);
        scene_run(scene, 300);
        ck_assert_uint_eq(ai_stats(scene->sim->ai).thoughts, 10);
        scene_destroy(scene);
    }
}

TEST(an_observer_of_an_event_fires_for_each_one_between_two_regular_turns)
{
    Scene *scene = stage_field(
        10, "archetypes: {npc: {brain: tree.xml, think_rate: 0.1}}" ONE_SPAWN,
        TREE("<Sequence><Script code='n := 0'/><Parallel><Fallback><Observe if=\"event('hit')\" abort='lower'>"
             "<Sequence><ScriptCondition code='(n += 1) == 2'/><Sleep name='go' msec='9s'/></Sequence></Observe>"
             "<Sleep msec='999s'/></Fallback><Sequence><Raise event='hit'/><Sleep msec='1s'/><Raise event='hit'/>"
             "</Sequence></Parallel></Sequence>"));
    ck_assert_float_lt(stage_await(scene, "go", 5), 1.2f);
    scene_destroy(scene);
}
