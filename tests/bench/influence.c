/* What layers add to the tick of two armies in which everyone reads them, and every move avoids one. */
#include "tests/bench/bench.h"
#include "tests/support/scenes.h"

#include <stdio.h>

enum { SIDE_M = 256, WARM_UP_TICKS = 150, TICKS = 600, TICKS_PER_TURN = 30, MAX_WORLD_BYTES = 2048 };

static const char WORLD[] =
    "settings: {max_players: 1}\n"
    "factions: {red: {enemies: blue}}\n"
    "blackboard: {mood: number}\n"
    "%s"
    "machines: {soldier: {update: \"mood = %s\",\n"
    "           states: {march: {do: {Wander: {min_distance: 20, max_distance: 45, gait: run%s}}, to: march}}}}\n"
    "archetypes:\n"
    "  red: {faction: red, brain: soldier, think_rate: 5, sight: {range: 25}}\n"
    "  blue: {extends: red, faction: blue}\n"
    "spawns: [{archetype: red, count: 1000, at: [80, 0, 128], radius: 60},\n"
    "         {archetype: blue, count: 1000, at: [176, 0, 128], radius: 60}]\n";

static const char LAYERS[] = "influence:\n"
                             "  friendly: {from: allies}\n"
                             "  threat: {from: enemies}\n"
                             "  exposed: {from: enemies, spread: sight, range: 25, combine: strongest}\n"
                             "  safe: friendly - threat - exposed\n";

typedef struct {
    const char *name;
    bool reads, avoids;
    Scene *scene;
    double seconds, worst_seconds;
} Contender;

static void take_turn(Contender *contender)
{
    for (int tick = 0; tick < TICKS_PER_TURN; tick++) {
        double began = bench_seconds();
        scene_run(contender->scene, 1);
        double seconds = bench_seconds() - began;
        contender->seconds += seconds;
        contender->worst_seconds = fmax(contender->worst_seconds, seconds);
    }
}

static json_t *describe(const Contender *contender)
{
    const Ai *ai = contender->scene->sim->ai;
    MapStats map = ai->influence ? ai->influence->stats : (MapStats){0};
    DetourStats detours = ai->detours ? ai->detours->stats : (DetourStats){0};
    double run_s = (double)(WARM_UP_TICKS + TICKS) / contender->scene->sim->world->def.tick_rate;
    json_t *figures = json_object();
    bench_set(figures, "ms_per_tick", contender->seconds * 1e3 / TICKS);
    bench_set(figures, "worst_tick_ms", contender->worst_seconds * 1e3);
    bench_set(figures, "refreshes_per_s", (double)map.refreshes / run_s);
    bench_set(figures, "cells_per_s", (double)map.counts.cells / run_s);
    bench_set(figures, "cells_not_kept_per_s", (double)map.counts.cells_not_kept / run_s);
    bench_set(figures, "steps_per_tick", (double)map.counts.steps / (WARM_UP_TICKS + TICKS));
    bench_set(figures, "routes_per_s", (double)detours.searches / run_s);
    bench_set(figures, "routes_late_per_s", (double)detours.late / run_s);
    bench_set(figures, "routes_waiting_at_end", detours.waiting);
    return figures;
}

json_t *bench_influence(void)
{
    Contender contenders[] = {{"no_layers"}, {"reading", true}, {"and_avoiding", true, true}};
    char worlds[COUNT_OF(contenders)][MAX_WORLD_BYTES];
    char *town = scene_town(SIDE_M);
    for (size_t i = 0; i < COUNT_OF(contenders); i++) {
        Contender *contender = &contenders[i];
        snprintf(worlds[i], sizeof worlds[i], WORLD, contender->reads ? LAYERS : "",
                 contender->reads ? "influence('safe')" : "speed", contender->avoids ? ", avoid: threat" : "");
        contender->scene = scene_create(town, worlds[i], NULL);
        scene_run(contender->scene, WARM_UP_TICKS);
    }
    for (int tick = 0; tick < TICKS; tick += TICKS_PER_TURN) {
        for (size_t i = 0; i < COUNT_OF(contenders); i++)
            take_turn(&contenders[i]);
    }

    json_t *result = json_object();
    for (size_t i = 0; i < COUNT_OF(contenders); i++) {
        json_object_set_new(result, contenders[i].name, describe(&contenders[i]));
        scene_destroy(contenders[i].scene);
    }
    free(town);
    return result;
}
