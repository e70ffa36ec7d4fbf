/* What brains and players may ask of the world. Both send the same commands, and the world checks them. */
#pragma once

#include "world/combat/deed.h"
#include "world/core/id.h"
#include "world/nav/mesh.h"
#include "world/places.h"

typedef enum { GAIT_WALK, GAIT_RUN, GAIT_CROUCH, GAIT_COUNT } Gait;

/* Where the head should point. Angles are in radians. */
typedef struct {
    float yaw;
    float anchoring; /* 1 if that is a yaw in the world, and 0 if it is measured from the body's */
    float sweep;     /* the width of an arc round it, or 0 */
    float period_s;  /* of a sweep there and back */
} Look;

typedef enum {
    COMMAND_MOVE,   /* find a way to a place and go there. With the running move's ticket, change its goal in stride. */
    COMMAND_DRIFT,  /* go at a velocity, avoiding others and walls: a move that runs until it is stopped or replaced */
    COMMAND_STOP,   /* cancel the move with this ticket, if it is still the current one */
    COMMAND_PACE,   /* go at a share of the gait's speed, until the move is changed or another begins */
    COMMAND_STEER,  /* go in a direction until told otherwise, giving way to nobody */
    COMMAND_FACE,   /* while standing, turn to a yaw at the body's turn rate, until the next move */
    COMMAND_STANCE, /* while standing, crouch if the gait is GAIT_CROUCH and otherwise rise, until the next move */
    COMMAND_LOOK,   /* turn the head, whatever the body does. With the same ticket, a sweep keeps its phase. */
    COMMAND_LOOK_AHEAD, /* end the look with this ticket, if it is still the current one */
    COMMAND_DEED,
    COMMAND_CANCEL_DEED, /* with this ticket, if it is still the current action */
    COMMAND_SAY,
    COMMAND_NOISE,
    COMMAND_SET_LIGHT,
    COMMAND_SET_DOOR,
    COMMAND_SET_OBSTACLE, /* one of the level's named ones */
    COMMAND_DROP_OBSTACLE,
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
            float avoid_cost; /* these are for the brains, who choose its vias; 0 avoids nothing */
            uint8_t avoid_layer;
        } move;
        struct {
            Vec2 direction; /* a length of 1 is the gait's full speed, and more gains nothing */
            float yaw;
        } steer;    /* also for COMMAND_DRIFT, which ignores the yaw, and COMMAND_FACE, which ignores the direction */
        float pace; /* from 0 to 1 */
        Look look;
        Deed deed;
        uint16_t line;
        struct {
            Vec3 at;
            float radius_m;
        } noise;
        struct {
            uint16_t number;
            bool is_on;
        } light;
        struct {
            uint16_t number;
            DoorState state;
        } door;
        struct {
            uint16_t number;
            bool is_present;
        } obstacle;
        struct {
            Volume volume;
            float lasts_s; /* 0 is for ever */
        } drop;
    };
} Command;
