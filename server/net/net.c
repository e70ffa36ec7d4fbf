#include "server/net/internal.h"

#include <stdio.h>

enum {
    SPARE_PEERS = 64,
    HELLO_WITHIN_S = 5,
    INPUTS_PER_PLAYER = 2, /* in a tick: steering, and a deed */
    UNPACK_MEMORY = 4096,
};

/* An avatar whose player has gone quiet stops, rather than walking on until the connection times out. */
#define INPUT_LASTS_S 0.5f

uint32_t net_peer_capacity(const Settings *settings)
{
    return settings->max_players + SPARE_PEERS;
}

Net *net_create(const Content *content, const Published *published, Transport transport, uint32_t workers)
{
    const Settings *settings = &content->settings;
    Net *net = memory_alloc(1, sizeof *net);
    *net = (Net){
        .content = content,
        .published = published,
        .transport = transport,
        .peer_capacity = net_peer_capacity(settings),
        .peers = memory_alloc(net_peer_capacity(settings), sizeof(Peer)),
        .players = memory_alloc(settings->max_players, sizeof(Player)),
        .inputs = memory_alloc(settings->max_players, INPUTS_PER_PLAYER * sizeof(Input)),
        .scratch = memory_alloc(workers, sizeof(WorkerScratch)),
        .workers = workers,
    };
    net_pack_names(net);
    for (uint32_t i = 0; i < workers; i++) {
        interest_scratch_init(&net->scratch[i].interest, published->capacity);
        net->scratch[i].snapshot = snapshot_scratch_create();
    }
    return net;
}

void net_reload(Net *net, const Content *content)
{
    net->content = content;
    for (uint32_t i = 0; i < net->workers; i++) {
        interest_scratch_release(&net->scratch[i].interest);
        interest_scratch_init(&net->scratch[i].interest, net->published->capacity);
    }
    net_pack_names(net);
}

void net_destroy(Net *net)
{
    if (!net)
        return;
    for (uint32_t i = 0; i < net->players_used; i++) {
        free(net->players[i].view.entries);
        free(net->players[i].packet);
    }
    for (uint32_t i = 0; i < net->workers; i++) {
        interest_scratch_release(&net->scratch[i].interest);
        free(net->scratch[i].snapshot);
    }
    for (NpcdNameList list = 0; list < NPCD_NAME_LISTS; list++)
        free((void *)net->names[list].packet.data);
    free(net->scratch);
    free(net->inputs);
    free(net->players);
    free(net->peers);
    free(net);
}

void net_send_reliably(Net *net, uint32_t peer, const Npcd__ServerMessage *message)
{
    uint8_t packet[NPCD_MAX_UNRELIABLE_BYTES];
    Bytes bytes = {packet, npcd_pack(&message->base, packet, sizeof packet)};
    assert(bytes.size > 0);
    net->transport.send(net->transport.context, peer, NPCD_CHANNEL_RELIABLE, bytes);
}

static void release_player(Net *net, const Peer *peer)
{
    if (peer->stage != PEER_PLAYING)
        return;
    Player *player = &net->players[peer->player];
    player->stage = player->stage == PLAYER_JOINING ? PLAYER_ABSENT : PLAYER_LEAVING;
}

static void say_goodbye(Net *net, uint32_t peer, Npcd__Goodbye__Reason reason, const char *text)
{
    Npcd__Goodbye goodbye = NPCD__GOODBYE__INIT;
    goodbye.reason = reason;
    goodbye.text = (char *)text;
    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_GOODBYE;
    message.goodbye = &goodbye;
    net_send_reliably(net, peer, &message);

    net->stats.refusals += net->peers[peer].stage == PEER_GREETING;
    release_player(net, &net->peers[peer]);
    net->peers[peer].stage = PEER_CLOSING;
    net->transport.close(net->transport.context, peer);
}

static void say_shutting_down(Net *net, uint32_t peer)
{
    say_goodbye(net, peer, NPCD__GOODBYE__REASON__SHUTTING_DOWN, "the server is shutting down");
}

void net_connect(Net *net, uint32_t peer, size_t max_unreliable_bytes)
{
    assert(peer < net->peer_capacity && max_unreliable_bytes >= SNAPSHOT_LEAST_BYTES);
    release_player(net, &net->peers[peer]);
    net->peers[peer] = (Peer){
        .stage = PEER_GREETING,
        .connected_tick = net->published->tick,
        .max_snapshot_bytes = min_u32((uint32_t)max_unreliable_bytes, NPCD_MAX_UNRELIABLE_BYTES),
    };
    if (net->is_shutting_down)
        say_shutting_down(net, peer);
}

void net_disconnect(Net *net, uint32_t peer)
{
    release_player(net, &net->peers[peer]);
    net->peers[peer].stage = PEER_ABSENT;
}

