/* The `weapons:` and `items:` sections, and what an archetype carries. */
#include "config/brain/calls.h"
#include "config/combat/combat.h"

#define MELEE_RANGE_M 2.0f
#define RANGED_RANGE_M 20.0f
#define MELEE_ARC_DEGREES 120.0f
#define RANGED_ARC_DEGREES 40.0f

typedef struct {
    Item item;
    const char *name; /* of some other thing, which is looked up by its node */
} ItemKeys;

static const Field WEAPON[] = {
    {"damage", FIELD_REAL, offsetof(ItemKeys, item.weapon.damage), NULL, 0, MOST_HEALTH, "the health that a hit takes",
     .is_required = true},
    {"ranged", FIELD_BOOL, offsetof(ItemKeys, item.weapon.is_ranged), "false", 0, 0,
     "whether it shoots; if not, it reaches only 1.5 m up or down"},
    {"range", FIELD_REAL, offsetof(ItemKeys, item.weapon.range_m), NULL, 0.1, 1000,
     "from feet to feet, in metres; 2, or 20 if it is ranged"},
    {"arc", FIELD_REAL, offsetof(ItemKeys, item.weapon.arc_degrees), NULL, 1, 360,
     "the whole angle in front that it covers, in degrees; 120, or 40 if it is ranged"},
    {"wind_up", FIELD_DURATION, offsetof(ItemKeys, item.weapon.wind_up_s), "400ms", 0, LONGEST_COMBAT_S,
     "from the start of an attack until it lands"},
    {"recovery", FIELD_DURATION, offsetof(ItemKeys, item.weapon.recovery_s), "200ms", 0, LONGEST_COMBAT_S,
     "from then until the action ends"},
    {"cooldown", FIELD_DURATION, offsetof(ItemKeys, item.weapon.cooldown_s), "1s", 0, LONGEST_COMBAT_S,
     "from the start of one attack until the next may start, with any weapon"},
    {"stun", FIELD_DURATION, offsetof(ItemKeys, item.weapon.stun_s), "0s", 0, LONGEST_COMBAT_S, "how long a hit stuns"},
    {"noise", FIELD_REAL, offsetof(ItemKeys, item.weapon.noise_m), "15", 0, 1000,
     "how far an attack is heard, in metres"},
    {"accuracy", FIELD_REAL, offsetof(ItemKeys, item.weapon.accuracy), "1", 0, 1,
     "the chance of a hit on a target in range, in the arc and in sight"},
    {"aimed_accuracy", FIELD_REAL, offsetof(ItemKeys, item.weapon.aimed_accuracy), "1", 0, 1, "the same, after aiming"},
    {"aim", FIELD_DURATION, offsetof(ItemKeys, item.weapon.aim_s), "1s", 0, LONGEST_COMBAT_S, "how long aiming takes"},
    {"ammo", FIELD_TEXT, offsetof(ItemKeys, name), NULL, 0, 0, "the item that each attack uses up; none if left out"},
    {"magazine", FIELD_COUNT, offsetof(ItemKeys, item.weapon.magazine), "0", 0, MAX_STACK_COUNT,
     "attacks between reloads, and it starts full; 0 needs no reloading"},
    {"reload", FIELD_DURATION, offsetof(ItemKeys, item.weapon.reload_s), "2s", 0, LONGEST_COMBAT_S,
     "how long reloading takes"},
};
const Fields WEAPON_FIELDS = FIELDS_OF(WEAPON);

static const Field ITEM[] = {
    {"max_count", FIELD_COUNT, offsetof(ItemKeys, item.max_carried), "99", 1, MAX_STACK_COUNT,
     "how many one can carry"},
    EFFECT_FIELDS(offsetof(ItemKeys, item.effect), offsetof(ItemKeys, name)),
};
const Fields ITEM_FIELDS = FIELDS_OF(ITEM);

const Field CARRIED_COUNT_FIELD = {"a count", FIELD_COUNT, 0, NULL, 1, MAX_STACK_COUNT, "how many it starts with"};

static uint16_t find_item(const Loader *loader, const char *name, Location at)
{
    uint16_t number = names_find(&loader->content->items, name);
    if (number != NAME_UNKNOWN)
        return (uint16_t)(number + 1);
    if (loader->content->items.count == 0)
        diagnostics_error(loader->diagnostics, at, "there is no item '%s'; define it under 'items' or 'weapons'", name);
    else
        names_report_unknown(&loader->content->items, name, "item", at, loader->diagnostics);
    return 0;
}

uint16_t item_read(const Loader *loader, const YamlNode *name)
{
    return name && name->kind == NODE_SCALAR ? find_item(loader, name->text, name->at) : 0;
}

uint16_t raised_event_read(const Loader *loader, const YamlNode *name)
{
    EventId event;
    if (!name || name->kind != NODE_SCALAR ||
        !event_add(loader->content, name->text, name->at, &event, loader->diagnostics))
        return 0;
    events_add(&loader->content->prop_events, event);
    return (uint16_t)(event + 1);
}

