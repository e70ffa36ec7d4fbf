/*
 * How each entity holds itself: its stance, its gait, and where its head is turned.
 *
 * The head turns by itself, tick by tick, so a brain that has asked for a sweep can sleep through it.
 */
#pragma once

#include "world/command.h"
#include "world/core/parallel.h"
#include "world/core/table.h"

typedef struct World World;

/* By slot. */
typedef struct {
    Table table;
    uint8_t *gait;    /* of its latest move, steer or stance; it is crouching while this is GAIT_CROUCH */
    float *head_turn; /* its look direction, less its yaw */

    /* What a COMMAND_LOOK asked for. */
    uint32_t *look_ticket; /* 0 while it looks ahead */
    Look *look;
    Tick *look_began;
} Poses;

void poses_init(Poses *poses, uint32_t capacity);

/* COMMAND_STANCE. */
void pose_take_stance(World *world, const Command *command);

/* COMMAND_LOOK and COMMAND_LOOK_AHEAD. */
void pose_look(World *world, const Command *command);
void pose_look_ahead(World *world, const Command *command);

/* After bodies have moved and turned. */
void poses_step(World *world, Executor *executor);
