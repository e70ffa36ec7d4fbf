/* How both ends use ENet. */
#pragma once

#include "proto/protocol.h"

#include <enet/enet.h>

enum {
    NPCD_TIMEOUT_MS = 5000, /* a peer that has sent nothing for this long is gone */

    /* Until it has measured one ENet assumes 500, and then three losses are enough to miss the handshake time. */
    NPCD_ASSUMED_ROUND_TRIP_MS = 150,
    NPCD_RESEND_MARGIN_MS = 200,
};

/* ENet's throttle would drop unreliable packets whenever the round trip grows, though the network lost none. */
static inline void npcd_enet_configure(ENetPeer *peer)
{
    enet_peer_timeout(peer, 0, NPCD_TIMEOUT_MS, NPCD_TIMEOUT_MS);
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
}

/*
 * ENet takes only acknowledgements as signs of life, and doubles its wait for each that is missing. So four lost pings
 * in a row would end a connection that is carrying thirty packets a second. Call the first of these for each packet
 * that comes, and the second in each frame or tick.
 */
static inline void npcd_enet_note_alive(ENetPeer *peer)
{
    peer->earliestTimeout = 0;
}

static inline void npcd_enet_limit_backoff(ENetPeer *peer)
{
    uint32_t longest_ms = NPCD_RESEND_MARGIN_MS + peer->roundTripTime + peer->roundTripTime / 2;
    ENetList *sent = &peer->sentReliableCommands;
    for (ENetListIterator node = enet_list_begin(sent); node != enet_list_end(sent); node = enet_list_next(node)) {
        ENetOutgoingCommand *command = (ENetOutgoingCommand *)node;
        if (command->roundTripTimeout > longest_ms) {
            command->roundTripTimeout = longest_ms;
            peer->nextTimeout = peer->host->serviceTime;
        }
    }
}

/* ENet silently makes an unreliable packet that is any larger into reliable fragments. */
static inline size_t npcd_enet_max_unreliable_bytes(const ENetPeer *peer)
{
    return peer->mtu - sizeof(ENetProtocolHeader) - sizeof(ENetProtocolSendFragment);
}

static inline void npcd_enet_send(ENetPeer *peer, uint8_t channel, const uint8_t *data, size_t size)
{
    ENetPacket *packet =
        enet_packet_create(data, size, channel == NPCD_CHANNEL_RELIABLE ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (packet && enet_peer_send(peer, channel, packet) != 0)
        enet_packet_destroy(packet);
}

static inline uint16_t npcd_enet_read_u16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

/* Where a datagram's first command is. It must have two bytes. */
static inline size_t npcd_enet_header_bytes(const uint8_t *datagram)
{
    bool has_time = (npcd_enet_read_u16(datagram) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0;
    return has_time ? sizeof(ENetProtocolHeader) : sizeof(uint16_t);
}

/* With its data. 0 if it is no command, or runs past the `left` bytes that there are, of which there must be one. */
static inline size_t npcd_enet_command_bytes(const uint8_t *command, size_t left)
{
    /* In the order of ENetProtocolCommand. */
    static const struct {
        size_t bytes, length_at;
    } LAYOUTS[ENET_PROTOCOL_COMMAND_MASK + 1] = {
        {0, 0},
        {sizeof(ENetProtocolAcknowledge), 0},
        {sizeof(ENetProtocolConnect), 0},
        {sizeof(ENetProtocolVerifyConnect), 0},
        {sizeof(ENetProtocolDisconnect), 0},
        {sizeof(ENetProtocolPing), 0},
        {sizeof(ENetProtocolSendReliable), offsetof(ENetProtocolSendReliable, dataLength)},
        {sizeof(ENetProtocolSendUnreliable), offsetof(ENetProtocolSendUnreliable, dataLength)},
        {sizeof(ENetProtocolSendFragment), offsetof(ENetProtocolSendFragment, dataLength)},
        {sizeof(ENetProtocolSendUnsequenced), offsetof(ENetProtocolSendUnsequenced, dataLength)},
        {sizeof(ENetProtocolBandwidthLimit), 0},
        {sizeof(ENetProtocolThrottleConfigure), 0},
        {sizeof(ENetProtocolSendFragment), offsetof(ENetProtocolSendFragment, dataLength)},
    };
    uint8_t kind = command[0] & ENET_PROTOCOL_COMMAND_MASK;
    size_t bytes = LAYOUTS[kind].bytes;
    if (bytes <= left && LAYOUTS[kind].length_at > 0)
        bytes += npcd_enet_read_u16(command + LAYOUTS[kind].length_at);
    return bytes <= left ? bytes : 0;
}
