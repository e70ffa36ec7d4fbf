/* The keys that senses write. They must be declared before any brain is read, and so before the archetypes are. */
#include "config/brain/lexer.h"
#include "config/sections.h"

#include <string.h>

enum { MAX_SENSED_KEYS = 128 };

static const Field FIELDS[SENSED_KEY_COUNT] = {
    [SENSED_TARGET] = {"target", FIELD_TEXT, .help = "the contact that it has picked, seen or not; or nobody",
                       .placeholder = "entity"},
    [SENSED_SEES_TARGET] = {"sees_target", FIELD_TEXT, .help = "whether it saw them at its last look",
                            .placeholder = "bool"},
    [SENSED_LAST_KNOWN] = {"last_known", FIELD_TEXT,
                           .help = "where it last saw them, heard them or was told that they were",
                           .placeholder = "position"},
    [SENSED_STIMULUS] = {"stimulus", FIELD_TEXT,
                         .help =
                             "where something last caught its attention: its target, a noise, a body, a blow or a call",
                         .placeholder = "position"},
    [SENSED_LEASHED] = {"leashed", FIELD_TEXT, .help = "its leash has broken, and it is not home yet",
                        .placeholder = "bool"},
};
const Fields SENSED_KEY_FIELDS = FIELDS_OF(FIELDS);

static const char *const SENSE_SECTIONS[] = {"sight", "hearing", "awareness", "meters", NULL};

const YamlNode *senses_find(const YamlNode *archetype)
{
    for (const char *const *name = SENSE_SECTIONS; *name; name++) {
        if (yaml_find(archetype, *name))
            return yaml_find(archetype, *name);
    }
    return NULL;
}

static Key sensed_key(const char *name, Value blank, Location at)
{
    return (Key){name,
                 SCOPE_AGENT,
                 .room = value_room(blank),
                 .types = (TypeSet)(1 << blank.type),
                 .at = at,
                 .is_declared = true,
                 .is_sensed = true,
                 .is_flag = blank.type == VALUE_INTEGER,
                 .is_given = true,
                 .initial = blank};
}

/* Archetypes may share a meter's name, or a level's. Meters are what a client draws. */
static void add_named(KeyList *list, const YamlNode *node, bool is_meter, Diagnostics *diagnostics)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const Key *other = &list->items[i];
        if (strcmp(other->name, node->key) != 0)
            continue;
        if (i < SENSED_KEY_COUNT || other->is_flag == is_meter)
            diagnostics_error(diagnostics, node->key_at, "the senses use the name '%s' for something else; rename this",
                              node->key);
        return;
    }

    if (!lexer_is_name(node->key)) {
        diagnostics_error(diagnostics, node->key_at, "an expression could not name '%.60s'; use letters, digits and _",
                          node->key);
    } else if (list->count == MAX_SENSED_KEYS) {
        diagnostics_error(diagnostics, node->key_at, "a world may have %d names of meters and levels; share some",
                          MAX_SENSED_KEYS - SENSED_KEY_COUNT);
    } else {
        list->items[list->count] = sensed_key(node->key, is_meter ? value_real(0.0) : value_integer(0), node->key_at);
        list->items[list->count++].is_replicated = is_meter;
    }
}

static const YamlNode *entries_of(const YamlNode *node)
{
    return node && node->kind == NODE_MAPPING ? node->children : NULL;
}

KeyList sensed_keys_read(const Loader *loader, const YamlNode *archetypes)
{
    const Value blanks[SENSED_KEY_COUNT] = {[SENSED_TARGET] = value_entity(NOBODY),
                                            [SENSED_SEES_TARGET] = value_integer(0),
                                            [SENSED_LAST_KNOWN] = value_position(NOWHERE),
                                            [SENSED_STIMULUS] = value_position(NOWHERE),
                                            [SENSED_LEASHED] = value_integer(0)};
    KeyList list = {arena_alloc(&loader->content->arena, MAX_SENSED_KEYS, sizeof(Key))};
    for (const YamlNode *archetype = entries_of(archetypes); archetype; archetype = archetype->next) {
        if (list.count == 0 && senses_find(archetype)) {
            for (; list.count < SENSED_KEY_COUNT; list.count++)
                list.items[list.count] =
                    sensed_key(FIELDS[list.count].name, blanks[list.count], senses_find(archetype)->key_at);
        }
        for (const YamlNode *meter = entries_of(yaml_find(archetype, "meters")); meter; meter = meter->next) {
            add_named(&list, meter, true, loader->diagnostics);
            for (const YamlNode *level = entries_of(yaml_find(meter, "levels")); level; level = level->next)
                add_named(&list, level, false, loader->diagnostics);
        }
    }
    return list;
}
