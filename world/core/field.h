/*
 * A named value that a user can set: a setting, a key of an archetype, a port of a tree node, a flag.
 *
 * A table of fields describes a struct, and drives its defaults, parsing, error messages and help, so that a value
 * is spelt and checked alike wherever it is written.
 */
#pragma once

#include "world/core/problem.h"

typedef enum {
    FIELD_BOOL,     /* bool */
    FIELD_COUNT,    /* uint32_t, from min to max */
    FIELD_INTEGER,  /* int32_t, from min to max */
    FIELD_U64,      /* uint64_t */
    FIELD_REAL,     /* float, from min to max */
    FIELD_DURATION, /* float seconds, from min to max: 2, 2s, 500ms or 1.5min */
    FIELD_CHOICE,   /* uint32_t or an enum: an index into choices */
    FIELD_POINT,    /* Vec3: three numbers with ';' between them */
    FIELD_TEXT,     /* const char *: the text that was parsed, which must outlive the struct */
} FieldType;

typedef struct {
    const char *name;
    FieldType type;
    size_t offset;
    const char *initial; /* as a user would write it; NULL leaves the member alone */
    double min, max;
    const char *help;
    const char *const *choices; /* ends with NULL */
    const char *placeholder;    /* stands for the value in help, where the type's own word would not do */
    bool is_required;
    bool is_live; /* of a setting, or of a place that is baked in: a reload may change it */
    uint8_t role; /* for the table's owner; a task's is a PortRole */
} Field;

typedef struct {
    const Field *items;
    uint32_t count;
} Fields;

/* clang-format off */
#define FIELDS_OF(array) {array, COUNT_OF(array)}
/* clang-format on */

const Field *fields_find(Fields fields, const char *name);
void fields_set_initial(Fields fields, void *target);

/* On failure the target is unchanged, and the problem says what would do: "must be ..., not '...'". */
bool field_parse(const Field *field, const char *text, void *target, Problem *problem);

/* The same for a number that has been worked out. A time is in seconds, and only 0 is false. */
bool field_takes_numbers(const Field *field);
bool field_set_number(const Field *field, double number, void *target, Problem *problem);

bool field_is_equal(const Field *field, const void *one, const void *other);

/* The value in `target`, as a user would write it, cut short to fit. */
void field_write(const Field *field, const void *target, char *text, size_t capacity);

/* Plain decimal numbers only: no hexadecimal, NaN, infinity or white space, and nothing after the number. */
bool parse_real(const char *text, size_t length, double *value);

/* Either may be NULL, which equals only NULL. */
bool texts_are_equal(const char *one, const char *other);
