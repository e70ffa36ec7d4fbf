/* Players: coming, going and coming back, and their inputs to the simulation. */
#include "server/net/internal.h"

#include <stdio.h>

static bool has_peer(const Player *player)
{
    return player->stage == PLAYER_JOINING || player->stage == PLAYER_SPAWNING || player->stage == PLAYER_PLAYING;
}

void net_make_room_for(Net *net, uint32_t number)
{
    while (net->players_used <= number) {
        Player *player = &net->players[net->players_used++];
        player->view.entries = memory_alloc(NPCD_MAX_IN_VIEW, sizeof(ViewEntry));
        player->packet = memory_alloc(NPCD_MAX_UNRELIABLE_BYTES, 1);
    }
}

void net_begin_player(Net *net, uint32_t number, const char *id)
{
    Player *player = &net->players[number];
    net_make_room_for(net, number);
    *player = (Player){.stage = PLAYER_JOINING, .view = player->view, .packet = player->packet};
    snprintf(player->id, sizeof player->id, "%s", id);
    net->stats.joins++;
}

void net_seat(Net *net, uint32_t peer, uint32_t number, const char *id)
{
    Player *player = &net->players[number];
    if (has_peer(player))
        net_refuse(net, player->peer, NPCD_CLOSE_REPLACED, "this player has connected from somewhere else");
    if (player->stage == PLAYER_ABSENT) {
        net_begin_player(net, number, id);
    } else {
        player->stage = player->stage == PLAYER_JOINING ? PLAYER_JOINING : PLAYER_SPAWNING;
        net->stats.reconnections++;
    }

    const Settings *settings = &net->content->settings;
    player->peer = peer;
    player->address = net->peers[peer].address;
    player->is_encrypted = net->peers[peer].seal.is_ready;
    player->heard_tick = net->published->tick;
    player->wanted.direction = (Vec2){0};
    player->link = (PlayerLink){0};
    pace_init(&player->link.pace, settings->tick_rate, settings->max_kbit);
    view_reset(&player->view);
    net->peers[peer].stage = PEER_PLAYING;
    net->peers[peer].player = number;
}

void net_await(Net *net, uint32_t number, float grace_s)
{
    Player *player = &net->players[number];
    player->stage = PLAYER_AWAY;
    player->awaited_until = net->published->tick + (Tick)ceilf(grace_s * (float)net->content->settings.tick_rate);
}

void net_part_with(Net *net, uint32_t number, bool may_return)
{
    Player *player = &net->players[number];
    if (player->stage == PLAYER_JOINING)
        player->stage = PLAYER_ABSENT;
    else if (may_return)
        net_await(net, number, net->content->settings.reconnect_grace_s);
    else
        player->stage = PLAYER_LEAVING;
}

bool net_receive_input(Net *net, uint32_t number, const Npcd__Input *input)
{
    Player *player = &net->players[number];
    PlayerLink *link = &player->link;
    if (input->sequence <= link->steering.newest)
        return true;
    if (!steering_is_well_formed(input) || !deed_queue_can_receive(&link->deeds, input))
        return false;
    if (view_ack(&player->view, input->ack, input->ack_bits) == ACK_NEVER_SENT)
        return false;

    player->heard_tick = net->published->tick;
    link->wants_check = input->want_check;
    link->wants_pose = input->want_pose;
    Fates fates = pace_note_ack(&link->pace, input->ack, input->ack_bits, net->published->tick);
    net->stats.snapshots_arrived += fates.arrived;
    net->stats.snapshots_lost += fates.lost;
    steering_receive(&link->steering, input);
    deed_queue_receive(&link->deeds, input);
    return true;
}

float net_silence_s(const Net *net, const Player *player)
{
    if (player->stage == PLAYER_GUEST)
        return player->guest.silence_s;
    return (float)(net->published->tick - player->heard_tick) / (float)net->content->settings.tick_rate;
}

