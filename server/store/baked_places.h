/* The places of a baked level, to and from their messages. Private to store/. */
#pragma once

#include "server/store/level.pb-c.h"
#include "world/core/problem.h"
#include "world/places.h"

/* The messages are made in the arena, and point into `places`. */
void baked_places_describe(const Places *places, Npcd__Store__Level *saved, Arena *arena);

/* Checks every value. The problem says what is wrong, without a remedy. */
bool baked_places_read(const Npcd__Store__Level *saved, Places *places, Problem *problem);

/* Not empty, and without control characters. */
bool baked_name_is_valid(const char *name);
