/* The files that designers write: worlds, scenarios, trees, expressions and scripts. */
#include "config/scenario/scenario.h"
#include "server/scenario/play.h"
#include "server/scenario/recorded.h"
#include "server/scenario/verbs.h"
#include "tests/fuzz/project.h"
#include "tests/fuzz/yard.h"
#include "tests/support/scenes.h"

#include <stdio.h>
#include <string.h>

#define LONGEST_PLAY_S 0.5f

/* Enough for most of the project's trees and expressions to find the names that they use. */
#define SURROUNDINGS                                                                                          \
    "level: yard.map\n"                                                                                       \
    "markers: {green: [10, 0, 9]}\n"                                                                          \
    "routes: {beat: {points: [[2, 0, 2], [16, 0, 2]]}}\n"                                                     \
    "doors: {gate: {at: [20.5, 0, 9.5], size: [3, 2.4, 1], yaw: 90}}\n"                                       \
    "lights: {lamp: {at: [10, 3, 9], range: 8}}\n"                                                            \
    "constants: {LIMIT: 3, NAME: Ann}\n"                                                                      \
    "blackboard: {mood: text, debt: integer, mana: number, is_wet: bool, friend: entity, errand: position}\n" \
    "weapons: {axe: {damage: 11}}\n"                                                                          \
    "influence: {risk: {from: enemies, range: 9}}\n"                                                          \
    "queries: {lair: {generator: cover, tests: [{path_length: self, from: 20, to: 0}]}}\n"                    \
    "tokens: {blow: {count: 1}}\n"                                                                            \
    "factions: {watch: {enemies: player}}\n"                                                                  \
    "spawns: [{archetype: guard, count: 2, at: green, squad: band}, {archetype: player, at: green}]\n"

#define GUARD "archetypes: {guard: {faction: watch, health: 9, weapon: axe, sight: {range: 9}, brain: brain.xml}}\n"

static bool run_world(Bytes input)
{
    Bundle files = {0};
    bundle_add(&files, "world.yaml", input);
    return world_try(&files);
}

static void sow_worlds(Seeds *seeds)
{
    project_sow(seeds, ".yaml", "\nspawns:");

    /* An example is one section or a few. */
    Seeds examples = {0};
    project_sow_examples(&examples, "yaml");
    for (uint32_t i = 0; i < examples.items.count; i++) {
        char *world;
        const char *example = text_of(examples.items.items[i], &examples.arena);
        int length = asprintf(&world, "%s%s", strstr(example, "level:") ? "" : "level: yard.map\n", example);
        assert(length > 0);
        seeds_add(seeds, bytes_of(world));
        free(world);
    }
    seeds_release(&examples);
}

static const char *const WORLD_PAGES[] = {"worlds",    "levels",     "machines",  "utility", "planners",
                                          "schedules", "senses",     "influence", "queries", "squads",
                                          "combat",    "characters", NULL};

const Target WORLD_TARGET = {"world", run_world, sow_worlds, .is_text = true, .pages = WORLD_PAGES};

static bool play_briefly(const ScenarioSource *source, Bundle *bundle)
{
    Diagnostics diagnostics = {0};
    Level level = {0};
    Scenario *scenario = scenario_load(source, &SCENARIO_VOCABULARY, NULL, bundle, &diagnostics);
    if (scenario) {
        scenario->duration_s =
            scenario->duration_s > 0.0f ? min_f32(scenario->duration_s, LONGEST_PLAY_S) : LONGEST_PLAY_S;
        scenario->content->settings.max_mirrored = min_u32(scenario->content->settings.max_mirrored, 8);
        scenario->content->settings.max_spawned = min_u32(scenario->content->settings.max_spawned, 8);
    }
    bool is_ready = scenario && content_is_small(scenario->content) &&
                    level_load_small(&scenario->content->level, bundle, &level, &diagnostics) &&
                    play_bind(scenario, &level, &diagnostics) && play_check(scenario, &level, &diagnostics);
    if (is_ready)
        play(scenario, &level, (Take){1, scenario->tick_rates[0]}, &(Tick){0}, &(Failure){0});
    level_release(&level);
    scenario_destroy(scenario);
    diagnostics_release(&diagnostics);
    return is_ready;
}

/* Only one of its scenarios is played. Which one changes with the file's size, so that each has its turn. */
static bool run_scenario(Bytes input)
{
    Bundle bundle = {project_source};
    bundle_add(&bundle, "scenario.yaml", input);
    ScenarioFile file = {0};
    Diagnostics diagnostics = {0};
    bool is_read = scenario_file_read(&file, "scenario.yaml", &bundle, &diagnostics) && file.sources.count > 0;
    const ScenarioSource *source = is_read ? &file.sources.items[input.size % file.sources.count] : NULL;
    bool has_played = source && !source_has_recording(source) && play_briefly(source, &bundle);
    diagnostics_release(&diagnostics);
    scenario_file_release(&file);
    bundle_release(&bundle);
    return has_played;
}

