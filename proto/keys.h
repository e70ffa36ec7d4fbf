/*
 * The blackboard keys that content has marked as replicated, and the meters.
 *
 * A set of keys is a run of 32-bit values that describes itself, so it means the same after any reload. Each key is a
 * heading, which is its name's number times 8 plus its type, and then its value. One that is false, 0, empty, nobody or
 * nowhere is left out.
 */
#pragma once

#include "proto/protocol.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    NPCD_KEY_ABSENT,
    NPCD_KEY_BOOL,     /* no value: it is true */
    NPCD_KEY_INTEGER,  /* in two's complement */
    NPCD_KEY_NUMBER,   /* the bits of a float */
    NPCD_KEY_METER,    /* from 1 to 100, which means full */
    NPCD_KEY_ENTITY,   /* slot, generation */
    NPCD_KEY_POSITION, /* the bits of three floats */
    NPCD_KEY_TEXT,     /* how many bytes, then four of them in each value, from the lowest up */
    NPCD_KEY_TYPE_COUNT
} NpcdKeyType;

enum { NPCD_MAX_KEY_TEXT_BYTES = 63 };

/* One key, unpacked. The members that are not of its type are zero. */
typedef struct {
    uint32_t name; /* among NPCD_KEY_NAMES */
    NpcdKeyType type;
    double number; /* of a bool, an integer, a number or a meter */
    NpcdId entity;
    float position[3];
    char text[NPCD_MAX_KEY_TEXT_BYTES + 1];
} NpcdKey;

/* The most values that a key of a type takes, with its heading. */
uint32_t npcd_key_room(NpcdKeyType type);

bool npcd_keys_are_equal(const NpcdKeys *one, const NpcdKeys *other);

/* Reads the key at *cursor, which starts at 0, and moves on. False at the end, or at one that is malformed. */
bool npcd_keys_next(const NpcdKeys *keys, uint32_t *cursor, NpcdKey *key);

#ifdef __cplusplus
}
#endif
