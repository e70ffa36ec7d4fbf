/* What formations, reviews and tokens cost 2,000 NPCs, each beside the same NPCs doing much the same without. */
#include "tests/bench/bench.h"
#include "tests/support/scenes.h"

#include <stdio.h>

enum { TOWN_SIDE = 256, TICKS = 600, TICKS_PER_TURN = 20 };

static const char WORLD[] = "factions: {red: {enemies: blue}}\n"
                            "tokens: {turn: {count: 2, cooldown: 1s}}\n"
                            "%s"
                            "archetypes:\n"
                            "  red: {faction: red, brain: tree.xml, sight: {range: 25}}\n"
                            "  blue: {extends: red, faction: blue}\n"
                            "spawns: [{archetype: red, count: 1000, squad: red, squad_size: 8},\n"
                            "         {archetype: blue, count: 1000, squad: blue, squad_size: 8}]\n";

static const char SQUADS[] =
    "squads:\n"
    "  red: &both\n"
    "    roles: {flank: {count: 2, when: target, score: distance(target)}, cover: {share: 0.4}, hold: }\n"
    "  blue: *both\n";

#define TREE(nodes) "<root><BehaviorTree>" nodes "</BehaviorTree></root>"
#define ROAM "<Wander min_distance='30' max_distance='60'/>"

#define TAKE_TURNS                                                                                                 \
    "<KeepRunningUntilFailure><ForceSuccess><WithToken token='turn'><Sleep msec='1s'/></WithToken></ForceSuccess>" \
    "</KeepRunningUntilFailure>"

static const struct {
    const char *name, *squads, *tree;
} CONTENDERS[] = {
    {"alone", "", TREE(ROAM)},
    {"reviewed", SQUADS, TREE(ROAM)},
    {"formations", "", TREE("<InFormation>" ROAM "</InFormation>")},
    {"everything", SQUADS, TREE("<Parallel><InFormation>" ROAM "</InFormation>" TAKE_TURNS "</Parallel>")},
};

static json_t *describe(const Scene *scene, double seconds)
{
    const Squads *state = &scene->sim->ai->squad_state;
    uint32_t followers = 0, in_place = 0;
    for (uint32_t slot = 0; slot < state->members.table.rows; slot++) {
        const Follower *follower = &state->members.follower[slot];
        followers += follower->rank != 0;
        in_place += follower->rank != 0 && follower->error_m <= IN_PLACE_M;
    }
    json_t *figures = json_object();
    bench_set(figures, "ms_per_tick", seconds * 1e3 / TICKS);
    bench_set(figures, "share_in_place", followers ? (double)in_place / followers : 0.0);
    bench_set(figures, "token_claims", state->tokens.queue.table.rows);
    return figures;
}

json_t *bench_squads(void)
{
    Scene *scenes[COUNT_OF(CONTENDERS)];
    double seconds[COUNT_OF(CONTENDERS)] = {0};
    char worlds[COUNT_OF(CONTENDERS)][sizeof WORLD + sizeof SQUADS];
    char *town = scene_town(TOWN_SIDE);
    for (size_t i = 0; i < COUNT_OF(CONTENDERS); i++) {
        snprintf(worlds[i], sizeof worlds[i], WORLD, CONTENDERS[i].squads);
        scenes[i] = scene_create(town, worlds[i], CONTENDERS[i].tree);
        scene_run(scenes[i], TICKS);
    }
    for (int tick = 0; tick < TICKS; tick += TICKS_PER_TURN) {
        for (size_t i = 0; i < COUNT_OF(CONTENDERS); i++) {
            double began = bench_seconds();
            scene_run(scenes[i], TICKS_PER_TURN);
            seconds[i] += bench_seconds() - began;
        }
    }

    json_t *result = json_object();
    for (size_t i = 0; i < COUNT_OF(CONTENDERS); i++) {
        json_object_set_new(result, CONTENDERS[i].name, describe(scenes[i], seconds[i]));
        scene_destroy(scenes[i]);
    }
    free(town);
    return result;
}
