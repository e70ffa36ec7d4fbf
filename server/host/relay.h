/*
 * Puts a lossy link between clients on this machine and a server, below ENet.
 *
 * Clients send to the relay's port on loopback. Like a home router, it gives each a socket of its own towards the
 * server, and closes that when the client has long been silent. Times are nanoseconds since it was opened.
 */
#pragma once

#include "server/host/address.h"
#include "server/host/lossy_link.h"

typedef struct Relay Relay;

/* NULL if there is no socket to be had. */
Relay *relay_open(const Address *server, const LossyLinkDef *def, uint64_t seed, Problem *problem);
void relay_close(Relay *relay);

/* For clients to connect to. */
const Address *relay_address(const Relay *relay);

/* Takes in what has come from either side, and passes on what is due. It never blocks. */
void relay_pump(Relay *relay, uint64_t now_ns);

LossyLinkStats relay_stats(const Relay *relay);

/* Datagrams that it lost without meaning to, for want of a socket or of room in its buffer. */
uint64_t relay_mishaps(const Relay *relay);
