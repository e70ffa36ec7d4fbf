/* GOAP: the plans that it finds, and when it looks for another. */
#include "tests/unit/dry_run.h"

#include "ai/plan/goap.h"
#include "tests/unit/stage.h"

#include <math.h>

#define DO(name, results) "do: {Stub: {name: " name ", results: " results "}}"
#define FIGHTER(pick_up_results)                                                                      \
    "blackboard: {near: bool, raining: bool, hurt: bool}\n"                                           \
    "goap:\n"                                                                                         \
    "  m:\n"                                                                                          \
    "    retry: 500ms\n"                                                                              \
    "    facts: {weapon_nearby: near, has_weapon: , foe_dead: , wet: raining, whole: '!hurt'}\n"      \
    "    actions:\n"                                                                                  \
    "      pick_up_weapon: {cost: 1, needs: weapon_nearby, gives: has_weapon, " DO(                   \
        "p", pick_up_results) "}\n"                                                                   \
                              "      attack: {cost: 3, needs: has_weapon, gives: foe_dead, " DO(      \
                                  "a", "RS") "}\n"                                                    \
                                             "      melee: {cost: 6, gives: foe_dead, " DO(           \
                                                 "m", "R") "}\n"                                      \
                                                           "      heal: {gives: whole, " DO(          \
                                                               "h",                                   \
                                                               "R") "}\n"                             \
                                                                    "    goals:\n"                    \
                                                                    "      kill: {wants: foe_dead}\n" \
                                                                    "      survive: {wants: whole, priority: 2}\n"

static DryRun *create_fighter(const char *world, bool is_weapon_near)
{
    DryRun *run = dry_run_create(world, NULL);
    run->rehearsal->mind.journal = &run->journal;
    dry_run_set(run, "near", value_integer(is_weapon_near));
    return run;
}

TEST(it_picks_up_a_weapon_and_attacks_when_one_is_near)
{
    DryRun *run = create_fighter(FIGHTER("RS"), true);
    dry_run_expect(run, "R|pR R|pS aR R|aS S|");
    dry_run_expect_decision(run, "chose kill, as its cheapest plan, at 4, is pick_up_weapon, attack");
    dry_run_destroy(run);
}

TEST(it_goes_to_melee_when_no_weapon_is_near)
{
    DryRun *run = create_fighter(FIGHTER("RS"), false);
    dry_run_expect(run, "R|mR R|");
    dry_run_expect_decision(run, "chose kill, as its cheapest plan, at 6, is melee");
    dry_run_destroy(run);
}

TEST(a_question_that_was_asked_before_is_answered_at_once_with_no_search)
{
    DryRun *run = create_fighter(FIGHTER("RS"), true);
    dry_run_expect(run, "R|pR R|pS aR R|aS S|");
    dry_run_set(run, "raining", value_integer(true));
    dry_run_expect(run, "pR R|");
    ck_assert_uint_eq(run->rehearsal->plan_stats.searches, 1);
    dry_run_destroy(run);
}

TEST(it_plans_again_for_a_fact_that_bears_on_its_goal_and_for_no_other)
{
    DryRun *run = create_fighter(FIGHTER("R"), false);
    dry_run_expect(run, "R|mR R|");
    uint32_t decisions = run->journal.count;
    dry_run_set(run, "raining", value_integer(true));
    dry_run_expect(run, "mR R|mR R|");
    ck_assert_uint_eq(run->journal.count, decisions);

    dry_run_set(run, "near", value_integer(true));
    dry_run_expect(run, "mR R|m! pR R|");
    ck_assert_uint_eq(run->rehearsal->plan_stats.searches, 2);
    dry_run_destroy(run);
}

TEST(a_more_pressing_goal_takes_over_until_it_is_met)
{
    DryRun *run = create_fighter(FIGHTER("R"), false);
    dry_run_expect(run, "R|mR R|");
    dry_run_set(run, "hurt", value_integer(true));
    dry_run_expect(run, "mR R|m! hR R|");

    /* The action that was to bring it about is left to finish. */
    dry_run_set(run, "hurt", value_integer(false));
    dry_run_expect(run, "hR R|");
    dry_run_destroy(run);
}

TEST(a_step_that_fails_is_planned_round_until_it_may_be_tried_again)
{
    DryRun *run = create_fighter(FIGHTER("FR"), true);
    dry_run_expect(run, "R|pF R|mR R|mR R|mR R|mR R|mR R|mR R|");
    rehearsal_halt(run->rehearsal, run->memory);
    dry_run_expect(run, "pR R|");
    dry_run_destroy(run);
}

