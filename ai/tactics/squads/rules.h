/* What content says about squads, their roles and tokens. Shared and immutable. */
#pragma once

#include "world/core/base.h"
#include "world/core/location.h"

enum { MAX_ROLES = 16 /* of one squad */, MAX_POOLS = 64 };

/* How many of something a group gets. */
typedef struct {
    uint32_t count; /* at least */
    float share;    /* for each of the group, rounded down */
    uint32_t max_count;
} Quota;

static inline uint32_t quota_for(Quota quota, uint32_t group)
{
    /* As floats, 0.7 of 10 falls just short of 7. */
    const double slack = 1.0 + 1e-6;
    return min_u32(max_u32(quota.count, (uint32_t)((double)quota.share * group * slack)), quota.max_count);
}

typedef struct {
    uint32_t name; /* among all the content's roles */
    Quota quota;
    const struct Script *when, *score; /* queries; either may be NULL */
    Location at;
} RoleDef;

typedef enum { TELL_BY_CALL, TELL_AT_ONCE, TELL_NEVER } Telling;

typedef struct {
    Telling tell;
    float range_m, every_s;
    const struct Script *when; /* a query; may be NULL */
    const uint16_t *barks;     /* among the content's lines */
    uint32_t bark_count;
} SightingsDef;

typedef struct {
    const char *name;
    Location at;
    float rate_hz;
    float switch_margin;
    SightingsDef sightings;
    const struct Script *leader; /* a query that scores each member; may be NULL */
    RoleDef roles[MAX_ROLES];    /* the most pressing first */
    uint32_t role_count;
} SquadDef;

typedef enum { PER_TARGET, PER_SQUAD, PER_WORLD } PoolScope;

/* One kind of token. Each target or each squad has a pool of them, or the world has one. */
typedef struct {
    const char *name;
    PoolScope per;
    Quota quota;
    float cooldown_s;
    bool is_on_screen_first;
} PoolDef;

typedef struct SquadRules {
    const SquadDef *const *defs; /* by squad; NULL for one that the `squads` section does not name */
    const char *const *roles;
    uint32_t role_count;
    const PoolDef *pools;
    uint32_t pool_count;
    uint32_t budget; /* members reviewed in each tick */
} SquadRules;
