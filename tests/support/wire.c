#include "tests/support/wire.h"

#include "server/host/credentials.h"
#include "server/host/thread_pool.h"

#include <sodium.h>
#include <string.h>

enum { HEADER_BYTES = 38 };

double wire_now_s(const Wire *wire)
{
    return (double)wire->steps / wire->scene->content->settings.tick_rate;
}

static uint32_t wait_at_bottleneck(Wire *wire, size_t bytes)
{
    double now = (double)wire->scene->sim->published.tick;
    double bytes_per_tick = (double)wire->bottleneck_kbit * 125.0 / wire->scene->content->settings.tick_rate;
    wire->bottleneck_free_at = fmax(wire->bottleneck_free_at, now) + (double)(bytes + HEADER_BYTES) / bytes_per_tick;
    return (uint32_t)(wire->bottleneck_free_at - now);
}

static void post_once(Wire *wire, uint32_t peer, bool is_for_server, Bytes bytes)
{
    assert(wire->in_flight_count < WIRE_MAX_IN_FLIGHT && bytes.size <= NPCD_MAX_UNRELIABLE_BYTES);
    uint32_t delay =
        wire->min_delay_ticks + random_below(&wire->random, wire->max_delay_ticks - wire->min_delay_ticks + 1);
    if (wire->bottleneck_kbit > 0.0f && !is_for_server)
        delay += wait_at_bottleneck(wire, bytes.size);
    WirePacket *packet = &wire->in_flight[wire->in_flight_count++];
    packet->due = wire->scene->sim->published.tick + delay;
    packet->peer = peer;
    packet->is_for_server = is_for_server;
    packet->size = bytes.size;
    memcpy(packet->data, bytes.data, bytes.size);
}

static void post(Wire *wire, uint32_t peer, bool is_for_server, Bytes bytes)
{
    if (random_unit(&wire->random) < wire->loss || (is_for_server && wire->loses_input))
        return;
    post_once(wire, peer, is_for_server, bytes);
    if (wire->duplication > 0.0f && random_unit(&wire->random) < wire->duplication)
        post_once(wire, peer, is_for_server, bytes);
}

static void show_to_tap(const Wire *wire, uint32_t peer, bool is_for_server, uint8_t channel, Bytes packet)
{
    if (wire->tap)
        wire->tap(wire->tap_context, peer, is_for_server, channel, (uint8_t *)packet.data, packet.size);
}

static void send_to_client(void *context, uint32_t peer, uint8_t channel, Bytes packet)
{
    Wire *wire = context;
    WireClient *client = &wire->clients[peer];
    show_to_tap(wire, peer, false, channel, packet);
    if (channel == NPCD_CHANNEL_RELIABLE) {
        client->reliable_packets++;
        npcd_session_receive(client->session, packet.data, packet.size);
        return;
    }
    client->packets_received++;
    client->bytes_received += packet.size;
    client->largest_packet = packet.size > client->largest_packet ? packet.size : client->largest_packet;
    post(wire, peer, false, packet);
}

static void close_client(void *context, uint32_t peer)
{
    ((Wire *)context)->clients[peer].was_closed = true;
}

static uint32_t count_backlog(void *context, uint32_t peer)
{
    return ((Wire *)context)->clients[peer].backlog;
}

void wire_replace_net(Wire *wire)
{
    Transport transport = {wire, send_to_client, close_client, count_backlog};
    net_destroy(wire->net);
    wire->net = net_create(wire->scene->content, &wire->scene->sim->published, transport, wire->executor->workers);
    net_set_credentials(wire->net, &wire->credentials);
}

Wire *wire_create(char *level, const char *world, uint32_t threads)
{
    Wire *wire = memory_alloc(1, sizeof *wire);
    wire->scene = scene_create(level, world, NULL);
    wire->executor = thread_pool_create(threads);
    wire_replace_net(wire);
    free(level);
    return wire;
}

void wire_destroy(Wire *wire)
{
    for (uint32_t peer = 0; peer < WIRE_MAX_CLIENTS; peer++)
        npcd_session_destroy(wire->clients[peer].session);
    net_destroy(wire->net);
    thread_pool_destroy(wire->executor);
    scene_destroy(wire->scene);
    free(wire);
}

