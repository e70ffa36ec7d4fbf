/* What a world file says about its level: the `level:` section, and a section for each kind of place. */
#pragma once

#include "config/sections.h"

/* The keys of one of `level: {sizes: ...}`, for docs. */
extern const Fields SIZE_FIELDS;

void level_section_read(const Loader *loader, const YamlNode *root);

/* After the command line has had its say, since a size takes what it leaves out from the default agent. */
void level_sizes_read(const Loader *loader, const YamlNode *root);

void places_read(const Loader *loader, const YamlNode *root);
