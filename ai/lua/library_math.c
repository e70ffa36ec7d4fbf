/*
 * The math library. What IEEE 754 defines exactly is Lua's own. The rest would come from libm, whose last bits differ
 * between versions, and is worked out here from series. world/core/angle.h is too coarse for Lua's doubles.
 */
#include "ai/lua/library.h"
#include "world/core/exponent.h"

#include <lualib.h>
#include <math.h>

#define HALF_TURN 3.14159265358979323846
#define QUARTER_TURN (HALF_TURN / 2.0)
#define LARGEST_ANGLE 1e9
#define LARGEST_EXPONENT 700.0

enum { STEPS_PER_SERIES = 10, SERIES_TERMS = 12, ATAN_HALVINGS = 3 };

static int give(lua_State *lua, double number)
{
    sandbox_charge(lua, STEPS_PER_SERIES);
    lua_pushnumber(lua, number);
    return 1;
}

/* The sine of an angle plus so many quarter turns. */
static double sine(double angle, int quarters)
{
    if (!(fabs(angle) <= LARGEST_ANGLE))
        return (double)NAN;
    double turns = floor(angle / QUARTER_TURN + 0.5);
    double rest = angle - turns * QUARTER_TURN;
    uint64_t quadrant = (uint64_t)((int64_t)turns + quarters) % 4;

    bool is_cosine = quadrant % 2 == 1;
    double sum = 1.0;
    for (int power = 2 * SERIES_TERMS + !is_cosine; power > 1; power -= 2)
        sum = 1.0 - sum * rest * rest / (power * (power - 1));
    sum *= is_cosine ? 1.0 : rest;
    return quadrant < 2 ? sum : -sum;
}

/* Of a slope from 0 to 1. The angle is halved until its series is short. */
static double gentle_angle(double slope)
{
    for (int i = 0; i < ATAN_HALVINGS; i++)
        slope /= 1.0 + sqrt(1.0 + slope * slope);
    double sum = 0.0;
    for (int power = 2 * SERIES_TERMS - 1; power > 0; power -= 2)
        sum = 1.0 / power - sum * slope * slope;
    return sum * slope * (1 << ATAN_HALVINGS);
}

static double angle_of(double y, double x)
{
    double rise = fabs(y), run = fabs(x);
    double angle = rise == 0.0 ? 0.0 : rise <= run ? gentle_angle(rise / run) : QUARTER_TURN - gentle_angle(run / rise);
    angle = x < 0.0 ? HALF_TURN - angle : angle;
    return y < 0.0 ? -angle : angle;
}

static double exponential(double x)
{
    if (fabs(x) <= LARGEST_EXPONENT)
        return exponent_exp(x);
    return x < 0.0 ? 0.0 : x * (double)INFINITY;
}

static double logarithm(double x)
{
    if (x > 1e-300 && x < (double)INFINITY)
        return exponent_log(x);
    return x > 1.0 ? x : x >= 0.0 ? -(double)INFINITY : (double)NAN;
}

static int math_sin(lua_State *lua)
{
    return give(lua, sine(luaL_checknumber(lua, 1), 0));
}

static int math_cos(lua_State *lua)
{
    return give(lua, sine(luaL_checknumber(lua, 1), 1));
}

static int math_tan(lua_State *lua)
{
    double angle = luaL_checknumber(lua, 1);
    return give(lua, sine(angle, 0) / sine(angle, 1));
}

static int math_asin(lua_State *lua)
{
    double x = luaL_checknumber(lua, 1);
    return give(lua, angle_of(x, sqrt((1.0 - x) * (1.0 + x))));
}

static int math_acos(lua_State *lua)
{
    double x = luaL_checknumber(lua, 1);
    return give(lua, angle_of(sqrt((1.0 - x) * (1.0 + x)), x));
}

static int math_atan(lua_State *lua)
{
    return give(lua, angle_of(luaL_checknumber(lua, 1), luaL_optnumber(lua, 2, 1.0)));
}

static int math_exp(lua_State *lua)
{
    return give(lua, exponential(luaL_checknumber(lua, 1)));
}

/* It is multiplied out, so that it is exact where it can be. */
static double whole_power(double base, double power)
{
    double product = 1.0;
    for (uint32_t bits = (uint32_t)fabs(power); bits != 0; bits >>= 1) {
        product *= bits & 1 ? base : 1.0;
        base *= base;
    }
    return power < 0.0 ? 1.0 / product : product;
}

static bool is_whole(double power)
{
    return power == floor(power) && fabs(power) <= UINT32_MAX;
}

/* A whole answer must be exact, or math.floor would make the logarithm of 1000 to base 10 into 2. */
static int math_log(lua_State *lua)
{
    double x = luaL_checknumber(lua, 1);
    if (lua_isnoneornil(lua, 2))
        return give(lua, logarithm(x));
    double base = luaL_checknumber(lua, 2);
    double power = logarithm(x) / logarithm(base), nearest = floor(power + 0.5);
    return give(lua, is_whole(nearest) && whole_power(base, nearest) == x ? nearest : power);
}

int library_give_power(lua_State *lua, double base, double power)
{
    if (is_whole(power))
        return give(lua, whole_power(base, power));
    return give(lua, power == 0.5 ? sqrt(base) : exponential(power * logarithm(base)));
}

static int math_pow(lua_State *lua)
{
    double base = luaL_checknumber(lua, 1);
    return library_give_power(lua, base, luaL_checknumber(lua, 2));
}

void library_open_math(lua_State *lua, lua_CFunction random)
{
    static const char *const KEPT[] = {"abs", "ceil", "deg",        "floor",     "fmod", "huge",
                                       "max", "min",  "maxinteger", "modf",      "pi",   "mininteger",
                                       "rad", "sqrt", "type",       "tointeger", "ult",  NULL};
    static const luaL_Reg OWN[] = {{"sin", math_sin},   {"cos", math_cos},   {"tan", math_tan}, {"asin", math_asin},
                                   {"acos", math_acos}, {"atan", math_atan}, {"exp", math_exp}, {"log", math_log},
                                   {"pow", math_pow},   {NULL, NULL}};
    lua_pushcfunction(lua, luaopen_math);
    lua_call(lua, 0, 1);
    lua_newtable(lua);
    library_keep(lua, KEPT);
    luaL_setfuncs(lua, OWN, 0);
    lua_pushcfunction(lua, random);
    lua_setfield(lua, -2, "random");
    lua_setfield(lua, -3, "math");
    lua_pop(lua, 1);
}
