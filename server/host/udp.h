/* The game port: ENet, as the Transport of a Net. */
#pragma once

#include "server/host/address.h"
#include "server/net/net.h"

typedef struct Udp Udp;

/* NULL if the address cannot be bound. */
Udp *udp_open(Address *address, uint32_t peer_capacity, Problem *problem);
void udp_close(Udp *udp);

Transport udp_transport(Udp *udp);

/* Hands everything that has arrived to the Net. It does a bounded amount of work, however much is sent to it. */
void udp_receive(Udp *udp, Net *net);
void udp_flush(Udp *udp);

/* Peers that are connected, or not yet wholly disconnected. */
uint32_t udp_peer_count(const Udp *udp);

/* Those that were not ENet's, were not from the peer that they claimed, or found the socket's buffer full. */
uint64_t udp_dropped_datagrams(const Udp *udp);

/* What the system granted, which net.core.rmem_max limits. */
uint32_t udp_receive_buffer_bytes(const Udp *udp);
