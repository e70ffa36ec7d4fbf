#include "world/core/field.h"

#include "world/core/slips.h"
#include "world/core/vec.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBER_LENGTH = 63 };

const Field *fields_find(Fields fields, const char *name)
{
    for (uint32_t i = 0; i < fields.count; i++) {
        if (strcmp(fields.items[i].name, name) == 0)
            return &fields.items[i];
    }
    return NULL;
}

void fields_set_initial(Fields fields, void *target)
{
    for (uint32_t i = 0; i < fields.count; i++) {
        Problem problem;
        bool is_valid =
            !fields.items[i].initial || field_parse(&fields.items[i], fields.items[i].initial, target, &problem);
        assert(is_valid);
    }
}

bool parse_real(const char *text, size_t length, double *value)
{
    char copy[MAX_NUMBER_LENGTH + 1];
    if (length == 0 || length > MAX_NUMBER_LENGTH)
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    if (strspn(copy, "0123456789+-.eE") != length)
        return false;

    char *end;
    *value = strtod(copy, &end);
    return end == copy + length && isfinite(*value);
}

static bool parse_bool(const char *text, bool *value, Problem *problem)
{
    static const char *const SPELLINGS[] = {"false", "true", "False", "True", "FALSE", "TRUE", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        if (strcmp(text, SPELLINGS[i]) == 0) {
            *value = i % 2 == 1;
            return true;
        }
    }
    return problem_set(problem, "must be true or false, not '%.60s'", text);
}

static bool parse_whole(const Field *field, const char *text, void *member, Problem *problem)
{
    double value;
    if (!parse_real(text, strlen(text), &value) || value != floor(value) || value < field->min || value > field->max)
        return problem_set(problem, "must be a whole number from %.0f to %.0f, not '%.60s'", field->min, field->max,
                           text);
    if (field->type == FIELD_COUNT)
        *(uint32_t *)member = (uint32_t)value;
    else
        *(int32_t *)member = (int32_t)value;
    return true;
}

static bool parse_u64(const char *text, uint64_t *value, Problem *problem)
{
    errno = 0;
    uint64_t parsed = strtoull(text, NULL, 10);
    if (text[0] == '\0' || text[strspn(text, "0123456789")] != '\0' || errno != 0)
        return problem_set(problem, "must be a whole number from 0 to 2^64 - 1, not '%.60s'", text);
    *value = parsed;
    return true;
}

static bool parse_bounded_real(const Field *field, const char *text, float *member, Problem *problem)
{
    double value;
    if (!parse_real(text, strlen(text), &value) || value < field->min || value > field->max)
        return problem_set(problem, "must be a number from %g to %g, not '%.60s'", field->min, field->max, text);
    *member = (float)value;
    return true;
}

static bool parse_duration(const Field *field, const char *text, float *member, Problem *problem)
{
    static const struct {
        const char *suffix;
        double seconds;
    } UNITS[] = {{"", 1.0}, {"s", 1.0}, {"ms", 0.001}, {"min", 60.0}, {"h", 3600.0}};

    size_t digits = strspn(text, "0123456789+-.");
    const char *suffix = text + digits + (text[digits] == ' ');
    double value;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (strcmp(suffix, UNITS[i].suffix) != 0 || !parse_real(text, digits, &value))
            continue;
        value *= UNITS[i].seconds;
        if (value < field->min || value > field->max)
            break;
        *member = (float)value;
        return true;
    }
    return problem_set(problem, "must be a time from %gs to %gs, such as 2s or 500ms, not '%.60s'", field->min,
                       field->max, text);
}

static bool parse_choice(const Field *field, const char *text, void *member, Problem *problem)
{
    char listed[256] = "";
    for (uint32_t i = 0; field->choices[i]; i++) {
        if (strcmp(text, field->choices[i]) == 0) {
            memcpy(member, &i, sizeof i);
            return true;
        }
        const char *joint = field->choices[i + 1] ? ", " : " or ";
        size_t used = strlen(listed);
        snprintf(listed + used, sizeof listed - used, "%s%s", i > 0 ? joint : "", field->choices[i]);
    }
    return problem_set(problem, "must be %s, not '%.60s'", listed, text);
}

static bool parse_point(const char *text, Vec3 *point, Problem *problem)
{
    float xyz[3];
    const char *cursor = text;
    for (int i = 0; i < 3; i++) {
        cursor += strspn(cursor, " ");
        size_t length = strcspn(cursor, "; ");
        double value;
        bool is_number = parse_real(cursor, length, &value) && fabs(value) <= 1e6;
        cursor += length;
        cursor += strspn(cursor, " ");
        if (!is_number || *cursor != (i < 2 ? ';' : '\0'))
            return problem_set(problem, "must be a point, x;y;z in metres, not '%.60s'", text);
        xyz[i] = (float)value;
        cursor++;
    }
    *point = (Vec3){xyz[0], xyz[1], xyz[2]};
    return true;
}