static void read_weapon(const Loader *loader, const YamlNode *node, ItemKeys *keys)
{
    fields_set_initial(WEAPON_FIELDS, keys);
    yaml_read_fields(node, "a weapon", WEAPON_FIELDS, NULL, keys, loader->diagnostics);
    keys->item.max_carried = 1;
    keys->item.is_weapon = true;

    Weapon *weapon = &keys->item.weapon;
    if (weapon->range_m == 0.0f)
        weapon->range_m = weapon->is_ranged ? RANGED_RANGE_M : MELEE_RANGE_M;
    if (weapon->arc_degrees == 0.0f)
        weapon->arc_degrees = weapon->is_ranged ? RANGED_ARC_DEGREES : MELEE_ARC_DEGREES;

    const YamlNode *ammo = yaml_find(node, "ammo");
    weapon->ammo = item_read(loader, ammo);
    if (weapon->ammo > loader->content->item_rules.count ||
        (weapon->ammo != 0 && loader->content->item_rules.items[weapon->ammo - 1].is_weapon))
        diagnostics_error(loader->diagnostics, ammo->at, "'%s' is a weapon; ammunition is one of the 'items'",
                          ammo->text);
}

static void read_section(const Loader *loader, const YamlNode *section, bool has_weapons)
{
    Content *content = loader->content;
    if (!section || !yaml_expect(section, NODE_MAPPING, section->key, loader->diagnostics))
        return;
    for (const YamlNode *node = section->children; node; node = node->next) {
        if (names_find(&content->items, node->key) != NAME_UNKNOWN) {
            diagnostics_error(loader->diagnostics, node->key_at, "an item is called '%s' too; rename one of them",
                              node->key);
            continue;
        }
        if (names_add(&content->items, node->key, "item", node->key_at, loader->diagnostics) == NAME_UNKNOWN)
            continue;

        ItemKeys keys = {.item.name = node->key};
        if (has_weapons) {
            read_weapon(loader, node, &keys);
        } else {
            fields_set_initial(ITEM_FIELDS, &keys);
            yaml_read_fields(node, "an item", ITEM_FIELDS, NULL, &keys, loader->diagnostics);
            keys.item.effect.raises = raised_event_read(loader, yaml_find(node, "raises"));
        }
        ARRAY_PUSH(&content->item_rules, keys.item);
    }
}

void items_read(const Loader *loader, const YamlNode *root)
{
    read_section(loader, yaml_find(root, "items"), false);
    read_section(loader, yaml_find(root, "weapons"), true);
}

static void add_stack(const Loader *loader, Fighter *fighter, uint16_t item, uint32_t count, Location at)
{
    if (item == 0)
        return;
    const Item *rules = &loader->content->item_rules.items[item - 1];
    uint32_t place = 0;
    while (place < MAX_STACKS && fighter->carries[place].item != 0 && fighter->carries[place].item != item)
        place++;
    if (place == MAX_STACKS)
        diagnostics_error(loader->diagnostics, at, "one can carry %d kinds of thing; give it fewer", MAX_STACKS);
    else if (count > rules->max_carried)
        diagnostics_error(loader->diagnostics, at, "one can carry %u of '%s'; give it fewer%s", rules->max_carried,
                          rules->name, rules->is_weapon ? "" : ", or raise that item's 'max_count'");
    else
        fighter->carries[place] = (Stack){item, (uint16_t)count};
}

static void read_carried(const Loader *loader, const YamlNode *carries, Fighter *fighter)
{
    if (!carries || !yaml_expect(carries, NODE_MAPPING, "carries", loader->diagnostics))
        return;
    for (const YamlNode *node = carries->children; node; node = node->next) {
        uint32_t count;
        Problem problem;
        if (!yaml_expect(node, NODE_SCALAR, CARRIED_COUNT_FIELD.name, loader->diagnostics))
            continue;
        if (field_parse(&CARRIED_COUNT_FIELD, node->text, &count, &problem))
            add_stack(loader, fighter, find_item(loader, node->key, node->key_at), count, node->at);
        else
            diagnostics_error(loader->diagnostics, node->at, "the count of %s %s", node->key, problem.text);
    }
}

void equipment_read(const Loader *loader, const YamlNode *archetype, Fighter *fighter)
{
    const YamlNode *name = yaml_find(archetype, "weapon");
    uint16_t weapon = item_read(loader, name);
    if (weapon != 0 && !loader->content->item_rules.items[weapon - 1].is_weapon)
        diagnostics_error(loader->diagnostics, name->at, "'%s' is not a weapon; put it under 'carries'", name->text);
    else if (weapon != 0)
        add_stack(loader, fighter, weapon, 1, name->at);
    read_carried(loader, yaml_find(archetype, "carries"), fighter);

    const YamlNode *drops = yaml_find(archetype, "drops");
    uint32_t count;
    const char *const *names = yaml_read_words(drops, &loader->content->arena, &count, loader->diagnostics);
    if (count > MAX_STACKS)
        diagnostics_error(loader->diagnostics, drops->at, "one can drop %d kinds of thing; name fewer", MAX_STACKS);
    for (uint32_t i = 0; i < count && i < MAX_STACKS; i++)
        fighter->drops[i] = find_item(loader, names[i], drops->at);
}
