#include "server/net/internal.h"

#include <string.h>

/* A client that has gone quiet is sent only enough to find out when it is back. */
#define SILENT_AFTER_S 1.0f

enum {
    PLAYERS_PER_CHUNK = 16,
    INTEREST_RATE_HZ = 5,
    SILENT_RATE_HZ = 4,
    SNAPSHOT_OVERHEAD_BYTES = 90,
    BURST_BYTES = NPCD_MAX_UNRELIABLE_BYTES + SNAPSHOT_OVERHEAD_BYTES,
};

static uint32_t send_interval(const Settings *settings)
{
    return settings->send_rate > 0 ? divide_round_up(settings->tick_rate, settings->send_rate) : 1;
}

/* The next of a player's turns, which are staggered to spread the load. */
static Tick next_turn(Tick now, uint32_t number, uint32_t interval)
{
    return now + interval - (now + number) % interval;
}

/* Names go first, so that whatever follows can use them. */
static void send_changes(Net *net, uint32_t number)
{
    Player *player = &net->players[number];
    net_send_names(net, player->peer, player->link.untold_since);
    net_send_scenery(net, player->peer, player->link.untold_since);
    net_send_world_keys(net, player->peer, player->link.untold_since);
    net_send_avatar(net, number, player->link.untold_since);
    player->link.untold_since = net->published->tick + 1;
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
    body.send_interval = send_interval(&net->content->settings);
    body.resume = (ProtobufCBinaryData){sizeof player->resume, player->resume};
    body.grace = net->content->settings.reconnect_grace_s;
    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_WELCOME;
    message.welcome = &body;
    net_send_reliably(net, player->peer, &message);
    player->stage = PLAYER_PLAYING;
    pace_grant(&player->link.pace, BURST_BYTES);
}

/* True if the avatar is a new one. */
static bool follow_avatar(Player *player, const Published *published, EntityId avatar)
{
    assert(published_exists(published, avatar));
    Eye *eye = &player->link.eye;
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
    PlayerLink *link = &player->link;

    view_update(&player->view, published);
    if (published->tick >= link->interest_due) {
        interest_refresh(&player->view, published, &link->eye, settings->view_distance_m, &scratch->interest);
        link->interest_due = next_turn(published->tick, number, settings->tick_rate / INTEREST_RATE_HZ);
    }

    SnapshotRequest request = {
        .eye = link->eye,
        .input_sequence = link->steering.applied,
        .deeds_taken = link->deeds.is_answer_owed ? link->deeds.taken : 0,
        .pose_of = link->wants_pose ? &published->players[number] : NULL,
        .inputs_assumed = link->steering.ticks_held,
        .with_check = link->wants_check,
        .max_bytes = net->peers[player->peer].max_snapshot_bytes,
        .entry_bytes = (uint32_t)max_f32(link->pace.credit_bytes[TRAFFIC_SNAPSHOTS] - SNAPSHOT_OVERHEAD_BYTES, 0.0f),
    };
    pace_note_sent(&link->pace, player->view.next_sequence, published->tick);
    player->packet_size = snapshot_write(&player->view, published, &request, scratch->snapshot, player->packet);
    link->wants_check = false;
    uint32_t interval = send_interval(settings) * (published->load >= LOAD_SLOWER_SENDS ? 2 : 1);
    link->snapshot_due = next_turn(published->tick, number, interval);
}

static bool can_afford_snapshot(const Net *net, const Player *player)
{
    const Pace *pace = &player->link.pace;
    if (pace->newest_sent == 0)
        return true;
    Tick since_last = net->published->tick - pace->sent_at[pace->newest_sent % PACE_HISTORY];
    bool is_silent = net_silence_s(net, player) > SILENT_AFTER_S;
    return pace->credit_bytes[TRAFFIC_SNAPSHOTS] > 0.0f &&
           (!is_silent || since_last >= pace->tick_rate / SILENT_RATE_HZ);
}

/* Writes only the player, so it can run in parallel. */
static void prepare_player(const Net *net, uint32_t number, WorkerScratch *scratch)
{
    const Published *published = net->published;
    Player *player = &net->players[number];
    if (follow_avatar(player, published, published->players[number].avatar))
        player->link.interest_due = 0;
    pace_tick(&player->link.pace, net->content->settings.max_kbit, BURST_BYTES);

    bool is_due = published->tick >= player->link.snapshot_due;
    player->was_withheld = is_due && !can_afford_snapshot(net, player);
    player->packet_size = 0;
    if (is_due && !player->was_withheld)
        write_snapshot(net, number, scratch);
    net_choose_events(published, number, player);
}

static void prepare_players(void *context, Chunk ranks)
{
    const Net *net = context;
    for (uint32_t rank = ranks.begin; rank < ranks.end; rank++)
        prepare_player(net, net->neighbourhoods.slots[rank], &net->scratch[ranks.worker]);
}

/* Neighbours see the same entities, so each finds in the cache what the last one read. */
static void sort_players(Net *net)
{
    for (uint32_t number = 0; number < net->players_used; number++) {
        net->is_playing[number] = net->players[number].stage == PLAYER_PLAYING;
        net->eyes[number] = net->players[number].link.eye.position;
    }
    grid_build(&net->neighbourhoods, net->eyes, net->is_playing, net->players_used, NULL);
}

static void send_to_player(Net *net, uint32_t number)
{
    Player *player = &net->players[number];
    bool is_behind = net->transport.backlog(net->transport.context, player->peer) >= NET_MAX_BACKLOG;
    if (!is_behind && player->link.pace.credit_bytes[TRAFFIC_CHANGES] > 0.0f)
        send_changes(net, number);
    net_send_events(net, player, is_behind);

    net->stats.snapshots_withheld += player->was_withheld;
    if (player->packet_size == 0)
        return;
    net_transmit(net, player->peer, TRAFFIC_SNAPSHOTS, (Bytes){player->packet, player->packet_size});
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

    sort_players(net);
    parallel_for(executor, net->neighbourhoods.count, PLAYERS_PER_CHUNK, prepare_players, net);
    for (uint32_t number = 0; number < net->players_used; number++) {
        if (net->players[number].stage == PLAYER_PLAYING)
            send_to_player(net, number);
    }
}

/* Their clocks run on, so they go on sending, and would take silence for a lost connection. */
void net_hold(Net *net)
{
    net_serve_greeters(net);
    if (net->holds++ % (net->content->settings.tick_rate / SILENT_RATE_HZ) != 0)
        return;
    for (uint32_t peer = 0; peer < net->peer_capacity; peer++)
        net->peers[peer].messages = 0;

    for (uint32_t number = 0; number < net->players_used; number++) {
        Player *player = &net->players[number];
        if (player->stage == PLAYER_SPAWNING)
            welcome(net, number);
        if (player->stage != PLAYER_PLAYING)
            continue;
        follow_avatar(player, net->published, net->published->players[number].avatar);
        net_send_held_events(net, player);
        pace_grant(&player->link.pace, BURST_BYTES);
        write_snapshot(net, number, &net->scratch[0]);
        net_transmit(net, player->peer, TRAFFIC_SNAPSHOTS, (Bytes){player->packet, player->packet_size});
    }
}
