#include "config/characters.h"

#include "config/suggest.h"
#include "world/core/utf8.h"

#include <string.h>

enum { MAX_PROMPT_BYTES = 16384, MAX_KNOWN_KEYS = 32 };

static const Field PERSONA_KEYS[] = {
    {"prompt", FIELD_TEXT, offsetof(Persona, prompt), NULL, 0, 0, "who it is and how it talks, addressed to the model",
     .is_required = true},
    {"range", FIELD_REAL, offsetof(Persona, range_m), "5", 0.1, 1000, "how near a player must be to talk, in metres"},
    {"max_line_length", FIELD_COUNT, offsetof(Persona, max_line_length), "160", 10, MAX_TEXT_BYTES,
     "in characters; a longer line of the model's is cut after a sentence or a word"},
    {"fallback_intent", FIELD_TEXT, offsetof(Persona, fallback_intent), NULL, 0, 0,
     "one of its intents, with no arguments, that goes with a fallback line"},
};
const Fields PERSONA_FIELDS = FIELDS_OF(PERSONA_KEYS);

static const Field LISTS[] = {
    {"fallback_lines", FIELD_TEXT, .help = "it says one of these when there is no good reply in time",
     .placeholder = "a list", .is_required = true},
    {"refused_words", FIELD_TEXT, .help = "a reply with one of these words or phrases, in any case, is not used",
     .placeholder = "a list"},
    {"knows", FIELD_TEXT, .help = "the declared keys whose values the model is told", .placeholder = "a list"},
};
const Fields PERSONA_LISTS = FIELDS_OF(LISTS);

/* NULL after an error. The designer may have declared it too, as to replicate it. */
static const Key *find_key(const Loader *loader, const char *name, IntentType type, Location at)
{
    const Key *key = schema_find(&loader->content->ai.schema, name);
    if (!key) {
        diagnostics_error(loader->diagnostics, at, "a world may have %d names of arguments; share some",
                          MAX_ARGUMENT_NAMES);
        return NULL;
    }
    if (key->scope == SCOPE_AGENT && !key->is_sensed && key->initial.type == intent_type_blank(type).type &&
        key->is_flag == (type == INTENT_BOOL))
        return key;
    diagnostics_error(loader->diagnostics, at,
                      "this needs each agent's key '%s' for the type %s, and line %u uses it for something else; "
                      "rename one of them",
                      name, INTENT_TYPE_NAMES[type], key->at.line);
    return NULL;
}

/* Noted among those that something outside the brains raises, so that `npcd check` does not miss a Raise. */
static uint16_t find_event(Content *content, const char *name)
{
    uint16_t event = names_find(&content->events, name);
    if (event < MAX_EVENTS)
        events_add(&content->prop_events, event);
    return event;
}

static void bind_places(void *subject, const Binder *binder)
{
    IntentParameter *parameter = subject;
    for (uint32_t i = 0; i < parameter->choice_count; i++) {
        Named found;
        if (binder->find(binder, parameter->choices[i], 1u << PLACE_MARKER, &found))
            parameter->places[i] = binder->places->of[PLACE_MARKER].items[found.number].volume.base;
    }
}

static void link_intent(const Loader *loader, const YamlNode *node, IntentDef *intent)
{
    Content *content = loader->content;
    Arena *arena = &content->arena;
    intent->event = find_event(content, intent_prefixed(intent->name, arena));
    for (uint32_t i = 0; i < intent->parameter_count; i++) {
        IntentParameter *parameter = &intent->parameters[i];
        const YamlNode *argument = yaml_find(yaml_find(node, "arguments"), parameter->name);
        parameter->key = find_key(loader, intent_prefixed(parameter->name, arena), parameter->type, argument->key_at);
        if (parameter->type == INTENT_PLACE) {
            parameter->places = arena_alloc(arena, parameter->choice_count, sizeof(Vec3));
            bindings_add(&content->bindings, arena, bind_places, parameter, yaml_find(argument, "choices")->at);
        }
    }
}

static void read_intents(const Loader *loader, const YamlNode *section, Character *character)
{
    intents_read(section, character, &loader->content->arena, loader->diagnostics);
    character->intent_key = find_key(loader, INTENT_NAME, INTENT_TEXT, section->key_at);
    character->intent_event = find_event(loader->content, INTENT_NAME);
    for (uint32_t i = 0; i < character->intent_count; i++)
        link_intent(loader, yaml_find(section, character->intents[i].name), &character->intents[i]);
}

/* Unlike names, these may have commas in them, so one text is a list of one. */
static const char *const *read_phrases(const Loader *loader, const YamlNode *node, uint32_t *count)
{
    const YamlNode *first = node->kind == NODE_SCALAR ? node : node->children;
    if (node->kind != NODE_SCALAR && !yaml_expect(node, NODE_LIST, node->key, loader->diagnostics))
        return NULL;

    const char **phrases = arena_alloc(&loader->content->arena, yaml_count(node) + 1, sizeof *phrases);
    for (const YamlNode *item = first; item; item = item == node ? NULL : item->next) {
        if (!yaml_expect(item, NODE_SCALAR, "a line or a phrase", loader->diagnostics))
            continue;
        char *phrase = arena_string(&loader->content->arena, item->text);
        size_t length = strlen(phrase);
        utf8_copy(phrase, length + 1, phrase);
        utf8_flatten(phrase);
        if (!phrase[0] || length > MAX_TEXT_BYTES)
            diagnostics_error(loader->diagnostics, item->at, "this has %zu bytes; write from 1 to %d", strlen(phrase),
                              MAX_TEXT_BYTES);
        phrases[(*count)++] = phrase;
    }
    return phrases;
}

