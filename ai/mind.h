/* What a task may see and do during one agent's turn to think. */
#pragma once

#include "world/core/random.h"
#include "world/world.h"

enum { MAX_COMMANDS_PER_THOUGHT = 32 };

/* An index into the content's state names. 0 is "idle". */
typedef uint16_t StateId;

typedef struct {
    const World *world;
    EntityId self;
    Tick now;
    uint8_t *memory;                 /* the agent's own; each task has a part of it */
    const struct Steering *steering; /* its archetype's, or NULL */

    Tick poll_tick; /* the agent's next regular turn */
    Tick wake_tick; /* the earliest that any task has asked for */
    StateId state;
    MoveStatus last_move_end; /* why the last move action ended; MOVE_NONE before the first */
    uint32_t *last_ticket;
    uint32_t draws;

    Command *commands;
    uint32_t command_count;
    uint32_t commands_refused;
} Mind;

/*
 * An agent sleeps until the earliest tick that a task asks for, or until the world stirs it, as when a move ends.
 * A request lasts for one turn, so a running task repeats it whenever it is ticked.
 */
void mind_wake_at(Mind *mind, Tick tick);
void mind_wake_after(Mind *mind, float seconds);
void mind_poll(Mind *mind);

/* A fresh sequence on each call, which depends only on the seed, the agent, the tick and the calls before it. */
Random mind_random(Mind *mind);

/* The world applies it at the end of this tick. False if the agent has sent too many in one turn. */
bool mind_send(Mind *mind, Command command);

/* A ticket that this agent has not used lately, and never 0. */
uint32_t mind_new_ticket(Mind *mind);

/* What an agent knows of itself. For others, see beliefs.h. */
static inline Vec3 mind_position(const Mind *mind)
{
    return mind->world->entities.position[mind->self.slot];
}

/* Its place on the navmesh: while it crosses a link, where it will land. */
static inline NavPoint mind_place(const Mind *mind)
{
    return world_footing(mind->world, mind->self.slot);
}

static inline float mind_yaw(const Mind *mind)
{
    return mind->world->entities.yaw[mind->self.slot];
}

static inline const Body *mind_body(const Mind *mind)
{
    return world_body(mind->world, mind->self.slot);
}

static inline const NavMesh *mind_mesh(const Mind *mind)
{
    return world_mesh(mind->world, mind->self.slot);
}
