/* The `factions:` section: who is hostile to whom, and who is allied. */
#include "config/sections.h"
#include "config/suggest.h"

#include <string.h>

static const Field FIELDS[] = {
    {"enemies", FIELD_TEXT, .help = "the factions that it looks out for, and that look out for it",
     .placeholder = "names"},
    {"allies", FIELD_TEXT, .help = "those whose calls it answers and whose dead it notices, besides its own",
     .placeholder = "names"},
};
const Fields FACTION_FIELDS = FIELDS_OF(FIELDS);

typedef struct {
    Names names;
    Allegiance of[MAX_FACTIONS];
    Diagnostics *diagnostics;
} FactionReader;

static const char *faction_of(const Content *content, uint32_t archetype)
{
    return content->bodies.items[archetype].faction;
}

/* NULL if the archetype does not name one. */
static const YamlNode *faction_node(const Content *content, uint32_t archetype)
{
    return yaml_find(yaml_find(content->archetype_section, content->archetypes.items[archetype]), "faction");
}

static void add_faction(FactionReader *factions, const char *name, Location at)
{
    if (factions->names.count == MAX_FACTIONS && names_find(&factions->names, name) == NAME_UNKNOWN) {
        diagnostics_error(factions->diagnostics, at, "a world may have %d factions; use fewer", MAX_FACTIONS);
        return;
    }
    uint16_t number = names_add(&factions->names, name, "faction", at, factions->diagnostics);
    if (number != NAME_UNKNOWN)
        factions->of[number] = (Allegiance){.member_of = (uint64_t)1 << number, .allied_to = (uint64_t)1 << number};
}

static void relate(FactionReader *factions, Allegiance *one, Allegiance *other, bool is_enmity, Location at)
{
    /* A faction may be its own enemy, as in a free-for-all. */
    if (is_enmity && one == other)
        one->allied_to &= ~one->member_of;
    *(is_enmity ? &one->hostile_to : &one->allied_to) |= other->member_of;
    *(is_enmity ? &other->hostile_to : &other->allied_to) |= one->member_of;
    if (are_enemies(one, other) && are_allies(one, other))
        diagnostics_error(factions->diagnostics, at, "this makes two factions both enemies and allies; remove one");
}

static void read_relations(const Loader *loader, FactionReader *factions, const YamlNode *node)
{
    const char *const keys[] = {FIELDS[0].name, FIELDS[1].name, NULL};
    uint16_t own = names_find(&factions->names, node->key);
    if (!yaml_read_fields(node, "a faction", (Fields){0}, keys, NULL, loader->diagnostics) || own == NAME_UNKNOWN)
        return;

    for (const YamlNode *list = node->children; list; list = list->next) {
        uint32_t count;
        const char *const *names = yaml_read_words(list, &loader->content->arena, &count, loader->diagnostics);
        for (uint32_t i = 0; i < count; i++) {
            uint16_t other = names_find(&factions->names, names[i]);
            if (other == NAME_UNKNOWN)
                names_report_unknown(&factions->names, names[i], "faction", list->at, loader->diagnostics);
            else
                relate(factions, &factions->of[own], &factions->of[other], strcmp(list->key, keys[0]) == 0, list->at);
        }
    }
}

static bool has_relations(const Allegiance *faction)
{
    return faction->hostile_to || faction->allied_to != faction->member_of;
}

/* A faction needs no declaring, so one that is misspelt is a new one, with neither enemies nor allies. */
static void check_spelling(const FactionReader *factions, uint16_t number, Location at)
{
    const Allegiance *own = &factions->of[number];
    Suggestion suggestion = {.unknown = factions->names.items[number]};
    for (uint32_t i = 0; i < factions->names.count && !has_relations(own); i++) {
        if (has_relations(&factions->of[i]))
            suggestion_offer(&suggestion, factions->names.items[i]);
    }
    if (suggestion.best[0])
        diagnostics_warning(factions->diagnostics, at,
                            "the faction '%s' has no enemies or allies; %s If not, list it under `factions`",
                            suggestion.unknown, suggestion_advice(&suggestion));
}

void factions_read(const Loader *loader, const YamlNode *section)
{
    Content *content = loader->content;
    FactionReader factions = {.diagnostics = loader->diagnostics};
    if (!faction_of(content, PLAYER_ARCHETYPE))
        content->bodies.items[PLAYER_ARCHETYPE].faction = "player";
    if (section && !yaml_expect(section, NODE_MAPPING, "factions", loader->diagnostics))
        return;

    for (uint32_t i = 0; i < content->bodies.count; i++) {
        const YamlNode *named = faction_node(content, i);
        if (faction_of(content, i))
            add_faction(&factions, faction_of(content, i), named ? named->at : (Location){loader->world_path});
    }
    for (const YamlNode *node = section ? section->children : NULL; node; node = node->next) {
        if (names_find(&factions.names, node->key) == NAME_UNKNOWN)
            diagnostics_warning(loader->diagnostics, node->key_at,
                                "no archetype is of the faction '%s'; give one 'faction: %s'", node->key, node->key);
        add_faction(&factions, node->key, node->key_at);
    }
    for (const YamlNode *node = section ? section->children : NULL; node; node = node->next)
        read_relations(loader, &factions, node);

    for (uint32_t i = 0; i < content->bodies.count; i++) {
        uint16_t number = faction_of(content, i) ? names_find(&factions.names, faction_of(content, i)) : NAME_UNKNOWN;
        if (number == NAME_UNKNOWN)
            continue;
        content->bodies.items[i].allegiance = factions.of[number];
        const YamlNode *named = faction_node(content, i);
        if (named && !yaml_find(section, faction_of(content, i)))
            check_spelling(&factions, number, named->at);
    }

    Faction *all = arena_alloc(&content->arena, factions.names.count, sizeof *all);
    for (uint32_t i = 0; i < factions.names.count; i++)
        all[i] = (Faction){factions.names.items[i], factions.of[i]};
    content->factions = (Factions){all, factions.names.count};
    free(factions.names.items);
}

/* A level may serve several worlds, so a key that is no faction of this one is a slip only if it is nearly one. */
static void check_door_key(const Content *content, const Place *door, const char *key, Diagnostics *diagnostics)
{
    Suggestion suggestion = {.unknown = key};
    for (uint32_t i = 0; i < content->factions.count; i++) {
        if (strcmp(content->factions.items[i].name, key) == 0)
            return;
        suggestion_offer(&suggestion, content->factions.items[i].name);
    }
    const YamlNode *keys = yaml_find(yaml_find(yaml_find(content->root, "doors"), door->name), "keys");
    Location at = keys ? keys->at : (Location){content->level.path};
    if (names_find(&content->items, key) != NAME_UNKNOWN)
        diagnostics_warning(diagnostics, at,
                            "the door '%s' opens for factions, and '%s' is an item; add a usable that has the `door` "
                            "and `needs` the item",
                            door->name, key);
    else if (suggestion.best[0])
        diagnostics_warning(diagnostics, at, "the door '%s' opens for '%s', which is no faction; %s", door->name, key,
                            suggestion_advice(&suggestion));
}

void factions_bind(const Content *content, const Level *level, Diagnostics *diagnostics)
{
    for (uint32_t i = 0; i < level->places.of[PLACE_DOOR].count; i++) {
        const Place *door = &level->places.of[PLACE_DOOR].items[i];
        for (uint32_t k = 0; k < door->door.key_count; k++)
            check_door_key(content, door, door->door.keys[k], diagnostics);
    }
}
