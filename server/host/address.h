/* HOST:PORT addresses. They are IPv4, as ENet is. */
#pragma once

#include "world/core/problem.h"

#include <netinet/in.h>

typedef struct {
    struct sockaddr_in socket;
    char host[INET_ADDRSTRLEN];
    uint16_t port;
} Address;

/* HOST may be a name, which is looked up now. Port 0 lets the system choose. */
bool address_parse(const char *text, Address *address, Problem *problem);

bool address_is_loopback(const Address *address);

/* Its host, as someone on this machine would give it: loopback, if it is every interface. */
const char *address_to_reach(const Address *address);

/* Binds a socket, and fills in the port that it got. `flag` is the option that a user would change on failure. */
bool address_bind(Address *address, int socket, const char *flag, Problem *problem);
