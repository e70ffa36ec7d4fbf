/* Text that comes from files, players, scripts and models, and goes to parsers that refuse whatever is not UTF-8. */
#pragma once

#include "world/core/base.h"

/* Unlike those of ctype.h, these take any char, and are the same in every locale. */
static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool ascii_is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* Whether a byte is one of a character's after its first. */
static inline bool utf8_is_continuation(char byte)
{
    return ((uint8_t)byte & 0xC0) == 0x80;
}

/* Overlong forms, surrogates and zero bytes are not. */
bool utf8_is_valid(const char *text, size_t length);

/* How many bytes at its start are. */
size_t utf8_valid_length(const char *text, size_t length);

/* Writes one character, of up to 4 bytes, and returns its length. */
size_t utf8_encode(uint32_t code, char *out);

/*
 * Copies as many whole characters as fit in `capacity` bytes with a terminator, which is at least 1, and returns their
 * length. Each byte that is not valid becomes '?'. `to` may be `from`.
 */
size_t utf8_copy(char *to, size_t capacity, const char *from);

/* Makes valid text one plain line: control characters and runs of white space become a space, and none is at an end. */
void utf8_flatten(char *text);

/* Of valid text. */
size_t utf8_count(const char *text);
