/* A verb and its argument, as a step or a line of a player's script has them. */
#include "config/brain/probe.h"
#include "config/scenario/reader.h"
#include "config/suggest.h"

#include <string.h>

const char *const ARGUMENT_NAMES[ARGUMENT_COUNT] = {
    [TAKES_NOTHING] = "nothing",
    [TAKES_TIME] = "a time",
    [TAKES_EVENT] = "an event",
    [TAKES_TARGET] = "a point, a marker or a name",
    [TAKES_NPCS] = "a name",
    [TAKES_CLAIM] = "a condition",
    [TAKES_KEYS] = "keys and values",
    [TAKES_DOOR] = "a door",
    [TAKES_OBSTACLE] = "an obstacle",
    [TAKES_LIGHT] = "a light",
    [TAKES_ITEM] = "an item or a weapon",
    [TAKES_THING] = "a usable, a door or an item",
    [TAKES_ANYONE] = "a name",
    [TAKES_AMOUNT] = "a number",
    [TAKES_NAME] = "its name",
};

static void bind_place(void *subject, const Binder *binder)
{
    Act *act = subject;
    static const uint32_t KINDS[ARGUMENT_COUNT] = {
        [TAKES_TARGET] = 1u << PLACE_MARKER | 1u << PLACE_SPAWN_POINT,
        [TAKES_DOOR] = 1u << PLACE_DOOR,
        [TAKES_OBSTACLE] = 1u << PLACE_OBSTACLE,
        [TAKES_LIGHT] = 1u << PLACE_LIGHT,
        [TAKES_ITEM] = 1u << NAME_OF_ITEM,
        [TAKES_THING] = 1u << NAME_OF_USABLE | 1u << PLACE_DOOR | 1u << NAME_OF_ITEM,
    };
    Named named;
    if (!binder->find(binder, act->name, KINDS[act->verb->takes], &named))
        return;
    act->name_kind = named.kind;
    act->number = named.number;
    if (named.kind < PLACE_KIND_COUNT)
        act->point = binder->places->of[named.kind].items[named.number].volume.base;
}

/* Reads the node as the field, under the verb's name. */
static bool read_as(const ScenarioReader *reader, const YamlNode *node, Field field, Act *act)
{
    YamlNode mapping = {.kind = NODE_MAPPING, .at = node->at};
    field.name = act->verb->name;
    yaml_append(&mapping, field.name, node, reader->arena);
    return reader_pick_fields(reader, &mapping, (Fields){&field, 1}, act);
}

static bool read_name(const ScenarioReader *reader, const YamlNode *node, Act *act)
{
    return read_as(reader, node, (Field){.type = FIELD_TEXT, .offset = offsetof(Act, name)}, act);
}

static bool read_place(const ScenarioReader *reader, const YamlNode *node, Act *act)
{
    if (!read_name(reader, node, act))
        return false;
    bindings_add(&reader->scenario->content->bindings, reader->arena, bind_place, act, node->at);
    return true;
}

static bool read_group(const ScenarioReader *reader, const YamlNode *node, Act *act)
{
    act->group = cast_read_name(reader, node);
    return act->group != NO_GROUP;
}

static bool read_npcs(const ScenarioReader *reader, const YamlNode *node, Act *act)
{
    return read_group(reader, node, act) &&
           (reader->scenario->groups.items[act->group].archetype != PLAYER_ARCHETYPE ||
            diagnostics_error(reader->diagnostics, node->at, "'%s' is for NPCs; use the player's script instead",
                              act->verb->name));
}

static bool read_event(const ScenarioReader *reader, const YamlNode *node, Act *act)
{
    return read_name(reader, node, act) &&
           probe_find_event(reader->scenario->content, act->name, node->at, &act->number, reader->diagnostics);
}

static bool read_target(const ScenarioReader *reader, const YamlNode *node, Act *act)
{
    if (node->kind != NODE_SCALAR)
        return read_as(reader, node, (Field){.type = FIELD_POINT, .offset = offsetof(Act, point)}, act);
    return cast_find(reader->scenario, node->text) == NO_GROUP ? read_place(reader, node, act)
                                                               : read_group(reader, node, act);
}