/* Steering holds until it changes, so only changes are inputs. */
uint32_t net_take_steering(Net *net, uint32_t number, Input *input)
{
    Player *player = &net->players[number];
    const NpcdSteering *steering = steering_take(&player->link.steering, net->content->settings.tick_rate);
    if (steering) {
        NpcdInput held;
        npcd_input_from_steering(steering, &held);
        player->wanted = (Input){INPUT_STEER, number, {held.move_x, held.move_z}, held.yaw, (Gait)held.gait};
    }
    if (net_silence_s(net, player) > INPUT_LASTS_S)
        player->wanted.direction = (Vec2){0};

    const Input *wanted = &player->wanted;
    const Input *applied = &player->applied;
    if (wanted->kind != INPUT_STEER ||
        (applied->kind == INPUT_STEER && wanted->direction.x == applied->direction.x &&
         wanted->direction.z == applied->direction.z && wanted->yaw == applied->yaw && wanted->gait == applied->gait))
        return 0;
    player->applied = *wanted;
    *input = *wanted;
    return 1;
}

static bool take_deed(Net *net, uint32_t number, Input *input)
{
    PlayerLink *link = &net->players[number].link;
    *input = (Input){.kind = INPUT_DEED, .player = number};
    if (!deed_queue_give(&link->deeds, link->steering.applied, net->published, &input->deed))
        return false;
    net->stats.deeds++;
    return true;
}

static bool has_outstayed(const Net *net, const Player *player)
{
    return player->stage == PLAYER_AWAY && net->published->tick >= player->awaited_until;
}

Inputs net_take_inputs(Net *net)
{
    net_serve_greeters(net);

    uint32_t count = 0;
    for (uint32_t number = 0; number < net->players_used; number++) {
        Player *player = &net->players[number];
        if (player->stage == PLAYER_JOINING) {
            net->inputs[count++] = (Input){.kind = INPUT_JOIN, .player = number};
            player->stage = PLAYER_SPAWNING;
        } else if (player->stage == PLAYER_LEAVING || has_outstayed(net, player)) {
            net->inputs[count++] = (Input){.kind = INPUT_LEAVE, .player = number};
            player->stage = PLAYER_ABSENT;
        } else if (player->stage == PLAYER_GUEST) {
            count += net_take_guest_inputs(net, number, &net->inputs[count]);
        } else if (player->stage != PLAYER_ABSENT) {
            count += net_take_steering(net, number, &net->inputs[count]);
            count += take_deed(net, number, &net->inputs[count]);
            count += net_take_request(net, number, &net->inputs[count]);
        }
    }
    return (Inputs){net->inputs, count};
}

static bool is_in_world(const Net *net, uint32_t number)
{
    if (number >= net->players_used)
        return false;
    const Player *player = &net->players[number];
    return player->stage == PLAYER_PLAYING || player->stage == PLAYER_AWAY ||
           (player->stage == PLAYER_GUEST && player->guest.has_joined);
}

bool net_report_player(const Net *net, uint32_t number, PlayerReport *report)
{
    if (!is_in_world(net, number))
        return false;
    const Player *player = &net->players[number];
    const Pace *pace = &player->link.pace;
    *report = (PlayerReport){
        .id = player->id,
        .avatar = net->published->players[number].avatar,
        .is_connected = player->stage != PLAYER_AWAY,
        .is_encrypted = player->is_encrypted,
        .round_trip_ms = 1000.0f * pace->trip_ticks / (float)pace->tick_rate,
        .loss = pace_loss(pace),
        .budget_kbit = pace->bytes_s * 8.0f / 1000.0f,
        .in_view = player->view.count,
    };
    return true;
}

bool net_kick(Net *net, uint32_t number, const char *reason, const char *redirect)
{
    if (!is_in_world(net, number))
        return false;
    if (has_peer(&net->players[number]))
        net_say_goodbye(net, net->players[number].peer, NPCD_CLOSE_KICKED, reason, redirect);
    else
        net_part_with(net, number, false);
    return true;
}
