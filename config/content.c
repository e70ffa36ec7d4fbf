#include "config/content.h"

#include "config/combat/combat.h"
#include "config/level/place.h"
#include "config/level/section.h"
#include "config/lint/lint.h"
#include "config/lua/scripts.h"
#include "config/replicated.h"
#include "config/tactics/layers.h"
#include "config/tactics/squads.h"

#include <string.h>

enum { MAX_TEXT_FILE_MB = 16 };

static const char *const SECTIONS[] = {
    "level",     "settings", "constants",      "blackboard", "machines", "utilities", "goap",    "htn",
    "schedules", "venues",   "factions",       "archetypes", "spawns",   "silence",   "weapons", "items",
    "pickups",   "usables",  "trigger_events", "influence",  "queries",  "squads",    "tokens",  "scripts"};

bool loader_fetch(const Loader *loader, const char *path, Location at, Bytes *bytes)
{
    Problem problem;
    if (!bundle_get(loader->bundle, path, bytes, &problem))
        return diagnostics_error(loader->diagnostics, at, "cannot read %s: %s; check the path",
                                 at.line                      ? path
                                 : path == loader->world_path ? "the world file"
                                                              : "it",
                                 problem.text);
    if (bytes->size > (size_t)MAX_TEXT_FILE_MB << 20)
        return diagnostics_error(loader->diagnostics, at, "%s is over %d MB; is it the right file?", path,
                                 MAX_TEXT_FILE_MB);
    return true;
}

static void apply_overrides(const ContentRequest *request, Content *content)
{
    for (const Override *override = request->overrides; override < request->overrides + request->override_count;
         override++) {
        bool is_setting = fields_find(SETTINGS_FIELDS, override->field->name) == override->field;
        void *target = is_setting ? (void *)&content->settings : (void *)&content->level;
        Problem problem;
        bool is_valid = field_parse(override->field, override->text, target, &problem);
        assert(is_valid);
    }
}

const char *world_section_name(uint32_t index)
{
    if (index < COUNT_OF(SECTIONS))
        return SECTIONS[index];
    return index - COUNT_OF(SECTIONS) < PLACE_KIND_COUNT ? PLACE_SYNTAX[index - COUNT_OF(SECTIONS)].section : NULL;
}

static void check_sections(const YamlNode *root, Diagnostics *diagnostics)
{
    const char *known[COUNT_OF(SECTIONS) + PLACE_KIND_COUNT + 1];
    for (uint32_t i = 0; i < COUNT_OF(known); i++)
        known[i] = world_section_name(i);
    yaml_read_fields(root, "a world", (Fields){0}, known, NULL, diagnostics);
}

/* A client sends an input for every tick, and they can arrive bunched. */
static void check_message_rate(const Loader *loader, const YamlNode *section)
{
    const Settings *settings = &loader->content->settings;
    const YamlNode *given = yaml_find(section, "max_message_rate");
    uint32_t least = settings->tick_rate + settings->tick_rate / 2;
    if (settings->max_message_rate < least)
        diagnostics_error(
            loader->diagnostics, given ? given->at : (Location){.file = "npcd"},
            "a max_message_rate of %u would kick honest players at a tick_rate of %u; make it at least %u",
            settings->max_message_rate, settings->tick_rate, least);
}

static void check_match_outcome(const Loader *loader, const YamlNode *section)
{
    const char *name = loader->content->settings.match_outcome;
    if (!name)
        return;
    const YamlNode *given = yaml_find(section, "match_outcome");
    Location at = given ? given->at : (Location){.file = "npcd"};
    Key *key = schema_find(&loader->content->ai.schema, name);
    if (!key || key->scope != SCOPE_WORLD || key->initial.type != VALUE_TEXT)
        diagnostics_error(loader->diagnostics, at,
                          "match_outcome must name a text key of the world's; under blackboard, declare "
                          "%s: {type: text, scope: world}",
                          name);
    else if (key->initial.text.length > 0)
        diagnostics_error(loader->diagnostics, at,
                          "every match would end at once, as '%s' does not start empty; take out its initial", name);
    else
        key->is_read = true;
}

