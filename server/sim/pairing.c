#include "server/sim/pairing.h"

typedef bool (*SpawnTest)(const SpawnDef *before, const SpawnDef *after);

static uint32_t *create_unpaired(uint32_t count)
{
    uint32_t *numbers = memory_alloc(count, sizeof *numbers);
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = UNPAIRED;
    return numbers;
}

static bool has_same_name(const SpawnDef *before, const SpawnDef *after)
{
    return after->name && texts_are_equal(before->name, after->name);
}

static bool has_same_at(const SpawnDef *before, const SpawnDef *after)
{
    if (before->place_name || after->place_name)
        return texts_are_equal(before->place_name, after->place_name);
    return before->has_centre == after->has_centre && vec3_distance_sq(before->centre, after->centre) == 0.0f;
}

/* Tells apart spawns that have the same `at`, as when none has one. */
static bool is_alike(const SpawnDef *before, const SpawnDef *after)
{
    return has_same_at(before, after) && before->count == after->count && before->radius_m == after->radius_m &&
           texts_are_equal(before->squad_name, after->squad_name);
}

/* What cannot walk to a spawn's new place has to be made again there. */
static bool can_keep_npcs(const Pairing *pairing, const Content *content, const SpawnDef *before, const SpawnDef *after)
{
    if (pairing->archetypes[before->archetype] != after->archetype)
        return false;
    return !content->bodies.items[after->archetype].is_stationary ||
           (vec3_distance_sq(before->centre, after->centre) == 0.0f && before->yaw == after->yaw);
}

/* Each search goes on from the last that succeeded, so lists that are nearly in step take one pass. */
static void pair_spawns(Pairing *pairing, const Content *before, const Content *after, SpawnTest is_same)
{
    uint32_t old_count = before->npc_spawns.count;
    uint32_t first = 0;
    for (uint32_t number = 0; number < after->npc_spawns.count; number++) {
        const SpawnDef *spawn = &after->npc_spawns.items[number];
        if (is_same == has_same_name && !spawn->name)
            continue;
        for (uint32_t i = 0; i < old_count && pairing->old_spawns[number] == UNPAIRED; i++) {
            uint32_t old = (first + i) % old_count;
            const SpawnDef *candidate = &before->npc_spawns.items[old];
            if (pairing->spawns[old] != UNPAIRED || !can_keep_npcs(pairing, after, candidate, spawn) ||
                !is_same(candidate, spawn))
                continue;
            pairing->spawns[old] = number;
            pairing->old_spawns[number] = old;
            first = old + 1;
        }
    }
}

/* A spawn of the new content that has the old one's squads, or NULL. */
static const SpawnDef *find_heir(const Pairing *pairing, const Content *after, const SpawnDef *spawn, uint32_t old)
{
    const SpawnDef *spawns = after->npc_spawns.items;
    if (!spawn->squad_name)
        return pairing->spawns[old] != UNPAIRED && !spawns[pairing->spawns[old]].squad_name
                   ? &spawns[pairing->spawns[old]]
                   : NULL;
    for (uint32_t i = 0; i < after->npc_spawns.count; i++) {
        if (texts_are_equal(spawns[i].squad_name, spawn->squad_name))
            return &spawns[i];
    }
    return NULL;
}

static void pair_squads(Pairing *pairing, const Content *before, const Content *after)
{
    pairing->squads[0] = 0;
    for (uint32_t old = 0; old < before->npc_spawns.count; old++) {
        const SpawnDef *spawn = &before->npc_spawns.items[old];
        const SpawnDef *heir = pairing->squads[spawn->squad] == UNPAIRED ? find_heir(pairing, after, spawn, old) : NULL;
        for (uint32_t i = 0; heir && i < min_u32(spawn->squad_count, heir->squad_count); i++)
            pairing->squads[spawn->squad + i] = heir->squad + i;
    }
}

void pairing_init(Pairing *pairing, const Content *before, const Content *after)
{
    *pairing = (Pairing){
        .archetypes = memory_alloc(before->archetypes.count, sizeof(uint16_t)),
        .squads = create_unpaired(before->squads.count),
        .spawns = create_unpaired(before->npc_spawns.count),
        .old_spawns = create_unpaired(after->npc_spawns.count),
    };
    for (uint32_t old = 0; old < before->archetypes.count; old++)
        pairing->archetypes[old] = names_find(&after->archetypes, before->archetypes.items[old]);
    pair_spawns(pairing, before, after, has_same_name);
    pair_spawns(pairing, before, after, is_alike);
    pair_spawns(pairing, before, after, has_same_at);
    pair_squads(pairing, before, after);
}

void pairing_release(Pairing *pairing)
{
    free(pairing->archetypes);
    free(pairing->squads);
    free(pairing->spawns);
    free(pairing->old_spawns);
}
