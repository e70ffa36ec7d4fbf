/* Lights, which can be switched, and how bright they make a place. */
#pragma once

#include "world/core/table.h"
#include "world/places.h"

typedef struct World World;

/* By light. */
typedef struct {
    Table table;
    uint8_t *is_on;
} Lights;

void lights_init(World *world);

/* Once the world has a new level. A light keeps its state by name, unless its state at the start was edited. */
void lights_redefine(World *world, const Places *before);

/* The same, from another world's. */
void lights_carry_over(World *world, const Lights *old, const Places *before);

void lights_set(World *world, uint16_t light, bool is_on);

/*
 * From 0 to 1: the ambient light, and each lit light that has a clear line to the point, fading evenly to nothing at
 * its radius. It casts a ray for each light in reach, until the sum is 1.
 */
float lights_brightness(const World *world, Vec3 point);
