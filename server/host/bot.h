/*
 * How a simulated player plays. It knows only what its session has been told, and has no socket and no clock.
 *
 * A client is not told the level, so a bot heads straight for what it wants and feels its way when a wall stops it.
 */
#pragma once

#include "proto/client/session.h"
#include "world/core/random.h"
#include "world/core/vec.h"

enum { BOT_FRAME_RATE = 30, BOT_MOST_SHUNNED = 8 };

typedef enum { BOT_WALK, BOT_SNEAK, BOT_FIGHT, BOT_IDLE, BOT_KIND_COUNT } BotKind;

/* What the server said came of a bot's play, and not what it asked for. */
typedef enum {
    TALLY_ATTACKS,
    TALLY_HITS,
    TALLY_TAKEDOWNS,
    TALLY_KILLS,
    TALLY_THROWS,
    TALLY_REFUSALS,
    TALLY_HITS_TAKEN,
    TALLY_DEATHS,
    TALLY_RESPAWNS,
    TALLY_BARKS, /* of others, in its view */
    TALLY_COUNT
} Tally;

/* As users see them. */
extern const char *const BOT_KIND_NAMES[BOT_KIND_COUNT];
extern const char *const TALLY_NAMES[TALLY_COUNT];

typedef struct {
    uint64_t tallies[TALLY_COUNT];
    double metres, metres_crouched;
} BotRecord;

/* Where bots gather. All zero is nowhere yet, and then it is wherever the first of them finds itself. */
typedef struct {
    bool is_known;
    Vec3 place;
} Meeting;

/* Set its kind, its generator and any meeting; the rest starts as zero. Times are in frames. */
typedef struct {
    BotKind kind;
    Random random;
    Meeting *meeting; /* NULL if it goes where it likes */
    BotRecord record;
    NpcdInput input; /* to send after each frame */

    uint64_t frame;
    NpcdId self;
    NpcdAction last_action;

    uint64_t turns_at;     /* when it roams, it takes a new heading then */
    uint64_t roams_until;  /* whatever it sees */
    uint64_t next_deed_at; /* it gives the server time to answer */
    uint32_t frames_stalled;
    uint32_t empty_weapon;

    bool has_gathered; /* it is at the meeting */
    uint32_t stalls;   /* on the way there */
    uint64_t casts_until;

    NpcdId quarry;
    uint32_t detours; /* on the way to it */
    Vec3 detour;
    uint64_t detours_until;
    NpcdId shunned[BOT_MOST_SHUNNED]; /* the latest that it could not get at */
    uint32_t shun_count;
} Bot;

/* Reads the session's events, sets the input, and may ask for a deed. */
void bot_play_frame(Bot *bot, NpcdSession *session);
