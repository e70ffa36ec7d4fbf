/*
 * A match: one game, played once, by a server that was started before anyone knew which. See docs/matches.md.
 *
 * This has its terms, decides when it is over, and reports the result. It only reads the simulation, so a recording
 * of a match replays as any other does.
 */
#pragma once

#include "server/host/entrants.h"
#include "server/host/keeper.h"

typedef struct {
    bool is_on;
    const char *dir; /* may be NULL */
    bool is_recorded;
    float idle_time_s;
} MatchOptions;

extern const Fields MATCH_FIELDS;

enum { MAX_MATCH_ID_BYTES = 63, INSTANCE_TEXT_BYTES = 33 };

/* As an allocation gives them. Each may be NULL. */
typedef struct {
    const char *id, *world, *seed, *players;
} MatchTerms;

typedef enum {
    MATCH_NOT_OVER,
    MATCH_DECIDED, /* by its content */
    MATCH_TIME_UP,
    MATCH_ABANDONED,
    MATCH_NO_SHOW,
    MATCH_STOPPED,
    MATCH_FAILED,
} MatchEnd;

typedef struct {
    MatchOptions options;
    Arena arena;
    char instance[INSTANCE_TEXT_BYTES]; /* random, and the audience of its tokens */
    bool has_key;
    uint8_t secret_key[NPCD_KEY_BYTES];

    /* That of the warm world until it has begun, and then its own. */
    ContentRequest request;
    ARRAY_OF(Override) overrides;

    const char *id;                                        /* NULL until it has begun */
    const char *result_path, *recording_path, *claim_path; /* each may be NULL */
    uint32_t players_expected;
    uint64_t began_ns, opened_ns;
    uint64_t last_life_ns; /* when it last ticked, or had someone connected */
    Tick last_tick;
    Tick first_arrival;
    Entrants entrants;

    MatchEnd end;
    const char *outcome; /* NULL unless it was decided */
    json_t *result;      /* once it is over */
} Match;

/* NULL if its folder will not do. What the request points to must outlive it. */
Match *match_create(const MatchOptions *options, const ContentRequest *request, Problem *problem);

/* NULL is allowed. */
void match_destroy(Match *match);

/* The key is published, so it stays what it was at the first call: that of the credentials, or else a new one. */
void match_fix_key(Match *match, Credentials *credentials);

/* Who may join stays as the warm world's settings have it. On failure nothing has changed. */
bool match_begin(Match *match, const MatchTerms *terms, const Settings *warm, uint64_t now_ns, Problem *problem);

/* After that has failed, when there is nobody to ask for better terms: it is over before it began. */
void match_refuse(Match *match, const MatchTerms *terms, const char *error, uint64_t now_ns);

/* After each tick, or in place of one. Returns why it should end now, if it should. */
MatchEnd match_follow(Match *match, const Sim *sim, const Net *net, uint64_t now_ns);

/* The first call settles the result. `sim` is NULL if the match never ran, and `error` unless it failed. */
void match_end(Match *match, MatchEnd end, const Sim *sim, const char *error, uint64_t now_ns);

/* What players are told: the outcome, or else the name of the reason. */
const char *match_verdict(const Match *match);

/* Writes the result to the folder, and prints it. False, after saying why, if it could not be written. */
bool match_report(const Match *match, Recorded recorded);
