/* Everything that reaches the simulation from outside. Given the same inputs on the same ticks, it does the same. */
#pragma once

#include "world/command.h"

typedef enum { INPUT_JOIN, INPUT_LEAVE, INPUT_STEER, INPUT_REMOVE, INPUT_DEED } InputKind;

typedef struct {
    InputKind kind;
    uint32_t player; /* below the max_players setting */

    /* For INPUT_STEER. */
    Vec2 direction;
    float yaw;
    Gait gait;

    /* For INPUT_REMOVE: the NPC to take out of the world. A player, or someone who has gone, is ignored. */
    EntityId entity;

    /* For INPUT_JOIN: which of the content's spawns for players, plus 1. With 0 it is any of them. */
    uint32_t spawn;

    /* For INPUT_DEED. Any values are safe: the simulation refuses what cannot be done, and counts why. */
    Deed deed;
} Input;

typedef struct {
    const Input *items;
    uint32_t count;
} Inputs;
