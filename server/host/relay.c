#include "server/host/relay.h"

#include "world/core/memory.h"

#include <errno.h>
#include <linux/sock_diag.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

/* Longer than any datagram is held, and than the server waits for a silent peer. */
#define FORGETS_AFTER_NS UINT64_C(10000000000)
#define SWEEP_INTERVAL_NS UINT64_C(1000000000)

enum {
    PORTS = 1 << 16,
    LARGEST_DATAGRAM_BYTES = 4096, /* ENet's */
    FRONT_BUFFER_BYTES = 4 << 20,
    MOST_READS = 4096, /* from the clients in one pump */
    MOST_READY = 1024, /* sockets read from the server in one pump */
};

typedef enum { TO_SERVER, TO_CLIENT, DIRECTIONS } Direction;

/* One client's traffic. */
typedef struct {
    int socket; /* connected to the server */
    uint64_t heard_ns;
    LossyPath paths[DIRECTIONS];
} Flow;

struct Relay {
    Address server, address;
    int front; /* the socket that clients send to */
    int poller;
    LossyLink *link;
    uint64_t seed;
    uint32_t flows_opened;
    uint64_t next_sweep_ns;
    uint64_t mishaps;
    Flow *flows[PORTS]; /* by the client's port, in network order */
};

static int open_socket(void)
{
    return socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

Relay *relay_open(const Address *server, const LossyLinkDef *def, uint64_t seed, Problem *problem)
{
    Relay *relay = memory_alloc(1, sizeof *relay);
    relay->server = *server;
    relay->seed = seed;
    relay->link = lossy_link_create(def);
    relay->front = open_socket();
    relay->poller = epoll_create1(EPOLL_CLOEXEC);
    if (relay->front < 0 || relay->poller < 0) {
        problem_set(problem, "cannot open a socket for the simulated link: %s", strerror(errno));
    } else if (address_parse("127.0.0.1:0", &relay->address, problem) &&
               address_bind(&relay->address, relay->front, "link", problem)) {
        setsockopt(relay->front, SOL_SOCKET, SO_RCVBUF, &(int){FRONT_BUFFER_BYTES}, sizeof(int));
        return relay;
    }
    relay_close(relay);
    return NULL;
}

static void close_flows_heard_before(Relay *relay, uint64_t time_ns)
{
    for (uint32_t port = 0; port < PORTS; port++) {
        Flow *flow = relay->flows[port];
        if (flow && flow->heard_ns < time_ns) {
            close(flow->socket);
            free(flow);
            relay->flows[port] = NULL;
        }
    }
}

void relay_close(Relay *relay)
{
    if (!relay)
        return;
    close_flows_heard_before(relay, UINT64_MAX);
    if (relay->front >= 0)
        close(relay->front);
    if (relay->poller >= 0)
        close(relay->poller);
    lossy_link_destroy(relay->link);
    free(relay);
}

const Address *relay_address(const Relay *relay)
{
    return &relay->address;
}

/* Its luck comes from its place in the order of arrival, as its port differs from run to run. NULL on failure. */
static Flow *open_flow(Relay *relay, in_port_t port)
{
    int back = open_socket();
    if (back < 0)
        return NULL;
    if (connect(back, (const struct sockaddr *)&relay->server.socket, sizeof relay->server.socket) != 0 ||
        epoll_ctl(relay->poller, EPOLL_CTL_ADD, back, &(struct epoll_event){EPOLLIN, {.u32 = port}}) != 0) {
        close(back);
        return NULL;
    }

    Flow *flow = memory_alloc(1, sizeof *flow);
    flow->socket = back;
    for (Direction direction = 0; direction < DIRECTIONS; direction++)
        flow->paths[direction].random = random_for(relay->seed, (EntityId){relay->flows_opened, 1}, 0, direction);
    relay->flows_opened++;
    relay->flows[port] = flow;
    return flow;
}

static void carry(Relay *relay, in_port_t port, Direction direction, Bytes bytes, uint64_t now_ns)
{
    LossyPath *path = &relay->flows[port]->paths[direction];
    lossy_link_send(relay->link, path, (uint64_t)direction * PORTS + port, bytes, now_ns);
}

static void read_clients(Relay *relay, uint64_t now_ns)
{
    for (uint32_t i = 0; i < MOST_READS; i++) {
        uint8_t bytes[LARGEST_DATAGRAM_BYTES];
        struct sockaddr_in from = {0};
        ssize_t size =
            recvfrom(relay->front, bytes, sizeof bytes, 0, (struct sockaddr *)&from, &(socklen_t){sizeof from});
        if (size < 0)
            return;
        Flow *flow = relay->flows[from.sin_port] ? relay->flows[from.sin_port] : open_flow(relay, from.sin_port);
        relay->mishaps += !flow;
        if (!flow)
            continue;
        flow->heard_ns = now_ns;
        carry(relay, from.sin_port, TO_SERVER, (Bytes){bytes, (size_t)size}, now_ns);
    }
}

static void read_server(Relay *relay, uint64_t now_ns)
{
    struct epoll_event ready[MOST_READY];
    int count = epoll_wait(relay->poller, ready, MOST_READY, 0);
    for (int i = 0; i < count; i++) {
        in_port_t port = (in_port_t)ready[i].data.u32;
        uint8_t bytes[LARGEST_DATAGRAM_BYTES];
        for (ssize_t size; (size = recv(relay->flows[port]->socket, bytes, sizeof bytes, 0)) >= 0;)
            carry(relay, port, TO_CLIENT, (Bytes){bytes, (size_t)size}, now_ns);
    }
}

/* A failure to send means that nobody is there, which the other end finds out by silence. */
static void deliver(const Relay *relay, const Datagram *datagram)
{
    struct sockaddr_in client = relay->address.socket;
    client.sin_port = (in_port_t)(datagram->address % PORTS);
    const Flow *flow = relay->flows[client.sin_port];
    if (datagram->address / PORTS == TO_CLIENT)
        sendto(relay->front, datagram->bytes, datagram->size, 0, (const struct sockaddr *)&client, sizeof client);
    else if (flow)
        send(flow->socket, datagram->bytes, datagram->size, 0);
}

void relay_pump(Relay *relay, uint64_t now_ns)
{
    read_clients(relay, now_ns);
    read_server(relay, now_ns);
    for (Datagram *datagram; (datagram = lossy_link_receive(relay->link, now_ns)); free(datagram))
        deliver(relay, datagram);

    if (now_ns >= relay->next_sweep_ns && now_ns > FORGETS_AFTER_NS) {
        close_flows_heard_before(relay, now_ns - FORGETS_AFTER_NS);
        relay->next_sweep_ns = now_ns + SWEEP_INTERVAL_NS;
    }
}

LossyLinkStats relay_stats(const Relay *relay)
{
    return lossy_link_stats(relay->link);
}

uint64_t relay_mishaps(const Relay *relay)
{
    uint32_t kernel[SK_MEMINFO_VARS] = {0};
    getsockopt(relay->front, SOL_SOCKET, SO_MEMINFO, kernel, &(socklen_t){sizeof kernel});
    return relay->mishaps + kernel[SK_MEMINFO_DROPS];
}