static void read_world(const Loader *loader, const ContentRequest *request, const YamlNode *root)
{
    Content *content = loader->content;
    uint32_t errors_before = loader->diagnostics->error_count;
    check_sections(root, loader->diagnostics);
    if (root->kind != NODE_MAPPING && loader->diagnostics->error_count > 0)
        return;

    level_section_read(loader, root);
    content->is_level_sound = loader->diagnostics->error_count == errors_before;
    const YamlNode *settings = yaml_find(root, "settings");
    if (settings)
        yaml_read_fields(settings, "settings", SETTINGS_FIELDS, NULL, &content->settings, loader->diagnostics);
    apply_overrides(request, content);
    check_message_rate(loader, settings);

    errors_before = loader->diagnostics->error_count;
    level_sizes_read(loader, root);
    places_read(loader, root);
    content->is_level_sound &= loader->diagnostics->error_count == errors_before;

    content->root = root;
    content->silence = yaml_find(root, "silence");
    constants_read(loader, yaml_find(root, "constants"));
    blackboard_read(loader, yaml_find(root, "blackboard"), sensed_keys_read(loader, yaml_find(root, "archetypes")));
    check_match_outcome(loader, settings);
    scripts_load(loader, yaml_find(root, "scripts"));
    venues_read(loader, yaml_find(root, "venues"));
    named_brains_read(loader, root);
    items_read(loader, root);
    archetypes_read(loader, yaml_find(root, "archetypes"));
    factions_read(loader, yaml_find(root, "factions"));
    senses_read(loader);
    characters_read(loader);
    props_read(loader, root);
    layers_read(loader, yaml_find(root, "influence"));
    named_brains_check_unused(loader);
    queries_check_unused(loader, yaml_find(root, "queries"));
    replicated_check(&content->ai.schema, loader->diagnostics);
    spawns_read(loader, yaml_find(root, "spawns"));
    if (request->npc_count && content->npc_spawns.count > 0) {
        content->npc_count += *request->npc_count - content->npc_spawns.items[0].count;
        content->npc_spawns.items[0].count = *request->npc_count;
    }
    spawns_number_squads(content);
    squads_read(loader, yaml_find(root, "squads"));
    tokens_read(loader, yaml_find(root, "tokens"));
    observations_read(loader);
}

static void gather_ai(Content *content)
{
    AiDef *ai = &content->ai;
    ai->brains = content->brains.items;
    ai->archetypes = (NameList){content->archetypes.items, content->archetypes.count};
    ai->states = (NameList){content->states.items, content->states.count};
    ai->events = (NameList){content->events.items, content->events.count};
    ai->squads = (NameList){content->squads.items, content->squads.count};
    ai->plan_budget = content->has_goap ? content->settings.plan_budget : 0;
    ai->query_budget = content->used_queries.count > 0 ? content->settings.query_budget : 0;
    ai->sensing.ray_budget = content->settings.sense_budget;
    for (CueKind cue = 0; cue < CUE_KIND_COUNT; cue++)
        ai->sensing.events[cue] = names_find(&content->events, CUE_EVENT_NAMES[cue]);
}

static void gather_combat(Content *content)
{
    CombatRules *combat = &content->combat;
    combat->items = content->item_rules.items;
    combat->item_count = content->item_rules.count;
    combat->action_names = content->actions.items;
    combat->action_count = content->actions.count;
    combat->lines = content->lines.items;
    combat->line_count = content->lines.count;
    combat->max_dropped_items = combat->item_count > 0 ? content->settings.max_dropped_items : 0;
    combat->has_friendly_fire = content->settings.has_friendly_fire;
}

Content *content_create(void)
{
    Content *content = memory_alloc(1, sizeof *content);
    fields_set_initial(SETTINGS_FIELDS, &content->settings);
    fields_set_initial(LEVEL_FIELDS, &content->level);
    ARRAY_PUSH(&content->states, "idle");
    ARRAY_PUSH(&content->squads, "");
    for (DeedKind kind = 0; kind < DEED_PLAY; kind++)
        ARRAY_PUSH(&content->actions, DEED_NAMES[kind]);
    return content;
}

Content *content_load(const ContentRequest *request, Bundle *bundle, Diagnostics *diagnostics)
{
    Content *content = content_create();
    content->level.path = request->level_path;
    content->is_linted = request->is_linted;

    uint32_t errors_before = diagnostics->error_count;
    Loader loader = {content, request->world_path, bundle, diagnostics};
    Bytes bytes;
    if (request->root) {
        read_world(&loader, request, request->root);
    } else if (loader_fetch(&loader, request->world_path, (Location){.file = request->world_path}, &bytes)) {
        const YamlNode *root = yaml_read(request->world_path, bytes, &content->arena, diagnostics);
        if (root)
            read_world(&loader, request, root);
    }
    gather_ai(content);
    gather_combat(content);
    if (request->is_linted && diagnostics->error_count == errors_before)
        lint_world(content, true, diagnostics);
    if (diagnostics->error_count == errors_before || request->keeps_broken)
        return content;
    content_destroy(content);
    return NULL;
}

void content_destroy(Content *content)
{
    if (!content)
        return;
    free(content->archetypes.items);
    free(content->bodies.items);
    free(content->brains.items);
    free(content->states.items);
    free(content->events.items);
    free(content->actions.items);
    free(content->lines.items);
    free(content->items.items);
    free(content->item_rules.items);
    free(content->squads.items);
    free(content->constants.items);
    free(content->script_mentions.items);
    free(content->programs.items);
    free(content->tree_files.items);
    free(content->named_brains.items);
    free(content->used_queries.items);
    free(content->npc_spawns.items);
    free(content->player_spawns.items);
    places_release(&content->level.places);
    arena_release(&content->arena);
    free(content);
}
