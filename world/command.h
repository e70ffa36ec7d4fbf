/* What brains and players may ask of the world. Both send the same commands, and the world checks them. */
#pragma once

#include "world/core/id.h"
#include "world/nav/mesh.h"

typedef enum { GAIT_WALK, GAIT_RUN, GAIT_COUNT } Gait;

typedef enum {
    COMMAND_MOVE,  /* find a way to a place and go there, replacing any other move */
    COMMAND_STOP,  /* cancel the move with this ticket, if it is still the current one */
    COMMAND_STEER, /* go in a direction until told otherwise, giving way to nobody */
} CommandKind;

typedef struct {
    CommandKind kind;
    EntityId actor;
    uint32_t ticket; /* names a move, so that only the task that made it can stop it or read its result */
    Gait gait;
    union {
        struct {
            NavPoint goal;
            float arrive_m;
        } move;
        struct {
            Vec2 direction; /* a length of 1 is the gait's full speed, and more gains nothing */
            float yaw;
        } steer;
    };
} Command;
