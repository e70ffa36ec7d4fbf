/* An archetype's `intents` and `persona`. characters_read, in sections.h, reads both. */
#pragma once

#include "ai/character.h"
#include "config/sections.h"

/* The names of keys and events. An argument's key, and an intent's own event, are the prefix and its name. */
#define INTENT_NAME "intent"
#define INTENT_PREFIX "intent_"
#define SPEAKER_KEY "speaker"
#define SPOKEN_TO_EVENT "spoken_to"

/* In a world. Each is a key, besides the two above. */
enum { MAX_ARGUMENT_NAMES = 126 };

extern const Fields PERSONA_FIELDS, PERSONA_LISTS, INTENT_FIELDS, INTENT_ARGUMENT_FIELDS;

/* Fills in the intents, but for their keys, events and places. Those with errors are left out. `section` may be NULL.
 */
void intents_read(const YamlNode *section, Character *character, Arena *arena, Diagnostics *diagnostics);

/* The keys that intents and talk write, each once, in the arena. They are declared before any archetype is read. */
KeyList character_keys_read(const Loader *loader);

/* Whether any of its archetypes has one. */
bool content_has_persona(const Content *content);

/* In the arena. */
const char *intent_prefixed(const char *name, Arena *arena);
