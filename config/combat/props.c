/* The sections for what stands about the level: `pickups:`, `usables:` and `trigger_events:`. */
#include "config/combat/combat.h"

#include <string.h>

/* Each name is looked up by its node, so the tables share one member for them. */
typedef struct {
    Pickup pickup;
    Usable usable;
    const char *name;
    uint32_t count;
    uint32_t audience;
} PropKeys;

/* It comes first in its table, since it is a list or a scalar and is read apart. */
/* clang-format off */
#define AT_FIELD {"at", FIELD_TEXT, .help = "where it is, or the name of a marker", .placeholder = "point or name", .is_required = true}
/* clang-format on */

static const Field PICKUP[] = {
    AT_FIELD,
    {"item", FIELD_TEXT, offsetof(PropKeys, name), NULL, 0, 0, "an item or a weapon", .is_required = true},
    {"count", FIELD_COUNT, offsetof(PropKeys, count), "1", 1, MAX_STACK_COUNT, "how many lie there"},
    {"respawn", FIELD_DURATION, offsetof(PropKeys, pickup.respawn_s), NULL, 0.001, LONGEST_COMBAT_S,
     "how long after the last is taken they come back; if left out, they never do"},
    {"known", FIELD_BOOL, offsetof(PropKeys, pickup.is_known), "false", 0, 0,
     "every NPC knows of them without seeing them"},
};
const Fields PICKUP_FIELDS = FIELDS_OF(PICKUP);

static const Field USABLE[] = {
    AT_FIELD,
    EFFECT_FIELDS(offsetof(PropKeys, usable.effect), offsetof(PropKeys, name)),
    {"light", FIELD_TEXT, offsetof(PropKeys, name), NULL, 0, 0, "one that it switches on or off"},
    {"door", FIELD_TEXT, offsetof(PropKeys, name), NULL, 0, 0, "one that it opens or shuts, even if it is locked"},
    {"gives", FIELD_TEXT, offsetof(PropKeys, name), NULL, 0, 0, "an item for its user"},
    {"count", FIELD_COUNT, offsetof(PropKeys, count), "1", 1, MAX_STACK_COUNT, "how many of it"},
    {"needs", FIELD_TEXT, offsetof(PropKeys, name), NULL, 0, 0, "an item that its user must carry, and keeps"},
    {"cooldown", FIELD_DURATION, offsetof(PropKeys, usable.cooldown_s), "0s", 0, LONGEST_COMBAT_S,
     "until anyone can use it again"},
    {"uses", FIELD_COUNT, offsetof(PropKeys, usable.max_uses), "0", 0, 1e9, "how often it works; 0 is always"},
};
const Fields USABLE_FIELDS = FIELDS_OF(USABLE);

enum { TO_WORLD, TO_SELF };
static const char *const AUDIENCE_NAMES[] = {[TO_WORLD] = "world", [TO_SELF] = "self", NULL};

static const Field TRIGGER_EVENTS[] = {
    {"enter", FIELD_TEXT, offsetof(PropKeys, name), NULL, 0, 0, "the event for when someone comes in"},
    {"leave", FIELD_TEXT, offsetof(PropKeys, name), NULL, 0, 0, "and for when one goes out, dies or vanishes"},
    {"by", FIELD_TEXT, offsetof(PropKeys, name), "player", 0, 0, "the archetype that sets it off, or `anyone`"},
    {"to", FIELD_CHOICE, offsetof(PropKeys, audience), "world", 0, 0, "everyone, or only the NPC that set it off",
     AUDIENCE_NAMES},
};
const Fields TRIGGER_EVENT_FIELDS = FIELDS_OF(TRIGGER_EVENTS);

/* The name of a place, which waits for the level. One of the two results is not NULL. */
typedef struct {
    const char *name;
    PlaceKind kind;
    Vec3 *position;
    uint16_t *number; /* plus 1 */
} PlaceName;

static void bind_place(void *subject, const Binder *binder)
{
    const PlaceName *named = subject;
    uint16_t number = binder_find_place(binder, named->kind, named->name);
    if (number == PLACE_NONE)
        return;
    if (named->position) {
        *named->position = binder->places->of[named->kind].items[number].volume.base;
        binder->expect_in_reach(binder, *named->position);
    } else {
        *named->number = (uint16_t)(number + 1);
    }
}

static void bind_later(Content *content, PlaceName named, Location at)
{
    bindings_add(&content->bindings, &content->arena, bind_place, arena_copy(&content->arena, &named, 1, sizeof named),
                 at);
}

static void read_place(const Loader *loader, const YamlNode *name, PlaceName named)
{
    if (!name || name->kind != NODE_SCALAR)
        return;
    named.name = name->text;
    bind_later(loader->content, named, name->at);
}

static void bind_reach(void *position, const Binder *binder)
{
    binder->expect_in_reach(binder, *(const Vec3 *)position);
}

static void read_at(const Loader *loader, const YamlNode *node, const char *what, Vec3 *position)
{
    static const Field POINT = {"at", FIELD_POINT, 0};
    const YamlNode *at = yaml_find(node, "at");
    if (!at) {
        diagnostics_error(loader->diagnostics, node->at, "%s needs 'at'; add it: [x, y, z], or the name of a marker",
                          what);
    } else if (at->kind == NODE_SCALAR) {
        read_place(loader, at, (PlaceName){.kind = PLACE_MARKER, .position = position});
    } else {
        YamlNode mapping = {.kind = NODE_MAPPING, .at = at->at};
        yaml_append(&mapping, "at", at, &loader->content->arena);
        yaml_read_fields(&mapping, what, (Fields){&POINT, 1}, NULL, position, loader->diagnostics);
        bindings_add(&loader->content->bindings, &loader->content->arena, bind_reach, position, at->at);
    }
}

