/* The `squads` and `tokens` sections. */
#pragma once

#include "config/sections.h"

extern const Fields SQUAD_FIELDS, SIGHTINGS_FIELDS, ROLE_FIELDS, TOKEN_FIELDS;

/* Each takes NULL for a section that is absent. The first must come after the archetypes and the spawns. */
void squads_read(const Loader *loader, const YamlNode *section);
void tokens_read(const Loader *loader, const YamlNode *section);
