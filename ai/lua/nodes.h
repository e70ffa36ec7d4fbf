/* Actions, conditions and considerations that are written in Lua, as tasks and functions like any other. */
#pragma once

#include "ai/actions/held_deed.h"
#include "ai/actions/held_move.h"
#include "ai/lua/scripts.h"

/* What npcd remembers for an action. The script's own memory follows it. */
typedef struct {
    HeldMove move;
    HeldDeed cue;
    Tick sleeps_until;               /* 0 if it did not ask to sleep */
    uint32_t stamp;                  /* of the keys that it watches, as its last call ended */
    uint8_t was_moving, was_playing; /* as its last call ended, counting what that had just asked for */
    uint8_t unused[2];
} ActionMemory;

/* A node's ports start with a pointer to its definition, and then each has this much room. */
static inline size_t nodes_port_bytes(const Field *port)
{
    return port->role == PORT_TARGET ? sizeof(Target) : sizeof(uint64_t);
}

/* In blank ports, these stand for a number that was not given. */
#define NO_INTEGER INT32_MIN
#define NO_CHOICE UINT32_MAX

/* Fills in the functions of a definition's task, or of its function. */
void nodes_complete(Scripted *scripted);

/* Within a run, once for a state. */
void nodes_open(lua_State *lua);