static PropKeys read_keys(const Loader *loader, const YamlNode *node, const char *what, Fields fields)
{
    static const char *const AT[] = {"at", NULL};
    Fields after_at = {fields.items + 1, fields.count - 1};
    PropKeys keys = {.pickup.name = node->key, .usable.name = node->key};
    fields_set_initial(after_at, &keys);
    yaml_read_fields(node, what, after_at, AT, &keys, loader->diagnostics);
    return keys;
}

static void read_pickup(const Loader *loader, const YamlNode *node, Pickup *pickup)
{
    PropKeys keys = read_keys(loader, node, "a pickup", PICKUP_FIELDS);
    *pickup = keys.pickup;
    pickup->stack = (Stack){item_read(loader, yaml_find(node, "item")), (uint16_t)keys.count};
    read_at(loader, node, "a pickup", &pickup->position);
}

static void read_usable(const Loader *loader, const YamlNode *node, Usable *usable)
{
    PropKeys keys = read_keys(loader, node, "a usable", USABLE_FIELDS);
    *usable = keys.usable;
    usable->effect.raises = raised_event_read(loader, yaml_find(node, "raises"));
    usable->needs = item_read(loader, yaml_find(node, "needs"));
    usable->gives = (Stack){item_read(loader, yaml_find(node, "gives")), (uint16_t)keys.count};
    read_place(loader, yaml_find(node, "light"), (PlaceName){.kind = PLACE_LIGHT, .number = &usable->light});
    read_place(loader, yaml_find(node, "door"), (PlaceName){.kind = PLACE_DOOR, .number = &usable->door});
    read_at(loader, node, "a usable", &usable->position);
}

/* Plus 1, or 0 for anyone. */
static uint16_t read_by(const Loader *loader, const YamlNode *by)
{
    if (!by || by->kind != NODE_SCALAR)
        return PLAYER_ARCHETYPE + 1;
    uint16_t archetype = names_find(&loader->content->archetypes, by->text);
    if (archetype != NAME_UNKNOWN)
        return (uint16_t)(archetype + 1);
    if (strcmp(by->text, "anyone") != 0)
        names_report_unknown(&loader->content->archetypes, by->text, "archetype", by->at, loader->diagnostics);
    return 0;
}

static void read_trigger(const Loader *loader, const YamlNode *node, TriggerRule *rule)
{
    PropKeys keys = {0};
    bool is_read = yaml_read_fields(node, "a trigger's events", TRIGGER_EVENT_FIELDS, NULL, &keys, loader->diagnostics);
    *rule = (TriggerRule){.name = node->key, .tells_everyone = keys.audience == TO_WORLD};
    rule->on_enter = raised_event_read(loader, yaml_find(node, "enter"));
    rule->on_leave = raised_event_read(loader, yaml_find(node, "leave"));
    rule->by = read_by(loader, yaml_find(node, "by"));
    bind_later(loader->content, (PlaceName){node->key, PLACE_TRIGGER, .number = &rule->place}, node->key_at);

    if (is_read && !yaml_find(node, "enter") && !yaml_find(node, "leave"))
        diagnostics_error(loader->diagnostics, node->key_at,
                          "this raises nothing; add 'enter: EVENT' or 'leave: EVENT'");
    else if (!rule->tells_everyone && rule->by == PLAYER_ARCHETYPE + 1)
        diagnostics_error(loader->diagnostics, yaml_find(node, "to")->at,
                          "players have no brains to tell; add 'by: ARCHETYPE', or remove this");
}

/* The first of a section's entries, or NULL if it has none or is not sound. */
static const YamlNode *open_section(const Loader *loader, const YamlNode *section, uint32_t most, uint32_t *count)
{
    if (!section || !yaml_expect(section, NODE_MAPPING, section->key, loader->diagnostics))
        return NULL;
    if (yaml_count(section) > most) {
        diagnostics_error(loader->diagnostics, section->key_at, "a world may have %u %s; use fewer", most,
                          section->key);
        return NULL;
    }
    uint32_t errors_before = loader->diagnostics->error_count;
    Names names = {0};
    for (const YamlNode *node = section->children; node; node = node->next)
        names_add(&names, node->key, section->key, node->key_at, loader->diagnostics);
    free(names.items);
    if (loader->diagnostics->error_count > errors_before)
        return NULL;
    *count = yaml_count(section);
    return section->children;
}

void props_read(const Loader *loader, const YamlNode *root)
{
    Arena *arena = &loader->content->arena;
    CombatRules *rules = &loader->content->combat;

    const YamlNode *node = open_section(loader, yaml_find(root, "pickups"), MAX_NAMES, &rules->pickup_count);
    Pickup *pickups = arena_alloc(arena, rules->pickup_count, sizeof *pickups);
    rules->pickups = pickups;
    for (; node; node = node->next)
        read_pickup(loader, node, pickups++);

    node = open_section(loader, yaml_find(root, "usables"), MAX_NAMES, &rules->usable_count);
    Usable *usables = arena_alloc(arena, rules->usable_count, sizeof *usables);
    rules->usables = usables;
    for (; node; node = node->next)
        read_usable(loader, node, usables++);

    node = open_section(loader, yaml_find(root, "trigger_events"), MAX_TRIGGER_RULES, &rules->trigger_count);
    TriggerRule *triggers = arena_alloc(arena, rules->trigger_count, sizeof *triggers);
    rules->triggers = triggers;
    for (; node; node = node->next)
        read_trigger(loader, node, triggers++);
}
