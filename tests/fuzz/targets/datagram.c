/* What looks at a datagram before ENet does, at each end; and what opens a packet before its message is read. */
#include "proto/client/screen.h"
#include "proto/seal.h"
#include "server/host/udp_screen.h"
#include "tests/fuzz/target.h"

#include <string.h>

/* With one connected peer, and no socket. */
typedef struct {
    ENetHost host;
    ENetPeer peer;
    ENetChannel channels[NPCD_CHANNEL_COUNT];
} Listener;

static void hear(Listener *listener, uint8_t *data, size_t size)
{
    ENetAddress from = {1, 1};
    *listener = (Listener){
        .host = {.peers = &listener->peer, .peerCount = 1, .receivedAddress = from, .receivedDataLength = size},
        .peer = {.address = from, .channels = listener->channels, .channelCount = NPCD_CHANNEL_COUNT},
    };
    listener->host.receivedData = data;
    for (uint32_t i = 0; i < NPCD_CHANNEL_COUNT; i++) {
        enet_list_clear(&listener->channels[i].incomingReliableCommands);
        enet_list_clear(&listener->channels[i].incomingUnreliableCommands);
    }
}

static void try_seal(Bytes input)
{
    NpcdSeal seal = {.is_ready = true};
    uint8_t *plain = memory_alloc(input.size, 1);
    size_t size;
    NpcdOpening opening = npcd_seal_open(&seal, input.data, input.size, plain, &size);
    assert(opening != NPCD_OPENED);
    free(plain);
}

static void try_codec(const ProtobufCMessageDescriptor *type, Bytes input)
{
    max_align_t memory[256];
    ProtobufCMessage *message = npcd_unpack(type, input.data, input.size, memory, sizeof memory);
    assert(!message || protobuf_c_message_check(message));
}

static bool run_datagram(Bytes input)
{
    uint8_t *data = memory_copy(input.data, input.size, 1);
    Listener *listener = memory_alloc(1, sizeof *listener);
    hear(listener, data, input.size);
    bool is_let_in = udp_screen(&listener->host) != DATAGRAM_BAD;
    npcd_screen_install(&listener->host, 0);
    listener->host.intercept(&listener->host, NULL);
    free(listener);
    free(data);

    try_seal(input);
    try_codec(&npcd__client_message__descriptor, input);
    try_codec(&npcd__server_message__descriptor, input);
    return is_let_in;
}

/* One for each of ENet's commands, with nothing in it, and the start of a packet of each kind. */
static void sow_datagrams(Seeds *seeds)
{
    for (int command = 1; command < ENET_PROTOCOL_COMMAND_COUNT; command++) {
        uint8_t datagram[sizeof(uint16_t) + sizeof(ENetProtocol)] = {0, 0, (uint8_t)command};
        if (command == ENET_PROTOCOL_COMMAND_CONNECT)
            memcpy(datagram, (uint8_t[]){0x0F, 0xFF}, 2);
        seeds_add(seeds, (Bytes){datagram, 2 + npcd_enet_command_bytes(datagram + 2, sizeof(ENetProtocol))});
    }
    seeds_add(seeds, (Bytes){(uint8_t[]){NPCD_ENVELOPE_PLAIN, 0x0A, 2, 0x08, 1}, 5});
    seeds_add(seeds, (Bytes){(uint8_t[24]){NPCD_ENVELOPE_SEALED, 1}, 24});
}

const Target DATAGRAM_TARGET = {"datagram", run_datagram, sow_datagrams};
