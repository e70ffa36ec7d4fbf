/* An archetype's `intents`, and the keys that they need. */
#include "config/brain/lexer.h"
#include "config/characters.h"
#include "config/extends.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = MAX_NAME_LENGTH - (sizeof INTENT_PREFIX - 1), MAX_CHARACTER_KEYS = MAX_ARGUMENT_NAMES + 2 };

/* In each table the last is here to be known, and to be described. */
static const Field INTENT_KEYS[] = {
    {"description", FIELD_TEXT, offsetof(IntentDef, description), NULL, 0, 0,
     "what it does and when to choose it, for a model to read"},
    {"arguments", FIELD_TEXT, .help = "each with its type, or with the keys below", .placeholder = "a mapping"},
};
const Fields INTENT_FIELDS = FIELDS_OF(INTENT_KEYS);

static const Field ARGUMENT_KEYS[] = {
    {"type", FIELD_CHOICE, offsetof(IntentParameter, type), NULL, 0, 0,
     "bool, integer, number, text (up to 63 bytes), choice, entity, position or place", INTENT_TYPE_NAMES,
     .is_required = true},
    {"description", FIELD_TEXT, offsetof(IntentParameter, description), NULL, 0, 0, "what it means, for a model"},
    {"min", FIELD_REAL, offsetof(IntentParameter, min), NULL, -1e7, 1e7,
     "the least that a number or an integer may be"},
    {"max", FIELD_REAL, offsetof(IntentParameter, max), NULL, -1e7, 1e7, "the most"},
    {"within", FIELD_REAL, offsetof(IntentParameter, within_m), "50", 0.1, 1e5,
     "how far from the NPC a position may be, in metres"},
    {"choices", FIELD_TEXT, .help = "the words of a choice, or the markers that a place may be",
     .placeholder = "a list"},
};
const Fields INTENT_ARGUMENT_FIELDS = FIELDS_OF(ARGUMENT_KEYS);

const char *intent_prefixed(const char *name, Arena *arena)
{
    char prefixed[MAX_NAME_LENGTH + 1];
    snprintf(prefixed, sizeof prefixed, INTENT_PREFIX "%s", name);
    return arena_string(arena, prefixed);
}

static bool check_name(const YamlNode *node, const char *what, Diagnostics *diagnostics)
{
    if (!lexer_is_name(node->key) || strlen(node->key) > LONGEST_NAME)
        return diagnostics_error(diagnostics, node->key_at,
                                 "an expression could not name the %s '%.60s'; use up to %d letters, digits and _",
                                 what, node->key, LONGEST_NAME);
    return true;
}

/* Each of these keys is needed by some types, or merely allowed, and means nothing to the rest. */
static bool check_keys_suit_type(const YamlNode *node, IntentType type, Diagnostics *diagnostics)
{
    static const struct {
        const char *key;
        uint32_t types;
        const char *example; /* NULL if it may be left out */
    } RULES[] = {
        {"min", 1 << INTENT_INTEGER | 1 << INTENT_NUMBER, "min: 0, max: 10"},
        {"max", 1 << INTENT_INTEGER | 1 << INTENT_NUMBER, "min: 0, max: 10"},
        {"choices", 1 << INTENT_CHOICE | 1 << INTENT_PLACE, "choices: [this, that]"},
        {"within", 1 << INTENT_POSITION, NULL},
    };
    const char *type_name = INTENT_TYPE_NAMES[type];
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        const YamlNode *given = yaml_find(node, RULES[i].key);
        bool suits = RULES[i].types >> type & 1;
        if (given && !suits)
            return diagnostics_error(diagnostics, given->key_at, "'%s' means nothing for the type %s; remove it",
                                     given->key, type_name);
        if (!given && suits && RULES[i].example)
            return diagnostics_error(diagnostics, node->at, "'%s' needs '%s'; write it as {type: %s, %s}", node->key,
                                     RULES[i].key, type_name, RULES[i].example);
    }
    return true;
}

static bool read_choices(const YamlNode *node, IntentParameter *parameter, Arena *arena, Diagnostics *diagnostics)
{
    parameter->choices = yaml_read_words(node, arena, &parameter->choice_count, diagnostics);
    if (!parameter->choices)
        return false;
    if (parameter->choice_count == 0 || parameter->choice_count > MAX_ARGUMENT_CHOICES)
        return diagnostics_error(diagnostics, node->at, "'choices' has %u names; give it from 1 to %d",
                                 parameter->choice_count, MAX_ARGUMENT_CHOICES);
    for (uint32_t i = 0; i < parameter->choice_count; i++) {
        if (strlen(parameter->choices[i]) > MAX_DECLARED_TEXT_BYTES)
            return diagnostics_error(diagnostics, node->at, "'%.20s...' is over %d bytes long; shorten it",
                                     parameter->choices[i], MAX_DECLARED_TEXT_BYTES);
    }
    return true;
}

