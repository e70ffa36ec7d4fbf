/* Text that comes from players, scripts and models, and goes to parsers that refuse whatever is not UTF-8. */
#pragma once

#include "world/core/base.h"

/* Overlong forms, surrogates and zero bytes are not. */
bool utf8_is_valid(const char *text, size_t length);

/*
 * Copies as many whole characters as fit in `capacity` bytes with a terminator, which is at least 1, and returns their
 * length. Each byte that is not valid becomes '?'. `to` may be `from`.
 */
size_t utf8_copy(char *to, size_t capacity, const char *from);

/* Makes valid text one plain line: control characters and runs of white space become a space, and none is at an end. */
void utf8_flatten(char *text);

/* Of valid text. */
size_t utf8_count(const char *text);
