/*
 * Random numbers that are a function of seed, entity, tick and purpose.
 *
 * No generator lives across ticks, so there is nothing to save, and what one agent draws cannot change what another
 * gets. The sequence is SplitMix64 (Steele, Lea and Flood, 2014).
 */
#pragma once

#include "world/core/id.h"

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_u64(Random *random)
{
    random->state += 0x9E3779B97F4A7C15u;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

/* `purpose` tells apart the draws that one entity makes in one tick. */
static inline Random random_for(uint64_t seed, EntityId entity, Tick tick, uint32_t purpose)
{
    Random random = {seed};
    random.state = random_u64(&random) ^ ((uint64_t)entity.generation << 32 | entity.slot);
    random.state = random_u64(&random) ^ tick;
    random.state = random_u64(&random) ^ purpose;
    return random;
}

/* From 0 up to, but not including, `limit`. */
static inline uint32_t random_below(Random *random, uint32_t limit)
{
    return (uint32_t)((random_u64(random) >> 32) * limit >> 32);
}

/* From 0 up to, but not including, 1. */
static inline float random_unit(Random *random)
{
    return (float)(random_u64(random) >> 40) / (float)(1 << 24);
}

static inline float random_between(Random *random, float low, float high)
{
    return low + (high - low) * random_unit(random);
}
