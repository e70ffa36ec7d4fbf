/*
 * `extends`: one definition starts from another of the same section.
 *
 * It works on the YAML, before anything is read from it, so every key is inherited without knowing of this. Mappings
 * are merged key by key, at every depth; a single value or a list replaces the parent's; and a blank or `~` takes the
 * parent's key away. Each node keeps its position, so a mistake is reported where it was written.
 */
#pragma once

#include "config/yaml.h"

/*
 * A copy of the mapping `section` in which each definition is whole, and has no `extends`. One whose parent is unknown,
 * or that would be its own ancestor, is reported and inherits nothing. `what` is for messages, as in "archetype".
 * `built_in` names a definition that may be extended even if it is not written, or is NULL.
 */
const YamlNode *extends_resolve(const YamlNode *section, const char *what, const char *built_in, Arena *arena,
                                Diagnostics *diagnostics);
