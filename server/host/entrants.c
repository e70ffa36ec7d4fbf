#include "server/host/entrants.h"

#include "server/sim/json_values.h"
#include "server/sim/published_json.h"

#include <stdio.h>
#include <string.h>

void entrants_release(Entrants *entrants)
{
    free(entrants->list.items);
    free(entrants->seats.items);
    *entrants = (Entrants){0};
}

/* Their place in the list, which may be just past its end. */
static uint32_t enter(Entrants *entrants, const char *id, Tick now)
{
    uint32_t place = id[0] ? 0 : entrants->list.count;
    while (place < entrants->list.count && strcmp(entrants->list.items[place].id, id) != 0)
        place++;
    if (place == entrants->list.count && place < MAX_ENTRANTS) {
        Entrant entrant = {.first_seen = now};
        snprintf(entrant.id, sizeof entrant.id, "%s", id);
        ARRAY_PUSH(&entrants->list, entrant);
    }
    return place;
}

uint32_t entrants_update(Entrants *entrants, const Sim *sim, const Net *net)
{
    const Published *published = &sim->published;
    while (entrants->seats.count < sim->content->settings.max_players)
        ARRAY_PUSH(&entrants->seats, 0);

    uint32_t connected = 0;
    for (uint32_t number = 0; number < entrants->seats.count; number++) {
        uint32_t *seat = &entrants->seats.items[number];
        PlayerReport player;
        if (!net_report_player(net, number, &player)) {
            *seat = 0;
            continue;
        }
        connected += player.is_connected;
        if (*seat == 0)
            *seat = 1 + enter(entrants, player.id, published->tick);
        if (*seat > entrants->list.count)
            continue;
        Entrant *entrant = &entrants->list.items[*seat - 1];
        entrant->last_seen = published->tick;
        if (published_exists(published, player.avatar))
            entrant->keys = published->keys[player.avatar.slot];
    }
    return connected;
}

json_t *entrants_describe(const Entrants *entrants, const Sim *sim)
{
    double tick_rate = sim->content->settings.tick_rate;
    json_t *list = json_array();
    for (uint32_t i = 0; i < entrants->list.count; i++) {
        const Entrant *entrant = &entrants->list.items[i];
        bool has_left = entrant->last_seen < sim->published.tick;
        json_t *player = json_object();
        json_object_set_new(player, "id", entrant->id[0] ? json_of_text(entrant->id) : json_null());
        json_object_set_new(player, "joined_s", json_of_real((double)entrant->first_seen / tick_rate));
        json_object_set_new(player, "left_s",
                            has_left ? json_of_real((double)entrant->last_seen / tick_rate) : json_null());
        json_object_set_new(player, "keys", published_describe_keys(&sim->published, &entrant->keys));
        json_array_append_new(list, player);
    }
    return list;
}
