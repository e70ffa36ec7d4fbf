/* The `influence:` section of a world. */
#pragma once

#include "config/sections.h"

/* Once the archetypes have been read. Takes NULL for a section that is absent. */
void layers_read(const Loader *loader, const YamlNode *section);
