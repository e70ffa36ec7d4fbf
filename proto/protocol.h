/* What both ends of the wire must agree on, beyond the messages in npcd.proto. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NPCD_RADIANS_PER_STEP (6.2831853f / NPCD_FACING_STEPS)

enum {
    NPCD_PROTOCOL_VERSION = 1,

    /* A lost reliable packet holds back unreliable ones on its channel, so they have one each. */
    NPCD_CHANNEL_RELIABLE = 0,
    NPCD_CHANNEL_UNRELIABLE = 1,
    NPCD_CHANNEL_COUNT = 2,

    NPCD_MAX_UNRELIABLE_BYTES = 1200,
    NPCD_MAX_CLIENT_MESSAGE_BYTES = 1200,
    NPCD_MAX_SERVER_MESSAGE_BYTES = 256 * 1024,
    NPCD_MAX_IN_VIEW = 2048,
    NPCD_MAX_FIXTURES = 8192, /* of each kind */
    NPCD_MAX_KEY_VALUES = 48, /* of one entity, or of the world */
    NPCD_MAX_STACKS = 8,
    NPCD_MAX_WAITING_DEEDS = 8,
    NPCD_MAX_EARLIER_INPUTS = 7,
    NPCD_MAX_TOKEN_BYTES = 1024,
    NPCD_MAX_GAME_VERSION_BYTES = 63,
    NPCD_RESUME_BYTES = 16,
    NPCD_MAX_LABEL_BYTES = 63,     /* the name of one of the game's own commands or events */
    NPCD_MAX_TEXT_BYTES = 255,     /* of those, and of talk */
    NPCD_MAX_WAITING_REQUESTS = 8, /* commands and talk */
    NPCD_REQUESTS_PER_S = 10,      /* of those; after a burst of as many as may wait, more are refused */

    /* The data of an ENet disconnection, from a player who does not mean to come back. */
    NPCD_QUIT = 1,

    NPCD_ACK_BITS = 32,
    NPCD_FULL_MOVE = 1000,
    NPCD_FACING_STEPS = 256,
};

/* Why a session ended. Those below NPCD_CLOSE_NO_ANSWER are the reasons of a Goodbye. */
typedef enum {
    NPCD_CLOSE_UNKNOWN,
    NPCD_CLOSE_WRONG_VERSION,
    NPCD_CLOSE_FULL,
    NPCD_CLOSE_SHUTTING_DOWN,
    NPCD_CLOSE_NO_HELLO,
    NPCD_CLOSE_WRONG_GAME_VERSION,
    NPCD_CLOSE_BAD_TOKEN,
    NPCD_CLOSE_ENCRYPTION,
    NPCD_CLOSE_TOO_MANY_CONNECTIONS,
    NPCD_CLOSE_TOO_FAST,
    NPCD_CLOSE_BAD_MESSAGE,
    NPCD_CLOSE_TOO_LATE,
    NPCD_CLOSE_REPLACED,
    NPCD_CLOSE_KICKED,
    NPCD_CLOSE_MATCH_OVER,
    NPCD_GOODBYE_REASONS,

    NPCD_CLOSE_NO_ANSWER = 100,
    NPCD_CLOSE_LOST,
    NPCD_CLOSE_NOT_AUTHENTIC, /* the server does not have the key, or something between has changed its messages */
    NPCD_CLOSE_LOCAL,         /* a bad option, a name that was not found, or no socket */
} NpcdCloseCode;

/* The lists of names that numbers on the wire refer to. */
typedef enum {
    NPCD_ARCHETYPE_NAMES,
    NPCD_STATE_NAMES,
    NPCD_KEY_NAMES,
    NPCD_ACTION_NAMES,
    NPCD_ITEM_NAMES, /* an `item` is its number here plus 1, so that 0 is none */
    NPCD_LINE_NAMES,
    NPCD_REFUSAL_NAMES,
    NPCD_NAME_LISTS
} NpcdNameList;

/* Who an entity is. A generation of 0 is nobody. */
typedef struct {
    uint32_t slot, generation;
} NpcdId;

/* A motion key: the entity was here at this tick, and goes on in a straight line until the next key. */
typedef struct {
    int32_t position_cm[3];
    int32_t velocity_cm_s[3];
    uint32_t tick; /* its low 32 bits */
} NpcdMotion;

