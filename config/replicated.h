/* The limit on replicated keys, which lets all of an entity always fit one datagram. */
#pragma once

#include "config/content.h"

/* For an agent's and its squad's together, and again for the world's. */
enum { MAX_REPLICATED_VALUES = 48 };

/* How many 32-bit values a declared key may take on the wire. */
uint32_t replicated_room(const Key *key);

/* Once every key has been declared, meters included. */
void replicated_check(const Schema *schema, Diagnostics *diagnostics);
