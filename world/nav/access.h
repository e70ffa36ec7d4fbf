/*
 * A quick judgement of where one agent can get to, past the doors that are barred to it and links that go one way.
 *
 * Islands count every door as open. This floods a bounded number of regions from each end instead, so it allocates
 * nothing and can be used while thinking. It is exact when either end is shut in a space of that size, as a room or a
 * house is. Between two larger spaces it says yes, and leaves the answer to the search for a route.
 */
#pragma once

#include "world/nav/mesh.h"

enum { ACCESS_REGIONS = 128, ACCESS_TABLE_BITS = 8 };

typedef struct {
    uint32_t regions[ACCESS_REGIONS]; /* in the order found */
    uint32_t count;
    uint8_t table[1 << ACCESS_TABLE_BITS]; /* open addressing: a place in `regions` plus 1, or 0 */
} RegionSet;

typedef struct {
    const NavMesh *mesh;
    const uint8_t *barred_doors;
    bool is_free;    /* nothing could be in its way */
    bool is_shut_in; /* `near` is all that it can reach */
    RegionSet near;
} NavAccess;

/* `barred_doors` has a byte for each door, or is NULL. It and the mesh must not change while the result is used. */
void nav_access_init(NavAccess *access, const NavMesh *mesh, PolyId from, const uint8_t *barred_doors);

/* Of a polygon on the same island. False is certain. */
bool nav_access_may_reach(const NavAccess *access, PolyId goal);
