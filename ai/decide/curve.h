/* Response curves: how much a consideration of a utility's option likes a number. */
#pragma once

#include "world/core/base.h"

typedef enum { CURVE_LINEAR, CURVE_POLYNOMIAL, CURVE_LOGISTIC, CURVE_LOGIT, CURVE_STEP, CURVE_PIECEWISE } CurveKind;

enum { MAX_CURVE_POINTS = 16 };

typedef struct {
    float x, y;
} CurvePoint;

typedef struct {
    CurveKind kind;
    float from, to; /* the inputs that become 0 and 1; they differ */
    float slope, offset, exponent, steepness, midpoint, threshold;
    bool is_inverted;
    CurvePoint points[MAX_CURVE_POINTS]; /* with x rising */
    uint32_t point_count;
} Curve;

/* From 0 to 1. An input that is not a number counts as `from`. */
double curve_respond(const Curve *curve, double input);

/*
 * A product of many factors below 1 is small however good they are. This is Dave Mark's make-up for that, from the
 * Infinite Axis Utility System, for one of `count` factors.
 */
static inline double curve_compensate(double response, uint32_t count)
{
    return response + (1.0 - response) * (1.0 - 1.0 / count) * response;
}