TEST(a_goal_with_no_plan_gives_way_to_the_next_until_its_facts_change)
{
    DryRun *run =
        dry_run_create("blackboard: {key: bool}\n"
                       "goap: {m: {facts: {out: , calm: }, goals: {escape: {wants: out}, rest: {wants: calm}},"
                       "  actions: {unlock: {when: key, gives: out, " DO("u", "R") "},"
                                                                                   "            sit: {gives: calm, " DO(
                                                                                       "s", "R") "}}}}",
                       NULL);
    run->rehearsal->mind.journal = &run->journal;
    dry_run_expect(run, "R|R|sR R|sR R|");
    dry_run_expect_decision(run, "no plan leads to escape");
    dry_run_set(run, "key", value_integer(true));
    dry_run_expect(run, "sR R|s! uR R|");
    dry_run_destroy(run);
}

TEST(an_action_that_succeeds_without_its_effect_does_not_spin)
{
    DryRun *run = dry_run_create("blackboard: {lit: bool}\n"
                                 "goap: {m: {facts: {light: lit}, goals: {see: {wants: light}},"
                                 "           actions: {strike: {gives: light, " DO("s", "S") "}}}}",
                                 NULL);
    dry_run_expect(run, "R|sS R|sS R|");
    dry_run_destroy(run);
}

TEST(a_step_that_writes_a_shared_key_is_not_thought_to_have_done_nothing)
{
    DryRun *run = dry_run_create("blackboard: {lit: {type: bool, scope: world}}\n"
                                 "goap: {m: {facts: {light: lit, read: }, goals: {learn: {wants: read}}, actions: {"
                                 "  strike: {gives: light, do: [{Stub: {name: s, results: RS}}, {Script: lit = true}]},"
                                 "  study: {needs: light, gives: read, " DO("b", "R") "}}}}",
                                 NULL);
    dry_run_expect(run, "R|sR R|sS R|bR R|");
    ck_assert_uint_eq(run->rehearsal->plan_stats.searches, 1);
    dry_run_destroy(run);
}

TEST(a_goal_that_had_no_plan_for_an_infinite_cost_is_taken_up_once_that_is_finite)
{
    DryRun *run = dry_run_create("blackboard: {near: bool}\n"
                                 "goap: {m: {facts: {fed: }, goals: {eat: {wants: fed}}, actions: {"
                                 "  fetch: {cost: 'near ? 1 : 1e30', gives: fed, do: {Stub: {name: f, results: R}}}}}}",
                                 NULL);
    dry_run_expect(run, "R|F|F|");
    dry_run_set(run, "near", value_integer(true));
    dry_run_expect(run, "R|fR R|");
    dry_run_destroy(run);
}

TEST(an_action_that_comes_back_while_it_waits_for_a_plan_is_not_lost)
{
    DryRun *run = dry_run_create("goap: {m: {retry: 0s, facts: {fed: }, goals: {eat: {wants: fed}},"
                                 "           actions: {fetch: {gives: fed, do: {Stub: {name: f, results: FR}}}}}}",
                                 NULL);
    dry_run_expect(run, "R|fF R|fR R|");
    dry_run_destroy(run);
}

TEST(an_action_that_uses_up_what_it_needed_runs_to_its_end)
{
    DryRun *run = dry_run_create(
        "blackboard: {near: {type: bool, initial: true}, held: bool}\n"
        "goap: {m: {facts: {nearby: near, armed: held, won: }, goals: {win: {wants: won}}, actions: {"
        "  take: {needs: nearby, gives: armed, do: [{Script: near = 0; held = 1}, {Stub: {name: t, results: RRRS}}]},"
        "  attack: {needs: armed, gives: won, do: {Stub: {name: a, results: R}}},"
        "  melee: {cost: 6, gives: won, do: {Stub: {name: m, results: R}}}}}}",
        NULL);
    dry_run_expect(run, "R|tR R|tR R|tR R|tS R|aR R|");
    dry_run_destroy(run);
}

TEST(a_goal_that_was_met_meanwhile_is_not_reopened_by_an_action_that_would_also_meet_it)
{
    DryRun *run = dry_run_create(
        "blackboard: {warm: bool}\n"
        "goap: {m: {facts: {cosy: warm, in: , fed: }, goals: {eat: {wants: fed}, thaw: {wants: cosy, when: warm,"
        "  priority: 2}}, actions: {enter: {gives: in, do: {Stub: {name: e, results: RS}}},"
        "  cook: {needs: in, gives: [fed, cosy], do: {Stub: {name: c, results: R}}},"
        "  huddle: {cost: 0, gives: cosy, do: {Stub: {name: h, results: R}}}}}}",
        NULL);
    dry_run_expect(run, "R|eR R|");
    dry_run_set(run, "warm", value_integer(true));
    dry_run_expect(run, "eS cR R|cR R|cR R|");
    dry_run_destroy(run);
}

