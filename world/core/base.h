/*
 * What every file needs: sized integers, assertions and a few small helpers.
 *
 * Assertions guard against our own bugs and stay on in every build. Bad input never reaches one.
 */
#pragma once

#ifdef NDEBUG
#error "npcd keeps its assertions in every build: do not define NDEBUG"
#endif

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))

/* Simulation time, counted in ticks from the start of the world. It does not wrap. */
typedef uint64_t Tick;
#define TICK_NEVER UINT64_MAX

/* Bytes that someone else owns. */
typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

static inline uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static inline uint32_t divide_round_up(uint32_t value, uint32_t divisor)
{
    return (value + divisor - 1) / divisor;
}

/* Unlike fminf and fmaxf these compile to one instruction, and treat signed zeros as the vector instructions do. */
static inline float min_f32(float a, float b)
{
    return a < b ? a : b;
}

static inline float max_f32(float a, float b)
{
    return a > b ? a : b;
}

static inline float clamp_f32(float value, float low, float high)
{
    return min_f32(max_f32(value, low), high);
}

static inline float square(float value)
{
    return value * value;
}
