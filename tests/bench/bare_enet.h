/* A server and its clients on loopback that are nothing but ENet, as a baseline for what datagrams cost. */
#pragma once

#include "world/core/memory.h"

typedef struct BareEnet BareEnet;

/* All are connected when it returns. */
BareEnet *bare_enet_create(uint32_t clients);
void bare_enet_destroy(BareEnet *bare);

/* The client reads what has come, and then sends an unreliable packet of this size unless that is 0. */
void bare_enet_run_client(BareEnet *bare, uint32_t client, size_t input_bytes);

/* The server's side. The first returns how many packets it read. */
uint32_t bare_enet_receive(BareEnet *bare);
void bare_enet_send(BareEnet *bare, uint32_t peer, uint8_t channel, Bytes packet);
void bare_enet_flush(BareEnet *bare);
