#include "config/replicated.h"

#include <string.h>

uint32_t replicated_room(const Key *key)
{
    static const uint32_t ROOM[VALUE_TYPE_COUNT] = {
        [VALUE_INTEGER] = 2, [VALUE_REAL] = 2, [VALUE_ENTITY] = 3, [VALUE_POSITION] = 4, [VALUE_TEXT] = 18};
    return key->is_flag ? 1 : ROOM[key->initial.type];
}

void replicated_check(const Schema *schema, Diagnostics *diagnostics)
{
    uint32_t of_agents = 0;
    uint32_t of_world = 0;
    for (const Key *key = schema->keys; key < schema->keys + schema->count; key++) {
        if (!key->is_replicated)
            continue;
        if (strlen(key->name) > MAX_NAME_LENGTH)
            diagnostics_error(diagnostics, key->at, "a replicated key's name may be %d bytes long; shorten it",
                              MAX_NAME_LENGTH);

        uint32_t *used = key->scope == SCOPE_WORLD ? &of_world : &of_agents;
        bool had_room = *used <= MAX_REPLICATED_VALUES;
        *used += replicated_room(key);
        if (had_room && *used > MAX_REPLICATED_VALUES)
            diagnostics_error(
                diagnostics, key->at,
                "there is no room to replicate '%.60s': %s may take %d units, where a bool takes 1, a "
                "number or a meter 2, an entity 3, a position 4 and text 18; replicate fewer",
                key->name, key->scope == SCOPE_WORLD ? "the world's keys" : "all meters, agents' keys and squads' keys",
                MAX_REPLICATED_VALUES);
    }
}
