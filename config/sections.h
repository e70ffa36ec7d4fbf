/* The readers of a world file's sections. Each takes NULL for a section that is absent. Private to config/. */
#pragma once

#include "config/content.h"
#include "config/yaml.h"

typedef struct {
    Content *content;
    const char *world_path;
    Bundle *bundle;
    Diagnostics *diagnostics;
} Loader;

/* Fetches a YAML or XML file that was named at `at`, and refuses one that is too large to be meant. */
bool loader_fetch(const Loader *loader, const char *path, Location at, Bytes *bytes);

void archetypes_read(const Loader *loader, const YamlNode *section);
void spawns_read(const Loader *loader, const YamlNode *section);

/* An archetype's `brain`, `steering` and `blackboard`. The node's key is the archetype's name. */
void brain_read(const Loader *loader, const YamlNode *node, BrainDef *brain);

/* An archetype's `steering`, which is not NULL. The result is in the content's arena. */
const struct Steering *steering_read(const Loader *loader, const YamlNode *node);

/* The parts of the sections that need the level. */
void archetypes_bind(Content *content, const Level *level, Diagnostics *diagnostics);
void spawn_bind(SpawnDef *spawn, Content *content, const Level *level, const Binder *binder, Diagnostics *diagnostics);
