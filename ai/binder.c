#include "ai/binder.h"

#include <string.h>

static const char *weapon_name_at(const CombatRules *combat, uint32_t number)
{
    for (const Item *item = combat->items; item < combat->items + combat->item_count; item++) {
        if (item->is_weapon && number-- == 0)
            return item->name;
    }
    return NULL;
}

const char *binder_name_at(const Binder *binder, uint32_t kind, uint32_t number)
{
    if (kind == NAME_OF_ARCHETYPE)
        return number < binder->archetypes.count ? binder->archetypes.items[number] : NULL;
    if (kind == NAME_OF_VENUE)
        return number < binder->venues.count ? binder->venues.items[number].name : NULL;
    if (kind == NAME_OF_LAYER)
        return number < binder->layers.count ? binder->layers.items[number].name : NULL;
    if (kind == NAME_OF_ROLE)
        return number < binder->squad_rules->role_count ? binder->squad_rules->roles[number] : NULL;
    if (kind == NAME_OF_TOKEN)
        return number < binder->squad_rules->pool_count ? binder->squad_rules->pools[number].name : NULL;
    const CombatRules *combat = binder->combat;
    if (kind == NAME_OF_ITEM)
        return number < combat->item_count ? combat->items[number].name : NULL;
    if (kind == NAME_OF_WEAPON)
        return weapon_name_at(combat, number);
    if (kind == NAME_OF_USABLE)
        return number < combat->usable_count ? combat->usables[number].name : NULL;
    if (kind == NAME_OF_ACTION)
        return number < combat->action_count ? combat->action_names[number] : NULL;
    if (kind == NAME_OF_LINE)
        return number < combat->line_count ? combat->lines[number] : NULL;
    const Places *places = binder->places;
    return number < places->of[kind].count ? places->of[kind].items[number].name : NULL;
}

uint32_t binder_look_up(const Binder *binder, const char *name, uint32_t kinds, Named *found)
{
    uint32_t count = 0;
    for (uint32_t kind = 0; kind < NAME_KIND_COUNT; kind++) {
        for (uint32_t i = 0; kinds & 1u << kind && binder_name_at(binder, kind, i); i++) {
            if (strcmp(binder_name_at(binder, kind, i), name) == 0 && count++ == 0)
                *found = (Named){kind, (uint16_t)i};
        }
    }
    return count;
}
