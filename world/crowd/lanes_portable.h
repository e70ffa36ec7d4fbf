/*
 * The arithmetic that kernels are written in, for one agent at a time in plain C. lanes_avx2.h has the same names
 * for eight at a time. Floats also take +, -, * and /. Every operation rounds as IEEE 754 says, in both.
 */
#pragma once

#include "world/core/vec.h"

#include <string.h>

enum { LANE_COUNT = 1 };

typedef float Floats;
typedef uint32_t Uints;
typedef bool Mask;

static inline Floats floats_all(float value)
{
    return value;
}

static inline Floats floats_min(Floats a, Floats b)
{
    return min_f32(a, b);
}

static inline Floats floats_max(Floats a, Floats b)
{
    return max_f32(a, b);
}

static inline Floats floats_abs(Floats a)
{
    return fabsf(a);
}

static inline Floats floats_sqrt(Floats a)
{
    return sqrtf(a);
}

static inline Mask floats_less(Floats a, Floats b)
{
    return a < b;
}

static inline Floats floats_select(Mask mask, Floats if_set, Floats if_clear)
{
    return mask ? if_set : if_clear;
}

/* Reads one record of eight floats for each lane, and gives each of its fields across the lanes. */
static inline void floats_load_records(const void *records, const uint32_t indices[LANE_COUNT], Floats fields[8])
{
    memcpy(fields, (const float *)records + (size_t)indices[0] * 8, 8 * sizeof(float));
}

static inline void floats_store(float values[LANE_COUNT], Floats a)
{
    values[0] = a;
}

static inline Mask mask_and(Mask a, Mask b)
{
    return a & b;
}

static inline Mask mask_and_not(Mask a, Mask b)
{
    return a & !b;
}

static inline bool mask_any(Mask mask)
{
    return mask;
}

static inline Uints uints_all(uint32_t value)
{
    return value;
}

static inline Uints uints_load(const uint32_t values[LANE_COUNT])
{
    return values[0];
}

static inline void uints_store(uint32_t values[LANE_COUNT], Uints a)
{
    values[0] = a;
}

/* Rounds towards zero. The value must be from 0 to 2^31. */
static inline Uints uints_from_floats(Floats a)
{
    return (uint32_t)a;
}

static inline Uints uints_min(Uints a, Uints b)
{
    return min_u32(a, b);
}

static inline Uints uints_max(Uints a, Uints b)
{
    return max_u32(a, b);
}

static inline Uints uints_and(Uints a, Uints b)
{
    return a & b;
}

static inline Uints uints_or(Uints a, Uints b)
{
    return a | b;
}

static inline Uints uints_shift_left(Uints a, int bits)
{
    return a << bits;
}

static inline Mask uints_equal(Uints a, Uints b)
{
    return a == b;
}

static inline Uints uints_select(Mask mask, Uints if_set, Uints if_clear)
{
    return mask ? if_set : if_clear;
}
