#include "server/net/internal.h"

enum { PLAYERS_PER_CHUNK = 16, INTEREST_RATE_HZ = 5 };

static void welcome(Net *net, uint32_t number)
{
    Player *player = &net->players[number];
    net->transport.send(net->transport.context, player->peer, NPCD_CHANNEL_RELIABLE, net->names_packet);
    net_send_scenery(net, player->peer, 0);

    Npcd__Welcome body = NPCD__WELCOME__INIT;
    body.tick_rate = net->content->settings.tick_rate;
    body.avatar_slot = net->published->avatars[number].slot;
    body.avatar_generation = net->published->avatars[number].generation;
    body.view_distance = net->content->settings.view_distance_m;
    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_WELCOME;
    message.welcome = &body;
    net_send_reliably(net, player->peer, &message);
    player->stage = PLAYER_PLAYING;
}

static void write_snapshot(const Net *net, uint32_t number, WorkerScratch *scratch)
{
    const Settings *settings = &net->content->settings;
    const Published *published = net->published;
    Player *player = &net->players[number];
    EntityId avatar = published->avatars[number];

    view_update(&player->view, published);
    bool is_turn = (published->tick + number) % (settings->tick_rate / INTEREST_RATE_HZ) == 0;
    if (is_turn || player->view.count == 0)
        interest_refresh(&player->view, published, avatar, settings->view_distance_m, &scratch->interest);

    SnapshotRequest request = {
        .avatar = avatar,
        .input_sequence = player->input_sequence,
        .with_check = player->wants_check,
        .max_bytes = net->peers[player->peer].max_snapshot_bytes,
    };
    player->packet_size = snapshot_write(&player->view, published, &request, scratch->snapshot, player->packet);
    player->wants_check = false;
}

static void write_snapshots(void *context, Chunk numbers)
{
    const Net *net = context;
    for (uint32_t number = numbers.begin; number < numbers.end; number++) {
        if (net->players[number].stage == PLAYER_PLAYING)
            write_snapshot(net, number, &net->scratch[numbers.worker]);
    }
}

void net_send(Net *net, Executor *executor)
{
    assert(executor_workers(executor) <= net->workers);
    for (uint32_t number = 0; number < net->players_used; number++) {
        if (net->players[number].stage == PLAYER_SPAWNING)
            welcome(net, number);
        else if (net->players[number].stage == PLAYER_PLAYING)
            net_send_scenery(net, net->players[number].peer, net->published->tick);
    }

    parallel_for(executor, net->players_used, PLAYERS_PER_CHUNK, write_snapshots, net);
    for (const Player *player = net->players; player < net->players + net->players_used; player++) {
        if (player->stage != PLAYER_PLAYING)
            continue;
        net->transport.send(net->transport.context, player->peer, NPCD_CHANNEL_UNRELIABLE,
                            (Bytes){player->packet, player->packet_size});
        net->stats.snapshots++;
        net->stats.snapshot_bytes += player->packet_size;
    }
}