static bool read_parameter(const YamlNode *node, IntentParameter *parameter, Arena *arena, Diagnostics *diagnostics)
{
    static const char *const OTHER_KEYS[] = {"choices", NULL};
    Fields parsed = {ARGUMENT_KEYS, COUNT_OF(ARGUMENT_KEYS) - 1};
    Problem problem;
    *parameter = (IntentParameter){.name = node->key};
    fields_set_initial(parsed, parameter);
    if (node->kind == NODE_SCALAR && !field_parse(&ARGUMENT_KEYS[0], node->text, parameter, &problem))
        return diagnostics_error(diagnostics, node->at, "the type of '%s' %s", node->key, problem.text);
    if (node->kind != NODE_SCALAR && !yaml_read_fields(node, "an argument", parsed, OTHER_KEYS, parameter, diagnostics))
        return false;
    if (!check_name(node, "argument", diagnostics) || !check_keys_suit_type(node, parameter->type, diagnostics))
        return false;

    bool is_empty = parameter->type == INTENT_INTEGER ? ceilf(parameter->min) > floorf(parameter->max)
                                                      : parameter->min > parameter->max;
    if (is_empty)
        return diagnostics_error(diagnostics, node->at, "no %s is from %g to %g; raise 'max'",
                                 INTENT_TYPE_NAMES[parameter->type], (double)parameter->min, (double)parameter->max);
    const YamlNode *choices = yaml_find(node, "choices");
    return !choices || read_choices(choices, parameter, arena, diagnostics);
}

static void read_intent(const YamlNode *node, IntentDef *intent, Arena *arena, Diagnostics *diagnostics)
{
    static const char *const OTHER_KEYS[] = {"arguments", NULL};
    *intent = (IntentDef){.name = node->key};
    if (node->kind == NODE_SCALAR)
        intent->description = node->text[0] ? node->text : NULL;
    else
        yaml_read_fields(node, "an intent", (Fields){INTENT_KEYS, 1}, OTHER_KEYS, intent, diagnostics);

    const YamlNode *arguments = yaml_find(node, "arguments");
    if (!arguments || !yaml_expect(arguments, NODE_MAPPING, "arguments", diagnostics))
        return;
    if (yaml_count(arguments) > MAX_INTENT_ARGUMENTS) {
        diagnostics_error(diagnostics, arguments->key_at, "an intent may have %d arguments; use fewer",
                          MAX_INTENT_ARGUMENTS);
        return;
    }
    intent->parameters = arena_alloc(arena, yaml_count(arguments), sizeof(IntentParameter));
    for (const YamlNode *argument = arguments->children; argument; argument = argument->next)
        intent->parameter_count +=
            read_parameter(argument, &intent->parameters[intent->parameter_count], arena, diagnostics);
}

void intents_read(const YamlNode *section, Character *character, Arena *arena, Diagnostics *diagnostics)
{
    if (!section || !yaml_expect(section, NODE_MAPPING, "intents", diagnostics))
        return;
    if (yaml_count(section) > MAX_INTENTS) {
        diagnostics_error(diagnostics, section->key_at, "an archetype may have %d intents; use fewer", MAX_INTENTS);
        return;
    }
    character->intents = arena_alloc(arena, yaml_count(section), sizeof(IntentDef));
    for (const YamlNode *node = section->children; node; node = node->next) {
        if (check_name(node, "intent", diagnostics))
            read_intent(node, &character->intents[character->intent_count++], arena, diagnostics);
    }
}

/* Intents may share an argument's name, and then its key. characters_read makes sure that it suits them all. */
static void add_key(KeyList *list, const char *name, IntentType type, Location at)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, name) == 0)
            return;
    }
    Value blank = intent_type_blank(type);
    if (list->count < MAX_CHARACTER_KEYS)
        list->items[list->count++] =
            (Key){name,
                  SCOPE_AGENT,
                  .room = blank.type == VALUE_TEXT ? MAX_DECLARED_TEXT_BYTES : value_room(blank),
                  .types = (TypeSet)(1 << blank.type),
                  .at = at,
                  .is_declared = true,
                  .is_flag = type == INTENT_BOOL,
                  .is_given = true,
                  .initial = blank};
}

static void add_keys_of_intents(KeyList *list, const YamlNode *section, Arena *arena, Diagnostics *ignored)
{
    Character character = {0};
    intents_read(section, &character, arena, ignored);
    add_key(list, INTENT_NAME, INTENT_TEXT, section->key_at);
    for (const IntentDef *intent = character.intents; intent < character.intents + character.intent_count; intent++) {
        const YamlNode *arguments = yaml_find(yaml_find(section, intent->name), "arguments");
        for (uint32_t i = 0; i < intent->parameter_count; i++) {
            const IntentParameter *parameter = &intent->parameters[i];
            add_key(list, intent_prefixed(parameter->name, arena), parameter->type,
                    yaml_find(arguments, parameter->name)->key_at);
        }
    }
}

/* What is wrong is reported later, when the archetypes are read in earnest. */
KeyList character_keys_read(const Loader *loader)
{
    Arena *arena = &loader->content->arena;
    const YamlNode *section = yaml_find(loader->content->root, "archetypes");
    if (!section || section->kind != NODE_MAPPING)
        return (KeyList){0};

    Diagnostics ignored = {0};
    KeyList list = {arena_alloc(arena, MAX_CHARACTER_KEYS, sizeof(Key))};
    section = extends_resolve(section, "archetype", "player", arena, &ignored);
    for (const YamlNode *archetype = section->children; archetype; archetype = archetype->next) {
        if (yaml_find(archetype, "persona"))
            add_key(&list, SPEAKER_KEY, INTENT_ENTITY, yaml_find(archetype, "persona")->key_at);
        if (yaml_find(archetype, "intents"))
            add_keys_of_intents(&list, yaml_find(archetype, "intents"), arena, &ignored);
    }
    diagnostics_release(&ignored);
    return list;
}
