/* The game port: ENet, as the Transport of a Net. */
#pragma once

#include "server/host/address.h"
#include "server/net/net.h"

typedef struct Udp Udp;

/* NULL if the address cannot be bound. */
Udp *udp_open(Address *address, const Settings *settings, Problem *problem);
void udp_close(Udp *udp);

/* Whether it is as udp_open would make it for these. */
bool udp_suits(const Udp *udp, const Settings *settings);

Transport udp_transport(Udp *udp);

/* Hands everything that has arrived to the Net. It does a bounded amount of work, however much is sent to it. */
void udp_receive(Udp *udp, Net *net);
void udp_flush(Udp *udp);

/*
 * A stranger is a connection that is not a player's: half open, greeting, or told goodbye. This drops, without a word,
 * those that have stayed well beyond the handshake time. The oldest is also dropped when a newcomer finds no room.
 */
void udp_drop_lingerers(Udp *udp, Net *net);
uint64_t udp_strangers_dropped(const Udp *udp);

/* Peers that are connected, or not yet wholly disconnected. */
uint32_t udp_peer_count(const Udp *udp);

/* Those that were not of the part of ENet that clients use, were not from the peer that they claimed, or found the
 * socket's buffer full. */
uint64_t udp_dropped_datagrams(Udp *udp);

/* Up to the last udp_flush. Bytes leave out the UDP and IP headers. */
typedef struct {
    uint64_t bytes_sent, bytes_received;
    uint64_t datagrams_sent, datagrams_received;
} UdpTraffic;

UdpTraffic udp_traffic(const Udp *udp);

/* What the system granted, which net.core.rmem_max limits. */
uint32_t udp_receive_buffer_bytes(const Udp *udp);
