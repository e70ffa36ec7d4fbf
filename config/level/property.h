/* Builds the YAML that a node's custom properties stand for, so that one reader checks places however they came. */
#pragma once

#include "config/yaml.h"
#include "world/core/vec.h"

/* Each is new, in the arena. */
YamlNode *property_text(const char *text, Arena *arena);
YamlNode *property_number(double number, Arena *arena);
YamlNode *property_point(Vec3 point, Arena *arena);

/* Puts a node at the front of a mapping's or a list's children. The key is not copied, and is NULL in a list. */
void property_prepend(const YamlNode **first, const char *key, YamlNode *node);

/* A copy, but for its text, of a node and all under it, that reports errors at `at`. */
YamlNode *property_copy(const YamlNode *node, Location at, Arena *arena);
