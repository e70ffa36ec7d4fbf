/* Guests: players with no connection, whose input the host hands in. They have a seat like any other. */
#include "server/net/internal.h"

#include <sodium.h>

#define GUEST_STAYS_S 10.0f

/* NULL once they have gone. */
static Player *find_guest(const Net *net, uint64_t pass)
{
    for (Player *player = net->players; player < net->players + net->players_used; player++) {
        if (player->stage == PLAYER_GUEST && player->guest.pass == pass)
            return player;
    }
    return NULL;
}

bool net_add_guest(Net *net, uint64_t *pass)
{
    uint32_t number = net_find_seat(net, "");
    if (number == NO_PLAYER)
        return false;
    net_begin_player(net, number, "");
    Player *player = &net->players[number];
    player->stage = PLAYER_GUEST;
    pace_init(&player->link.pace, net->content->settings.tick_rate, 0.0f);
    randombytes_buf(&player->guest.pass, sizeof player->guest.pass);
    *pass = player->guest.pass;
    return true;
}

bool net_steer_guest(Net *net, uint64_t pass, const Input *steering, const Deed *deed, uint32_t *number)
{
    Player *player = find_guest(net, pass);
    if (!player)
        return false;
    *number = (uint32_t)(player - net->players);
    player->guest.silence_s = 0.0f;
    player->wanted = (Input){INPUT_STEER, *number, steering->direction, steering->yaw, steering->gait};
    if (deed->kind != DEED_NONE)
        player->guest.deed = *deed;
    return true;
}

bool net_talk_as_guest(Net *net, uint64_t pass, EntityId npc, const char *text)
{
    const Player *player = find_guest(net, pass);
    if (player)
        net_receive_request(net, (uint32_t)(player - net->players), INPUT_TALK, &(PlayerCommand){"", text, npc});
    return player != NULL;
}

bool net_remove_guest(Net *net, uint64_t pass)
{
    Player *player = find_guest(net, pass);
    if (player)
        player->stage = PLAYER_LEAVING;
    return player != NULL;
}

uint32_t net_take_guest_inputs(Net *net, uint32_t number, Input *inputs)
{
    Player *player = &net->players[number];
    Guest *guest = &player->guest;
    guest->silence_s += 1.0f / ((float)net->content->settings.tick_rate * net->speed);
    if (guest->silence_s > GUEST_STAYS_S) {
        player->stage = PLAYER_LEAVING;
        return 0;
    }
    if (!guest->has_joined) {
        guest->has_joined = true;
        inputs[0] = (Input){.kind = INPUT_JOIN, .player = number};
        return 1;
    }

    /* A new avatar has not been told what the player is holding down. */
    if (!entity_id_equal(guest->avatar, net->published->players[number].avatar))
        player->applied = (Input){0};
    guest->avatar = net->published->players[number].avatar;
    uint32_t count = net_take_steering(net, number, inputs);
    if (guest->deed.kind != DEED_NONE) {
        inputs[count++] = (Input){INPUT_DEED, number, .deed = guest->deed};
        net->stats.deeds++;
    }
    guest->deed = (Deed){0};
    return count + net_take_request(net, number, &inputs[count]);
}
