#include "config/scenario/reader.h"

static const Field FIELDS[] = {
    {"file", FIELD_TEXT, offsetof(RecordingChoice, file), NULL, 0, 0, "a recording or a checkpoint",
     .is_required = true},
    {"tick", FIELD_U64, offsetof(RecordingChoice, tick), NULL, 0, 0, "where to start; its first if left out"},
};
const Fields RECORDING_FIELDS = FIELDS_OF(FIELDS);

static const Field KEYS[] = {
    {"cast", FIELD_TEXT, .help = "names for NPCs and avatars, each with the id that it has there",
     .placeholder = "mapping"},
};
const Fields RECORDING_KEYS = FIELDS_OF(KEYS);

bool source_has_recording(const ScenarioSource *source)
{
    return yaml_find(source->root, "recording") != NULL;
}

bool source_read_recording(const ScenarioSource *source, Bundle *bundle, RecordingChoice *choice,
                           Diagnostics *diagnostics)
{
    const YamlNode *node = yaml_find(source->root, "recording");
    KeyNames others = {0};
    key_names_add_fields(&others, RECORDING_KEYS);
    *choice = (RecordingChoice){.tick = TICK_NEVER, .at = node->at};
    if (!yaml_read_fields(node, "recording", RECORDING_FIELDS, others.items, choice, diagnostics))
        return false;
    choice->file = bundle_resolve(bundle, yaml_find(node, "file")->at.file, choice->file);
    return true;
}

void origin_shape_request(const ScenarioReader *reader, const YamlNode *own_settings, ContentRequest *request)
{
    const ContentRequest *recorded = reader->scenario->origin->request;
    bool has_own_world = reader->scenario->world_name != NULL;
    Override *overrides = arena_alloc(reader->arena, recorded->override_count, sizeof *overrides);
    for (const Override *override = recorded->overrides; override < recorded->overrides + recorded->override_count;
         override++) {
        bool is_setting = fields_find(SETTINGS_FIELDS, override->field->name) == override->field;
        if (is_setting ? !yaml_find(own_settings, override->field->name) : !has_own_world)
            overrides[request->override_count++] = *override;
    }
    request->overrides = overrides;
    if (has_own_world)
        return;
    request->level_path = recorded->level_path;
    request->npc_count = recorded->npc_count;
}

static void add_member(const ScenarioReader *reader, const YamlNode *node)
{
    static const Field ID = {"id", FIELD_U64};
    Scenario *scenario = reader->scenario;
    const ScenarioOrigin *origin = scenario->origin;
    uint64_t number = 0;
    Problem problem;
    if (!yaml_expect(node, NODE_SCALAR, node->key, reader->diagnostics))
        return;

    EntityId id = field_parse(&ID, node->text, &number, &problem) ? entity_of_public_id(number) : NOBODY;
    if (!entities_exists(&origin->world->entities, id)) {
        diagnostics_error(
            reader->diagnostics, node->at,
            "nobody has the id '%s' at tick %llu of the recording; npcd replay --until %llu --agents lists them",
            node->text, (unsigned long long)world_tick(origin->world), (unsigned long long)world_tick(origin->world));
        return;
    }

    const char *archetype_name = origin->content->archetypes.items[origin->world->entities.archetype[id.slot]];
    uint16_t archetype = names_find(&scenario->content->archetypes, archetype_name);
    if (archetype == NAME_UNKNOWN)
        diagnostics_error(reader->diagnostics, node->at,
                          "in the recording this is a %s, and the world has no such archetype now; choose another",
                          archetype_name);
    else if (cast_find(scenario, node->key) != NO_GROUP)
        diagnostics_error(reader->diagnostics, node->key_at,
                          "'%s' is also an actor's or a player's name; rename one of them", node->key);
    else
        ARRAY_PUSH(&scenario->groups, ((Group){node->key, GROUP_RECORDED, archetype, .size = 1, .id = id}));
}

void origin_read_cast(const ScenarioReader *reader, const YamlNode *cast)
{
    if (!cast || !yaml_expect(cast, NODE_MAPPING, "cast", reader->diagnostics))
        return;
    for (const YamlNode *node = cast->children; node; node = node->next)
        add_member(reader, node);
}
