#include "server/host/link_port.h"

#include "server/host/credentials.h"
#include "server/host/log.h"
#include "server/host/monotonic.h"
#include "server/sim/game_link.h"

#include <sodium.h>
#include <string.h>
#include <unistd.h>

/* Closing a socket that has unread bytes resets it, and the peer would lose its Goodbye. */
#define LINGER_S 1.0

#define NOTES_PER_S 1.0
#define NOTES_AT_ONCE 20.0

enum { KEEPALIVE_S = 10 };

static const Field FIELDS[] = {
    {"link", FIELD_TEXT, offsetof(LinkOptions, address), NULL, 0, 0, "the TCP address to take its connections on",
     .placeholder = "HOST:PORT"},
    {"game_secret_file", FIELD_TEXT, offsetof(LinkOptions, game_secret_file), NULL, 0, 0,
     "has the secret of the game's server, or two on a line each; or set " GAME_SECRET_VARIABLE, .placeholder = "FILE"},
    {"controller_secret_file", FIELD_TEXT, offsetof(LinkOptions, controller_secret_file), NULL, 0, 0,
     "the same for controllers, which may only observe and give intents; or set " CONTROLLER_SECRET_VARIABLE,
     .placeholder = "FILE"},
};
const Fields LINK_OPTION_FIELDS = FIELDS_OF(FIELDS);

typedef struct {
    uv_tcp_t stream;
    uv_shutdown_t shutdown;
    LinkPort *port;
    bool is_used, is_reading;
    bool has_ended;     /* nothing more will come */
    double closes_by_s; /* 0 until the server has done with it */
} Connection;

struct LinkPort {
    LinkOptions options;
    Address address;
    LinkSecrets secrets;
    LinkServer *server;
    ARRAY_OF(Input) inputs;
    void (*on_news)(void *context);
    void *context;
    double notes_paid_until_s;

    bool is_listening;
    bool has_newcomer; /* that waits for a place */
    uv_tcp_t listener;
    Connection connections[LINK_MAX_PEERS];
};

typedef struct {
    uv_write_t request;
    uint8_t bytes[];
} Write;

static uv_stream_t *stream_of(Connection *connection)
{
    return (uv_stream_t *)&connection->stream;
}

static uint32_t number_of(const Connection *connection)
{
    return (uint32_t)(connection - connection->port->connections);
}

static void tell_news(const LinkPort *port)
{
    if (port->on_news)
        port->on_news(port->context);
}

static void take_newcomer(LinkPort *port);

static void on_closed(uv_handle_t *handle)
{
    Connection *connection = handle->data;
    link_disconnect(connection->port->server, number_of(connection));
    connection->is_used = false;
    if (connection->port->has_newcomer && connection->port->is_listening)
        take_newcomer(connection->port);
}

static bool is_open(const Connection *connection)
{
    return connection->is_used && !uv_is_closing((const uv_handle_t *)&connection->stream);
}

static void on_written(uv_write_t *request, int status)
{
    const Connection *connection = request->handle->data;
    free(request);
    if (status == 0)
        tell_news(connection->port);
}

/* A write that fails closes nothing: reading then ends too, once all that came before has been taken. */
static void send_bytes(void *context, uint32_t peer, Bytes bytes)
{
    LinkPort *port = context;
    uv_stream_t *stream = stream_of(&port->connections[peer]);
    uv_buf_t buffer = uv_buf_init((char *)bytes.data, (unsigned)bytes.size);
    int written = uv_try_write(stream, &buffer, 1);
    if (written < 0 && written != UV_EAGAIN) {
        link_lose_reach(port->server, peer);
        return;
    }
    size_t left = bytes.size - (size_t)(written > 0 ? written : 0);
    if (left == 0)
        return;

    Write *write = memory_alloc(1, sizeof *write + left);
    memcpy(write->bytes, bytes.data + bytes.size - left, left);
    buffer = uv_buf_init((char *)write->bytes, (unsigned)left);
    if (uv_write(&write->request, stream, &buffer, 1, on_written) != 0)
        free(write);
}

static void close_peer(void *context, uint32_t peer)
{
    Connection *connection = &((LinkPort *)context)->connections[peer];
    connection->closes_by_s = monotonic_s() + LINGER_S;
    uv_shutdown(&connection->shutdown, stream_of(connection), NULL);
}

static size_t backlog_of(void *context, uint32_t peer)
{
    return uv_stream_get_write_queue_size(stream_of(&((LinkPort *)context)->connections[peer]));
}

