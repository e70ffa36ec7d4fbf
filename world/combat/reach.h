/* What an entity can get at from where it stands. The world asks this of the truth, and brains of their beliefs. */
#pragma once

#include "world/combat/deed.h"
#include "world/combat/rules.h"

typedef struct World World;

/* How far below its feet and above its eyes a hand can go. */
#define REACH_STOOP_M 0.5f
#define REACH_STRETCH_M 0.8f

/* The shape of a blow or a shot. */
typedef struct {
    float range_m;
    float arc_degrees;
    bool is_ranged; /* if not, it does not reach another floor */
} Sweep;

static inline Sweep sweep_of(const Weapon *weapon)
{
    return (Sweep){weapon->range_m, weapon->arc_degrees, weapon->is_ranged};
}

/* How far it would have to turn to face a point, from 0 to pi. */
float reach_turn_to(const World *world, uint32_t slot, Vec3 point);

/* Range and height, then facing, then sight from eyes to eyes. */
Refusal reach_body(const World *world, uint32_t slot, Sweep sweep, Vec3 feet, float eye_height_m);

/* Whether it could put a hand on something, whichever way it faces. */
Refusal reach_thing(const World *world, uint32_t slot, Vec3 point);

/* The same, for the nearest part of a door. */
Refusal reach_door(const World *world, uint32_t slot, uint16_t door);

/* Whether nothing is between its eyes and something that rests at a point, however far off. */
bool reach_sees_thing(const World *world, uint32_t slot, Vec3 point);