const char *wire_encrypt(Wire *wire)
{
    wire->credentials.has_key = true;
    randombytes_buf(wire->credentials.secret_key, NPCD_KEY_BYTES);
    credentials_public_key(&wire->credentials, wire->public_key);
    net_set_credentials(wire->net, &wire->credentials);
    return wire->public_key;
}

static void greet(Wire *wire, uint32_t peer)
{
    uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    size_t size = npcd_session_write_greeting(wire->clients[peer].session, packet);
    if (size == 0)
        return;
    show_to_tap(wire, peer, true, NPCD_CHANNEL_RELIABLE, (Bytes){packet, size});
    net_receive(wire->net, peer, (Bytes){packet, size});
}

static NpcdSession *connect_session(Wire *wire, uint32_t peer, NpcdSession *session, size_t max_unreliable_bytes)
{
    wire->clients[peer] = (WireClient){.session = session};
    npcd_session_set_time(session, wire_now_s(wire));
    net_connect(wire->net, peer, max_unreliable_bytes, 0);
    greet(wire, peer);
    return session;
}

NpcdSession *wire_join(Wire *wire, uint32_t peer, size_t max_unreliable_bytes)
{
    return connect_session(wire, peer, npcd_session_create(NULL), max_unreliable_bytes);
}

NpcdSession *wire_join_with(Wire *wire, uint32_t peer, const NpcdOptions *options)
{
    return connect_session(wire, peer, npcd_session_create(options), WIRE_MTU);
}

void wire_resume(Wire *wire, uint32_t peer, NpcdSession *session)
{
    npcd_session_reconnect(session);
    connect_session(wire, peer, session, WIRE_MTU);
}

/* A transport never hands one connection's packets to the next. */
NpcdSession *wire_cut(Wire *wire, uint32_t peer)
{
    NpcdSession *session = wire->clients[peer].session;
    net_disconnect(wire->net, peer, false);
    wire->clients[peer].session = NULL;
    for (uint32_t i = 0; i < wire->in_flight_count; i++) {
        if (wire->in_flight[i].peer == peer)
            wire->in_flight[i].size = 0;
    }
    return session;
}

void wire_leave(Wire *wire, uint32_t peer)
{
    net_disconnect(wire->net, peer, true);
    npcd_session_destroy(wire_cut(wire, peer));
}

static void deliver(Wire *wire)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < wire->in_flight_count; i++) {
        const WirePacket *packet = &wire->in_flight[i];
        if (packet->due > wire->scene->sim->published.tick)
            memmove(&wire->in_flight[kept++], packet, sizeof *packet);
        else if (packet->size > 0 && packet->is_for_server)
            net_receive(wire->net, packet->peer, (Bytes){packet->data, packet->size});
        else if (packet->size > 0)
            npcd_session_receive(wire->clients[packet->peer].session, packet->data, packet->size);
    }
    wire->in_flight_count = kept;
}

static void play(Wire *wire, uint32_t peer)
{
    WireClient *client = &wire->clients[peer];
    npcd_session_set_time(client->session, wire_now_s(wire));
    if (client->is_mute)
        return;
    greet(wire, peer);
    if (!client->wants_no_checks)
        npcd_session_request_check(client->session);
    uint8_t input[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    for (size_t length; (length = npcd_session_write_request(client->session, input)) > 0;) {
        show_to_tap(wire, peer, true, NPCD_CHANNEL_RELIABLE, (Bytes){input, length});
        net_receive(wire->net, peer, (Bytes){input, length});
    }
    size_t size = npcd_session_write_input(client->session, &client->input, input);
    if (size == 0)
        return;
    show_to_tap(wire, peer, true, NPCD_CHANNEL_UNRELIABLE, (Bytes){input, size});
    post(wire, peer, true, (Bytes){input, size});
}

void wire_run(Wire *wire, uint32_t ticks)
{
    for (uint32_t tick = 0; tick < ticks; tick++) {
        wire->steps++;
        for (uint32_t peer = 0; peer < WIRE_MAX_CLIENTS; peer++) {
            if (wire->clients[peer].session)
                play(wire, peer);
        }
        deliver(wire);
        sim_step(wire->scene->sim, net_take_inputs(wire->net), wire->executor);
        net_send(wire->net, wire->executor);
        deliver(wire);
    }
}
