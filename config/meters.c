/* An archetype's `meters`, and their levels. */
#include "config/sections.h"
#include "config/suggest.h"

#include <string.h>

#define FASTEST_PER_S 1e5

/* The last two are here to be known, and to be described. */
static const Field FIELDS[] = {
    {"fill", FIELD_REAL, offsetof(MeterDef, fill_per_s), "60", 0, FASTEST_PER_S,
     "points a second, at a visibility of 1"},
    {"drain", FIELD_REAL, offsetof(MeterDef, drain_per_s), "15", 0, FASTEST_PER_S,
     "points a second, while it is not filling"},
    {"noise", FIELD_REAL, offsetof(MeterDef, at_least[CUE_NOISE]), "0", 0, (double)METER_FULL,
     "a noise raises it to this"},
    {"body", FIELD_REAL, offsetof(MeterDef, at_least[CUE_BODY]), "0", 0, (double)METER_FULL,
     "finding an ally's body raises it to this"},
    {"call", FIELD_REAL, offsetof(MeterDef, at_least[CUE_CALL]), "0", 0, (double)METER_FULL,
     "an ally's call raises it to this"},
    {"damage", FIELD_REAL, offsetof(MeterDef, at_least[CUE_DAMAGE]), "100", 0, (double)METER_FULL,
     "being hurt raises it to this"},
    {"after", FIELD_TEXT, .help = "it rises only while this earlier meter is full, or this level of one is held",
     .placeholder = "a name"},
    {"levels", FIELD_TEXT, .help = "names for marks on it, as `suspicious: 30`", .placeholder = "a mapping"},
};
const Fields METER_FIELDS = FIELDS_OF(FIELDS);

/* A level may be just the first of these. */
static const Field LEVEL_KEYS[] = {
    {"at", FIELD_REAL, offsetof(LevelOfMeter, at), NULL, 0.01, (double)METER_FULL,
     "it is reached when the meter gets to this", .is_required = true},
    {"until", FIELD_REAL, offsetof(LevelOfMeter, until), NULL, 0, (double)METER_FULL,
     "and held until the meter is down to this; if left out, until it is below `at`"},
};
const Fields METER_LEVEL_FIELDS = FIELDS_OF(LEVEL_KEYS);

static void read_level(const Loader *loader, const YamlNode *node, SensesDef *def)
{
    Diagnostics *diagnostics = loader->diagnostics;
    LevelOfMeter level = {schema_find(&loader->content->ai.schema, node->key), def->meter_count, .until = METER_FULL};
    Problem problem;
    if (node->kind != NODE_SCALAR)
        yaml_read_fields(node, "a level", METER_LEVEL_FIELDS, NULL, &level, diagnostics);
    else if (!field_parse(&LEVEL_KEYS[0], node->text, &level, &problem))
        diagnostics_error(diagnostics, node->at, "the level '%s' %s", node->key, problem.text);

    for (uint32_t i = 0; i < def->level_count; i++) {
        if (level.key && def->levels[i].key == level.key)
            diagnostics_error(diagnostics, node->key_at, "another meter has a level '%s'; rename one", node->key);
    }
    if (yaml_find(node, "until") && level.until > level.at)
        diagnostics_error(diagnostics, yaml_find(node, "until")->at, "`until` is above `at`; exchange them");
    else if (def->level_count == MAX_LEVELS)
        diagnostics_error(diagnostics, node->key_at, "an archetype's meters may have %d levels in all; use fewer",
                          MAX_LEVELS);
    else if (level.key)
        def->levels[def->level_count++] = level;
}

static void read_after(const YamlNode *after, const SensesDef *def, MeterDef *meter, Diagnostics *diagnostics)
{
    if (!yaml_expect(after, NODE_SCALAR, "after", diagnostics))
        return;
    Suggestion suggestion = {.unknown = after->text};
    for (uint32_t i = 0; i < def->meter_count; i++) {
        suggestion_offer(&suggestion, def->meters[i].key->name);
        if (strcmp(def->meters[i].key->name, after->text) == 0)
            meter->after_meters = (uint8_t)(1u << i);
    }
    for (uint32_t i = 0; i < def->level_count; i++) {
        suggestion_offer(&suggestion, def->levels[i].key->name);
        if (strcmp(def->levels[i].key->name, after->text) == 0)
            meter->after_levels = (uint16_t)(1u << i);
    }
    if (!meter->after_meters && !meter->after_levels)
        diagnostics_error(diagnostics, after->at, "no earlier meter or level is called '%s'; %s", after->text,
                          suggestion_advice(&suggestion));
}

static void read_meter(const Loader *loader, const YamlNode *node, SensesDef *def)
{
    static const char *const OTHER_KEYS[] = {"after", "levels", NULL};
    Fields parsed = {FIELDS, COUNT_OF(FIELDS) - 2};
    MeterDef meter = {schema_find(&loader->content->ai.schema, node->key)};
    fields_set_initial(parsed, &meter);
    yaml_read_fields(node, "a meter", parsed, OTHER_KEYS, &meter, loader->diagnostics);
    if (yaml_find(node, "after"))
        read_after(yaml_find(node, "after"), def, &meter, loader->diagnostics);
    if (!meter.key)
        return;

    const YamlNode *levels = yaml_find(node, "levels");
    if (levels && yaml_expect(levels, NODE_MAPPING, "levels", loader->diagnostics)) {
        for (const YamlNode *level = levels->children; level; level = level->next)
            read_level(loader, level, def);
    }
    def->meters[def->meter_count++] = meter;
}

void meters_read(const Loader *loader, const YamlNode *section, SensesDef *def)
{
    if (!section || !yaml_expect(section, NODE_MAPPING, "meters", loader->diagnostics))
        return;
    for (const YamlNode *node = section->children; node; node = node->next) {
        if (def->meter_count == MAX_METERS)
            diagnostics_error(loader->diagnostics, node->key_at, "an archetype may have %d meters; use fewer",
                              MAX_METERS);
        else
            read_meter(loader, node, def);
    }
}
