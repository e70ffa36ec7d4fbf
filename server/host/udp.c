#include "server/host/udp.h"

#include "server/host/udp_screen.h"

#include <linux/filter.h>
#include <linux/sock_diag.h>
#include <sys/socket.h>

enum {
    SOCKET_BUFFER_BYTES = 4 << 20, /* ENet's default loses much of a thousand players' input */
    MAX_WAITING_BYTES = 16 * NPCD_MAX_CLIENT_MESSAGE_BYTES,
    UDP_HEADER_BYTES = 8,
    LARGEST_PACKET_BYTES = ENET_PROTOCOL_MAXIMUM_MTU, /* so that one over our own limit is told why */
    LINGER_MS = 2000,                                 /* to hear a goodbye */
    SPARE_PER_ADDRESS = 8,                            /* to be told that there are too many */
    MAX_CONNECTS = 128,                               /* in one udp_receive; each costs a pass over the peers */
    MAX_ROUNDS = 64,                                  /* in each of which ENet reads up to 256 datagrams */
};

typedef struct {
    bool is_connected;       /* the Net has been told of it */
    uint32_t connect_id;     /* ENet's, for the connection that `stranger_since` is about */
    uint32_t stranger_since; /* by ENet's clock */
} UdpPeer;

struct Udp {
    ENetHost *host;
    Net *net; /* while it receives */
    UdpPeer *peers;
    uint32_t peer_count;
    uint32_t most_per_address, longest_stay_ms;
    uint32_t connects;
    uint64_t bad_datagrams, strangers_dropped;
    uint64_t kernel_drops; /* as last asked */
    UdpTraffic traffic;
};

static void set_connected(Udp *udp, uint32_t peer, bool is_connected)
{
    udp->peer_count += (uint32_t)is_connected - (uint32_t)udp->peers[peer].is_connected;
    udp->peers[peer].is_connected = is_connected;
}

/* 0 for loopback, which has no limit. */
static uint32_t limited_address(ENetAddress address)
{
    return ntohl(address.host) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET ? 0 : address.host;
}

/* How long a connection has been a stranger, counting from when this first saw it so. */
static uint32_t note_stay_ms(Udp *udp, const Net *net, uint32_t number)
{
    const ENetPeer *link = &udp->host->peers[number];
    UdpPeer *peer = &udp->peers[number];
    uint32_t now_ms = udp->host->serviceTime;
    if (link->state == ENET_PEER_STATE_DISCONNECTED || net_is_player(net, number) ||
        link->connectID != peer->connect_id || (int32_t)(now_ms - peer->stranger_since) < 0) {
        peer->connect_id = link->connectID;
        peer->stranger_since = now_ms;
    }
    return now_ms - peer->stranger_since;
}

static void drop_stranger(Udp *udp, Net *net, uint32_t number)
{
    enet_peer_reset(&udp->host->peers[number]);
    set_connected(udp, number, false);
    net_disconnect(net, number, true);
    udp->peers[number].stranger_since = udp->host->serviceTime;
    udp->strangers_dropped++;
}

void udp_drop_lingerers(Udp *udp, Net *net)
{
    for (uint32_t number = 0; number < udp->host->peerCount; number++) {
        if (note_stay_ms(udp, net, number) > udp->longest_stay_ms)
            drop_stranger(udp, net, number);
    }
}

/*
 * A flood of requests, from forged addresses even, must not keep players out. So the oldest stranger makes way, and a
 * real client is lost only if the whole spare room turns over before it can say hello. False to turn this one away.
 */
static bool make_room(Udp *udp)
{
    const ENetHost *host = udp->host;
    uint32_t address = limited_address(host->receivedAddress);
    uint32_t from_there = 0, oldest = 0;
    int64_t longest_ms = -1;
    bool has_room = false;
    for (uint32_t number = 0; number < host->peerCount; number++) {
        const ENetPeer *link = &host->peers[number];
        has_room |= link->state == ENET_PEER_STATE_DISCONNECTED;
        from_there += link->state != ENET_PEER_STATE_DISCONNECTED && link->address.host == address;
        uint32_t stay_ms = note_stay_ms(udp, udp->net, number);
        if (stay_ms > longest_ms && !net_is_player(udp->net, number)) {
            longest_ms = stay_ms;
            oldest = number;
        }
    }
    if (address != 0 && from_there >= udp->most_per_address)
        return false;
    if (!has_room && longest_ms >= 0)
        drop_stranger(udp, udp->net, oldest);
    return true;
}