static void sow_scenarios(Seeds *seeds)
{
    project_sow(seeds, ".yaml", "expect:");
}

const Target SCENARIO_TARGET = {"scenario", run_scenario, sow_scenarios, .is_text = true,
                                .pages = (const char *const[]){"scenarios", "worlds", "expressions", NULL}};

static bool run_tree(Bytes input)
{
    Bundle files = {0};
    bundle_add(&files, "world.yaml", bytes_of(SURROUNDINGS GUARD));
    bundle_add(&files, "brain.xml", input);
    return world_try(&files);
}

static void sow_trees(Seeds *seeds)
{
    project_sow(seeds, ".xml", NULL);
    project_sow_examples(seeds, "xml");
}

const Target TREE_TARGET = {"tree", run_tree, sow_trees, .is_text = true,
                            .pages = (const char *const[]){"trees", "brains", "expressions", "combat", "squads", NULL}};

static void add_escaped(FILE *xml, Bytes text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] != 0 && strchr("<&\"\n", text.data[i]))
            fprintf(xml, "&#%d;", text.data[i]);
        else
            fputc(text.data[i], xml);
    }
}

/* As a script, and unless it assigns as a watched condition too, since those are compiled otherwise. */
static bool run_expression(Bytes input)
{
    char *tree;
    size_t size;
    FILE *xml = open_memstream(&tree, &size);
    fputs("<root><BehaviorTree><Sequence><Script code=\"", xml);
    add_escaped(xml, input);
    if (!memmem(input.data, input.size, " = ", 3) && !memmem(input.data, input.size, ":=", 2)) {
        fputs("\"/><Observe if=\"", xml);
        add_escaped(xml, input);
        fputs("\"><Script code=\"debt += 1; mana -= 0.5\"/></Observe><Script code=\"friend = target", xml);
    }
    fputs("\"/></Sequence></BehaviorTree></root>", xml);
    fclose(xml);
    bool has_run = run_tree((Bytes){(const uint8_t *)tree, size});
    free(tree);
    return has_run;
}

static void sow_expressions(Seeds *seeds)
{
    static const char *const EXPRESSIONS[] = {
        "debt = debt * 3 + LIMIT / 2 - 0x1F; mana += 1.5e3; mood = 'a' .. debt .. NAME; is_wet = !is_wet",
        "debt > 1 && mana <= 2.5 || debt == 0 ? mana * 2 - debt : ~debt & 7 | 1 ^ 2",
        "errand = here; friend = nearest('player', 20); mana = distance(friend) + influence('risk')",
        "min(debt, 3) + max(mana, -1) * abs(mana) / clamp(time, 0, 1) < random(0, 1) < 9",
    };
    for (size_t i = 0; i < COUNT_OF(EXPRESSIONS); i++)
        seeds_add(seeds, bytes_of(EXPRESSIONS[i]));
    project_sow_quoted(seeds, "expressions");
}

const Target EXPRESSION_TARGET = {"expression", run_expression, sow_expressions, .is_text = true,
                                  .pages = (const char *const[]){"expressions", NULL}};

/* The guards run the first action that it defines, if any. */
static bool run_script(Bytes input)
{
    static const char DEFINES[] = "npcd.action(\"";
    Arena arena = {0};
    const char *name = strstr(text_of(input, &arena), DEFINES);
    name = name ? name + strlen(DEFINES) : "Wander\"";
    char tree[256];
    snprintf(tree, sizeof tree, "<root><BehaviorTree><%.*s/></BehaviorTree></root>", (int)strcspn(name, "\""), name);
    arena_release(&arena);

    Bundle files = {0};
    bundle_add(&files, "world.yaml", bytes_of(SURROUNDINGS GUARD "scripts: [script.lua]\n"));
    bundle_add(&files, "brain.xml", bytes_of(tree));
    bundle_add(&files, "script.lua", input);
    return world_try(&files);
}

static void sow_scripts(Seeds *seeds)
{
    project_sow(seeds, ".lua", NULL);
    project_sow_examples(seeds, "lua");
    seeds_add(seeds,
              bytes_of("local list = {3, 1, 2}\n"
                       "npcd.on_join(function(player)\n"
                       "  local copy = table.move(list, 1, 3, 1, {})\n"
                       "  table.sort(copy, function(a, b) return a < b end)\n"
                       "  table.insert(copy, 2, math.floor(math.sin(1) * 2 ^ 3 % 5))\n"
                       "  for key, value in pairs(copy) do player.debt = key + value end\n"
                       "  player.mood = string.format('%5.2f %s', 1.5, table.concat(copy, ',')):rep(2):sub(1, 9)\n"
                       "  player.mana = npcd.distance(player, npcd.all()[1]) + #npcd.near(player, 9)\n"
                       "  npcd.damage(npcd.all()[1], select(2, table.unpack(copy)), player)\n"
                       "end)\n"));
}

const Target SCRIPT_TARGET = {"script", run_script, sow_scripts, .is_text = true,
                              .pages = (const char *const[]){"scripting", NULL}};
