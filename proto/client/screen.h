/*
 * Looks at each datagram before ENet does. Private to the client library.
 *
 * ENet keeps 128 KB for one byte that claims to be among a million fragments, and queues any number of empty packets
 * that come ahead of their turn. So without this a server could use up a game's memory.
 */
#pragma once

#include "proto/enet_link.h"

/* A host's `intercept`. The host must have one peer. */
int ENET_CALLBACK npcd_screen_datagram(ENetHost *host, ENetEvent *event);
