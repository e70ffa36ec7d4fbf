#include "world/core/utf8.h"

#include <string.h>

/* The length of the first character, or 0 if it is not valid. */
static size_t decode(const char *text, size_t room, uint32_t *code)
{
    static const uint32_t LEAST[] = {0, 1, 0x80, 0x800, 0x10000};
    uint8_t first = (uint8_t)text[0];
    size_t length = first < 0x80 ? 1 : first < 0xC0 ? 0 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : first < 0xF8 ? 4 : 0;
    if (length == 0 || length > room)
        return 0;

    *code = length == 1 ? first : first & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if (!utf8_is_continuation(text[i]))
            return 0;
        *code = *code << 6 | ((uint8_t)text[i] & 0x3Fu);
    }
    bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= LEAST[length] && *code <= 0x10FFFF && !is_surrogate ? length : 0;
}

size_t utf8_valid_length(const char *text, size_t length)
{
    size_t at = 0;
    while (at < length) {
        uint32_t code;
        size_t step = decode(text + at, length - at, &code);
        if (step == 0)
            break;
        at += step;
    }
    return at;
}

bool utf8_is_valid(const char *text, size_t length)
{
    return utf8_valid_length(text, length) == length;
}

size_t utf8_encode(uint32_t code, char *out)
{
    static const uint8_t LEADS[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t followers = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    out[0] = (char)(LEADS[followers] | code >> 6 * followers);
    for (size_t i = 1; i <= followers; i++)
        out[i] = (char)(0x80 | (code >> 6 * (followers - i) & 0x3F));
    return followers + 1;
}

size_t utf8_copy(char *to, size_t capacity, const char *from)
{
    size_t at = 0;
    while (from[at]) {
        uint32_t code;
        size_t step = decode(from + at, SIZE_MAX, &code);
        if (at + (step > 0 ? step : 1) >= capacity)
            break;
        if (step == 0)
            to[at++] = '?';
        memmove(to + at, from + at, step);
        at += step;
    }
    to[at] = '\0';
    return at;
}

static bool is_blank(uint32_t code)
{
    bool is_separator = code == 0x2028 || code == 0x2029;
    return code <= ' ' || (code >= 0x7F && code <= 0xA0) || is_separator;
}

void utf8_flatten(char *text)
{
    char *out = text;
    bool is_space_owed = false;
    for (const char *in = text; *in;) {
        uint32_t code = 0;
        size_t step = decode(in, SIZE_MAX, &code);
        assert(step > 0);
        if (is_blank(code)) {
            is_space_owed = out > text;
        } else {
            if (is_space_owed)
                *out++ = ' ';
            is_space_owed = false;
            memmove(out, in, step);
            out += step;
        }
        in += step;
    }
    *out = '\0';
}

size_t utf8_count(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += !utf8_is_continuation(*text);
    return count;
}
