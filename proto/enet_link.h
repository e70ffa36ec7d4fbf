/* How both ends use ENet. */
#pragma once

#include "proto/protocol.h"

#include <enet/enet.h>

/* A peer that has acknowledged nothing for this long is gone. */
enum { NPCD_TIMEOUT_MS = 5000 };

/* ENet's throttle would drop unreliable packets whenever the round trip grows, though the network lost none. */
static inline void npcd_enet_configure(ENetPeer *peer)
{
    enet_peer_timeout(peer, 0, NPCD_TIMEOUT_MS, NPCD_TIMEOUT_MS);
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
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