/* That of a blow is known as it lands, which may be before its action ends. */
typedef enum {
    NPCD_OUTCOME_PENDING,
    NPCD_OUTCOME_DONE,
    NPCD_OUTCOME_HIT,
    NPCD_OUTCOME_MISSED,
    NPCD_OUTCOME_FAILED,
    NPCD_OUTCOME_INTERRUPTED
} NpcdOutcome;

/* What an entity is doing, or did last. All zero if it has done nothing. */
typedef struct {
    uint32_t name;    /* among NPCD_ACTION_NAMES */
    uint32_t tick;    /* the low 32 bits of when it began */
    uint32_t ticks;   /* how long it was meant to last */
    uint32_t repeats; /* how many of the same name came straight before it */
    uint32_t outcome; /* an NpcdOutcome */
    uint32_t item;    /* that it is done with */
    NpcdId target;
} NpcdAction;

/* An entity as the wire describes it. Every member is made of 32-bit values; see groups.h. */
typedef struct {
    uint32_t slot, generation;
    uint32_t archetype;
    NpcdMotion motion;
    uint32_t facing;
    uint32_t state;
    uint32_t gait;               /* an NpcdGait */
    uint32_t link;               /* an NpcdLink */
    uint32_t head_turn;          /* it looks along facing + head_turn */
    uint32_t health, max_health; /* both 0 if it cannot be hurt; otherwise it is dead when health is 0 */
    NpcdId target;               /* who may be out of view */
    NpcdAction action;
    uint32_t wielded; /* the item in its hand */
} NpcdEntity;

/* An entity's replicated keys and meters, or the world's keys; see keys.h. */
typedef struct {
    uint32_t count;
    uint32_t values[NPCD_MAX_KEY_VALUES];
} NpcdKeys;

/* How an entity moves when it does. One whose gait is NPCD_CROUCH is also crouching while it stands. */
typedef enum { NPCD_WALK, NPCD_RUN, NPCD_CROUCH, NPCD_GAIT_COUNT } NpcdGait;

/* What a player holds down. */
typedef struct {
    float move_x, move_z; /* the direction to go in; a length of 1 is full speed */
    float yaw;
    uint32_t gait; /* an NpcdGait */
} NpcdInput;

/* The same, as the wire has it. */
typedef struct {
    int32_t move_x, move_z, facing, gait;
} NpcdSteering;

enum { NPCD_STEERING_VALUES = 4, NPCD_POSE_VALUES = 5 };

/* What an entity is crossing. */
typedef enum { NPCD_ON_FOOT, NPCD_JUMP, NPCD_LADDER, NPCD_DROP, NPCD_LIFT, NPCD_TELEPORT } NpcdLink;

typedef enum {
    NPCD_DOORS,
    NPCD_OBSTACLES,
    NPCD_LIGHTS,
    NPCD_GROUND_ITEMS,
    NPCD_USABLES,
    NPCD_FIXTURE_KINDS
} NpcdFixtureKind;
enum { NPCD_DOOR_OPEN, NPCD_DOOR_CLOSED, NPCD_DOOR_LOCKED };

/* Something that stays where it is. A door or an obstacle is an upright box or cylinder, in metres. */
typedef struct {
    char name[64];
    uint32_t state; /* whether an obstacle is there, a light is on or a usable is ready; how many of an item */
    uint32_t item;  /* that lies there, or that a usable needs */
    float base[3];  /* the middle of its bottom */
    float size[3];
    float yaw;
    float radius; /* above 0 for a cylinder; how far a light reaches */
    float intensity;
} NpcdFixture;

/* Some of one item, which the player carries. */
typedef struct {
    uint32_t item;
    uint32_t count;
    uint32_t loaded, magazine; /* rounds; both 0 if it is never reloaded */
    float range;               /* in metres; 0 unless it is a weapon */
} NpcdStack;

typedef enum {
    NPCD_NOISE = 1,  /* `actor` made it, if anyone; `amount` is how far it carries, in metres */
    NPCD_HIT,        /* `actor`, if anyone, did `amount` of damage to `subject` */
    NPCD_DEATH,      /* of `subject`, by `actor` if anyone */
    NPCD_BARK,       /* `actor` said `name`, among NPCD_LINE_NAMES */
    NPCD_MISS,       /* a blow or a shot of `actor`, at `subject` if anyone, did not hit */
    NPCD_THROWN,     /* `actor` threw something that lands at `position` in `amount` seconds */
    NPCD_REFUSAL,    /* the player's deed of kind `amount`, or with 0 their command or talk; `name` is why */
    NPCD_SPEECH,     /* `actor` said the event's text to `subject` */
    NPCD_GAME_EVENT, /* one of the game's own: its label says which, and its scripts what the rest means */
} NpcdEventKind;

