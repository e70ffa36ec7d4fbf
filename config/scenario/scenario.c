#include "config/scenario/reader.h"

static const Field FIELDS[] = {
    {"name", FIELD_TEXT, offsetof(Scenario, name), NULL, 0, 0, "what it shows; the file's name if left out"},
    {"world", FIELD_TEXT, offsetof(Scenario, world_name), NULL, 0, 0, "a world file to build on"},
    {"duration", FIELD_DURATION, offsetof(Scenario, duration_s), NULL, 0.1, MAX_SCENARIO_S,
     "how long a run lasts; if left out, until the expectations are met"},
    {"seeds", FIELD_COUNT, offsetof(Scenario, seed_count), "10", 1, MAX_SEEDS,
     "how many runs, with seeds that count up from the world's"},
    {"expect_error", FIELD_TEXT, offsetof(Scenario, expected_error), NULL, 0, 0,
     "part of the message of a run-time error that a brain must have"},
};
const Fields SCENARIO_FIELDS = FIELDS_OF(FIELDS);

static const Field SECTIONS[] = {
    {"tick_rates", FIELD_TEXT, .help = "every seed is run at each; the world's if left out", .placeholder = "list"},
    {"recording", FIELD_TEXT, .help = "a moment to start from, in place of a new world", .placeholder = "mapping"},
    {"actors", FIELD_TEXT, .help = "NPCs, by name", .placeholder = "mapping"},
    {"players", FIELD_TEXT, .help = "scripted players, by name", .placeholder = "mapping"},
    {"steps", FIELD_TEXT, .help = "what is done to the world, and when", .placeholder = "list"},
    {"expect", FIELD_TEXT, .help = "what must happen, and what must not", .placeholder = "list"},
    {"scenarios", FIELD_TEXT, .help = "several scenarios by name, which share the rest of the file",
     .placeholder = "mapping"},
};
const Fields SCENARIO_SECTIONS = FIELDS_OF(SECTIONS);

bool scenario_has_key(const char *key)
{
    return fields_find(SCENARIO_FIELDS, key) || fields_find(SCENARIO_SECTIONS, key);
}

static void read_tick_rates(const ScenarioReader *reader, const YamlNode *node)
{
    Scenario *scenario = reader->scenario;
    uint32_t count;
    const char *const *words = yaml_read_words(node, reader->arena, &count, reader->diagnostics);
    if (count > MAX_TICK_RATES) {
        diagnostics_error(reader->diagnostics, node->at, "there may be %d tick rates; use fewer", MAX_TICK_RATES);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        Settings settings;
        Problem problem;
        if (field_parse(fields_find(SETTINGS_FIELDS, "tick_rate"), words[i], &settings, &problem))
            scenario->tick_rates[scenario->tick_rate_count++] = settings.tick_rate;
        else
            diagnostics_error(reader->diagnostics, node->at, "a tick rate %s", problem.text);
    }
}

static void check_can_fail(const ScenarioReader *reader, const YamlNode *root)
{
    const Scenario *scenario = reader->scenario;
    const YamlNode *expect = yaml_find(root, "expect");
    const YamlNode *error = yaml_find(root, "expect_error");
    if (!error && (!expect || (!expect->children && (expect->kind != NODE_SCALAR || !expect->text[0]))))
        diagnostics_error(reader->diagnostics, scenario->at,
                          "this scenario expects nothing, so it cannot fail; add 'expect:' and under it a line such as "
                          "'- {who: guard, within: 5s, state: chase}'");
    if (error && !yaml_find(root, "duration"))
        diagnostics_error(reader->diagnostics, error->key_at,
                          "nothing says how long to wait for the error; add 'duration: 5s' or the like");
}

static void read_parts(const ScenarioReader *reader, const YamlNode *root)
{
    Scenario *scenario = reader->scenario;
    if (!reader_pick_fields(reader, root, SCENARIO_FIELDS, scenario) && yaml_find(root, "duration") &&
        scenario->duration_s == 0.0f)
        scenario->duration_s = MAX_SCENARIO_S; /* so that the one mistake causes no more errors */
    read_tick_rates(reader, yaml_find(root, "tick_rates"));
    check_can_fail(reader, root);
    if (scenario->expected_error)
        scenario->expected_error_quote = reader_quote(reader, yaml_find(root, "expect_error"), NULL);

    /* The rest names archetypes, states and keys, which only a sound world has. */
    scenario->content = stage_load(reader, root);
    if (!scenario->content)
        return;
    if (scenario->tick_rate_count == 0)
        scenario->tick_rates[scenario->tick_rate_count++] = scenario->content->settings.tick_rate;
    cast_read(reader, root);
    scripts_read(reader, yaml_find(root, "players"));
    steps_read(reader, root);
    expectations_read(reader, yaml_find(root, "expect"));
}

Scenario *scenario_load(const ScenarioSource *source, const Vocabulary *vocabulary, const ScenarioOrigin *origin,
                        Bundle *bundle, Diagnostics *diagnostics)
{
    uint32_t errors_before = diagnostics->error_count;
    Scenario *scenario = memory_alloc(1, sizeof *scenario);
    fields_set_initial(SCENARIO_FIELDS, scenario);
    scenario->name = source->name;
    scenario->at = source->at;
    scenario->origin = origin;
    if (origin) {
        scenario->first_player = origin->content->settings.max_players;
        scenario->seed_count = 1;
    }
    read_parts(&(ScenarioReader){scenario, vocabulary, bundle, &scenario->arena, diagnostics}, source->root);
    if (diagnostics->error_count == errors_before)
        return scenario;
    scenario_destroy(scenario);
    return NULL;
}

void scenario_destroy(Scenario *scenario)
{
    if (!scenario)
        return;
    content_destroy(scenario->content);
    free(scenario->groups.items);
    free(scenario->players.items);
    free(scenario->steps.items);
    free(scenario->expectations.items);
    arena_release(&scenario->arena);
    free(scenario);
}
