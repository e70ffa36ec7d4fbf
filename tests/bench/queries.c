/* What position queries cost, beside testing every candidate; and what cover adds to a bake. */
#include "tests/bench/bench.h"
#include "tests/support/plain_query.h"
#include "tests/support/scenes.h"

enum { TOWN_SIDE = 256, AGENTS = 2000, TICKS = 300 };

/* Half of each army looks for cover to shoot from, and half surrounds its target. Each asks every two seconds. */
static const char WORLD[] =
    "factions: {red: {enemies: blue}}\n"
    "queries:\n"
    "  cover: {generator: cover, radius: 15, tests: [{hidden_from: target}, {can_shoot: target, weight: 1},\n"
    "                                                {path_length: self, from: 25, to: 0}]}\n"
    "  ring: {generator: ring, around: target, radius: 4, tests: [{sees: target}, {distance: self, from: 10, to: 0},\n"
    "                                                             {distance: reserved, from: 0, to: 5, weight: 3}]}\n"
    "machines:\n"
    "  archer: {states: {a: {do: [{GoToSpot: {query: cover, every: 2s}}], to: b}, b: {to: {a: {after: 2s}}}}}\n"
    "  thug: {states: {a: {do: [{GoToSpot: {query: ring, every: 2s}}], to: b}, b: {to: {a: {after: 2s}}}}}\n"
    "archetypes:\n"
    "  red_archer: {faction: red, brain: archer, sight: {range: 30, cone: 360}}\n"
    "  red_thug: {extends: red_archer, brain: thug}\n"
    "  blue_archer: {extends: red_archer, faction: blue}\n"
    "  blue_thug: {extends: red_thug, faction: blue}\n"
    "spawns: [{archetype: red_archer, count: 500}, {archetype: red_thug, count: 500},\n"
    "         {archetype: blue_archer, count: 500}, {archetype: blue_thug, count: 500}]\n";

static json_t *time_queries(Sim *sim, bool is_plain)
{
    SpotSearch *search = memory_alloc(1, sizeof *search);
    uint64_t work = 0;
    uint32_t found = 0;
    spots_index(&sim->ai->spots, sim->world);
    double began = bench_seconds();
    for (uint32_t slot = 0; slot < AGENTS; slot++) {
        Mind mind = ai_mind(sim->ai, sim->world, slot, sim->ai->outboxes);
        Inquiry inquiry = {plain_query_of(mind.def->program), search, &mind, &sim->ai->spots};
        if (is_plain)
            found += plain_query_answer(&inquiry) != PLAIN_QUERY_NONE;
        else if (spot_search_begin(&inquiry) == QUERY_RUNNING)
            found += spot_search_continue(&inquiry, UINT64_MAX) == QUERY_FOUND;
        work += inquiry.work;
    }
    double seconds = bench_seconds() - began;
    json_t *figures = json_object();
    bench_set(figures, "us_per_query", seconds * 1e6 / AGENTS);
    bench_set(figures, "work_per_query", (double)work / AGENTS);
    bench_set(figures, "ns_per_work", seconds * 1e9 / (double)work);
    bench_set(figures, "share_found", (double)found / AGENTS);
    free(search);
    return figures;
}

static void time_ticks(Scene *scene, json_t *result)
{
    const QueryStats *stats = &scene->sim->ai->spots.stats;
    QueryStats before = *stats;
    double began = bench_seconds();
    scene_run(scene, TICKS);
    bench_set(result, "whole_tick_ms", (bench_seconds() - began) * 1e3 / TICKS);
    bench_set(result, "queries_per_tick",
              (double)(stats->found + stats->not_found - before.found - before.not_found) / TICKS);
    bench_set(result, "work_per_tick", (double)(stats->work - before.work) / TICKS);
    bench_set(result, "ticks_over_budget", (double)(stats->ticks_over_budget - before.ticks_over_budget));
}

static void time_cover(const char *town, json_t *result)
{
    double began = bench_seconds();
    Level *level = scene_bake(town, NAV_DEFAULT_AGENT.radius_m);
    bench_set(result, "whole_bake_ms", (bench_seconds() - began) * 1e3);

    const LevelSize *size = &level->sizes[0];
    Cover cover = {0};
    began = bench_seconds();
    cover_find(&cover, size->mesh, &size->agent, level->sight, NULL);
    bench_set(result, "finding_cover_ms", (bench_seconds() - began) * 1e3);
    bench_set(result, "cover_points", cover.points.count);
    cover_release(&cover);
    scene_free_level(level);
}

json_t *bench_queries(void)
{
    char *town = scene_town(TOWN_SIDE);
    Scene *scene = scene_create(town, WORLD, NULL);
    scene_run(scene, TICKS);

    json_t *result = json_object();
    json_object_set_new(result, "npcd", time_queries(scene->sim, false));
    json_object_set_new(result, "every_candidate", time_queries(scene->sim, true));
    time_ticks(scene, result);
    time_cover(town, result);
    scene_destroy(scene);
    free(town);
    return result;
}
