/*
 * Looks at each datagram before ENet does.
 *
 * ENet believes a stranger far too readily: it keeps a bitmap of 128 KB for one byte that claims to be a fragment, and
 * queues whatever comes ahead of its turn. Our clients need neither, so such datagrams never reach it.
 */
#pragma once

#include "proto/enet_link.h"

typedef enum { DATAGRAM_BAD, DATAGRAM_CONNECTS, DATAGRAM_FROM_PEER } DatagramKind;

enum { LEAST_DATAGRAM_BYTES = sizeof(enet_uint16) + sizeof(ENetProtocolCommandHeader) };

/* Of the one that the host has just received. */
DatagramKind udp_screen(const ENetHost *host);
