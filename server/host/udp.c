#include "server/host/udp.h"

#include "proto/enet_link.h"

#include <linux/filter.h>
#include <linux/sock_diag.h>
#include <sys/socket.h>

enum {
    SOCKET_BUFFER_BYTES = 4 << 20, /* ENet's default loses much of a thousand players' input */
    MAX_WAITING_BYTES = 32 * NPCD_MAX_CLIENT_MESSAGE_BYTES,
    UDP_HEADER_BYTES = 8,
    LEAST_DATAGRAM_BYTES = sizeof(enet_uint16) + sizeof(ENetProtocolCommandHeader),
    MAX_ROUNDS = 64, /* in each of which ENet reads up to 256 datagrams */
};

struct Udp {
    ENetHost *host;
    bool *is_connected; /* by peer: the Net has been told of it */
    uint32_t peer_count;
    uint64_t bad_datagrams;
};

/* Whether the datagram asks to connect, or comes from the address of the peer that its header names. */
static bool is_plausible(const ENetHost *host)
{
    if (host->receivedDataLength < LEAST_DATAGRAM_BYTES)
        return false;
    uint32_t header = (uint32_t)host->receivedData[0] << 8 | host->receivedData[1];
    if (header & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED)
        return false;

    uint32_t peer_number = header & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (peer_number == ENET_PROTOCOL_MAXIMUM_PEER_ID)
        return host->receivedDataLength >= sizeof(ENetProtocolHeader) + sizeof(ENetProtocolConnect) &&
               (host->receivedData[sizeof(ENetProtocolHeader)] & ENET_PROTOCOL_COMMAND_MASK) ==
                   ENET_PROTOCOL_COMMAND_CONNECT;
    if (peer_number >= host->peerCount)
        return false;
    const ENetAddress *known = &host->peers[peer_number].address;
    return known->host == host->receivedAddress.host && known->port == host->receivedAddress.port;
}

/* ENet drops garbage too, but does not count it. A host has no place for user data, so its first peer holds ours. */
static int ENET_CALLBACK intercept(ENetHost *host, ENetEvent *event)
{
    (void)event;
    if (is_plausible(host))
        return 0;
    ((Udp *)host->peers[0].data)->bad_datagrams++;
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

Udp *udp_open(Address *address, uint32_t peer_capacity, Problem *problem)
{
    ENetHost *host = enet_initialize() == 0 ? enet_host_create(NULL, peer_capacity, NPCD_CHANNEL_COUNT, 0, 0) : NULL;
    if (!host) {
        problem_set(problem, "cannot open a UDP socket; check the limit on open files");
        return NULL;
    }
    Udp *udp = memory_alloc(1, sizeof *udp);
    udp->host = host;
    udp->is_connected = memory_alloc(peer_capacity, sizeof(bool));
    if (!address_bind(address, host->socket, "--listen", problem)) {
        udp_close(udp);
        return NULL;
    }

    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    host->maximumPacketSize = NPCD_MAX_CLIENT_MESSAGE_BYTES;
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
    free(udp->is_connected);
    free(udp);
}

static void send_packet(void *context, uint32_t peer, uint8_t channel, Bytes packet)
{
    /* ENet has one size limit for both directions, and the one for what comes in must be small. */
    ENetHost *host = ((Udp *)context)->host;
    host->maximumPacketSize = NPCD_MAX_SERVER_MESSAGE_BYTES;
    npcd_enet_send(&host->peers[peer], channel, packet.data, packet.size);
    host->maximumPacketSize = NPCD_MAX_CLIENT_MESSAGE_BYTES;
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

static void set_connected(Udp *udp, uint32_t peer, bool is_connected)
{
    udp->peer_count += (uint32_t)is_connected - (uint32_t)udp->is_connected[peer];
    udp->is_connected[peer] = is_connected;
}

static void handle_event(Udp *udp, Net *net, const ENetEvent *event)
{
    uint32_t peer = event->peer->incomingPeerID;
    switch (event->type) {
    case ENET_EVENT_TYPE_CONNECT:
        set_connected(udp, peer, true);
        npcd_enet_disable_throttle(event->peer);
        net_connect(net, peer, npcd_enet_max_unreliable_bytes(event->peer));
        break;
    case ENET_EVENT_TYPE_RECEIVE:
        net_receive(net, peer, (Bytes){event->packet->data, event->packet->dataLength});
        enet_packet_destroy(event->packet);
        break;
    case ENET_EVENT_TYPE_DISCONNECT:
        set_connected(udp, peer, false);
        net_disconnect(net, peer);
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

void udp_flush(Udp *udp)
{
    enet_host_flush(udp->host);
}

uint32_t udp_peer_count(const Udp *udp)
{
    return udp->peer_count;
}

uint64_t udp_dropped_datagrams(const Udp *udp)
{
    uint32_t kernel[SK_MEMINFO_VARS] = {0};
    getsockopt(udp->host->socket, SOL_SOCKET, SO_MEMINFO, kernel, &(socklen_t){sizeof kernel});
    return udp->bad_datagrams + kernel[SK_MEMINFO_DROPS];
}

uint32_t udp_receive_buffer_bytes(const Udp *udp)
{
    int bytes = 0;
    getsockopt(udp->host->socket, SOL_SOCKET, SO_RCVBUF, &bytes, &(socklen_t){sizeof bytes});
    return (uint32_t)bytes;
}
