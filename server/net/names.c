/* The lists of names. Each is packed once, for all clients. */
#include "server/net/internal.h"

static Bytes pack(const Published *published, NpcdNameList list)
{
    Npcd__Names names = NPCD__NAMES__INIT;
    names.list = list;
    names.n_names = published->names[list].names.count;
    names.names = (char **)published->names[list].names.items;
    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_NAMES;
    message.names = &names;

    size_t capacity = npcd__server_message__get_packed_size(&message) + NPCD_ENVELOPE_ROOM;
    assert(capacity <= NPCD_MAX_SERVER_MESSAGE_BYTES);
    uint8_t *packet = memory_alloc(capacity, 1);
    return (Bytes){packet, npcd_pack(&message.base, packet, capacity)};
}

void net_pack_names(Net *net)
{
    for (NpcdNameList list = 0; list < NPCD_NAME_LISTS; list++) {
        PackedNames *names = &net->names[list];
        Bytes packet = pack(net->published, list);
        if (names->packet.data && !bytes_are_equal(names->packet, packet))
            names->changed = net->published->tick + 1;
        free((void *)names->packet.data);
        names->packet = packet;
    }
}

void net_send_names(Net *net, uint32_t peer, Tick since)
{
    for (NpcdNameList list = 0; list < NPCD_NAME_LISTS; list++) {
        if (net->names[list].changed >= since && net->published->names[list].names.count > 0)
            net_transmit(net, peer, TRAFFIC_CHANGES, net->names[list].packet);
    }
}
