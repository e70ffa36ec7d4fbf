#include "server/sim/explain_link.h"

#include "server/sim/game_link.h"

static json_t *describe_id(uint64_t id)
{
    return id != 0 ? json_sprintf("%llu", (unsigned long long)id) : json_null();
}

static json_t *describe_request(const World *world, uint32_t slot)
{
    const Actions *actions = &world->combat.actions;
    uint64_t request = remote_pending(&world->combat.remote, slot);
    if (request == 0)
        return json_null();
    return json_pack("{s:o, s:o, s:o}", "id", describe_id(request), "action",
                     json_of_text(world->def.combat.action_names[actions->name[slot]]), "deadline",
                     json_of_tick(actions->due[slot]));
}

json_t *explain_link(const Sim *sim, EntityId id)
{
    const World *world = sim->world;
    uint64_t game_id = alias_of(&sim->game_link->aliases.entities, id);
    uint8_t faction = world->entities.faction[id.slot];
    float haste = world->movers.haste[id.slot];
    if (game_id == 0 && faction == 0 && haste == 0.0f && remote_pending(&world->combat.remote, id.slot) == 0)
        return json_null();

    json_t *link = json_object();
    json_object_set_new(link, "game_id", describe_id(game_id));
    json_object_set_new(link, "mirrored", json_boolean(world->entities.is_mirrored[id.slot]));
    json_object_set_new(link, "faction",
                        faction != 0 ? json_of_text(world->def.factions.items[faction - 1].name) : json_null());
    json_object_set_new(link, "speed_factor", json_of_real((double)(1.0f + haste)));
    json_object_set_new(link, "request", describe_request(world, id.slot));
    return link;
}
