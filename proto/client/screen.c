#include "proto/client/screen.h"

#include <string.h>

enum {
    LEAST_FRAGMENT_BYTES = 512, /* a little under what the least MTU carries */
    MOST_FRAGMENTS = NPCD_MAX_SERVER_MESSAGE_BYTES / LEAST_FRAGMENT_BYTES,
    MOST_WAITING = 8192,
};

static size_t count_list(ENetList *list)
{
    size_t count = 0;
    for (ENetListIterator node = enet_list_begin(list); node != enet_list_end(list); node = enet_list_next(node))
        count++;
    return count;
}

static size_t count_waiting(ENetPeer *peer)
{
    size_t count = 0;
    for (size_t channel = 0; channel < peer->channelCount; channel++) {
        count += count_list(&peer->channels[channel].incomingReliableCommands);
        count += count_list(&peer->channels[channel].incomingUnreliableCommands);
    }
    return count;
}

static bool has_too_many_fragments(const uint8_t *command)
{
    uint8_t kind = command[0] & ENET_PROTOCOL_COMMAND_MASK;
    if (kind != ENET_PROTOCOL_COMMAND_SEND_FRAGMENT && kind != ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT)
        return false;
    ENetProtocolSendFragment fragment;
    memcpy(&fragment, command, sizeof fragment);
    return ENET_NET_TO_HOST_32(fragment.fragmentCount) > MOST_FRAGMENTS;
}

static bool is_sound(const uint8_t *data, size_t size)
{
    if (size < sizeof(uint16_t))
        return false;
    size_t used = npcd_enet_header_bytes(data);
    for (int count = 0; used < size; count++) {
        size_t command_bytes = npcd_enet_command_bytes(data + used, size - used);
        if (command_bytes == 0 || count == ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS || has_too_many_fragments(data + used))
            return false;
        used += command_bytes;
    }
    return true;
}

/* False if it is not this connection's. Otherwise it is addressed to peer 0 for ENet, which has no other. */
static bool take_tag(ENetHost *host)
{
    uint8_t *header = host->receivedData;
    if ((npcd_enet_read_u16(header) & ENET_PROTOCOL_MAXIMUM_PEER_ID) != host->peers->incomingPeerID)
        return false;
    header[0] &= (uint8_t) ~(ENET_PROTOCOL_MAXIMUM_PEER_ID >> 8);
    header[1] = 0;
    return true;
}

/* With too many waiting nothing more is heard, and the connection ends as any silent one does. */
static int ENET_CALLBACK intercept(ENetHost *host, ENetEvent *event)
{
    (void)event;
    return !is_sound(host->receivedData, host->receivedDataLength) || !take_tag(host) ||
           count_waiting(host->peers) > MOST_WAITING;
}

void npcd_screen_install(ENetHost *host, uint32_t tag)
{
    host->intercept = intercept;
    host->peers->incomingPeerID = (uint16_t)(tag % ENET_PROTOCOL_MAXIMUM_PEER_ID);

    /* ENet's own seed can be the same within a second, and the server would then take the request for a repeat. */
    host->randomSeed = tag;
}
