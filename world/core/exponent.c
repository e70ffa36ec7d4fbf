#include "world/core/exponent.h"

#include <math.h>
#include <string.h>

/* In two parts, the first with so few bits that a small multiple of it is exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define SQRT2 1.4142135623730951
#define LARGEST_POWER 700.0

enum { FRACTION_BITS = 52, BIAS = 1023, EXP_TERMS = 14, LOG_TERMS = 12 };

static double power_of_two(int64_t power)
{
    uint64_t bits = (uint64_t)(power + BIAS) << FRACTION_BITS;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* x = k ln 2 + r, with r small enough for its Taylor series. */
double exponent_exp(double x)
{
    x = x > LARGEST_POWER ? LARGEST_POWER : x > -LARGEST_POWER ? x : -LARGEST_POWER;
    double k = floor(x / (LN2_HIGH + LN2_LOW) + 0.5);
    double r = x - k * LN2_HIGH - k * LN2_LOW;
    double sum = 1.0;
    for (int term = EXP_TERMS; term > 0; term--)
        sum = 1.0 + sum * r / term;
    return sum * power_of_two((int64_t)k);
}

/* x = m 2^k with m near 1, and ln m = 2 atanh((m - 1) / (m + 1)). */
double exponent_log(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    int64_t k = (int64_t)(bits >> FRACTION_BITS) - BIAS;
    k += x * power_of_two(-k) > SQRT2;
    double m = x * power_of_two(-k);
    double s = (m - 1.0) / (m + 1.0);
    double sum = 0.0;
    for (int term = LOG_TERMS; term >= 0; term--)
        sum = sum * s * s + 1.0 / (2 * term + 1);
    return (double)k * LN2_HIGH + (2.0 * s * sum + (double)k * LN2_LOW);
}
