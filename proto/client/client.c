#include "proto/client/client.h"

#include "proto/enet_link.h"

#include <stdlib.h>

enum {
    IP_AND_UDP_HEADER_BYTES = 28,
    MAX_EVENTS_PER_POLL = 4096,
    SILENCE_MIN_MS = 5000,
    SILENCE_MAX_MS = 10000,
};

struct NpcdClient {
    NpcdSession *session;
    bool has_enet;
    ENetHost *host;
    ENetPeer *peer;
    bool was_connected;
    uint64_t bytes_received;
};

/* NULL, or why it could not. */
static const char *open_connection(NpcdClient *client, const char *host, uint16_t port)
{
    client->has_enet = enet_initialize() == 0;
    ENetAddress address = {.port = port};
    if (!client->has_enet || enet_address_set_host(&address, host) != 0)
        return "the server's name was not found, or has no IPv4 address";

    client->host = enet_host_create(NULL, 1, NPCD_CHANNEL_COUNT, 0, 0);
    client->peer = client->host ? enet_host_connect(client->host, &address, NPCD_CHANNEL_COUNT, 0) : NULL;
    if (!client->peer)
        return "no socket could be opened";
    client->host->maximumPacketSize = NPCD_MAX_SERVER_MESSAGE_BYTES;
    client->host->maximumWaitingData = (size_t)4 * NPCD_MAX_SERVER_MESSAGE_BYTES;
    enet_peer_timeout(client->peer, 0, SILENCE_MIN_MS, SILENCE_MAX_MS);
    return NULL;
}

NpcdClient *npcd_client_connect(const char *host, uint16_t port)
{
    NpcdClient *client = calloc(1, sizeof *client);
    if (!client)
        return NULL;
    client->session = npcd_session_create();
    if (!client->session) {
        free(client);
        return NULL;
    }

    const char *failure = open_connection(client, host, port);
    if (failure)
        npcd_session_close(client->session, failure);
    return client;
}

void npcd_client_destroy(NpcdClient *client)
{
    if (!client)
        return;
    if (client->peer)
        enet_peer_disconnect_now(client->peer, 0);
    if (client->host)
        enet_host_destroy(client->host);
    if (client->has_enet)
        enet_deinitialize();
    npcd_session_destroy(client->session);
    free(client);
}

NpcdSession *npcd_client_session(NpcdClient *client)
{
    return client->session;
}

static void handle_event(NpcdClient *client, const ENetEvent *event)
{
    uint8_t hello[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    switch (event->type) {
    case ENET_EVENT_TYPE_CONNECT:
        client->was_connected = true;
        npcd_enet_disable_throttle(client->peer);
        npcd_enet_send(client->peer, NPCD_CHANNEL_RELIABLE, hello, npcd_session_write_hello(hello));
        break;
    case ENET_EVENT_TYPE_RECEIVE:
        npcd_session_receive(client->session, event->packet->data, event->packet->dataLength);
        enet_packet_destroy(event->packet);
        break;
    case ENET_EVENT_TYPE_DISCONNECT:
        npcd_session_close(client->session,
                           client->was_connected ? "the connection was lost" : "the server did not answer");
        break;
    case ENET_EVENT_TYPE_NONE:
        break;
    }
}

NpcdStatus npcd_client_poll(NpcdClient *client)
{
    if (!client->peer)
        return NPCD_CLOSED;

    /* An error here is a stray datagram that was too large. A connection that is really gone times out. */
    ENetEvent event;
    for (int i = 0; i < MAX_EVENTS_PER_POLL && enet_host_service(client->host, &event, 0) > 0; i++)
        handle_event(client, &event);

    /* ENet's own counters have 32 bits, and are ours to reset. */
    ENetHost *host = client->host;
    client->bytes_received += host->totalReceivedData + (uint64_t)host->totalReceivedPackets * IP_AND_UDP_HEADER_BYTES;
    host->totalReceivedData = 0;
    host->totalReceivedPackets = 0;
    return npcd_session_status(client->session);
}

void npcd_client_send_input(NpcdClient *client, const NpcdInput *input)
{
    if (npcd_session_status(client->session) != NPCD_PLAYING)
        return;
    uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    npcd_enet_send(client->peer, NPCD_CHANNEL_UNRELIABLE, packet,
                   npcd_session_write_input(client->session, input, packet));
    enet_host_flush(client->host);
}

uint64_t npcd_client_bytes_received(const NpcdClient *client)
{
    return client->bytes_received;
}
