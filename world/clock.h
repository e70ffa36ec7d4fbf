/*
 * The time of day. It follows from the tick and two settings, so it is not state, and a client that knows those can
 * work it out too.
 */
#pragma once

#include "world/world.h"

enum { HOURS_PER_DAY = 24, MINUTES_PER_HOUR = 60, MINUTES_PER_DAY = HOURS_PER_DAY * MINUTES_PER_HOUR };

/* At least 1. */
Tick clock_day_ticks(const World *world);

/* How long some minutes of the clock take, rounded down. */
Tick clock_ticks_in(const World *world, uint32_t minutes);

/* Since the midnight before the world began. */
Tick clock_now(const World *world);

/* From 0 up to, but not including, 24. */
double clock_hour(const World *world);

/* The first is 1. */
uint64_t clock_day(const World *world);
