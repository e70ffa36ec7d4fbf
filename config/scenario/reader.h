/* The readers of a scenario's parts. Each takes NULL for a section that is absent. Private to config/scenario/. */
#pragma once

#include "config/scenario/scenario.h"

enum { MAX_KEY_NAMES = 48 };

typedef struct {
    Scenario *scenario;
    const Vocabulary *vocabulary;
    Bundle *bundle;
    Arena *arena; /* the scenario's */
    Diagnostics *diagnostics;
} ScenarioReader;

/* For the `other_keys` of yaml_read_fields. All zero is empty. */
typedef struct {
    const char *items[MAX_KEY_NAMES + 1];
    uint32_t count;
} KeyNames;

void key_names_add(KeyNames *names, const char *name);
void key_names_add_fields(KeyNames *names, Fields fields);

/* Sets the fields that a mapping names, and says nothing of its other keys. */
bool reader_pick_fields(const ScenarioReader *reader, const YamlNode *mapping, Fields fields, void *target);

/* The node on one line, less the entry called `without`, which may be NULL. */
Quote reader_quote(const ScenarioReader *reader, const YamlNode *node, const char *without);

/* The world that the scenario describes, with a spawn for each of its actors and players after any others. */
Content *stage_load(const ScenarioReader *reader, const YamlNode *root);

/* Replaces `rows` or `field` with a file in the bundle. Returns its path, or NULL if the level is not written inline.
 */
const char *inline_level_read(const ScenarioReader *reader, const YamlNode **level);

/* For a scenario with an origin: the flags and variables of the server that was recorded, and the recording's cast. */
void origin_shape_request(const ScenarioReader *reader, const YamlNode *own_settings, ContentRequest *request);
void origin_read_cast(const ScenarioReader *reader, const YamlNode *cast);

void cast_read(const ScenarioReader *reader, const YamlNode *root);
uint32_t cast_find(const Scenario *scenario, const char *name);

/* Whether a script or a recording may spawn more of it than its size, which is then at least 1. */
bool cast_may_grow(const Scenario *scenario, const Group *group);

/* The group that a node names. NO_GROUP after an error. */
uint32_t cast_read_name(const ScenarioReader *reader, const YamlNode *node);

/* Reports that a name stands for nobody. Always returns false. */
bool cast_report_empty(const ScenarioReader *reader, const Group *group, Location at);

/* The actors who are the only NPCs that there are, or else NO_GROUP. */
uint32_t cast_only_actors(const Scenario *scenario);

/* An expression about one of a group, or with NO_GROUP about anyone. NULL after an error. */
const struct Question *question_read(const ScenarioReader *reader, const YamlNode *node, uint32_t group);

/* Whether an expression about one of this archetype could read such a key. */
bool question_has_key(const ScenarioReader *reader, uint16_t archetype, const char *name);

/* A mapping of keys to values. With NO_GROUP they must be the world's. NULL after an error. */
const struct Assignment *assignments_read(const ScenarioReader *reader, const YamlNode *node, uint32_t group);

/* The first entry of a mapping that says whom it is about, or NULL. */
const YamlNode *subject_find(const YamlNode *mapping);

/* Leaves *subject as it is if the mapping names nobody, and then its group must be set already. */
bool subject_read(const ScenarioReader *reader, const YamlNode *mapping, Subject *subject);

/* From an expression, or from a mapping's `state` and `that`. The claim's subject has been read. */
bool condition_read(const ScenarioReader *reader, const YamlNode *node, Claim *claim);

/* A trigger: an expression about any of `group`, or a mapping with a condition and perhaps a subject of its own. */
bool claim_read(const ScenarioReader *reader, const YamlNode *node, uint32_t group, Claim *claim);

/*
 * A verb, its argument and its options. `group` is whom it concerns, or NO_GROUP, and `other_keys` are the caller's.
 * *act must stay where it is until the level has been bound.
 */
bool act_read(const ScenarioReader *reader, const YamlNode *node, const Verbs *verbs, uint32_t group,
              KeyNames other_keys, Act *act);

void steps_read(const ScenarioReader *reader, const YamlNode *root);
void scripts_read(const ScenarioReader *reader, const YamlNode *section);
void expectations_read(const ScenarioReader *reader, const YamlNode *section);
