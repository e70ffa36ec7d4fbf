#include "server/host/histogram.h"

#include <math.h>

#define STEPS_PER_UNIT 1000.0

/* So that 99.9% of 1,000 is the 999th, though 99.9 as a float is a little more than that. */
#define RANK_ALLOWANCE (1.0 - 1e-7)

enum { BUCKETS_PER_DOUBLING = 1 << HISTOGRAM_PRECISION_BITS };

static uint32_t bucket_of(uint32_t steps)
{
    uint32_t top_bit = 31 - (uint32_t)__builtin_clz(steps | BUCKETS_PER_DOUBLING);
    uint32_t shift = top_bit - HISTOGRAM_PRECISION_BITS;
    return shift * BUCKETS_PER_DOUBLING + (steps >> shift);
}

static uint32_t largest_in(uint32_t bucket)
{
    uint32_t shift = max_u32(bucket / BUCKETS_PER_DOUBLING, 1) - 1;
    uint64_t leading_bits = bucket - shift * BUCKETS_PER_DOUBLING;
    return (uint32_t)(((leading_bits + 1) << shift) - 1);
}

void histogram_add(Histogram *histogram, double value, uint64_t times)
{
    if (times == 0)
        return;
    uint32_t steps = (uint32_t)fmin(fmax(value * STEPS_PER_UNIT + 0.5, 0.0), UINT32_MAX);
    histogram->buckets[bucket_of(steps)] += times;
    histogram->count += times;
    histogram->largest = max_u32(histogram->largest, steps);
}

double histogram_percentile(const Histogram *histogram, double percent)
{
    double rank = fmax((double)histogram->count * percent / 100.0 * RANK_ALLOWANCE, 1.0);
    uint64_t seen = 0;
    for (uint32_t bucket = 0; bucket < HISTOGRAM_BUCKETS && percent < 100.0; bucket++) {
        seen += histogram->buckets[bucket];
        if ((double)seen >= rank)
            return min_u32(largest_in(bucket), histogram->largest) / STEPS_PER_UNIT;
    }
    return histogram->largest / STEPS_PER_UNIT;
}
