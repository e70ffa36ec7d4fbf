/* What an expression gives and a blackboard holds, and how one type of value becomes another. */
#pragma once

#include "world/core/id.h"
#include "world/core/problem.h"
#include "world/core/vec.h"

enum { MAX_TEXT_BYTES = 255 };

typedef enum {
    VALUE_NONE,
    VALUE_INTEGER,
    VALUE_REAL,
    VALUE_TEXT,
    VALUE_ENTITY,
    VALUE_POSITION,
    VALUE_TYPE_COUNT,
} ValueType;

/* A bit for each ValueType. */
typedef uint8_t TypeSet;

enum {
    TYPES_NUMBER = 1 << VALUE_INTEGER | 1 << VALUE_REAL,
    TYPES_TEXT = 1 << VALUE_TEXT,
    TYPES_ENTITY = 1 << VALUE_ENTITY,
    TYPES_POSITION = 1 << VALUE_POSITION,
    TYPES_PLACE = TYPES_ENTITY | TYPES_POSITION,
    TYPES_ANY = TYPES_NUMBER | TYPES_TEXT | TYPES_PLACE,
};

/* Not terminated, and someone else's. */
typedef struct {
    const char *start;
    uint32_t length;
} Text;

typedef struct {
    char bytes[MAX_TEXT_BYTES + 1];
} TextBuffer;

typedef struct {
    ValueType type;
    union {
        int64_t integer;
        double real;
        Text text;
        EntityId entity;
        Vec3 position;
    };
} Value;

/* To a position what nobody is to an entity: false, and infinitely distant. */
#define NOWHERE ((Vec3){INFINITY, INFINITY, INFINITY})

/* Numbers this close are equal. */
#define VALUE_TOLERANCE 0x1p-23

static inline bool position_is_nowhere(Vec3 position)
{
    return position.x == INFINITY;
}

static inline Value value_integer(int64_t integer)
{
    return (Value){VALUE_INTEGER, .integer = integer};
}

static inline Value value_real(double real)
{
    return (Value){VALUE_REAL, .real = real};
}

static inline Value value_entity(EntityId entity)
{
    return (Value){VALUE_ENTITY, .entity = entity};
}

static inline Value value_position(Vec3 position)
{
    return (Value){VALUE_POSITION, .position = position};
}

/* It points to the text, which is terminated. */
Value value_text(const char *text);

static inline bool value_is_number(Value value)
{
    return value.type == VALUE_INTEGER || value.type == VALUE_REAL;
}

/* Of a value that is a number. */
static inline double value_number(Value value)
{
    return value.type == VALUE_INTEGER ? (double)value.integer : value.real;
}

static inline bool numbers_are_equal(double a, double b)
{
    return a == b || fabs(a - b) <= VALUE_TOLERANCE;
}

/* An integer if the whole text is one, else a real if it is one, else the text itself. */
Value value_from_literal(Text text);

/* Text is refused. Zero, nobody and nowhere are false. */
bool value_truth(Value value, bool *truth, Problem *problem);

/* Between numbers, and from text to a number or a position. Nothing is rounded, and no number becomes text. */
bool value_convert(Value *value, ValueType type, Problem *problem);

/* Text as it is, an integer in decimal, a real with six decimals, or a position as x;y;z. It is terminated. */
bool value_as_text(Value value, TextBuffer *buffer, Text *text, Problem *problem);

/* For people: 3, 2.5, 'text', entity 7, nobody, 1;0;2. Returns the buffer's bytes. */
const char *value_describe(Value value, TextBuffer *buffer);

/* "a number", "an entity or a position". Returns the buffer's bytes. */
const char *types_describe(TypeSet types, TextBuffer *buffer);