static bool read_argument(const ScenarioReader *reader, const YamlNode *node, uint32_t group, Act *act)
{
    static const Field TIME = {NULL, FIELD_DURATION, offsetof(Act, seconds), NULL, 0, MAX_SCENARIO_S};
    static const Field AMOUNT = {NULL, FIELD_REAL, offsetof(Act, amount), NULL, 0, 1e9};
    switch (act->verb->takes) {
    case TAKES_TIME:
        return read_as(reader, node, TIME, act);
    case TAKES_AMOUNT:
        return read_as(reader, node, AMOUNT, act);
    case TAKES_NAME:
        return read_name(reader, node, act);
    case TAKES_ANYONE:
        return read_group(reader, node, act);
    case TAKES_EVENT:
        return read_event(reader, node, act);
    case TAKES_TARGET:
        return read_target(reader, node, act);
    case TAKES_NPCS:
        return read_npcs(reader, node, act);
    case TAKES_CLAIM:
        return claim_read(reader, node, group, &act->claim);
    case TAKES_KEYS:
        act->assignments = assignments_read(reader, node, group);
        return act->assignments != NULL;
    case TAKES_DOOR:
    case TAKES_OBSTACLE:
    case TAKES_LIGHT:
    case TAKES_ITEM:
    case TAKES_THING:
        return read_place(reader, node, act);
    default:
        return (node->kind == NODE_SCALAR && (!node->text[0] || strcmp(node->text, "true") == 0)) ||
               diagnostics_error(reader->diagnostics, node->at, "'%s' takes nothing; remove this", act->verb->name);
    }
}

static const Verb *find_verb(const Verbs *verbs, const char *name)
{
    for (uint32_t i = 0; i < verbs->count; i++) {
        if (strcmp(verbs->items[i].name, name) == 0)
            return &verbs->items[i];
    }
    return NULL;
}

static bool report_no_verb(const ScenarioReader *reader, const YamlNode *node, const Verbs *verbs)
{
    Suggestion suggestion;
    const YamlNode *entry = node->children;
    do {
        suggestion = (Suggestion){.unknown = entry ? entry->key : ""};
        for (uint32_t i = 0; i < verbs->count; i++)
            suggestion_offer(&suggestion, verbs->items[i].name);
        entry = entry ? entry->next : NULL;
    } while (entry && !suggestion.best[0]);
    return diagnostics_error(reader->diagnostics, node->at, "this says nothing to do; %s",
                             suggestion_advice(&suggestion));
}

static bool read_mapping(const ScenarioReader *reader, const YamlNode *node, const Verbs *verbs, uint32_t group,
                         KeyNames *other_keys, Act *act)
{
    const YamlNode *argument = NULL;
    for (const YamlNode *entry = node->children; entry; entry = entry->next) {
        const Verb *verb = find_verb(verbs, entry->key);
        if (verb && argument)
            return diagnostics_error(reader->diagnostics, entry->key_at,
                                     "'%s' and '%s' are two things to do; give each its own '- '", argument->key,
                                     entry->key);
        if (verb) {
            act->verb = verb;
            argument = entry;
        }
    }
    if (!argument)
        return report_no_verb(reader, node, verbs);

    void *options = arena_alloc(reader->arena, 1, act->verb->options_bytes);
    act->options = options;
    fields_set_initial(act->verb->options, options);
    key_names_add(other_keys, act->verb->name);
    if (act->verb->has_arguments)
        key_names_add(other_keys, "arguments");
    act->is_check = yaml_find(node, "refused") || yaml_find(node, "outcome");
    act->arguments = yaml_find(node, "arguments");
    bool has_options =
        yaml_read_fields(node, act->verb->name, act->verb->options, other_keys->items, options, reader->diagnostics);
    if (has_options && yaml_find(node, "by"))
        act->by = cast_read_name(reader, yaml_find(node, "by"));
    if (has_options && yaml_find(node, "target"))
        has_options = read_group(reader, yaml_find(node, "target"), act);
    if (has_options && act->arguments)
        has_options = yaml_expect(act->arguments, NODE_MAPPING, "arguments", reader->diagnostics);
    if (act->verb->needs_who && group == NO_GROUP)
        return diagnostics_error(reader->diagnostics, node->at, "this does not say whom to %s; add 'who: NAME'",
                                 act->verb->name);
    return read_argument(reader, argument, group, act) && has_options;
}

bool act_read(const ScenarioReader *reader, const YamlNode *node, const Verbs *verbs, uint32_t group,
              KeyNames other_keys, Act *act)
{
    *act = (Act){.quote = reader_quote(reader, node, NULL), .group = NO_GROUP, .by = NO_GROUP};
    if (node->kind != NODE_SCALAR)
        return yaml_expect(node, NODE_MAPPING, "a thing to do", reader->diagnostics) &&
               read_mapping(reader, node, verbs, group, &other_keys, act);

    /* A bare `leave` is short for `leave:`. */
    YamlNode mapping = {.kind = NODE_MAPPING, .at = node->at};
    yaml_append(&mapping, node->text, &(YamlNode){.at = node->at, .text = ""}, reader->arena);
    return read_mapping(reader, &mapping, verbs, group, &other_keys, act);
}
