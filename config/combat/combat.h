/* The sections of a world file that define weapons, items, pickups, usables and the events of triggers. */
#pragma once

#include "config/sections.h"

#define LONGEST_COMBAT_S 86400
#define MOST_HEALTH 1e9

/* `weapons` and `items`, which share one list of names. They come before archetypes, which name them. */
void items_read(const Loader *loader, const YamlNode *root);

/* An archetype's `weapon`, `carries` and `drops`. */
void equipment_read(const Loader *loader, const YamlNode *archetype, Fighter *fighter);

/* `pickups`, `usables` and `trigger_events`. They come after archetypes. */
void props_read(const Loader *loader, const YamlNode *root);

/* The item that a scalar names, plus 1. It is 0 for a NULL node, and after an error. */
uint16_t item_read(const Loader *loader, const YamlNode *name);

/* The same for an event, which is added to those that the world raises. */
uint16_t raised_event_read(const Loader *loader, const YamlNode *name);

/* The rows of a table of fields for an Effect, given its offset and that of a `const char *` for the event's name. */
/* clang-format off */
#define EFFECT_FIELDS(effect, name) \
    {"duration", FIELD_DURATION, (effect) + offsetof(Effect, duration_s), "500ms", 0, LONGEST_COMBAT_S, "how long using it takes"}, \
    {"heals", FIELD_REAL, (effect) + offsetof(Effect, heals), "0", 0, MOST_HEALTH, "the health that it gives its user"}, \
    {"noise", FIELD_REAL, (effect) + offsetof(Effect, noise_m), "0", 0, 1000, "how far its use is heard, in metres"}, \
    {"raises", FIELD_TEXT, (name), NULL, 0, 0, "an event that its use sends to everyone"}
/* clang-format on */