/* ENet gives a newcomer its first free peer, and has no event for that. */
static void prepare_free_peer(ENetHost *host)
{
    for (ENetPeer *link = host->peers; link < host->peers + host->peerCount; link++) {
        if (link->state == ENET_PEER_STATE_DISCONNECTED) {
            link->roundTripTime = NPCD_ASSUMED_ROUND_TRIP_MS;
            return;
        }
    }
}

/* A host has no place for user data, so its first peer holds ours. */
static int ENET_CALLBACK intercept(ENetHost *host, ENetEvent *event)
{
    (void)event;
    Udp *udp = host->peers[0].data;
    DatagramKind kind = udp_screen(host);
    if (kind == DATAGRAM_FROM_PEER)
        return 0;
    if (kind == DATAGRAM_CONNECTS && udp->connects++ < MAX_CONNECTS && make_room(udp)) {
        prepare_free_peer(host);
        return 0;
    }
    udp->bad_datagrams++;
    return 1;
}

/* ENet stops reading at a datagram that is empty or too large, so a trickle of those could starve real players. */
static void drop_impossible_sizes_in_kernel(int socket)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_LEN, 0),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, UDP_HEADER_BYTES + LEAST_DATAGRAM_BYTES, 0, 2),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, UDP_HEADER_BYTES + ENET_PROTOCOL_MAXIMUM_MTU, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
        BPF_STMT(BPF_RET | BPF_K, 0),
    };
    struct sock_fprog program = {COUNT_OF(code), code};
    setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program);
}

static uint32_t longest_stay_ms(const Settings *settings)
{
    return (uint32_t)(settings->handshake_time_s * 1000.0f) + LINGER_MS;
}

bool udp_suits(const Udp *udp, const Settings *settings)
{
    return udp->host->peerCount == net_peer_capacity(settings) && udp->longest_stay_ms == longest_stay_ms(settings) &&
           udp->most_per_address == settings->max_per_address + SPARE_PER_ADDRESS;
}

Udp *udp_open(Address *address, const Settings *settings, Problem *problem)
{
    uint32_t peer_capacity = net_peer_capacity(settings);
    ENetHost *host = enet_initialize() == 0 ? enet_host_create(NULL, peer_capacity, NPCD_CHANNEL_COUNT, 0, 0) : NULL;
    if (!host) {
        problem_set(problem, "cannot open a UDP socket; check the limit on open files");
        return NULL;
    }
    Udp *udp = memory_alloc(1, sizeof *udp);
    udp->host = host;
    udp->peers = memory_alloc(peer_capacity, sizeof(UdpPeer));
    udp->most_per_address = settings->max_per_address + SPARE_PER_ADDRESS;
    udp->longest_stay_ms = longest_stay_ms(settings);
    if (!address_bind(address, host->socket, "--listen", problem)) {
        udp_close(udp);
        return NULL;
    }

    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    host->maximumPacketSize = LARGEST_PACKET_BYTES;
    drop_impossible_sizes_in_kernel(host->socket);
    host->maximumWaitingData = MAX_WAITING_BYTES;
    host->intercept = intercept;
    host->peers[0].data = udp;
    return udp;
}

void udp_close(Udp *udp)
{
    if (!udp)
        return;
    enet_host_destroy(udp->host);
    enet_deinitialize();
    free(udp->peers);
    free(udp);
}

static void send_packet(void *context, uint32_t peer, uint8_t channel, Bytes packet)
{
    /* ENet has one size limit for both directions, and the one for what comes in must be small. */
    ENetHost *host = ((Udp *)context)->host;
    host->maximumPacketSize = NPCD_MAX_SERVER_MESSAGE_BYTES;
    npcd_enet_send(&host->peers[peer], channel, packet.data, packet.size);
    host->peers[peer].packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE; /* whatever the client has asked for */
    host->maximumPacketSize = LARGEST_PACKET_BYTES;
}