TEST(a_goal_whose_action_keeps_failing_lets_a_lesser_one_be_met)
{
    DryRun *run =
        dry_run_create("goap: {m: {facts: {out: , calm: }, goals: {escape: {wants: out}, rest: {wants: calm}},"
                       "  actions: {force: {gives: out, do: AlwaysFailure}, sit: {gives: calm, do: {Sleep: 5s}}}}}",
                       NULL);
    dry_run_await(run, TASK_SUCCESS, 120);
    dry_run_destroy(run);
}

enum { DOMAIN_FACTS = 9, DOMAIN_STATES = 1 << DOMAIN_FACTS };

static FactRule random_rule(Random *random, uint32_t most)
{
    Facts mask = 0;
    for (uint32_t count = 1 + random_below(random, most); count > 0; count--)
        mask |= bit_at(random_below(random, DOMAIN_FACTS));
    return (FactRule){mask, random_u64(random) & mask};
}

/* Relaxes every move from every state until nothing gets cheaper. */
static float exhaustive_cost(const Repertoire *repertoire, const float *costs, uint32_t count, Facts start,
                             FactRule goal)
{
    float best[DOMAIN_STATES], answer = INFINITY;
    for (Facts state = 0; state < DOMAIN_STATES; state++)
        best[state] = state == start ? 0.0f : INFINITY;
    for (bool has_improved = true; has_improved;) {
        has_improved = false;
        for (Facts state = 0; state < DOMAIN_STATES; state++) {
            if ((state & goal.mask) == goal.values)
                answer = min_f32(answer, best[state]);
            for (uint32_t i = 0; i < count; i++) {
                const Action *action = &repertoire->actions[i];
                Facts next = (state & ~action->gives.mask) | action->gives.values;
                if ((state & action->needs.mask) == action->needs.values && best[state] + costs[i] < best[next]) {
                    best[next] = best[state] + costs[i];
                    has_improved = true;
                }
            }
        }
    }
    return answer;
}

static void put_rule(char *text, size_t capacity, const char *key, FactRule rule)
{
    snprintf(text + strlen(text), capacity - strlen(text), "%s: {", key);
    for (uint32_t i = 0; i < DOMAIN_FACTS; i++) {
        if (rule.mask & bit_at(i))
            snprintf(text + strlen(text), capacity - strlen(text), "f%u: %s, ", i,
                     rule.values >> i & 1 ? "true" : "false");
    }
    snprintf(text + strlen(text), capacity - strlen(text), "}, ");
}

/* Each action sets the bits of `state` that it gives, and adds its cost to `spent`. */
static void write_domain(char *text, size_t capacity, const Repertoire *repertoire, const float *costs, uint32_t count,
                         FactRule goal)
{
    snprintf(text, capacity, "blackboard: {state: integer, spent: number}\ngoap: {m: {facts: {");
    for (uint32_t i = 0; i < DOMAIN_FACTS; i++)
        snprintf(text + strlen(text), capacity - strlen(text), "f%u: state & %u, ", i, 1u << i);
    snprintf(text + strlen(text), capacity - strlen(text), "}, actions: {");
    for (uint32_t i = 0; i < count; i++) {
        const Action *action = &repertoire->actions[i];
        snprintf(text + strlen(text), capacity - strlen(text), "a%u: {", i);
        put_rule(text, capacity, "needs", action->needs);
        put_rule(text, capacity, "gives", action->gives);
        snprintf(text + strlen(text), capacity - strlen(text),
                 "cost: %g, do: {Script: 'state = (state & %u) | %u; spent += %g'}},\n ", (double)costs[i],
                 (unsigned)(~action->gives.mask % DOMAIN_STATES), (unsigned)action->gives.values, (double)costs[i]);
    }
    snprintf(text + strlen(text), capacity - strlen(text), "}, goals: {g: {");
    put_rule(text, capacity, "wants", goal);
    snprintf(text + strlen(text), capacity - strlen(text), "}}}}");
}

