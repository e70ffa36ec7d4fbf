/* Everything that reaches the simulation from outside. Given the same inputs on the same ticks, it does the same. */
#pragma once

#include "world/command.h"
#include "world/core/problem.h"
#include "world/detail.h"

/* Beyond this a float is too coarse to be an angle. */
#define LARGEST_YAW 1000.0f

/* Beside each are the members of Edit that it reads. The numbers are stored in recordings. */
typedef enum {
    EDIT_SPAWN,    /* the archetype `name`, `at`, `yaw` */
    EDIT_REMOVE,   /* `entity` */
    EDIT_KEY,      /* `entity`, `name`, `value` */
    EDIT_DOOR,     /* `name`, and its state as `value` */
    EDIT_OBSTACLE, /* `at`, `radius_m`, `height_m`, `lasts_s` */
    EDIT_NOISE,    /* `at`, `radius_m` */
} EditKind;

/* What an operator does to the world. It goes by names, so it means the same under other content. */
typedef struct {
    EditKind kind;
    const char *name, *value; /* never NULL */
    EntityId entity;
    Vec3 at;
    float yaw, radius_m, height_m, lasts_s;
} Edit;

typedef struct {
    bool is_made;
    EntityId spawned;
    Problem problem;
} EditOutcome;

/* What a player asks of the game's own rules. Any values are safe. */
typedef struct {
    const char *name, *text; /* never NULL */
    EntityId target;
    Vec3 point;
    float amount;
} PlayerCommand;

/* What came of talking to an NPC. From TALK_NO_MODEL on, each is a reason for the fallback. Recordings store the
 * numbers. */
typedef enum {
    TALK_WAITING,
    TALK_ANSWERED,
    TALK_NO_MODEL,
    TALK_PLAYER_LIMIT,
    TALK_TOTAL_LIMIT,
    TALK_TOO_MANY_AT_ONCE,
    TALK_THROTTLED, /* by the endpoint */
    TALK_UNREACHABLE,
    TALK_HTTP_ERROR,
    TALK_LATE,
    TALK_TOO_LARGE,
    TALK_MALFORMED,
    TALK_FORBIDDEN_INTENT,
    TALK_BAD_ARGUMENT,
    TALK_UNKNOWN_ENTITY,
    TALK_FILTERED,
    TALK_ABANDONED, /* either party is gone, so nothing is said */
    TALK_OUTCOME_COUNT,
} TalkOutcome;

/*
 * In an INPUT_TALK, `text` is what the player says to the NPC `entity`. The outcome is TALK_WAITING if a model is being
 * asked, for up to `wait_s`; and otherwise why none is.
 *
 * In an INPUT_REPLY, `said_at` is the tick of that input. The outcome is TALK_ANSWERED, and `text` what the model
 * wrote; or else they say what went wrong.
 */
typedef struct {
    const char *text; /* never NULL */
    TalkOutcome outcome;
    float wait_s;
    Tick said_at;
} TalkInput;

typedef enum {
    INPUT_JOIN,
    INPUT_LEAVE,
    INPUT_STEER,
    INPUT_REMOVE,
    INPUT_DEED,
    INPUT_EDIT,
    INPUT_COMMAND,
    INPUT_TALK,
    INPUT_REPLY,
    INPUT_LINK,
    INPUT_LOAD,
} InputKind;

/* In talk and its reply, one who is mirrored has this number plus their slot. */
enum { MIRRORED_PLAYERS = 1 << 16 };

typedef struct {
    InputKind kind;
    uint32_t player; /* below the max_players setting, unless it is among the MIRRORED_PLAYERS */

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

    /* For INPUT_EDIT. The second is filled in, unless it is NULL. */
    const Edit *edit;
    EditOutcome *outcome;

    /* For INPUT_COMMAND. */
    const PlayerCommand *command;

    /* For INPUT_TALK and INPUT_REPLY. */
    TalkInput talk;

    /* For INPUT_LINK; and for INPUT_TALK that came over the link, so that the game is told if it is refused. */
    const struct LinkInput *link;

    /* For INPUT_LOAD. */
    LoadStep load;
} Input;

typedef struct {
    const Input *items;
    uint32_t count;
} Inputs;
