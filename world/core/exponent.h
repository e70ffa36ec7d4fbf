/* Exponentials and logarithms without libm, whose last bits differ between versions. Relative errors are under 1e-14.
 */
#pragma once

#include "world/core/base.h"

/* Arguments beyond 700 either way count as 700. */
double exponent_exp(double x);

/* Of a number above 1e-300. */
double exponent_log(double x);
