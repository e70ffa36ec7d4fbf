#include "server/net/internal.h"

#include <string.h>

enum { PLAYERS_PER_CHUNK = 16, INTEREST_RATE_HZ = 5 };

/* Names go first, so that whatever follows can use them. */
static void send_changes(Net *net, uint32_t number)
{
    Player *player = &net->players[number];
    net_send_names(net, player->peer, player->untold_since);
    net_send_scenery(net, player->peer, player->untold_since);
    net_send_world_keys(net, player->peer, player->untold_since);
    net_send_avatar(net, number, player->untold_since);
    player->untold_since = net->published->tick + 1;
}

static void welcome(Net *net, uint32_t number)
{
    Player *player = &net->players[number];
    send_changes(net, number);

    Npcd__Welcome body = NPCD__WELCOME__INIT;
    body.tick_rate = net->content->settings.tick_rate;
    body.view_distance = net->content->settings.view_distance_m;
    body.day_length = net->content->settings.day_length_s;
    body.start_hour = net->content->settings.start_hour;
    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_WELCOME;
    message.welcome = &body;
    net_send_reliably(net, player->peer, &message);
    player->stage = PLAYER_PLAYING;
}

/* True if the avatar is a new one. */
static bool follow_avatar(Player *player, const Published *published, EntityId avatar)
{
    assert(published_exists(published, avatar));
    Eye *eye = &player->eye;
    eye->position = published->position[avatar.slot];
    memcpy(eye->origin_cm, published->entities[avatar.slot].motion.position_cm, sizeof eye->origin_cm);
    if (entity_id_equal(eye->avatar, avatar))
        return false;

    /* It has not been told what the player is holding down. */
    player->applied = (Input){0};
    eye->avatar = avatar;
    return true;
}

static void write_snapshot(const Net *net, uint32_t number, WorkerScratch *scratch)
{
    const Settings *settings = &net->content->settings;
    const Published *published = net->published;
    Player *player = &net->players[number];
    bool has_new_avatar = follow_avatar(player, published, published->players[number].avatar);

    view_update(&player->view, published);
    bool is_turn = (published->tick + number) % (settings->tick_rate / INTEREST_RATE_HZ) == 0;
    if (is_turn || has_new_avatar)
        interest_refresh(&player->view, published, &player->eye, settings->view_distance_m, &scratch->interest);
    net_choose_events(published, number, player);

    SnapshotRequest request = {
        .eye = player->eye,
        .input_sequence = player->input_sequence,
        .deeds_taken = player->deeds.is_answer_owed ? player->deeds.taken : 0,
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

static void send_to_player(Net *net, uint32_t number)
{
    Player *player = &net->players[number];
    bool is_behind = net->transport.backlog(net->transport.context, player->peer) >= NET_MAX_BACKLOG;
    if (!is_behind)
        send_changes(net, number);
    net_send_events(net, player, is_behind);

    net->transport.send(net->transport.context, player->peer, NPCD_CHANNEL_UNRELIABLE,
                        (Bytes){player->packet, player->packet_size});
    net->stats.snapshots++;
    net->stats.snapshot_bytes += player->packet_size;
}

void net_send(Net *net, Executor *executor)
{
    assert(executor_workers(executor) <= net->workers);
    for (uint32_t number = 0; number < net->players_used; number++) {
        if (net->players[number].stage == PLAYER_SPAWNING)
            welcome(net, number);
    }

    parallel_for(executor, net->players_used, PLAYERS_PER_CHUNK, write_snapshots, net);
    for (uint32_t number = 0; number < net->players_used; number++) {
        if (net->players[number].stage == PLAYER_PLAYING)
            send_to_player(net, number);
    }
}