static void read_known_keys(const Loader *loader, const YamlNode *node, Persona *persona)
{
    const Schema *schema = &loader->content->ai.schema;
    uint32_t count = 0;
    const char *const *names = yaml_read_words(node, &loader->content->arena, &count, loader->diagnostics);
    const Key **keys = arena_alloc(&loader->content->arena, count, sizeof(const Key *));
    if (count > MAX_KNOWN_KEYS)
        diagnostics_error(loader->diagnostics, node->at, "a persona may know %d keys; name fewer", MAX_KNOWN_KEYS);
    for (uint32_t i = 0; names && i < count; i++) {
        keys[persona->known_key_count] = schema_find(schema, names[i]);
        if (keys[persona->known_key_count]) {
            persona->known_key_count++;
            continue;
        }
        Suggestion suggestion = {.unknown = names[i]};
        for (uint32_t j = 0; j < schema->count; j++)
            suggestion_offer(&suggestion, schema->keys[j].name);
        diagnostics_error(loader->diagnostics, node->at, "no key '%s' is declared; %s", names[i],
                          suggestion.best[0] ? suggestion_advice(&suggestion) : "add it to the world's blackboard");
    }
    persona->known_keys = keys;
}

static void check_fallback_intent(const Loader *loader, const YamlNode *node, const Character *character)
{
    const IntentDef *intent = character_find_intent(character, node->text);
    Suggestion suggestion = {.unknown = node->text};
    for (uint32_t i = 0; i < character->intent_count; i++)
        suggestion_offer(&suggestion, character->intents[i].name);
    if (!intent)
        diagnostics_error(loader->diagnostics, node->at, "this archetype has no intent '%s'; %s", node->text,
                          character->intent_count > 0 ? suggestion_advice(&suggestion) : "add it under 'intents'");
    else if (intent->parameter_count > 0)
        diagnostics_error(loader->diagnostics, node->at,
                          "'%s' takes arguments, and a fallback has none to give; name an intent without any",
                          node->text);
}

static const Persona *read_persona(const Loader *loader, const YamlNode *node, const Character *character)
{
    static const char *const OTHER_KEYS[] = {"fallback_lines", "refused_words", "knows", NULL};
    Diagnostics *diagnostics = loader->diagnostics;
    if (!yaml_expect(node, NODE_MAPPING, "a persona", diagnostics))
        return NULL;

    Persona *persona = arena_alloc(&loader->content->arena, 1, sizeof *persona);
    fields_set_initial(PERSONA_FIELDS, persona);
    yaml_read_fields(node, "a persona", PERSONA_FIELDS, OTHER_KEYS, persona, diagnostics);
    if (persona->prompt && strlen(persona->prompt) > MAX_PROMPT_BYTES)
        diagnostics_error(diagnostics, yaml_find(node, "prompt")->at, "a prompt may be %d bytes long; shorten it",
                          MAX_PROMPT_BYTES);
    if (persona->fallback_intent)
        check_fallback_intent(loader, yaml_find(node, "fallback_intent"), character);

    const YamlNode *lines = yaml_find(node, "fallback_lines");
    const YamlNode *refused = yaml_find(node, "refused_words");
    if (lines)
        persona->fallback_lines = read_phrases(loader, lines, &persona->fallback_line_count);
    if (!lines || (lines->kind == NODE_LIST && !lines->children))
        diagnostics_error(diagnostics, node->key_at,
                          "a persona needs something to say when the model does not answer; add 'fallback_lines'");
    if (refused)
        persona->refused_words = read_phrases(loader, refused, &persona->refused_word_count);
    read_known_keys(loader, yaml_find(node, "knows"), persona);

    persona->speaker_key = find_key(loader, SPEAKER_KEY, INTENT_ENTITY, node->key_at);
    persona->spoken_to_event = find_event(loader->content, SPOKEN_TO_EVENT);
    return persona;
}

void characters_read(const Loader *loader)
{
    Content *content = loader->content;
    for (uint32_t i = 0; i < content->brains.count; i++) {
        const YamlNode *node = yaml_find(content->archetype_section, content->archetypes.items[i]);
        const YamlNode *intents = yaml_find(node, "intents");
        const YamlNode *persona = yaml_find(node, "persona");
        if (!intents && !persona)
            continue;
        if (i == PLAYER_ARCHETYPE) {
            diagnostics_error(loader->diagnostics, (intents ? intents : persona)->key_at,
                              "players speak and decide for themselves; remove this");
            continue;
        }

        Character *character = arena_alloc(&content->arena, 1, sizeof *character);
        if (intents)
            read_intents(loader, intents, character);
        if (persona)
            character->persona = read_persona(loader, persona, character);
        content->brains.items[i].character = character;
        if (intents && !yaml_find(node, "brain"))
            diagnostics_warning(loader->diagnostics, intents->key_at,
                                "'%s' has no brain to carry out its intents; add 'brain'", node->key);
    }
}

bool content_has_persona(const Content *content)
{
    for (uint32_t i = 0; i < content->brains.count; i++) {
        const Character *character = content->brains.items[i].character;
        if (character && character->persona)
            return true;
    }
    return false;
}
