/* The scenarios in a file, found and named but not yet checked. */
#pragma once

#include "config/bundle.h"
#include "config/yaml.h"

typedef struct {
    const char *name;
    Location at;
    const YamlNode *root; /* with what it shares with the others in its file */
} ScenarioSource;

/* All zero is empty. */
typedef struct {
    Arena arena;
    ARRAY_OF(ScenarioSource) sources;
} ScenarioFile;

/* A world, or YAML for some other program, holds no scenarios, and that is no error. */
bool scenario_file_read(ScenarioFile *file, const char *path, Bundle *bundle, Diagnostics *diagnostics);
void scenario_file_release(ScenarioFile *file);

/* Whether a file has a scenario's key, in any letter case. `name` does not count, as much other YAML has it too. */
bool scenario_keys_are_in(const YamlNode *root);
