#include "world/nav/access.h"

#include <string.h>

/* 2^32 over the golden ratio, as in Fibonacci hashing. */
#define SCRAMBLER 0x9E3779B9u

/* The cell of the table that has the region, or else the free one in which it belongs. */
static uint32_t cell_for(const RegionSet *set, uint32_t region)
{
    uint32_t cell = region * SCRAMBLER >> (32 - ACCESS_TABLE_BITS);
    while (set->table[cell] != 0 && set->regions[set->table[cell] - 1] != region)
        cell = (cell + 1) % COUNT_OF(set->table);
    return cell;
}

static bool set_has(const RegionSet *set, uint32_t region)
{
    return set->table[cell_for(set, region)] != 0;
}

/* False if there is no room. */
static bool set_add(RegionSet *set, uint32_t region)
{
    uint32_t cell = cell_for(set, region);
    if (set->table[cell] != 0)
        return true;
    if (set->count == ACCESS_REGIONS)
        return false;
    set->regions[set->count++] = region;
    set->table[cell] = (uint8_t)set->count;
    return true;
}

static bool is_barred(const NavAccess *access, uint32_t region)
{
    uint16_t door = access->mesh->regions.items[region].door;
    return access->barred_doors && door != PLACE_NONE && access->barred_doors[door];
}

/*
 * Outwards, fills a set with the regions that can be reached from one; inwards, with those from which it can. True if
 * they all fit, and inwards if none of them is near the agent.
 */
static bool is_enclosed(const NavAccess *access, uint32_t first, bool is_outwards, RegionSet *set)
{
    const NavMesh *mesh = access->mesh;
    set->count = 0;
    memset(set->table, 0, sizeof set->table);
    set_add(set, first);
    for (uint32_t i = 0; i < set->count; i++) {
        const uint32_t *first_connector = &mesh->first_connector.items[set->regions[i]];
        for (uint32_t c = first_connector[0]; c < first_connector[1]; c++) {
            const NavConnector *connector = &mesh->connectors.items[c];
            if (!(is_outwards ? connector->can_leave : connector->can_enter))
                continue;
            if (!is_outwards && set_has(&access->near, connector->into))
                return false;
            if (!is_barred(access, connector->into) && !set_add(set, connector->into))
                return false;
        }
    }
    return true;
}

void nav_access_init(NavAccess *access, const NavMesh *mesh, PolyId from, const uint8_t *barred_doors)
{
    access->mesh = mesh;
    access->barred_doors = barred_doors;
    access->is_free = true;
    for (uint32_t door = 0; barred_doors && door < mesh->places->of[PLACE_DOOR].count; door++)
        access->is_free &= !barred_doors[door];
    for (uint32_t link = 0; link < mesh->link_count; link++)
        access->is_free &= !mesh->links[link].is_wrong_way;
    access->is_shut_in = !access->is_free && is_enclosed(access, nav_region(mesh, from), true, &access->near);
}

bool nav_access_may_reach(const NavAccess *access, PolyId goal)
{
    uint32_t region = nav_region(access->mesh, goal);
    if (access->is_free || set_has(&access->near, region))
        return true;
    RegionSet beyond;
    return !access->is_shut_in && !is_barred(access, region) && !is_enclosed(access, region, false, &beyond);
}
