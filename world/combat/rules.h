/* What content says about fighting, items and usable things. These are definitions, shared and immutable. */
#pragma once

#include "world/core/vec.h"

/* A member that refers to an item, a light, a door or an event holds its number plus 1, so that 0 is none. */

enum { MAX_STACKS = 8, MAX_STACK_COUNT = 60000 };

/* Some of one item. */
typedef struct {
    uint16_t item;
    uint16_t count;
    uint16_t spent; /* of a weapon: the rounds missing from its magazine */
} Stack;

typedef struct {
    bool is_ranged;
    float damage;
    float range_m; /* between the feet of the two */
    float arc_degrees;
    float wind_up_s, recovery_s;
    float cooldown_s; /* from the start of one attack to the start of the next */
    float stun_s;
    float noise_m;
    float accuracy, aimed_accuracy;
    float aim_s;
    uint32_t magazine; /* 0 if it is never reloaded */
    uint16_t ammo;     /* none if it has no end of it */
    float reload_s;
} Weapon;

/* What using an item or a usable does. */
typedef struct {
    float duration_s;
    float heals;
    float noise_m;
    uint16_t raises;
} Effect;

typedef struct {
    const char *name;
    uint32_t max_carried;
    bool is_weapon;
    Weapon weapon;
    Effect effect;
} Item;

/* A place where an item lies at the start. */
typedef struct {
    const char *name;
    Vec3 position;
    Stack stack;
    float respawn_s; /* 0 is never */
    bool is_known;   /* to every NPC, unseen */
} Pickup;

typedef struct {
    const char *name;
    Vec3 position;
    Effect effect;
    uint16_t light, door; /* which it switches */
    uint16_t needs;
    Stack gives;
    float cooldown_s;
    uint32_t max_uses; /* 0 is any number */
} Usable;

/* The events that one of the level's triggers raises. */
typedef struct {
    const char *name;
    uint16_t place; /* among the level's triggers, plus 1 */
    uint16_t on_enter, on_leave;
    uint16_t by; /* the archetype that sets it off, plus 1; 0 is anyone */
    bool tells_everyone;
} TriggerRule;

/* What an archetype is in a fight. All zero cannot be hurt and carries nothing. */
typedef struct {
    float max_health;
    float regeneration_per_s, regeneration_delay_s;
    float body_lasts_s;
    float accuracy;
    uint32_t first_shots_miss;
    float reach_m;
    bool resists_takedown;
    float takedown_range_m, takedown_s;
    float dodge_m, dodge_s, dodge_cooldown_s;
    float throw_range_m, throw_noise_m, throw_cooldown_s;
    Stack carries[MAX_STACKS];  /* its first weapon is the one in hand */
    uint16_t drops[MAX_STACKS]; /* the items that it leaves when it dies, if it has them */
} Fighter;

/* All zero has no items, cues, usables or triggers. */
typedef struct {
    const Item *items;
    const Pickup *pickups;
    const Usable *usables;
    const TriggerRule *triggers;
    const char *const *action_names;
    const char *const *lines;
    uint32_t item_count, pickup_count, usable_count, trigger_count, action_count, line_count;
    uint32_t max_dropped_items; /* at least 1 if there are items */
    bool has_friendly_fire;
} CombatRules;
