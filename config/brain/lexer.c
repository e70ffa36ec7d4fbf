#include "config/brain/lexer.h"

#include "world/core/field.h"
#include "world/core/slips.h"
#include "world/core/utf8.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

enum { MAX_HEX_DIGITS = 16 };

static bool is_letter(const char *text)
{
    char c = text[0];
    return ascii_is_letter(c) || c == '_' || ((unsigned char)c >= 0x80 && !lookalike_at(text));
}

static uint32_t word_length(const char *text)
{
    uint32_t length = 0;
    while (is_letter(text + length) || ascii_is_digit(text[length]))
        length++;
    return length;
}

bool lexer_is_name(const char *text)
{
    return is_letter(text) && text[word_length(text)] == '\0';
}

static bool is_word(Text text, const char *word)
{
    return text.length == strlen(word) && memcmp(text.start, word, text.length) == 0;
}

static Token refuse(Text text, const char *advice, Problem *problem)
{
    problem_set(problem, "'%.*s' %s", (int)min_u32(text.length, 40), text.start, advice);
    return (Token){TOKEN_ERROR, text};
}

static Token read_hex(const char *start, Problem *problem)
{
    Text text = {start, word_length(start)};
    size_t digits = strspn(start + 2, HEX_DIGITS);
    uint64_t number = strtoull(start + 2, NULL, 16);
    if (digits == 0 || digits != text.length - 2 || digits > MAX_HEX_DIGITS || number > INT64_MAX)
        return refuse(text, "is not a hexadecimal number that fits 63 bits; write one such as 0xFF", problem);
    return (Token){TOKEN_VALUE, text, value_integer((int64_t)number)};
}

/* Two points are the operator that joins, so `1..2` holds no fraction. */
static uint32_t decimal_length(const char *start)
{
    size_t length = strspn(start, DIGITS);
    if (start[length] == '.' && ascii_is_digit(start[length + 1]))
        length += 1 + strspn(start + length + 1, DIGITS);
    if (start[length] == 'e' || start[length] == 'E') {
        size_t sign = start[length + 1] == '+' || start[length + 1] == '-';
        size_t digits = strspn(start + length + 1 + sign, DIGITS);
        length += digits > 0 ? 1 + sign + digits : 0;
    }
    return (uint32_t)length;
}

static Token read_number(const char *start, Problem *problem)
{
    static const struct {
        const char *suffix;
        double times, over;
    } UNITS[] = {{"s", 1, 1}, {"ms", 1, 1000}, {"min", 60, 1}, {"h", 3600, 1}};

    if (start[0] == '0' && (start[1] == 'x' || start[1] == 'X'))
        return read_hex(start, problem);
    Text digits = {start, decimal_length(start)};
    Text unit = {start + digits.length, word_length(start + digits.length)};
    Text text = {start, digits.length + unit.length};
    Value value = value_from_literal(digits);
    if (!value_is_number(value) || (value.type == VALUE_REAL && strspn(start, DIGITS) == digits.length))
        return refuse(text, "is too large; use a smaller number", problem);
    if (unit.length == 0)
        return (Token){TOKEN_VALUE, text, value};

    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (is_word(unit, UNITS[i].suffix)) {
            double seconds = value_number(value) * UNITS[i].times / UNITS[i].over;
            return (Token){TOKEN_VALUE, text, value_real(seconds), .is_time = true};
        }
    }
    return refuse(text, "is not a number or a time; write one such as 2.5, 2s or 500ms", problem);
}

static Token read_quoted(const char *start, Problem *problem)
{
    const char *closing = strchr(start + 1, start[0]);
    if (!closing)
        return refuse(value_text(start + 1).text, "has no closing quote; add one", problem);
    Text inside = {start + 1, (uint32_t)(closing - start - 1)};
    if (inside.length > MAX_TEXT_BYTES)
        return refuse(inside, "goes on for over 255 bytes; shorten it", problem);
    return (Token){TOKEN_VALUE, {start, inside.length + 2}, {VALUE_TEXT, .text = inside}};
}

static Token read_word(const char *start)
{
    uint32_t prefix = start[0] == '@';
    Text text = {start, prefix + word_length(start + prefix)};
    if (is_word(text, "true") || is_word(text, "false"))
        return (Token){TOKEN_VALUE, text, value_real(is_word(text, "true"))};
    return (Token){TOKEN_NAME, text};
}

static Token read_sign(const char *start, Problem *problem)
{
    static const char *const PAIRS[] = {":=", "+=", "-=", "*=", "/=", "||", "&&", "==", "!=", "<=", ">=", ".."};
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        if (strncmp(start, PAIRS[i], 2) == 0)
            return (Token){TOKEN_SIGN, {start, 2}};
    }

    Text text = {start, 1};
    if (strchr("=?:<>|^&+-*/~!(),;", start[0]))
        return (Token){TOKEN_SIGN, text};
    const Lookalike *lookalike = lookalike_at(start);
    if (lookalike) {
        problem_set(problem, "this is %s, which an expression does not take for a plain one; type it again",
                    lookalike->name);
        return (Token){TOKEN_ERROR, {start, (uint32_t)strlen(lookalike->bytes)}};
    }
    if (start[0] == '%')
        return refuse(text, "is not an operator; use mod(x, n)", problem);
    if (start[0] == '{' || start[0] == '}')
        return refuse(text, "has no place in an expression; name a key without braces", problem);
    if (start[0] == '.')
        return refuse(text, "needs a digit on each side, and names have no members; write 0.5, or distance(target)",
                      problem);
    return refuse(text, "has no meaning in an expression; remove it", problem);
}

Token lexer_next(const char *text, Problem *problem)
{
    text += strspn(text, " \t\r\n");
    if (text[0] == '\0')
        return (Token){TOKEN_END, {text, 0}};
    if (ascii_is_digit(text[0]))
        return read_number(text, problem);
    if (text[0] == '\'' || text[0] == '"')
        return read_quoted(text, problem);
    if (is_letter(text) || (text[0] == '@' && word_length(text + 1) > 0))
        return read_word(text);
    return read_sign(text, problem);
}
