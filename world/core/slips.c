#include "world/core/slips.h"

#include "world/core/utf8.h"

#include <string.h>

/* In UTF-8, the combining marks from U+0300 to U+033F start with this byte. */
#define COMBINING_ACCENT '\xCC'

#define NAMED(name, remedy) name, "it holds " name ", so " remedy

static const Lookalike LOOKALIKES[] = {
    {NO_BREAK_SPACE, LOOKALIKE_SPACE, NAMED("a no-break space", "type its spaces again")},
    {"\u202F", LOOKALIKE_SPACE, NAMED("a no-break space", "type its spaces again")},
    {"\u3000", LOOKALIKE_SPACE, NAMED("a full-width space", "type its spaces again")},
    {"\u200B", LOOKALIKE_SPACE, NAMED("a zero-width space", "type it again")},
    {"\uFEFF", LOOKALIKE_SPACE, NAMED("a byte-order mark", "type it again")},
    {"\u2018", LOOKALIKE_QUOTE, NAMED("a curly quote", "type a straight one")},
    {"\u2019", LOOKALIKE_QUOTE, NAMED("a curly quote", "type a straight one")},
    {"\u201A", LOOKALIKE_QUOTE, NAMED("a curly quote", "type a straight one")},
    {"\u201C", LOOKALIKE_QUOTE, NAMED("a curly quote", "type a straight one")},
    {"\u201D", LOOKALIKE_QUOTE, NAMED("a curly quote", "type a straight one")},
    {"\u201E", LOOKALIKE_QUOTE, NAMED("a curly quote", "type a straight one")},
    {"\u2013", LOOKALIKE_DASH, NAMED("a long dash", "type a plain '-'")},
    {"\u2014", LOOKALIKE_DASH, NAMED("a long dash", "type a plain '-'")},
    {"\u2212", LOOKALIKE_DASH, NAMED("a typeset minus sign", "type a plain '-'")},
};

const Lookalike *lookalike_at(const char *text)
{
    for (size_t i = 0; (uint8_t)text[0] >= 0x80 && i < COUNT_OF(LOOKALIKES); i++) {
        if (strncmp(text, LOOKALIKES[i].bytes, strlen(LOOKALIKES[i].bytes)) == 0)
            return &LOOKALIKES[i];
    }
    return NULL;
}

const Lookalike *lookalike_at_end(const char *text)
{
    const char *last = text + strlen(text);
    while (last > text && utf8_is_continuation(last[-1]))
        last--;
    return last > text ? lookalike_at(last - 1) : NULL;
}

const char *slip_advice(const char *text)
{
    for (const char *c = text; *c; c++) {
        if (lookalike_at(c))
            return lookalike_at(c)->advice;
        if (*c == COMBINING_ACCENT)
            return "its accent is stored apart from its letter, so copy the name from where it is defined";
        if (*c == '\r')
            return "it holds a carriage return, so save the file that sets it with LF line ends";
        if (ascii_is_digit(c[0]) && c[1] == ',' && ascii_is_digit(c[2]))
            return DECIMAL_COMMA_ADVICE;
    }
    return NULL;
}