static bool parse_member(const Field *field, const char *text, void *member, Problem *problem)
{
    switch (field->type) {
    case FIELD_BOOL:
        return parse_bool(text, member, problem);
    case FIELD_COUNT:
    case FIELD_INTEGER:
        return parse_whole(field, text, member, problem);
    case FIELD_U64:
        return parse_u64(text, member, problem);
    case FIELD_REAL:
        return parse_bounded_real(field, text, member, problem);
    case FIELD_DURATION:
        return parse_duration(field, text, member, problem);
    case FIELD_CHOICE:
        return parse_choice(field, text, member, problem);
    case FIELD_POINT:
        return parse_point(text, member, problem);
    case FIELD_TEXT:
        break;
    }
    if (text[0] == '\0')
        return problem_set(problem, "must not be empty");
    if (text[strlen(text) - 1] == '\r')
        return problem_set(problem, "must not end in a control character");
    *(const char **)member = text;
    return true;
}

bool field_parse(const Field *field, const char *text, void *target, Problem *problem)
{
    if (parse_member(field, text, (uint8_t *)target + field->offset, problem))
        return true;

    const char *advice = slip_advice(text);
    bool is_whole = field->type == FIELD_COUNT || field->type == FIELD_INTEGER || field->type == FIELD_U64;
    if (is_whole && strchr(text, ','))
        advice = "write it with no comma";
    size_t used = strlen(problem->text);
    if (advice)
        snprintf(problem->text + used, sizeof problem->text - used, "; %s", advice);
    return false;
}

bool field_is_equal(const Field *field, const void *one, const void *other)
{
    static const size_t BYTES[] = {
        [FIELD_BOOL] = sizeof(bool),       [FIELD_COUNT] = sizeof(uint32_t), [FIELD_INTEGER] = sizeof(int32_t),
        [FIELD_U64] = sizeof(uint64_t),    [FIELD_REAL] = sizeof(float),     [FIELD_DURATION] = sizeof(float),
        [FIELD_CHOICE] = sizeof(uint32_t), [FIELD_POINT] = sizeof(Vec3),
    };
    const void *a = (const uint8_t *)one + field->offset;
    const void *b = (const uint8_t *)other + field->offset;
    if (field->type == FIELD_TEXT)
        return texts_are_equal(*(const char *const *)a, *(const char *const *)b);
    return memcmp(a, b, BYTES[field->type]) == 0;
}

void field_write(const Field *field, const void *target, char *text, size_t capacity)
{
    const void *member = (const uint8_t *)target + field->offset;
    const float *reals = member;
    const char *const *words = member;
    switch (field->type) {
    case FIELD_BOOL:
        snprintf(text, capacity, "%s", *(const bool *)member ? "true" : "false");
        break;
    case FIELD_COUNT:
        snprintf(text, capacity, "%u", *(const uint32_t *)member);
        break;
    case FIELD_INTEGER:
        snprintf(text, capacity, "%d", *(const int32_t *)member);
        break;
    case FIELD_U64:
        snprintf(text, capacity, "%llu", (unsigned long long)*(const uint64_t *)member);
        break;
    case FIELD_REAL:
    case FIELD_DURATION:
        snprintf(text, capacity, "%g%s", (double)reals[0], field->type == FIELD_DURATION ? "s" : "");
        break;
    case FIELD_CHOICE:
        snprintf(text, capacity, "%s", field->choices[*(const uint32_t *)member]);
        break;
    case FIELD_POINT:
        snprintf(text, capacity, "%g;%g;%g", (double)reals[0], (double)reals[1], (double)reals[2]);
        break;
    case FIELD_TEXT:
        snprintf(text, capacity, "%s", *words ? *words : "~");
        break;
    }
}

bool texts_are_equal(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}

bool field_takes_numbers(const Field *field)
{
    return field->type == FIELD_BOOL || field->type == FIELD_COUNT || field->type == FIELD_INTEGER ||
           field->type == FIELD_REAL || field->type == FIELD_DURATION;
}

bool field_set_number(const Field *field, double number, void *target, Problem *problem)
{
    assert(field_takes_numbers(field));
    void *member = (uint8_t *)target + field->offset;
    if (field->type == FIELD_BOOL) {
        *(bool *)member = number != 0.0;
        return true;
    }

    bool is_whole = field->type == FIELD_COUNT || field->type == FIELD_INTEGER;
    if (!(number >= field->min && number <= field->max) || (is_whole && number != floor(number)))
        return problem_set(problem, "must be a %snumber from %.10g to %.10g, not %.10g", is_whole ? "whole " : "",
                           field->min, field->max, number);
    if (field->type == FIELD_COUNT)
        *(uint32_t *)member = (uint32_t)number;
    else if (field->type == FIELD_INTEGER)
        *(int32_t *)member = (int32_t)number;
    else
        *(float *)member = (float)number;
    return true;
}
