#include "world/clock.h"

Tick clock_day_ticks(const World *world)
{
    Tick ticks = world_ticks_in(world, (double)world->def.day_length_s);
    return ticks > 0 ? ticks : 1;
}

Tick clock_ticks_in(const World *world, uint32_t minutes)
{
    return clock_day_ticks(world) * minutes / MINUTES_PER_DAY;
}

Tick clock_now(const World *world)
{
    Tick day_ticks = clock_day_ticks(world);
    Tick start = (Tick)((double)day_ticks * (double)world->def.start_hour / HOURS_PER_DAY);
    return start % day_ticks + world_tick(world);
}

double clock_hour(const World *world)
{
    Tick day_ticks = clock_day_ticks(world);
    return (double)(clock_now(world) % day_ticks) * HOURS_PER_DAY / (double)day_ticks;
}

uint64_t clock_day(const World *world)
{
    return clock_now(world) / clock_day_ticks(world) + 1;
}
