#include "server/net/internal.h"

#include <sodium.h>

enum {
    SPARE_PEERS = 64,
    INPUTS_PER_PLAYER = 3, /* in a tick: steering, a deed, and a command or talk */
};

uint32_t net_peer_capacity(const Settings *settings)
{
    return settings->max_players + SPARE_PEERS;
}

Net *net_create(const Content *content, const Published *published, Transport transport, uint32_t workers)
{
    const Settings *settings = &content->settings;
    int started = sodium_init();
    assert(started >= 0);
    Net *net = memory_alloc(1, sizeof *net);
    *net = (Net){
        .content = content,
        .published = published,
        .transport = transport,
        .speed = 1.0f,
        .sealed = memory_alloc(NPCD_MAX_SERVER_MESSAGE_BYTES, 1),
        .spent = spent_tokens_create(),
        .peer_capacity = net_peer_capacity(settings),
        .peers = memory_alloc(net_peer_capacity(settings), sizeof(Peer)),
        .players = memory_alloc(settings->max_players, sizeof(Player)),
        .inputs = memory_alloc(settings->max_players, INPUTS_PER_PLAYER * sizeof(Input)),
        .eyes = memory_alloc(settings->max_players, sizeof(Vec3)),
        .is_playing = memory_alloc(settings->max_players, 1),
        .scratch = memory_alloc(workers, sizeof(WorkerScratch)),
        .workers = workers,
    };
    grid_init(&net->neighbourhoods, &published->grid.bounds, settings->view_distance_m, settings->max_players);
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
    sodium_memzero(&net->credentials, sizeof net->credentials);
    free(net->spent);
    free(net->sealed);
    free(net->scratch);
    free(net->inputs);
    grid_release(&net->neighbourhoods);
    free(net->eyes);
    free(net->is_playing);
    free(net->players);
    free(net->peers);
    free(net);
}

void net_set_credentials(Net *net, const Credentials *credentials)
{
    net->credentials = *credentials;
}

void net_set_speed(Net *net, float speed)
{
    net->speed = speed;
}

void net_set_date(Net *net, int64_t now)
{
    if (now > net->date)
        net->date = now;
}

NetStats net_stats(const Net *net)
{
    return net->stats;
}
