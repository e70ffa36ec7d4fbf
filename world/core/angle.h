/*
 * Angles in radians, without libm, whose trigonometry differs from one version to the next.
 *
 * A yaw is a turn about +Y, as in glTF: 0 faces +Z and a quarter turn faces +X. Errors are under 2e-5.
 */
#pragma once

#include "world/core/vec.h"

#define PI 3.14159265f
#define RADIANS_PER_DEGREE (PI / 180.0f)

/* The same angle between -pi and pi. */
float angle_wrap(float angle);
float angle_sin(float angle);
float angle_cos(float angle);

/* The yaw that faces along `direction`, or 0 if it has no length. */
float yaw_of(Vec2 direction);
Vec2 yaw_direction(float yaw);

/* Turns the short way round, by at most `max_turn`. */
float yaw_turn_towards(float yaw, float wanted, float max_turn);
