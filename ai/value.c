#include "ai/value.h"

#include "world/core/field.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INTEGER_DIGITS = 19, MAX_QUOTED_BYTES = 80 };

Value value_text(const char *text)
{
    return (Value){VALUE_TEXT, .text = {text, (uint32_t)strlen(text)}};
}

static bool text_is(Text text, const char *word)
{
    return text.length == strlen(word) && memcmp(text.start, word, text.length) == 0;
}

static const char *terminated(Text text, TextBuffer *buffer)
{
    uint32_t length = min_u32(text.length, MAX_TEXT_BYTES);
    memmove(buffer->bytes, text.start, length);
    buffer->bytes[length] = '\0';
    return buffer->bytes;
}

static bool parse_integer(Text text, int64_t *integer)
{
    TextBuffer buffer;
    const char *digits = terminated(text, &buffer);
    bool is_negative = digits[0] == '-';
    digits += is_negative;
    size_t length = strlen(digits);
    if (length == 0 || length > MAX_INTEGER_DIGITS || strspn(digits, "0123456789") != length)
        return false;

    uint64_t magnitude = strtoull(digits, NULL, 10);
    if (magnitude > (uint64_t)INT64_MAX + is_negative)
        return false;
    *integer = (int64_t)(is_negative ? 0 - magnitude : magnitude);
    return true;
}

Value value_from_literal(Text text)
{
    int64_t integer;
    double real;
    if (parse_integer(text, &integer))
        return value_integer(integer);
    if (parse_real(text.start, text.length, &real))
        return value_real(real);
    return (Value){VALUE_TEXT, .text = text};
}

static bool refuse(Value value, const char *wanted, Problem *problem)
{
    TextBuffer buffer;
    return problem_set(problem, "%s is not %s", value_describe(value, &buffer), wanted);
}

bool value_truth(Value value, bool *truth, Problem *problem)
{
    if (value_is_number(value))
        *truth = value_number(value) != 0.0;
    else if (value.type == VALUE_ENTITY)
        *truth = !entity_id_is_nobody(value.entity);
    else if (value.type == VALUE_POSITION)
        *truth = !position_is_nowhere(value.position);
    else
        return refuse(value, "true or false; compare it with something", problem);
    return true;
}

static Value number_in(Text text)
{
    if (text_is(text, "true") || text_is(text, "false"))
        return value_integer(text_is(text, "true"));
    return value_from_literal(text);
}

static bool convert_to_number(Value *value, ValueType type, Problem *problem)
{
    Value number = value->type == VALUE_TEXT ? number_in(value->text) : *value;
    if (!value_is_number(number))
        return refuse(*value, "a number", problem);

    if (type == VALUE_REAL)
        *value = value_real(value_number(number));
    else if (number.type == VALUE_INTEGER)
        *value = number;
    else if (number.real >= -0x1p63 && number.real < 0x1p63 && number.real == (double)(int64_t)number.real)
        *value = value_integer((int64_t)number.real);
    else
        return refuse(*value, "a whole number", problem);
    return true;
}

static bool convert_to_position(Value *value, Problem *problem)
{
    static const Field POINT = {"point", FIELD_POINT, 0};
    TextBuffer buffer;
    Vec3 point = NOWHERE;
    if (value->type != VALUE_TEXT ||
        !(text_is(value->text, "nowhere") || field_parse(&POINT, terminated(value->text, &buffer), &point, problem)))
        return refuse(*value, "a position", problem);
    *value = value_position(point);
    return true;
}

bool value_convert(Value *value, ValueType type, Problem *problem)
{
    if (value->type == type)
        return true;
    if (type == VALUE_INTEGER || type == VALUE_REAL)
        return convert_to_number(value, type, problem);
    if (type == VALUE_POSITION)
        return convert_to_position(value, problem);
    if (type == VALUE_ENTITY && value->type == VALUE_TEXT && text_is(value->text, "nobody")) {
        *value = value_entity(NOBODY);
        return true;
    }
    return refuse(*value, type == VALUE_TEXT ? "text" : "an entity", problem);
}

bool value_as_text(Value value, TextBuffer *buffer, Text *text, Problem *problem)
{
    int length;
    if (value.type == VALUE_TEXT) {
        terminated(value.text, buffer);
        length = (int)value.text.length;
    } else if (value.type == VALUE_INTEGER) {
        length = snprintf(buffer->bytes, sizeof buffer->bytes, "%lld", (long long)value.integer);
    } else if (value.type == VALUE_REAL) {
        /* The sign of a NaN differs from one compiler and processor to the next. */
        length = snprintf(buffer->bytes, sizeof buffer->bytes, "%f", isnan(value.real) ? (double)NAN : value.real);
    } else if (value.type == VALUE_POSITION) {
        length = (int)strlen(value_describe(value, buffer));
    } else {
        return refuse(value, "text or a number", problem);
    }
    *text = (Text){buffer->bytes, (uint32_t)length};
    return length <= MAX_TEXT_BYTES || problem_set(problem, "text may be %d bytes long; shorten it", MAX_TEXT_BYTES);
}

const char *value_describe(Value value, TextBuffer *buffer)
{
    char *out = buffer->bytes;
    size_t room = sizeof buffer->bytes;
    switch (value.type) {
    case VALUE_INTEGER:
        snprintf(out, room, "%lld", (long long)value.integer);
        break;
    case VALUE_REAL:
        snprintf(out, room, "%.9g", value.real);
        break;
    case VALUE_TEXT:
        snprintf(out, room, "'%.*s'", (int)min_u32(value.text.length, MAX_QUOTED_BYTES), value.text.start);
        break;
    case VALUE_ENTITY:
        if (entity_id_is_nobody(value.entity))
            snprintf(out, room, "nobody");
        else
            snprintf(out, room, "entity %llu", (unsigned long long)entity_public_id(value.entity));
        break;
    case VALUE_POSITION:
        if (position_is_nowhere(value.position))
            snprintf(out, room, "nowhere");
        else
            snprintf(out, room, "%g;%g;%g", (double)value.position.x, (double)value.position.y,
                     (double)value.position.z);
        break;
    default:
        snprintf(out, room, "no value");
    }
    return out;
}

const char *types_describe(TypeSet types, TextBuffer *buffer)
{
    static const struct {
        TypeSet types;
        const char *words;
    } KINDS[] = {
        {TYPES_NUMBER, "a number"}, {TYPES_TEXT, "text"}, {TYPES_ENTITY, "an entity"}, {TYPES_POSITION, "a position"}};

    buffer->bytes[0] = '\0';
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        size_t used = strlen(buffer->bytes);
        if (types & KINDS[i].types)
            snprintf(buffer->bytes + used, sizeof buffer->bytes - used, "%s%s", used ? " or " : "", KINDS[i].words);
    }
    return buffer->bytes;
}
