#include "world/core/angle.h"

float angle_wrap(float angle)
{
    if (fabsf(angle) <= PI)
        return angle;
    return angle - 2.0f * PI * floorf(angle / (2.0f * PI) + 0.5f);
}

float angle_sin(float angle)
{
    float x = angle_wrap(angle);
    if (x > PI / 2.0f)
        x = PI - x;
    else if (x < -PI / 2.0f)
        x = -PI - x;

    /* The Taylor series to the ninth power, which is enough within a quarter turn of zero. */
    float xx = x * x;
    return x * (1.0f - xx / 6.0f * (1.0f - xx / 20.0f * (1.0f - xx / 42.0f * (1.0f - xx / 72.0f))));
}

float angle_cos(float angle)
{
    return angle_sin(angle + PI / 2.0f);
}

/* For ratios from 0 to 1. Abramowitz and Stegun's polynomial 4.4.47. */
static float arctangent(float ratio)
{
    float rr = ratio * ratio;
    return ratio * (0.9998660f + rr * (-0.3302995f + rr * (0.1801410f + rr * (-0.0851330f + rr * 0.0208351f))));
}

float yaw_of(Vec2 direction)
{
    float across = fabsf(direction.x);
    float along = fabsf(direction.z);
    float longer = max_f32(across, along);
    if (longer == 0.0f)
        return 0.0f;

    float yaw = arctangent(min_f32(across, along) / longer);
    yaw = across > along ? PI / 2.0f - yaw : yaw;
    yaw = direction.z < 0.0f ? PI - yaw : yaw;
    return copysignf(yaw, direction.x);
}

Vec2 yaw_direction(float yaw)
{
    return (Vec2){angle_sin(yaw), angle_cos(yaw)};
}

float yaw_turn_towards(float yaw, float wanted, float max_turn)
{
    return angle_wrap(yaw + clamp_f32(angle_wrap(wanted - yaw), -max_turn, max_turn));
}
