/*
 * Looks at each datagram before ENet does. Private to the client library.
 *
 * ENet keeps 128 KB for one byte that claims to be among a million fragments, and queues any number of empty packets
 * that come ahead of their turn. So without this a server could use up a game's memory.
 *
 * ENet also tells a client's connections apart by only its port and two bits. A new socket may get the port of one that
 * the server is still sending to, and would take its snapshots and its goodbye. So each connection gives the server a
 * tag as its peer's number, and only datagrams for that number get in.
 */
#pragma once

#include "proto/enet_link.h"

/* For a host with one peer, before it connects. Tags should count up from a random number. */
void npcd_screen_install(ENetHost *host, uint32_t tag);
