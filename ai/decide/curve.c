#include "ai/decide/curve.h"

#include "world/core/exponent.h"

#define ALL_BUT_NOTHING 1e-200

static double clamp_to_unit(double x)
{
    return x >= 1.0 ? 1.0 : x > 0.0 ? x : 0.0;
}

static double along_points(const Curve *curve, double x)
{
    const CurvePoint *point = curve->points;
    const CurvePoint *last = &curve->points[curve->point_count - 1];
    while (point < last && x >= (double)point[1].x)
        point++;
    if (point == last || x <= (double)point->x)
        return (double)point->y;
    return (double)point->y +
           (double)(point[1].y - point->y) * (x - (double)point->x) / (double)(point[1].x - point->x);
}

static double shape(const Curve *curve, double x)
{
    switch (curve->kind) {
    case CURVE_LINEAR:
        return (double)curve->slope * x + (double)curve->offset;
    case CURVE_POLYNOMIAL:
        return x < ALL_BUT_NOTHING ? 0.0 : exponent_exp((double)curve->exponent * exponent_log(x));
    case CURVE_LOGISTIC:
        return 1.0 / (1.0 + exponent_exp(-(double)curve->steepness * (x - (double)curve->midpoint)));
    case CURVE_LOGIT:
        if (x < ALL_BUT_NOTHING || x == 1.0)
            return x;
        return (double)curve->midpoint + exponent_log(x / (1.0 - x)) / (double)curve->steepness;
    case CURVE_STEP:
        /* The threshold was rounded to a float when it was read, and an input that is written the same must meet it. */
        return (float)x >= curve->threshold;
    default:
        return along_points(curve, x);
    }
}

double curve_respond(const Curve *curve, double input)
{
    double x = clamp_to_unit((input - (double)curve->from) / ((double)curve->to - (double)curve->from));
    double y = clamp_to_unit(shape(curve, x));
    return curve->is_inverted ? 1.0 - y : y;
}
