/*
 * Percentiles of any number of samples, in fixed memory.
 *
 * As in Gil Tene's HdrHistogram, each doubling of the value has the same number of buckets. Samples are kept to a
 * thousandth of their unit, up to four million. All zero is empty.
 */
#pragma once

#include "world/core/base.h"

enum { HISTOGRAM_PRECISION_BITS = 7, HISTOGRAM_BUCKETS = (33 - HISTOGRAM_PRECISION_BITS) << HISTOGRAM_PRECISION_BITS };

typedef struct {
    uint64_t count;
    uint32_t largest; /* in thousandths */
    uint64_t buckets[HISTOGRAM_BUCKETS];
} Histogram;

/* A value that is out of range counts as the nearer end of it. */
void histogram_add(Histogram *histogram, double value, uint64_t times);

/* By nearest rank. It may be up to 0.8% over the truth, but is never under, and 100 is exact. 0 if it is empty. */
double histogram_percentile(const Histogram *histogram, double percent);
