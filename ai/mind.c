#include "ai/mind.h"

/* Keeps brains' draws apart from those that spawning makes for the same entity and tick. */
#define FIRST_PURPOSE 0x1000u

void mind_wake_at(Mind *mind, Tick tick)
{
    if (tick < mind->wake_tick)
        mind->wake_tick = tick;
}

void mind_wake_after(Mind *mind, float seconds)
{
    mind_wake_at(mind, mind->now + world_ticks_in(mind->world, (double)seconds));
}

void mind_poll(Mind *mind)
{
    mind_wake_at(mind, mind->poll_tick);
}

Random mind_random(Mind *mind)
{
    return random_for(mind->world->def.seed, mind->self, mind->now, FIRST_PURPOSE + mind->draws++);
}

bool mind_send(Mind *mind, Command command)
{
    if (mind->command_count == MAX_COMMANDS_PER_THOUGHT) {
        mind->commands_refused++;
        return false;
    }
    command.actor = mind->self;
    mind->commands[mind->command_count++] = command;
    return true;
}

uint32_t mind_new_ticket(Mind *mind)
{
    *mind->last_ticket = max_u32(*mind->last_ticket + 1, 1);
    return *mind->last_ticket;
}
