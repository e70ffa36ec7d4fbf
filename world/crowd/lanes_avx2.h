/* The operations of lanes_portable.h, for eight agents at a time. */
#pragma once

#include "world/core/base.h"

#include <immintrin.h>

enum { LANE_COUNT = 8 };

typedef __m256 Floats;
typedef __m256i Uints;
typedef __m256 Mask;

static inline Floats floats_all(float value)
{
    return _mm256_set1_ps(value);
}

static inline Floats floats_min(Floats a, Floats b)
{
    return _mm256_min_ps(a, b);
}

static inline Floats floats_max(Floats a, Floats b)
{
    return _mm256_max_ps(a, b);
}

static inline Floats floats_abs(Floats a)
{
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a);
}

static inline Floats floats_sqrt(Floats a)
{
    return _mm256_sqrt_ps(a);
}

static inline Mask floats_less(Floats a, Floats b)
{
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

static inline Floats floats_select(Mask mask, Floats if_set, Floats if_clear)
{
    return _mm256_blendv_ps(if_clear, if_set, mask);
}

/* Four fields of eight records: lanes i and i + 4 are loaded side by side, and both halves transposed at once. */
static inline void load_half_records(const float *first, const uint32_t indices[LANE_COUNT], Floats fields[4])
{
    __m256 rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = _mm256_loadu2_m128(first + (size_t)indices[i + 4] * 8, first + (size_t)indices[i] * 8);

    __m256 low_01 = _mm256_unpacklo_ps(rows[0], rows[1]);
    __m256 low_23 = _mm256_unpacklo_ps(rows[2], rows[3]);
    __m256 high_01 = _mm256_unpackhi_ps(rows[0], rows[1]);
    __m256 high_23 = _mm256_unpackhi_ps(rows[2], rows[3]);
    fields[0] = _mm256_shuffle_ps(low_01, low_23, _MM_SHUFFLE(1, 0, 1, 0));
    fields[1] = _mm256_shuffle_ps(low_01, low_23, _MM_SHUFFLE(3, 2, 3, 2));
    fields[2] = _mm256_shuffle_ps(high_01, high_23, _MM_SHUFFLE(1, 0, 1, 0));
    fields[3] = _mm256_shuffle_ps(high_01, high_23, _MM_SHUFFLE(3, 2, 3, 2));
}

static inline void floats_load_records(const void *records, const uint32_t indices[LANE_COUNT], Floats fields[8])
{
    load_half_records(records, indices, fields);
    load_half_records((const float *)records + 4, indices, fields + 4);
}

static inline void floats_store(float values[LANE_COUNT], Floats a)
{
    _mm256_storeu_ps(values, a);
}

static inline Mask mask_and(Mask a, Mask b)
{
    return _mm256_and_ps(a, b);
}

static inline Mask mask_and_not(Mask a, Mask b)
{
    return _mm256_andnot_ps(b, a);
}

static inline bool mask_any(Mask mask)
{
    return _mm256_movemask_ps(mask) != 0;
}

static inline Uints uints_all(uint32_t value)
{
    return _mm256_set1_epi32((int32_t)value);
}

static inline Uints uints_load(const uint32_t values[LANE_COUNT])
{
    return _mm256_loadu_si256((const __m256i_u *)values);
}

static inline void uints_store(uint32_t values[LANE_COUNT], Uints a)
{
    _mm256_storeu_si256((__m256i_u *)values, a);
}

static inline Uints uints_from_floats(Floats a)
{
    return _mm256_cvttps_epi32(a);
}

static inline Uints uints_min(Uints a, Uints b)
{
    return _mm256_min_epu32(a, b);
}

static inline Uints uints_max(Uints a, Uints b)
{
    return _mm256_max_epu32(a, b);
}

static inline Uints uints_and(Uints a, Uints b)
{
    return _mm256_and_si256(a, b);
}

static inline Uints uints_or(Uints a, Uints b)
{
    return _mm256_or_si256(a, b);
}

static inline Uints uints_shift_left(Uints a, int bits)
{
    return _mm256_slli_epi32(a, bits);
}

static inline Mask uints_equal(Uints a, Uints b)
{
    return _mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b));
}

static inline Uints uints_select(Mask mask, Uints if_set, Uints if_clear)
{
    return _mm256_blendv_epi8(if_clear, if_set, _mm256_castps_si256(mask));
}
