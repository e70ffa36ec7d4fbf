#include "server/host/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

bool address_parse(const char *text, Address *address, Problem *problem)
{
    const char *colon = strchr(text, ':');
    if (colon && strchr(colon + 1, ':'))
        return problem_set(problem, "'%.80s' is not an IPv4 HOST:PORT; write it like 127.0.0.1:7777", text);
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    if (colon == text || digits == 0 || digits > 5 || colon[1 + digits] || strtol(colon + 1, NULL, 10) > UINT16_MAX)
        return problem_set(problem, "'%.80s' is not HOST:PORT with a port up to 65535; write it like 127.0.0.1:7777",
                           text);

    char host[256];
    snprintf(host, sizeof host, "%.*s", (int)(colon - text), text);
    struct addrinfo *found;
    int error = getaddrinfo(host, colon + 1, &(struct addrinfo){.ai_family = AF_INET}, &found);
    if (error != 0)
        return problem_set(problem, "cannot find the host '%.80s' (%s); check its name", host, gai_strerror(error));

    memcpy(&address->socket, found->ai_addr, sizeof address->socket);
    freeaddrinfo(found);
    inet_ntop(AF_INET, &address->socket.sin_addr, address->host, sizeof address->host);
    address->port = ntohs(address->socket.sin_port);
    return true;
}

bool address_is_loopback(const Address *address)
{
    return ntohl(address->socket.sin_addr.s_addr) >> 24 == 127;
}

bool address_bind(Address *address, int socket, const char *flag, Problem *problem)
{
    socklen_t length = sizeof address->socket;
    if (bind(socket, (const struct sockaddr *)&address->socket, length) != 0 ||
        getsockname(socket, (struct sockaddr *)&address->socket, &length) != 0) {
        const char *advice = errno == EADDRINUSE ? "stop the program that has it, or choose" : "choose";
        return problem_set(problem, "cannot listen on %s:%u: %s; %s another with %s", address->host, address->port,
                           uv_strerror(uv_translate_sys_error(errno)), advice, flag);
    }
    address->port = ntohs(address->socket.sin_port);
    return true;
}

const char *address_to_reach(const Address *address)
{
    return address->socket.sin_addr.s_addr == INADDR_ANY ? "127.0.0.1" : address->host;
}
