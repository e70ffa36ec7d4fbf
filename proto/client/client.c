#include "proto/client/client.h"

#include "proto/enet_link.h"

#include <stdlib.h>

#define LONGEST_SILENCE_S 3.0
#define LONGEST_HANDSHAKE_S 10.0
#define RETRY_S 2.5

enum { IP_AND_UDP_HEADER_BYTES = 28, MAX_EVENTS_PER_POLL = 4096 };

struct NpcdClient {
    NpcdSession *session;
    bool has_enet;
    ENetAddress address;
    ENetHost *host;
    ENetPeer *peer;
    bool was_connected;
    uint64_t bytes_received;

    uint32_t enet_ms; /* which wraps, and so is only added up */
    double now_s;
    double opened_s;  /* when this connection was begun */
    double give_up_s; /* while reconnecting */
};

static void close_connection(NpcdClient *client)
{
    if (client->host)
        enet_host_destroy(client->host);
    client->host = NULL;
    client->peer = NULL;
}

static void open_connection(NpcdClient *client)
{
    close_connection(client);
    client->was_connected = false;
    client->opened_s = client->now_s;
    client->host = enet_host_create(NULL, 1, NPCD_CHANNEL_COUNT, 0, 0);
    client->peer = client->host ? enet_host_connect(client->host, &client->address, NPCD_CHANNEL_COUNT, 0) : NULL;
    if (!client->peer) {
        npcd_session_close(client->session, NPCD_CLOSE_LOCAL, "no socket could be opened");
        return;
    }
    client->host->maximumPacketSize = NPCD_MAX_SERVER_MESSAGE_BYTES;
    client->host->maximumWaitingData = (size_t)4 * NPCD_MAX_SERVER_MESSAGE_BYTES;
}

NpcdClient *npcd_client_connect(const char *host, uint16_t port, const NpcdOptions *options)
{
    NpcdClient *client = calloc(1, sizeof *client);
    if (!client)
        return NULL;
    client->session = npcd_session_create(options);
    if (!client->session) {
        free(client);
        return NULL;
    }

    client->has_enet = enet_initialize() == 0;
    client->address.port = port;
    if (!client->has_enet || !host || enet_address_set_host(&client->address, host) != 0)
        npcd_session_close(client->session, NPCD_CLOSE_LOCAL,
                           "the server's name was not found, or has no IPv4 address");
    if (npcd_session_status(client->session) != NPCD_CLOSED)
        open_connection(client);
    client->enet_ms = enet_time_get();
    return client;
}

void npcd_client_destroy(NpcdClient *client)
{
    if (!client)
        return;
    if (client->peer)
        enet_peer_disconnect_now(client->peer, NPCD_QUIT);
    close_connection(client);
    if (client->has_enet)
        enet_deinitialize();
    npcd_session_destroy(client->session);
    free(client);
}

NpcdSession *npcd_client_session(NpcdClient *client)
{
    return client->session;
}

/* ENet's clock is the time of day, which can be set back. */
static void read_clock(NpcdClient *client)
{
    uint32_t enet_ms = enet_time_get();
    int32_t elapsed_ms = (int32_t)(enet_ms - client->enet_ms);
    client->enet_ms = enet_ms;
    client->now_s += elapsed_ms > 0 ? elapsed_ms / 1000.0 : 0.0;
    npcd_session_set_time(client->session, client->now_s);
}

void npcd_client_reconnect(NpcdClient *client)
{
    read_clock(client); /* a game that has been asleep has not been polling */
    NpcdStatus status = npcd_session_status(client->session);
    double grace_s = (double)npcd_session_reconnect(client->session);
    if (status == NPCD_PLAYING)
        client->give_up_s = client->now_s + grace_s + NPCD_TIMEOUT_MS / 1000.0;
    if (grace_s > 0.0 && client->now_s < client->give_up_s)
        open_connection(client);
    else if (status == NPCD_CONNECTING && !client->was_connected)
        npcd_session_close(client->session, NPCD_CLOSE_NO_ANSWER, "the server did not answer");
    else
        npcd_session_close(client->session, NPCD_CLOSE_LOST, "the connection was lost");
}

static void greet(NpcdClient *client)
{
    uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    size_t size = npcd_session_write_greeting(client->session, packet);
    if (size > 0)
        npcd_enet_send(client->peer, NPCD_CHANNEL_RELIABLE, packet, size);
}

/* False if the connection has ended. An error from ENet is only a stray datagram that was too large. */
static bool take_events(NpcdClient *client)
{
    ENetEvent event;
    for (int i = 0; i < MAX_EVENTS_PER_POLL && enet_host_service(client->host, &event, 0) > 0; i++) {
        if (event.type == ENET_EVENT_TYPE_DISCONNECT)
            return false;
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            client->was_connected = true;
            npcd_enet_configure(client->peer);
        } else {
            npcd_session_receive(client->session, event.packet->data, event.packet->dataLength);
            enet_packet_destroy(event.packet);
        }
        greet(client);
    }
    return true;
}

static bool is_overdue(const NpcdClient *client)
{
    NpcdStatus status = npcd_session_status(client->session);
    if (status == NPCD_PLAYING)
        return npcd_session_silence_s(client->session) > LONGEST_SILENCE_S;
    bool is_retry = status == NPCD_RECONNECTING && !client->was_connected;
    return client->now_s - client->opened_s > (is_retry ? RETRY_S : LONGEST_HANDSHAKE_S);
}

NpcdStatus npcd_client_poll(NpcdClient *client)
{
    if (!client->peer)
        return NPCD_CLOSED;
    read_clock(client);
    bool is_up = take_events(client);

    /* ENet's own counters have 32 bits, and are ours to reset. */
    ENetHost *host = client->host;
    client->bytes_received += host->totalReceivedData + (uint64_t)host->totalReceivedPackets * IP_AND_UDP_HEADER_BYTES;
    host->totalReceivedData = 0;
    host->totalReceivedPackets = 0;

    if (!is_up || is_overdue(client))
        npcd_client_reconnect(client);
    return npcd_session_status(client->session);
}

void npcd_client_send_input(NpcdClient *client, const NpcdInput *input)
{
    uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    size_t size = npcd_session_write_input(client->session, input, packet);
    if (size == 0)
        return;
    npcd_enet_send(client->peer, NPCD_CHANNEL_UNRELIABLE, packet, size);
    enet_host_flush(client->host);
}

int64_t npcd_client_socket(const NpcdClient *client)
{
    return client->host ? (int64_t)client->host->socket : -1;
}

uint64_t npcd_client_bytes_received(const NpcdClient *client)
{
    return client->bytes_received;
}