/* Anyone who can reach the port can cause one, so there is a limit. */
static void note(void *context, const char *text)
{
    LinkPort *port = context;
    port->notes_paid_until_s = fmax(port->notes_paid_until_s, monotonic_s() - NOTES_AT_ONCE / NOTES_PER_S);
    if (port->notes_paid_until_s > monotonic_s())
        return;
    port->notes_paid_until_s += 1.0 / NOTES_PER_S;
    log_info("link: %s", text);
}

static void on_room_wanted(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)suggested;
    const Connection *connection = handle->data;
    buffer->base = (char *)link_room(connection->port->server, number_of(connection), &buffer->len);
}

/* When the inbox is full it stops reading, and TCP makes the peer wait. */
static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    (void)buffer;
    Connection *connection = stream->data;
    LinkServer *server = link_port_server(connection->port);
    if (size > 0) {
        link_receive(server, number_of(connection), (size_t)size);
    } else if (size < 0) {
        uv_read_stop(stream);
        connection->is_reading = false;
        connection->has_ended = size != UV_ENOBUFS;
        if (connection->has_ended)
            link_receive_end(server, number_of(connection));
    }
    tell_news(connection->port);
}

static void make_way(LinkPort *port)
{
    for (Connection *connection = port->connections; connection < port->connections + LINK_MAX_PEERS; connection++) {
        if (!is_open(connection))
            return;
    }
    uv_close((uv_handle_t *)&port->connections[link_make_way(link_port_server(port))].stream, on_closed);
}

/* With no place free, it waits for one to close. libuv holds it meanwhile, and offers no other. */
static void take_newcomer(LinkPort *port)
{
    uv_stream_t *listener = (uv_stream_t *)&port->listener;
    Connection *connection = port->connections;
    while (connection < port->connections + LINK_MAX_PEERS && connection->is_used)
        connection++;
    port->has_newcomer = connection == port->connections + LINK_MAX_PEERS;
    if (port->has_newcomer) {
        make_way(port);
        return;
    }

    *connection = (Connection){.port = port, .is_used = true};
    uv_tcp_init(listener->loop, &connection->stream);
    connection->stream.data = connection;
    if (uv_accept(listener, stream_of(connection)) != 0) {
        uv_close((uv_handle_t *)&connection->stream, on_closed);
        return;
    }
    uv_tcp_nodelay(&connection->stream, true);
    uv_tcp_keepalive(&connection->stream, true, KEEPALIVE_S);
    link_connect(link_port_server(port), number_of(connection));
    link_port_tend(port);
}

static void on_connection(uv_stream_t *listener, int status)
{
    if (status == 0)
        take_newcomer(listener->data);
}

void link_port_tend(LinkPort *port)
{
    for (Connection *connection = port->connections; connection < port->connections + LINK_MAX_PEERS; connection++) {
        if (!is_open(connection))
            continue;
        size_t room;
        link_room(port->server, number_of(connection), &room);
        if (connection->closes_by_s != 0.0 && (connection->has_ended || monotonic_s() > connection->closes_by_s))
            uv_close((uv_handle_t *)&connection->stream, on_closed);
        else if (!connection->is_reading && !connection->has_ended && room > 0)
            connection->is_reading = uv_read_start(stream_of(connection), on_room_wanted, on_read) == 0;
    }
}

static bool read_secrets(const LinkOptions *options, LinkSecrets *secrets, Problem *problem)
{
    if (!credentials_read_named_secrets(options->game_secret_file, GAME_SECRET_VARIABLE, &secrets->game, problem) ||
        !credentials_read_named_secrets(options->controller_secret_file, CONTROLLER_SECRET_VARIABLE,
                                        &secrets->controller, problem))
        return false;
    return secrets->game.count + secrets->controller.count > 0 ||
           problem_set(problem, "the link needs --game-secret-file or --controller-secret-file; make one with: head "
                                "-c 32 /dev/urandom | base64 > FILE");
}

