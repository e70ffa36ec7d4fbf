/* Levels of detail: how closely an NPC is simulated. ai/detail.h decides them. */
#pragma once

#include "world/core/base.h"

typedef enum {
    DETAIL_FULL,
    DETAIL_REDUCED, /* it senses and thinks less often, and glides; see world/crowd/glide.h */
    DETAIL_FAR,     /* less often still, and it turns at once */
    DETAIL_COUNT,
} Detail;

/* All zero is always at full detail. */
typedef struct {
    bool has_levels;
    float full_m, on_screen_m, reduced_m; /* from a player */
    float reduced_share;                  /* of its rates */
    float far_rate_hz;                    /* with 0 it never looks, and thinks only when something wakes it */
} DetailRules;

/* What a host that cannot keep up has given up. Each step includes those before it. The numbers are in recordings. */
typedef enum {
    LOAD_NORMAL,
    LOAD_LESS_FAR_DETAIL,
    LOAD_LESS_DETAIL,
    LOAD_SLOWER_SENDS,
    LOAD_NO_JOINS,
    LOAD_STEP_COUNT,
} LoadStep;

/* As users see them, each ending with NULL. */
extern const char *const DETAIL_NAMES[];
extern const char *const LOAD_STEP_NAMES[];

/* How often it does, at a level, what it does at `full_hz` at full detail. */
static inline float detail_rate_hz(const DetailRules *rules, Detail detail, float full_hz)
{
    if (detail == DETAIL_FULL)
        return full_hz;
    float reduced_hz = full_hz * rules->reduced_share;
    return detail == DETAIL_REDUCED || reduced_hz < rules->far_rate_hz ? reduced_hz : rules->far_rate_hz;
}
