#include "proto/client/client.h"

#include "proto/client/internal.h"
#include "proto/client/screen.h"
#include "proto/client/timer.h"

#include <sodium.h>
#include <stdlib.h>

#define LONGEST_SILENCE_S 3.0
#define LONGEST_HANDSHAKE_S 10.0
#define RETRY_S 2.5
#define SERVERS_PATIENCE_S (NPCD_TIMEOUT_MS / 1000.0)

/* A game that has not polled for longer has been loading, or asleep. That is not held against the server. */
#define LONGEST_FRAME_S 3.0

enum { IP_AND_UDP_HEADER_BYTES = 28, MAX_EVENTS_PER_POLL = 4096 };

struct NpcdClient {
    NpcdSession *session;
    bool has_enet;
    ENetAddress address;
    ENetHost *host;
    ENetPeer *peer;
    uint32_t next_tag; /* see screen.h */
    bool was_connected;
    uint64_t bytes_received;

    double polled_s; /* by the timer */

    /* By a clock in which no frame is over LONGEST_FRAME_S. */
    double awake_s;
    double opened_s;  /* when this connection was begun */
    double heard_s;   /* that, or its latest datagram */
    double give_up_s; /* unless it is playing */
};

static void close_connection(NpcdClient *client)
{
    if (client->host)
        enet_host_destroy(client->host);
    client->host = NULL;
    client->peer = NULL;
}

static void quit(NpcdClient *client)
{
    if (client->peer)
        enet_peer_disconnect_now(client->peer, NPCD_QUIT);
    close_connection(client);
}

static void open_connection(NpcdClient *client)
{
    close_connection(client);
    npcd_session_begin_connection(client->session);
    client->was_connected = false;
    client->opened_s = client->awake_s;
    client->heard_s = client->awake_s;
    client->host = enet_host_create(NULL, 1, NPCD_CHANNEL_COUNT, 0, 0);
    if (client->host)
        npcd_screen_install(client->host, client->next_tag++);
    client->peer = client->host ? enet_host_connect(client->host, &client->address, NPCD_CHANNEL_COUNT, 0) : NULL;
    if (!client->peer) {
        npcd_session_close(client->session, NPCD_CLOSE_LOCAL, "no socket could be opened");
        return;
    }
    client->peer->roundTripTime = NPCD_ASSUMED_ROUND_TRIP_MS;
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
    if (npcd_session_status(client->session) != NPCD_CLOSED) {
        client->next_tag = randombytes_random();
        open_connection(client);
    }
    client->give_up_s = LONGEST_HANDSHAKE_S;
    client->polled_s = npcd_timer_s();
    return client;
}

void npcd_client_destroy(NpcdClient *client)
{
    if (!client)
        return;
    quit(client);
    if (client->has_enet)
        enet_deinitialize();
    npcd_session_destroy(client->session);
    free(client);
}

NpcdSession *npcd_client_session(NpcdClient *client)
{
    return client->session;
}

static void give_up(NpcdClient *client)
{
    if (npcd_session_status(client->session) == NPCD_CONNECTING && !client->was_connected)
        npcd_session_close(client->session, NPCD_CLOSE_NO_ANSWER, "the server did not answer");
    else
        npcd_session_close(client->session, NPCD_CLOSE_LOST, "the connection was lost");
}

void npcd_client_reconnect(NpcdClient *client)
{
    NpcdStatus status = npcd_session_status(client->session);
    double grace_s = (double)npcd_session_reconnect(client->session);
    if (status == NPCD_PLAYING)
        client->give_up_s = client->awake_s + grace_s + SERVERS_PATIENCE_S;
    if ((status == NPCD_CONNECTING || grace_s > 0.0) && client->awake_s < client->give_up_s)
        open_connection(client);
    else
        give_up(client);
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
            npcd_enet_note_alive(event.peer);
            npcd_session_receive(client->session, event.packet->data, event.packet->dataLength);
            enet_packet_destroy(event.packet);
        }
        greet(client);
    }
    return true;
}

static bool is_overdue(const NpcdClient *client, double elapsed_s)
{
    const NpcdSession *session = client->session;
    double silence_s = client->awake_s - client->heard_s;
    if (session->status == NPCD_CONNECTING)
        return client->awake_s > client->give_up_s || (client->was_connected && silence_s > SERVERS_PATIENCE_S);
    if (session->status == NPCD_RECONNECTING)
        return silence_s > RETRY_S || client->awake_s - client->opened_s > LONGEST_HANDSHAKE_S;

    /* After so long away, the snapshots that were waiting do not show that the server still knows this connection. */
    bool was_missed = elapsed_s > SERVERS_PATIENCE_S && session->grace_s > 0.0f;
    return was_missed || npcd_session_silence_s(session) > LONGEST_SILENCE_S;
}

/* ENet's own counters have 32 bits, and are ours to reset. */
static void count_datagrams(NpcdClient *client)
{
    ENetHost *host = client->host;
    client->bytes_received += host->totalReceivedData + (uint64_t)host->totalReceivedPackets * IP_AND_UDP_HEADER_BYTES;
    client->heard_s = host->totalReceivedPackets > 0 ? client->awake_s : client->heard_s;
    host->totalReceivedData = 0;
    host->totalReceivedPackets = 0;
}

static void serve_connection(NpcdClient *client, double elapsed_s)
{
    bool is_up = take_events(client);
    count_datagrams(client);
    if (client->was_connected)
        npcd_enet_limit_backoff(client->peer);

    /* A busy server drops a newcomer without a word, which is worth another try. One that hangs up is not. */
    bool has_hung_up = !is_up && client->awake_s - client->opened_s < RETRY_S;
    if (has_hung_up && npcd_session_status(client->session) == NPCD_CONNECTING)
        give_up(client);
    else if (!is_up || is_overdue(client, elapsed_s))
        npcd_client_reconnect(client);
}

NpcdStatus npcd_client_poll_after(NpcdClient *client, double elapsed_s)
{
    NpcdSession *session = client->session;
    client->awake_s += fmin(elapsed_s, LONGEST_FRAME_S);
    npcd_session_set_time(session, session->now_s + elapsed_s);

    /* The server may have stopped waiting for the hello, and until that is sent no token has been spent. */
    if (elapsed_s > LONGEST_FRAME_S && session->connection.greeting != NPCD_HAS_GREETED)
        npcd_client_reconnect(client);
    if (session->status != NPCD_CLOSED && client->peer)
        serve_connection(client, elapsed_s);
    if (session->status == NPCD_CLOSED)
        quit(client);
    return session->status;
}

NpcdStatus npcd_client_poll(NpcdClient *client)
{
    double last_s = client->polled_s;
    client->polled_s = npcd_timer_s();
    return npcd_client_poll_after(client, client->polled_s - last_s);
}

void npcd_client_send_input(NpcdClient *client, const NpcdInput *input)
{
    uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    for (size_t size; (size = npcd_session_write_request(client->session, packet)) > 0;)
        npcd_enet_send(client->peer, NPCD_CHANNEL_RELIABLE, packet, size);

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
