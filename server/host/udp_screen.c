#include "server/host/udp_screen.h"

/* A client has one or two reliable packets on their way at most. */
enum { MOST_AHEAD = 4 };

/* `delivered` is each channel's latest reliable packet, counting those earlier in this datagram. */
static bool is_in_turn(const uint8_t *command, uint16_t delivered[NPCD_CHANNEL_COUNT])
{
    uint8_t channel = command[offsetof(ENetProtocolCommandHeader, channelID)];
    if (channel >= NPCD_CHANNEL_COUNT)
        return false;
    int16_t ahead =
        (int16_t)(npcd_enet_read_u16(command + offsetof(ENetProtocolCommandHeader, reliableSequenceNumber)) -
                  delivered[channel]);
    if ((command[0] & ENET_PROTOCOL_COMMAND_MASK) == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE)
        return ahead <= 0;
    delivered[channel] = (uint16_t)(delivered[channel] + (ahead == 1));
    return ahead <= MOST_AHEAD;
}

/* Its size with its data, or 0 if it will not do. */
static size_t measure_command(const uint8_t *command, size_t left, uint16_t delivered[NPCD_CHANNEL_COUNT])
{
    size_t size = npcd_enet_command_bytes(command, left);
    switch (command[0] & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
        return size > 0 && is_in_turn(command, delivered) ? size : 0;
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
    case ENET_PROTOCOL_COMMAND_DISCONNECT:
    case ENET_PROTOCOL_COMMAND_PING:
    case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT:
    case ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE:
        return size;
    default:
        return 0;
    }
}

static bool are_commands_sound(const ENetPeer *peer, const uint8_t *commands, size_t left)
{
    uint16_t delivered[NPCD_CHANNEL_COUNT] = {0};
    for (size_t channel = 0; channel < NPCD_CHANNEL_COUNT && channel < peer->channelCount; channel++)
        delivered[channel] = peer->channels[channel].incomingReliableSequenceNumber;

    for (int count = 0; left > 0; count++) {
        size_t size = measure_command(commands, left, delivered);
        if (size == 0 || count == ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS)
            return false;
        commands += size;
        left -= size;
    }
    return true;
}

DatagramKind udp_screen(const ENetHost *host)
{
    const uint8_t *data = host->receivedData;
    size_t size = host->receivedDataLength;
    if (size < LEAST_DATAGRAM_BYTES || npcd_enet_read_u16(data) & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED)
        return DATAGRAM_BAD;
    size_t header = npcd_enet_header_bytes(data);

    /* Nothing can be sent there, and at a send that fails ENet stops serving the other peers. */
    if (host->receivedAddress.port == 0)
        return DATAGRAM_BAD;

    uint32_t number = npcd_enet_read_u16(data) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (number == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        bool connects = size == header + sizeof(ENetProtocolConnect) &&
                        (data[header] & ENET_PROTOCOL_COMMAND_MASK) == ENET_PROTOCOL_COMMAND_CONNECT;
        return connects ? DATAGRAM_CONNECTS : DATAGRAM_BAD;
    }

    const ENetPeer *peer = number < host->peerCount ? &host->peers[number] : NULL;
    bool is_its_own =
        peer && peer->address.host == host->receivedAddress.host && peer->address.port == host->receivedAddress.port;
    return is_its_own && are_commands_sound(peer, data + header, size - header) ? DATAGRAM_FROM_PEER : DATAGRAM_BAD;
}