static void close_peer(void *context, uint32_t peer)
{
    enet_peer_disconnect_later(&((Udp *)context)->host->peers[peer], 0);
}

/* Unreliable packets have left the second list by the end of each tick, so they are not counted. */
static uint32_t count_backlog(void *context, uint32_t peer)
{
    ENetPeer *link = &((Udp *)context)->host->peers[peer];
    return (uint32_t)(enet_list_size(&link->sentReliableCommands) + enet_list_size(&link->outgoingCommands));
}

Transport udp_transport(Udp *udp)
{
    return (Transport){udp, send_packet, close_peer, count_backlog};
}

static void handle_event(Udp *udp, Net *net, const ENetEvent *event)
{
    uint32_t peer = event->peer->incomingPeerID;
    switch (event->type) {
    case ENET_EVENT_TYPE_CONNECT:
        set_connected(udp, peer, true);
        npcd_enet_configure(event->peer);
        net_connect(net, peer, npcd_enet_max_unreliable_bytes(event->peer), limited_address(event->peer->address));
        break;
    case ENET_EVENT_TYPE_RECEIVE:
        npcd_enet_note_alive(event->peer);
        net_receive(net, peer, (Bytes){event->packet->data, event->packet->dataLength});
        enet_packet_destroy(event->packet);
        break;
    case ENET_EVENT_TYPE_DISCONNECT:
        set_connected(udp, peer, false);
        net_disconnect(net, peer, event->data == NPCD_QUIT);
        break;
    case ENET_EVENT_TYPE_NONE:
        break;
    }
}

/* ENet stops reading after 256 datagrams, and does not say that more are waiting. */
static bool has_datagram(const Udp *udp)
{
    uint8_t byte;
    return recv(udp->host->socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT) >= 0;
}

void udp_receive(Udp *udp, Net *net)
{
    udp->net = net;
    udp->connects = 0;
    for (int round = 0; round < MAX_ROUNDS && (round == 0 || has_datagram(udp)); round++) {
        /* An error is a datagram that was too large for ENet, and is never fatal. */
        ENetEvent event;
        int result = enet_host_service(udp->host, &event, 0);
        udp->bad_datagrams += result < 0;
        if (result > 0)
            handle_event(udp, net, &event);
        while (enet_host_check_events(udp->host, &event) > 0)
            handle_event(udp, net, &event);
    }
}

/* Brings a total up to date with a count of the same thing that wraps. */
static void follow_count(uint64_t *total, uint32_t count)
{
    *total += count - (uint32_t)*total;
}

void udp_flush(Udp *udp)
{
    enet_host_flush(udp->host);
    follow_count(&udp->traffic.bytes_sent, udp->host->totalSentData);
    follow_count(&udp->traffic.bytes_received, udp->host->totalReceivedData);
    follow_count(&udp->traffic.datagrams_sent, udp->host->totalSentPackets);
    follow_count(&udp->traffic.datagrams_received, udp->host->totalReceivedPackets);

    /* One that is half open may be a forged address, and is not sent more than it need be. */
    for (uint32_t number = 0; number < udp->host->peerCount; number++) {
        if (udp->peers[number].is_connected)
            npcd_enet_limit_backoff(&udp->host->peers[number]);
    }
}

uint32_t udp_peer_count(const Udp *udp)
{
    return udp->peer_count;
}

uint64_t udp_strangers_dropped(const Udp *udp)
{
    return udp->strangers_dropped;
}

uint64_t udp_dropped_datagrams(Udp *udp)
{
    uint32_t kernel[SK_MEMINFO_VARS] = {0};
    getsockopt(udp->host->socket, SOL_SOCKET, SO_MEMINFO, kernel, &(socklen_t){sizeof kernel});
    follow_count(&udp->kernel_drops, kernel[SK_MEMINFO_DROPS]);
    return udp->bad_datagrams + udp->kernel_drops;
}

UdpTraffic udp_traffic(const Udp *udp)
{
    return udp->traffic;
}

uint32_t udp_receive_buffer_bytes(const Udp *udp)
{
    int bytes = 0;
    getsockopt(udp->host->socket, SOL_SOCKET, SO_RCVBUF, &bytes, &(socklen_t){sizeof bytes});
    return (uint32_t)bytes;
}
