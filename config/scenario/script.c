/* What happens in a scenario: its `steps:`, its actors' first keys and its players' scripts. */
#include "config/scenario/reader.h"

static const Field FIELDS[] = {
    {"at", FIELD_DURATION, offsetof(Step, at_s), "0s", 0, MAX_SCENARIO_S, "it happens at this time"},
    {"after", FIELD_DURATION, offsetof(Step, after_s), "0s", 0, MAX_SCENARIO_S, "a delay, once `when` has held"},
};
const Fields STEP_FIELDS = FIELDS_OF(FIELDS);

static const Field KEYS[] = {
    {"when", FIELD_TEXT, .help = "it waits until this first holds, from `at` on", .placeholder = "condition"},
    {"who", FIELD_TEXT, .help = "whom it is done to, and whom `when` is about unless it says", .placeholder = "name"},
};
const Fields STEP_KEYS = FIELDS_OF(KEYS);

static void read_step(const ScenarioReader *reader, const YamlNode *node)
{
    Scenario *scenario = reader->scenario;
    const YamlNode *who = yaml_find(node, "who");
    const YamlNode *when = yaml_find(node, "when");
    Act *act = arena_alloc(reader->arena, 1, sizeof *act);
    Step step = {act, who ? cast_read_name(reader, who) : cast_only_actors(scenario), .has_trigger = when != NULL};
    if (who && step.group == NO_GROUP)
        return;

    KeyNames other_keys = {0};
    key_names_add_fields(&other_keys, STEP_FIELDS);
    key_names_add_fields(&other_keys, STEP_KEYS);
    act_read(reader, node, reader->vocabulary->steps, step.group, other_keys, act);
    if (node->kind == NODE_MAPPING)
        reader_pick_fields(reader, node, STEP_FIELDS, &step);
    if (when)
        claim_read(reader, when, step.group, &step.trigger);
    if (scenario->duration_s > 0.0f && step.at_s + step.after_s >= scenario->duration_s)
        diagnostics_error(reader->diagnostics, node->at,
                          "this is due at %gs, but the run ends at %gs; make it sooner, or raise 'duration'",
                          (double)(step.at_s + step.after_s), (double)scenario->duration_s);
    ARRAY_PUSH(&scenario->steps, step);
}

/* An actor's `blackboard` is short for a step that sets those keys at the start. */
static void read_first_keys(const ScenarioReader *reader, const YamlNode *actor)
{
    const YamlNode *keys = yaml_find(actor, "blackboard");
    if (!keys)
        return;
    YamlNode step = {.kind = NODE_MAPPING, .at = keys->at};
    yaml_append(&step, "who", &(YamlNode){.at = actor->key_at, .text = actor->key}, reader->arena);
    yaml_append(&step, "set", keys, reader->arena);
    read_step(reader, &step);
}

void steps_read(const ScenarioReader *reader, const YamlNode *root)
{
    const YamlNode *actors = yaml_find(root, "actors");
    for (const YamlNode *actor = actors ? actors->children : NULL; actor; actor = actor->next)
        read_first_keys(reader, actor);

    const YamlNode *section = yaml_find(root, "steps");
    if (!section || !yaml_expect(section, NODE_LIST, "steps", reader->diagnostics))
        return;
    for (const YamlNode *node = section->children; node; node = node->next)
        read_step(reader, node);
}

/* A player is there from the start, unless its script joins before it leaves. */
static bool starts_present(const ScriptedPlayer *player)
{
    for (const Act *act = player->script; act < player->script + player->act_count; act++) {
        if (act->verb->presence == PRESENCE_BEGINS || act->verb->presence == PRESENCE_ENDS)
            return act->verb->presence == PRESENCE_ENDS;
    }
    return true;
}

static void check_presence(const ScenarioReader *reader, const ScriptedPlayer *player)
{
    bool is_present = player->starts_present;
    for (const Act *act = player->script; act < player->script + player->act_count; act++) {
        Presence presence = act->verb->presence;
        if (presence == PRESENCE_BEGINS && is_present)
            diagnostics_error(reader->diagnostics, act->quote.at,
                              "the player is in the world already; put 'leave' before this");
        else if ((presence == PRESENCE_NEEDED || presence == PRESENCE_ENDS) && !is_present)
            diagnostics_error(reader->diagnostics, act->quote.at,
                              "the player is not in the world at this point; put 'join' before this");
        is_present = presence == PRESENCE_BEGINS || (is_present && presence != PRESENCE_ENDS);
    }
}

static void read_script(const ScenarioReader *reader, const YamlNode *script, ScriptedPlayer *player)
{
    if (script && yaml_expect(script, NODE_LIST, "a script", reader->diagnostics)) {
        Act *acts = arena_alloc(reader->arena, yaml_count(script), sizeof *acts);
        player->script = acts;
        for (const YamlNode *node = script->children; node; node = node->next) {
            Act *act = &acts[player->act_count];
            act_read(reader, node, reader->vocabulary->players, player->group, (KeyNames){0}, act);
            player->act_count += act->verb != NULL;
        }
    }
    player->starts_present = starts_present(player);
    check_presence(reader, player);
}

void scripts_read(const ScenarioReader *reader, const YamlNode *section)
{
    uint32_t number = 0;
    for (const YamlNode *node = section ? section->children : NULL; node; node = node->next)
        read_script(reader, yaml_find(node, "script"), &reader->scenario->players.items[number++]);
}
