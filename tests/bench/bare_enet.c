#include "tests/bench/bare_enet.h"

#include "proto/enet_link.h"

#include <sys/socket.h>

enum { SOCKET_BUFFER_BYTES = 4 << 20 };

struct BareEnet {
    ENetHost *server;
    ENetHost **clients;
    uint32_t client_count;
};

static bool has_datagram(const ENetHost *host)
{
    uint8_t byte;
    return recv(host->socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT) >= 0;
}

static uint32_t take_event(const ENetEvent *event)
{
    if (event->type == ENET_EVENT_TYPE_CONNECT)
        npcd_enet_configure(event->peer);
    if (event->type != ENET_EVENT_TYPE_RECEIVE)
        return 0;
    enet_packet_destroy(event->packet);
    return 1;
}

static uint32_t drain(ENetHost *host)
{
    uint32_t packets = 0;
    do {
        ENetEvent event;
        if (enet_host_service(host, &event, 0) > 0)
            packets += take_event(&event);
        while (enet_host_check_events(host, &event) > 0)
            packets += take_event(&event);
    } while (has_datagram(host));
    return packets;
}

BareEnet *bare_enet_create(uint32_t clients)
{
    ENetAddress address = {htonl(INADDR_LOOPBACK), ENET_PORT_ANY};
    BareEnet *bare = memory_alloc(1, sizeof *bare);
    *bare = (BareEnet){enet_host_create(&address, clients, NPCD_CHANNEL_COUNT, 0, 0),
                       memory_alloc(clients, sizeof(ENetHost *)), clients};
    assert(bare->server);
    enet_socket_set_option(bare->server->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(bare->server->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);

    for (uint32_t i = 0; i < clients; i++) {
        bare->clients[i] = enet_host_create(NULL, 1, NPCD_CHANNEL_COUNT, 0, 0);
        assert(bare->clients[i] && "too few open files are allowed");
        enet_host_connect(bare->clients[i], &bare->server->address, NPCD_CHANNEL_COUNT, 0);
        while (bare->server->connectedPeers == i) {
            drain(bare->clients[i]);
            drain(bare->server);
        }
    }
    return bare;
}

void bare_enet_destroy(BareEnet *bare)
{
    for (uint32_t i = 0; i < bare->client_count; i++)
        enet_host_destroy(bare->clients[i]);
    enet_host_destroy(bare->server);
    free(bare->clients);
    free(bare);
}

void bare_enet_run_client(BareEnet *bare, uint32_t client, size_t input_bytes)
{
    static const uint8_t INPUT[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    drain(bare->clients[client]);
    if (input_bytes == 0)
        return;
    npcd_enet_send(bare->clients[client]->peers, NPCD_CHANNEL_UNRELIABLE, INPUT, input_bytes);
    enet_host_flush(bare->clients[client]);
}

uint32_t bare_enet_receive(BareEnet *bare)
{
    return drain(bare->server);
}

void bare_enet_send(BareEnet *bare, uint32_t peer, uint8_t channel, Bytes packet)
{
    npcd_enet_send(&bare->server->peers[peer], channel, packet.data, packet.size);
}

void bare_enet_flush(BareEnet *bare)
{
    enet_host_flush(bare->server);
}
