/*
 * What an agent believes about other entities. Tasks learn of others here and nowhere else, so that what an agent
 * can know is decided in one place.
 *
 * An agent with no senses knows the truth as the tick began. One with senses knows its contacts as it last perceived
 * them, and of its enemies nothing else. It knows where its squad is, and anyone else who is within its range of sight
 * with nothing in between.
 */
#pragma once

#include "ai/mind.h"

enum { MAX_BELIEFS_FOUND = 12 };

/* Good for one turn. Keep the id, and ask again. */
typedef struct {
    EntityId id;
    Vec3 position;
    Vec2 velocity;
    float radius_m;
    Vec3 footing; /* where it stands, or will land if it is crossing a link */
} Belief;

typedef struct {
    uint16_t archetype;
    float range_m; /* in a straight line, so height counts */
    bool is_own_floor_only;
    bool is_enemies_only;
} BeliefQuery;

/* False, leaving *out alone, for one that it does not know of, or that is dead or gone, even if its slot was reused. */
bool beliefs_about(const Mind *mind, EntityId id, Belief *out);

/* NOWHERE for the same. */
Vec3 beliefs_position(const Mind *mind, EntityId id);

/*
 * Fills in up to `wanted` others, at most MAX_BELIEFS_FOUND: the nearest first, and the lower slot in a tie. Returns
 * how many there are. A contact counts only while it is in sight.
 */
uint32_t beliefs_nearest(const Mind *mind, BeliefQuery query, Belief *out, uint32_t wanted);

/* Where the nearest of an item lies, or NOWHERE. With senses, only one that it could know of. */
Vec3 beliefs_nearest_item(const Mind *mind, uint16_t item, float range_m);
