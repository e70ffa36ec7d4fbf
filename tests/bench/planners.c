/*
 * One job under each kind of chooser, beside a tree: rest until hungry, and then fetch, cook and eat.
 *
 * Every step is a Sleep, so that only deciding is timed. The contenders take turns, a second at a time.
 */
#include "tests/bench/bench.h"
#include "tests/support/scenes.h"

#include <stdio.h>

enum { AGENTS = 10000, FIELD_SIDE = 256, TICK_RATE = 30, SECONDS = 60, WARM_UP_S = 5 };

static const char WORLD[] =
    "blackboard: {hungry: bool, raw: bool, cooked: bool, meals: integer}\n"
    "machines:\n"
    "  tree: {to: success, do: {Fallback: [\n"
    "    {Precondition: {if: hungry, do: {Sequence: [\n"
    "      {Fallback: [{ScriptCondition: raw || cooked}, &fetch [{Sleep: 500ms}, {Script: raw = true}]]},\n"
    "      {Fallback: [{ScriptCondition: cooked}, &cook [{Sleep: 500ms}, {Script: raw = false; cooked = true}]]},\n"
    "      &eat [{Sleep: 500ms}, {Script: cooked = false; hungry = false; meals += 1}]]}}},\n"
    "    &rest [{Wait: {min: 1s, max: 2s}}, {Script: hungry = true}]]}}\n"
    "utilities:\n"
    "  utility:\n"
    "    options:\n"
    "      eat: {consider: [hungry, cooked], do: *eat}\n"
    "      cook: {consider: [hungry, raw], do: *cook}\n"
    "      fetch: {weight: 0.5, consider: hungry, do: *fetch}\n"
    "      rest: {weight: 0.1, do: *rest}\n"
    "goap:\n"
    "  goap:\n"
    "    facts: &facts {hungry: hungry, raw: raw, cooked: cooked}\n"
    "    actions:\n"
    "      fetch: {cost: '%s', gives: raw, do: *fetch}\n"
    "      cook: &cooking {needs: raw, gives: {raw: false, cooked: true}, do: *cook}\n"
    "      eat: &eating {needs: cooked, gives: {cooked: false, hungry: false}, do: *eat}\n"
    "      rest: &resting {gives: hungry, do: *rest}\n"
    "    goals: {be_fed: {wants: {hungry: false}}, idle: {wants: hungry}}\n"
    "htn:\n"
    "  htn:\n"
    "    facts: *facts\n"
    "    actions: {fetch: {gives: raw, do: *fetch}, cook: *cooking, eat: *eating, rest: *resting}\n"
    "    tasks:\n"
    "      live: {dine: {needs: hungry, steps: get_fed}, idle: rest}\n"
    "      get_fed: {at_once: eat, from_raw: [cook, eat], from_nothing: [fetch, cook, eat]}\n"
    "archetypes: {npc: {brain: %s}}\n"
    "spawns: [{archetype: npc, count: %d}]\n";

/* A cost that is never the same twice makes each question about a meal a new one. */
static const struct {
    const char *name, *brain, *cost;
} CONTENDERS[] = {
    {"tree", "tree", "1"},      {"utility", "utility", "1"},
    {"goap_warm", "goap", "1"}, {"goap_cold", "goap", "random(1, 2)"},
    {"htn", "htn", "1"},
};

typedef struct {
    double turns, searches, meals;
} Totals;

static Scene *create(size_t contender)
{
    char world[sizeof WORLD + 64];
    snprintf(world, sizeof world, WORLD, CONTENDERS[contender].cost, CONTENDERS[contender].brain, AGENTS);
    char *field = scene_field(FIELD_SIDE);
    Scene *scene = scene_create(field, world, NULL);
    free(field);
    return scene;
}

static double count_meals(const Ai *ai)
{
    const Key *key = schema_find(&ai->def.schema, "meals");
    double meals = 0.0;
    for (uint32_t slot = 0; slot < AGENTS; slot++)
        meals += value_number(entry_value(board_read(ai_memory(ai, slot), key)));
    return meals;
}

static Totals totals_now(const Ai *ai)
{
    return (Totals){(double)ai_stats(ai).thoughts, (double)ai->plan_stats.searches, count_meals(ai)};
}

/* Returns how long that took. */
static double think_for_a_second(Sim *sim)
{
    double began = bench_seconds();
    for (int tick = 0; tick < TICK_RATE; tick++) {
        ai_think(sim->ai, sim->world, NULL);
        ai_apply_commands(sim->ai, sim->world);
        world_finish_tick(sim->world);
    }
    return bench_seconds() - began;
}

static json_t *describe(const Ai *ai, Totals before, double seconds)
{
    Totals after = totals_now(ai);
    double meals = after.meals - before.meals;
    json_t *figures = json_object();
    bench_set(figures, "ms_per_tick", seconds * 1000.0 / (SECONDS * TICK_RATE));
    bench_set(figures, "us_per_meal", seconds * 1e6 / meals);
    bench_set(figures, "meals_per_npc", meals / AGENTS);
    bench_set(figures, "turns_per_meal", (after.turns - before.turns) / meals);
    bench_set(figures, "searches_per_meal", (after.searches - before.searches) / meals);
    bench_set(figures, "bytes_per_npc", ai->brains.table.wide_cell_bytes);
    return figures;
}

json_t *bench_planners(void)
{
    Scene *scenes[COUNT_OF(CONTENDERS)];
    Totals before[COUNT_OF(CONTENDERS)];
    double seconds[COUNT_OF(CONTENDERS)] = {0};
    for (size_t i = 0; i < COUNT_OF(CONTENDERS); i++) {
        scenes[i] = create(i);
        for (int second = 0; second < WARM_UP_S; second++)
            think_for_a_second(scenes[i]->sim);
        before[i] = totals_now(scenes[i]->sim->ai);
    }
    for (int second = 0; second < SECONDS; second++) {
        for (size_t i = 0; i < COUNT_OF(CONTENDERS); i++)
            seconds[i] += think_for_a_second(scenes[i]->sim);
    }

    json_t *result = json_object();
    for (size_t i = 0; i < COUNT_OF(CONTENDERS); i++) {
        json_object_set_new(result, CONTENDERS[i].name, describe(scenes[i]->sim->ai, before[i], seconds[i]));
        scene_destroy(scenes[i]);
    }
    return result;
}