TEST(on_random_domains_what_it_spends_is_what_exhaustive_search_finds)
{
    uint32_t solved = 0, impossible = 0, dear = 0;
    for (uint64_t seed = 0; seed < 600; seed++) {
        Random random = {seed};
        Repertoire repertoire = {0};
        float costs[MAX_PLAN_ACTIONS];
        uint32_t count = 8 + random_below(&random, 30);
        for (uint32_t i = 0; i < count; i++) {
            repertoire.actions[i] = (Action){random_rule(&random, 3), random_rule(&random, 3)};
            costs[i] = (float)(1 + random_below(&random, 40)) / 4;
        }
        Facts start = random_below(&random, DOMAIN_STATES);
        FactRule goal = random_rule(&random, 6);
        if (rule_holds(goal, start))
            continue;

        char world[8192];
        write_domain(world, sizeof world, &repertoire, costs, count, goal);
        DryRun *run = dry_run_create(world, NULL);
        dry_run_set(run, "state", value_integer((int64_t)start));
        dry_run_expect(run, "R|");
        TaskStatus status = dry_run_step(run);
        TextBuffer buffer;
        float spent = status == TASK_SUCCESS ? strtof(dry_run_get(run, "spent", &buffer), NULL) : INFINITY;
        float least = exhaustive_cost(&repertoire, costs, count, start, goal);
        EXPECT(status != TASK_RUNNING && spent == least, "seed %d: it spent %g, and the least is %g", (int)seed, spent,
               least);
        solved += status == TASK_SUCCESS;
        impossible += status == TASK_FAILURE;
        dear += status == TASK_SUCCESS && spent > 20;
        dry_run_destroy(run);
    }
    EXPECT(solved > 300 && impossible > 50 && dear > 30, "%u solved, %u impossible, %u dear", solved, impossible, dear);
}

/* Switches that can be thrown in any order, so that A* must open nearly every set of them. */
static void write_switches(char *text, size_t capacity, uint32_t count, const char *rest)
{
    char facts[512] = "", actions[2048] = "";
    for (uint32_t i = 0; i < count; i++) {
        snprintf(facts + strlen(facts), sizeof facts - strlen(facts), "f%u: , ", i);
        snprintf(actions + strlen(actions), sizeof actions - strlen(actions),
                 "a%u: {gives: f%u, cost: 1 + x_of(here), do: {Sleep: 1h}}, ", i, i);
    }
    snprintf(text, capacity,
             "blackboard: {unused: bool}\ngoap: {m: {facts: {%s}, actions: {%s}, goals: {all: {wants: {%s}}}}}\n%s",
             facts, actions, facts, rest);
}

TEST(searches_are_spread_over_ticks_within_the_budget_and_everyone_is_served)
{
    enum { NPCS = 12, BUDGET = 50 };
    char world[4096];
    write_switches(world, sizeof world, 8,
                   "settings: {plan_budget: 50}\narchetypes: {npc: {brain: m}}\nspawns: [{archetype: npc, count: 12}]");
    Scene *scene = stage_field(20, world, NULL);
    const PlanStats *stats = &scene->sim->ai->plan_stats;
    for (int tick = 0; tick < 100; tick++) {
        uint64_t before = stats->nodes;
        scene_run(scene, 1);
        EXPECT(stats->nodes - before <= BUDGET, "tick %d opened %d nodes", tick, (int)(stats->nodes - before));
    }
    ck_assert_uint_eq(stats->searches, NPCS);
    ck_assert_uint_gt(stats->nodes, NPCS * 4 * BUDGET);
    for (uint32_t slot = 0; slot < NPCS; slot++)
        EXPECT(stage_state(scene, slot)[0] == 'a', "NPC %u is in '%s'", slot, stage_state(scene, slot));
    scene_destroy(scene);
}

TEST(a_goal_that_is_too_hard_is_an_error_and_not_a_hang)
{
    char world[4096];
    write_switches(world, sizeof world, 16, "archetypes: {npc: {brain: m}}\nspawns: [{archetype: npc}]");
    Scene *scene = stage_field(20, world, NULL);
    scene_run(scene, 100);
    ck_assert_uint_eq(scene->sim->ai->plan_stats.searches, 1);
    ck_assert_uint_eq(ai_stats(scene->sim->ai).errors, 1);
    scene_destroy(scene);
}

TEST(slips_in_a_goap_are_named)
{
#define GOAP(action, goal) "goap: {m: {facts: {armed: , fed: }, actions: {a: {" action "}}, goals: {g: {" goal "}}}}"
    static const char *const CASES[][2] = {
        {GOAP("gives: armd, do: Wander", "wants: armed"), "there is no fact 'armd'; did you mean 'armed'"},
        {GOAP("gives: armed, do: Wander", "wants: not fed"), "write {name: false}"},
        {GOAP("gives: {armed: maybe}, do: Wander", "wants: armed"), "the fact 'armed'"},
        {GOAP("gives: armed, do: Wander", "wants: fed"), "no action gives anything that 'g' wants"},
        {GOAP("gives: armed, do: Wander", "wants: fed"), "'a' can never run"},
        {GOAP("gives: armed", "wants: armed"), "'do'"},
        {GOAP("gives: armed, costs: 2, do: Wander", "wants: armed"), "did you mean 'cost'"},
        {GOAP("gives: armed, do: Wander", "priority: 2"), "'wants'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_complaint(CASES[i][0], NULL, CASES[i][1]);
}