static bool listen_on(LinkPort *port, uv_loop_t *loop, Problem *problem)
{
    int socket_number = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (socket_number < 0)
        return problem_set(problem, "cannot make a socket for the link: %s", strerror(errno));
    setsockopt(socket_number, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (!address_bind(&port->address, socket_number, "--link", problem)) {
        close(socket_number);
        return false;
    }
    if (listen(socket_number, LINK_MAX_PEERS) != 0) {
        close(socket_number);
        return problem_set(problem, "cannot listen on %s; choose another with --link", port->options.address);
    }
    uv_tcp_init(loop, &port->listener);
    uv_tcp_open(&port->listener, socket_number);
    port->listener.data = port;
    port->is_listening = true;
    return true;
}

LinkPort *link_port_open(const LinkOptions *options, uv_loop_t *loop, Problem *problem)
{
    LinkPort *port = memory_alloc(1, sizeof *port);
    port->options = *options;
    if (!options->address) {
        if (!options->game_secret_file && !options->controller_secret_file)
            return port;
        problem_set(problem, "a secret for the link was given, but no address; add --link HOST:PORT");
    } else if (address_parse(options->address, &port->address, problem) &&
               read_secrets(options, &port->secrets, problem) && listen_on(port, loop, problem)) {
        if (!address_is_loopback(&port->address))
            log_warning("the link on %s is not encrypted; keep it to a private network, or a tunnel", options->address);
        return port;
    }
    link_port_destroy(port);
    return NULL;
}

void link_port_start(LinkPort *port, const Sim *sim, bool is_lock_step, void (*on_news)(void *context), void *context)
{
    port->server = link_create(sim, (LinkTransport){port, send_bytes, close_peer, backlog_of, note}, is_lock_step);
    port->on_news = on_news;
    port->context = context;
    link_set_secrets(port->server, &port->secrets);
    if (port->is_listening)
        uv_listen((uv_stream_t *)&port->listener, LINK_MAX_PEERS, on_connection);
}

const Address *link_port_address(const LinkPort *port)
{
    return port->options.address ? &port->address : NULL;
}

LinkServer *link_port_server(LinkPort *port)
{
    link_set_time(port->server, monotonic_s());
    return port->server;
}

Inputs link_port_add_inputs(LinkPort *port, Inputs inputs)
{
    Inputs own = link_take_inputs(link_port_server(port));
    if (own.count == 0)
        return inputs;
    port->inputs.count = 0;
    for (uint32_t i = 0; i < inputs.count; i++)
        ARRAY_PUSH(&port->inputs, inputs.items[i]);
    for (uint32_t i = 0; i < own.count; i++)
        ARRAY_PUSH(&port->inputs, own.items[i]);
    return (Inputs){port->inputs.items, port->inputs.count};
}

bool link_port_reread_secrets(LinkPort *port, Problem *problem)
{
    if (!port->is_listening)
        return true;
    bool is_read = read_secrets(&port->options, &port->secrets, problem);
    if (is_read && port->server)
        link_set_secrets(port->server, &port->secrets);
    return is_read;
}

uint32_t link_port_peer_count(const LinkPort *port)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < LINK_MAX_PEERS; i++)
        count += is_open(&port->connections[i]);
    return count;
}

void link_port_describe(const LinkPort *port, const Sim *sim, json_t *status)
{
    if (!port->is_listening || !port->server)
        return;
    LinkStats stats = link_stats(port->server);
    const struct {
        const char *name;
        uint64_t count;
    } counts[] = {
        {"controllers", stats.controllers},
        {"mirrored", *sim->game_link->session.mirrored_count},
        {"connections", stats.connections},
        {"turned_away", stats.turned_away},
        {"orders", stats.orders},
        {"orders_skipped", stats.orders_skipped},
        {"intents", stats.intents},
        {"refusals", stats.refusals},
        {"requests", stats.requests},
        {"requests_timed_out", stats.timeouts},
        {"requests_cancelled", stats.cancels},
        {"paths", stats.paths},
        {"observations", stats.observations},
        {"observations_missed", stats.observations_missed},
        {"updates", stats.updates},
        {"updates_withheld", stats.updates_withheld},
        {"events_missed", stats.events_missed},
        {"bytes_sent", stats.bytes_sent},
        {"bytes_received", stats.bytes_received},
    };
    json_t *link =
        json_pack("{s:o, s:b, s:b}", "address", json_sprintf("%s:%u", port->address.host, port->address.port),
                  "has_game", stats.has_game, "game_has_combat", remote_has_combat(&sim->world->combat.remote));
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        json_object_set_new(link, counts[i].name, json_integer((json_int_t)counts[i].count));
    json_object_set_new(status, "link", link);
}

void link_port_close(LinkPort *port)
{
    if (!port || !port->is_listening)
        return;
    port->is_listening = false;
    port->on_news = NULL;
    uv_close((uv_handle_t *)&port->listener, NULL);
    for (Connection *connection = port->connections; connection < port->connections + LINK_MAX_PEERS; connection++) {
        if (is_open(connection))
            uv_close((uv_handle_t *)&connection->stream, on_closed);
    }
}

void link_port_destroy(LinkPort *port)
{
    if (!port)
        return;
    link_destroy(port->server);
    free(port->inputs.items);
    sodium_memzero(&port->secrets, sizeof port->secrets);
    free(port);
}
