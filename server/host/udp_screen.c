#include "server/host/udp_screen.h"

/* A client has one or two reliable packets on their way at most. */
enum { MOST_AHEAD = 4 };

static uint16_t read_u16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

/* `delivered` is each channel's latest reliable packet, counting those earlier in this datagram. */
static bool is_in_turn(const uint8_t *command, uint16_t delivered[NPCD_CHANNEL_COUNT])
{
    uint8_t channel = command[offsetof(ENetProtocolCommandHeader, channelID)];
    if (channel >= NPCD_CHANNEL_COUNT)
        return false;
    int16_t ahead =
        (int16_t)(read_u16(command + offsetof(ENetProtocolCommandHeader, reliableSequenceNumber)) - delivered[channel]);
    if ((command[0] & ENET_PROTOCOL_COMMAND_MASK) == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE)
        return ahead <= 0;
    delivered[channel] = (uint16_t)(delivered[channel] + (ahead == 1));
    return ahead <= MOST_AHEAD;
}

/* Its size with its data, or 0 if it will not do. */
static size_t measure_command(const uint8_t *command, size_t left, uint16_t delivered[NPCD_CHANNEL_COUNT])
{
    uint8_t kind = command[0] & ENET_PROTOCOL_COMMAND_MASK;
    size_t size = kind < ENET_PROTOCOL_COMMAND_COUNT ? enet_protocol_command_size(kind) : 0;
    if (size == 0 || size > left)
        return 0;

    switch (kind) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
        /* Each ends with the length of its data. */
        size += read_u16(command + size - sizeof(uint16_t));
        return size <= left && is_in_turn(command, delivered) ? size : 0;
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
    if (size < LEAST_DATAGRAM_BYTES || read_u16(data) & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED)
        return DATAGRAM_BAD;
    size_t header =
        read_u16(data) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME ? sizeof(ENetProtocolHeader) : sizeof(uint16_t);

    uint32_t number = read_u16(data) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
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