static void receive_hello(Net *net, uint32_t peer, const Npcd__Hello *hello)
{
    if (hello->protocol_version != NPCD_PROTOCOL_VERSION) {
        char text[128];
        snprintf(text, sizeof text, "the server speaks protocol version %d and this client speaks %u; update the older",
                 NPCD_PROTOCOL_VERSION, hello->protocol_version);
        say_goodbye(net, peer, NPCD__GOODBYE__REASON__WRONG_VERSION, text);
        return;
    }

    uint32_t number = 0;
    while (number < net->players_used && net->players[number].stage != PLAYER_ABSENT)
        number++;
    if (number == net->content->settings.max_players) {
        say_goodbye(net, peer, NPCD__GOODBYE__REASON__FULL, "the server is full");
        return;
    }

    Player *player = &net->players[number];
    if (number == net->players_used) {
        net->players_used++;
        player->view.entries = memory_alloc(NPCD_MAX_IN_VIEW, sizeof(ViewEntry));
        player->packet = memory_alloc(NPCD_MAX_UNRELIABLE_BYTES, 1);
    }
    *player = (Player){.stage = PLAYER_JOINING, .peer = peer, .view = player->view, .packet = player->packet};
    view_reset(&player->view);
    net->peers[peer].stage = PEER_PLAYING;
    net->peers[peer].player = number;
    net->stats.joins++;
}

static bool receive_input(Net *net, uint32_t number, const Npcd__Input *input)
{
    Player *player = &net->players[number];
    if (input->sequence <= player->input_sequence)
        return true;
    if (input->gait >= NPCD_GAIT_COUNT || !deed_queue_can_receive(&player->deeds, input))
        return false;
    if (view_ack(&player->view, input->ack, input->ack_bits) == ACK_NEVER_SENT)
        return false;

    player->input_sequence = input->sequence;
    player->input_tick = net->published->tick;
    player->wants_check = input->want_check;
    deed_queue_receive(&player->deeds, input);
    player->wanted = (Input){
        .kind = INPUT_STEER,
        .player = number,
        .direction = {(float)input->move_x / NPCD_FULL_MOVE, (float)input->move_z / NPCD_FULL_MOVE},
        .yaw = npcd_yaw_from_facing(input->facing),
        .gait = (Gait)input->gait,
    };
    return true;
}

static bool receive_message(Net *net, uint32_t peer, Bytes packet)
{
    max_align_t memory[UNPACK_MEMORY / sizeof(max_align_t)];
    const Npcd__ClientMessage *message =
        (void *)npcd_unpack(&npcd__client_message__descriptor, packet.data, packet.size, memory, sizeof memory);
    if (!message)
        return false;

    PeerStage stage = net->peers[peer].stage;
    if (stage == PEER_PLAYING && message->body_case == NPCD__CLIENT_MESSAGE__BODY_INPUT)
        return receive_input(net, net->peers[peer].player, message->input);
    if (stage == PEER_GREETING && message->body_case == NPCD__CLIENT_MESSAGE__BODY_HELLO) {
        receive_hello(net, peer, message->hello);
        return true;
    }
    return stage == PEER_CLOSING;
}

void net_receive(Net *net, uint32_t peer, Bytes packet)
{
    if (packet.size > NPCD_MAX_CLIENT_MESSAGE_BYTES || !receive_message(net, peer, packet))
        net->stats.bad_messages++;
}

static void refuse_silent_peers(Net *net)
{
    Tick allowed = (Tick)HELLO_WITHIN_S * net->content->settings.tick_rate;
    for (uint32_t peer = 0; peer < net->peer_capacity; peer++) {
        if (net->peers[peer].stage == PEER_GREETING && net->published->tick - net->peers[peer].connected_tick > allowed)
            say_goodbye(net, peer, NPCD__GOODBYE__REASON__NO_HELLO, "the client did not say hello in time");
    }
}

/* Steering holds until it changes, so only changes are inputs. */
static bool take_steering(Net *net, Player *player, Input *input)
{
    if (player->input_sequence == 0)
        return false;
    if ((float)(net->published->tick - player->input_tick) > INPUT_LASTS_S * (float)net->content->settings.tick_rate)
        player->wanted.direction = (Vec2){0};

    const Input *wanted = &player->wanted;
    const Input *applied = &player->applied;
    if (applied->kind == INPUT_STEER && wanted->direction.x == applied->direction.x &&
        wanted->direction.z == applied->direction.z && wanted->yaw == applied->yaw && wanted->gait == applied->gait)
        return false;
    player->applied = *wanted;
    *input = *wanted;
    return true;
}

static bool take_deed(Net *net, uint32_t number, Input *input)
{
    *input = (Input){.kind = INPUT_DEED, .player = number};
    if (!deed_queue_give(&net->players[number].deeds, net->published, &input->deed))
        return false;
    net->stats.deeds++;
    return true;
}

Inputs net_take_inputs(Net *net)
{
    refuse_silent_peers(net);

    uint32_t count = 0;
    for (uint32_t number = 0; number < net->players_used; number++) {
        Player *player = &net->players[number];
        if (player->stage == PLAYER_JOINING) {
            net->inputs[count++] = (Input){.kind = INPUT_JOIN, .player = number};
            player->stage = PLAYER_SPAWNING;
        } else if (player->stage == PLAYER_LEAVING) {
            net->inputs[count++] = (Input){.kind = INPUT_LEAVE, .player = number};
            player->stage = PLAYER_ABSENT;
        } else if (player->stage == PLAYER_PLAYING) {
            count += take_steering(net, player, &net->inputs[count]);
            count += take_deed(net, number, &net->inputs[count]);
        }
    }
    return (Inputs){net->inputs, count};
}

void net_shut_down(Net *net)
{
    net->is_shutting_down = true;
    for (uint32_t peer = 0; peer < net->peer_capacity; peer++) {
        if (net->peers[peer].stage == PEER_GREETING || net->peers[peer].stage == PEER_PLAYING)
            say_shutting_down(net, peer);
    }
}

NetStats net_stats(const Net *net)
{
    return net->stats;
}
