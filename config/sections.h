/* The readers of a world file's sections. Each takes NULL for a section that is absent. */
#pragma once

#include "config/content.h"
#include "config/xml.h"
#include "config/yaml.h"

typedef struct {
    Content *content;
    const char *world_path;
    Bundle *bundle;
    Diagnostics *diagnostics;
} Loader;

/* Fetches a YAML or XML file that was named at `at`, and refuses one that is too large to be meant. */
bool loader_fetch(const Loader *loader, const char *path, Location at, Bytes *bytes);

void constants_read(const Loader *loader, const YamlNode *section);
void archetypes_read(const Loader *loader, const YamlNode *section);
void factions_read(const Loader *loader, const YamlNode *section);
void venues_read(const Loader *loader, const YamlNode *section);
void spawns_read(const Loader *loader, const YamlNode *section);

/* Once the spawns' counts are final. */
void spawns_number_squads(Content *content);

typedef struct {
    Key *items;
    uint32_t count;
} KeyList;

/* The keys that the archetypes' senses write, in the arena, starting with those of SensedKey. None if none has senses.
 */
KeyList sensed_keys_read(const Loader *loader, const YamlNode *archetypes);
void blackboard_read(const Loader *loader, const YamlNode *section, KeyList sensed);

/* The first key of an archetype that gives it senses, or NULL. */
const YamlNode *senses_find(const YamlNode *archetype);

/* Once the archetypes and their brains have been read. */
void senses_read(const Loader *loader);
void characters_read(const Loader *loader);
void observations_read(const Loader *loader);
void meters_read(const Loader *loader, const YamlNode *section, SensesDef *def);

/* The machines and the other kinds of brain that are written in YAML, from the whole world. */
void named_brains_read(const Loader *loader, const YamlNode *root);

/* Builds those that nothing runs, for the sake of their errors. */
void named_brains_check_unused(const Loader *loader);
void queries_check_unused(const Loader *loader, const YamlNode *section);

/* The node is the archetype's. The second is for one that names a brain: that, with any cheaper ones beside it. */
void detail_read(const Loader *loader, const YamlNode *archetype, DetailRules *rules);
XmlElement *detail_brain_node(const Loader *loader, const YamlNode *archetype);

/* An archetype's `brain`, `steering` and `blackboard`. The node's key is the archetype's name. */
void brain_read(const Loader *loader, const YamlNode *node, BrainDef *brain);

/* An archetype's `blackboard`, which is not NULL: the declared keys as its agents start with them, in the arena. */
const uint8_t *first_values_read(const Loader *loader, const YamlNode *node);

/* Marks the keys that it gives a time. Archetypes share brains, so this is done for all before any brain is built. */
void first_values_note_times(const Loader *loader, const YamlNode *node);

/* An archetype's `steering`, which is not NULL. The result is in the content's arena. */
const struct Steering *steering_read(const Loader *loader, const YamlNode *node);

/* The parts of the sections that need the level. */
void archetypes_bind(Content *content, const Level *level, Diagnostics *diagnostics);
void factions_bind(const Content *content, const Level *level, Diagnostics *diagnostics);
void spawn_bind(SpawnDef *spawn, Content *content, const Level *level, const Binder *binder, Diagnostics *diagnostics);