/* Something that happened. Those whom it names may be out of view, or gone. */
typedef struct {
    uint64_t tick;
    uint32_t kind; /* an NpcdEventKind, or a later server's */
    uint32_t name;
    NpcdId actor, subject;
    float position[3];
    float amount;
} NpcdEvent;

/* Beside each are the members of NpcdDeed that it reads. */
typedef enum {
    NPCD_ATTACK = 1, /* `item`, or 0 for the weapon in hand, at `target`; with nobody, at whoever is in front */
    NPCD_TAKEDOWN,   /* `target` */
    NPCD_AIM,        /* as an attack */
    NPCD_RELOAD,     /* `item`, or 0 for the weapon in hand */
    NPCD_DODGE,      /* `point` is a direction; with no length it is backwards */
    NPCD_THROW,      /* a distraction, at `point` */
    NPCD_PICK_UP,    /* the nearest `item` in reach, or with 0 the nearest of any kind */
    NPCD_DROP_ITEM,  /* `item`, or 0 for the weapon in hand; `number` of them, or with 0 all */
    NPCD_USE_ITEM,   /* `item`. A weapon is taken in hand. */
    NPCD_USE,        /* the usable `number` */
    NPCD_USE_DOOR,   /* opens or closes the door `number` */
    NPCD_DEED_KINDS
} NpcdDeedKind;

/* What a player asks their avatar to do, besides moving. The server decides what comes of it. */
typedef struct {
    uint32_t kind; /* an NpcdDeedKind */
    NpcdId target;
    float point[3];
    uint32_t item;
    uint32_t number;
    uint64_t seen_tick; /* the tick that was on the player's screen */
} NpcdDeed;

/* What a player asks of the game's own rules, which say what the members mean. Text is UTF-8. */
typedef struct {
    const char *name;
    const char *text; /* may be NULL */
    NpcdId target;
    float point[3];
    float amount;
} NpcdCommand;

static inline bool npcd_id_equal(NpcdId one, NpcdId other)
{
    return one.slot == other.slot && one.generation == other.generation;
}

static inline NpcdId npcd_entity_id(const NpcdEntity *entity)
{
    NpcdId id = {entity->slot, entity->generation};
    return id;
}

static inline bool npcd_entity_is_dead(const NpcdEntity *entity)
{
    return entity->max_health > 0 && entity->health == 0;
}

/* Where a key puts its entity, in metres, a number of seconds after the key's tick. */
static inline void npcd_motion_position(const NpcdMotion *motion, float seconds, float position[3])
{
    for (int i = 0; i < 3; i++)
        position[i] = ((float)motion->position_cm[i] + (float)motion->velocity_cm_s[i] * seconds) * 0.01f;
}

/* Yaw is in radians about +Y, with 0 facing +Z and a quarter turn facing +X. One that is not finite counts as 0. */
static inline uint32_t npcd_facing_from_yaw(float yaw)
{
    if (!(fabsf(yaw) < 1e6f))
        return 0;

    /* The server does this for every entity in every tick, and floorf is slow without SSE4. */
    float steps = yaw * (1.0f / NPCD_RADIANS_PER_STEP) + 0.5f;
    int32_t whole = (int32_t)steps;
    return (uint32_t)(whole - (steps < (float)whole)) % NPCD_FACING_STEPS;
}

/* What is not finite becomes 0, and a gait that is none a walk. */
void npcd_steering_from_input(const NpcdInput *input, NpcdSteering *steering);
void npcd_input_from_steering(const NpcdSteering *steering, NpcdInput *input);

/* From 0 up to a whole turn. */
float npcd_yaw_from_facing(uint32_t facing);

/* How far apart two facings are, the shorter way round. */
static inline uint32_t npcd_steps_between(uint32_t facing, uint32_t other)
{
    /* As the lesser of two it compiles to no branch, and which way a crowd turns cannot be predicted. */
    uint32_t one_way = (facing - other) % NPCD_FACING_STEPS;
    uint32_t other_way = (other - facing) % NPCD_FACING_STEPS;
    return one_way < other_way ? one_way : other_way;
}

#ifdef __cplusplus
}
#endif
