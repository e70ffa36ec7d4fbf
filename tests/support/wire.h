/* A server and its clients, joined by a simulated link that loses, repeats, delays and reorders unreliable packets. */
#pragma once

#include "proto/client/session.h"
#include "server/net/net.h"
#include "tests/support/scenes.h"

enum { WIRE_MAX_CLIENTS = 40, WIRE_MAX_IN_FLIGHT = 1024, WIRE_MTU = 1372 };

typedef struct {
    Tick due;
    uint32_t peer;
    bool is_for_server;
    size_t size;
    uint8_t data[NPCD_MAX_UNRELIABLE_BYTES];
} WirePacket;

typedef struct {
    NpcdSession *session; /* NULL if there is no such client */
    NpcdInput input;
    bool is_mute;
    bool wants_no_checks;
    bool was_closed;
    uint32_t backlog; /* what the transport reports */
    uint64_t reliable_packets;
    uint64_t bytes_received, packets_received; /* unreliable ones, as they were sent */
    size_t largest_packet;
} WireClient;

typedef struct {
    Scene *scene;
    Net *net;
    Executor *executor;
    WireClient clients[WIRE_MAX_CLIENTS];

    uint64_t steps;
    Random random;
    float loss, duplication;
    uint32_t min_delay_ticks, max_delay_ticks;
    float bottleneck_kbit;     /* if above 0, what goes to clients queues for a link of this rate */
    double bottleneck_free_at; /* in ticks */
    bool loses_input;          /* all of it */

    /* If set, it sees every packet as it is sent, and may change it. */
    void (*tap)(void *context, uint32_t peer, bool is_for_server, uint8_t channel, uint8_t *data, size_t size);
    void *tap_context;

    Credentials credentials;
    char public_key[NPCD_KEY_TEXT_BYTES];
    WirePacket in_flight[WIRE_MAX_IN_FLIGHT];
    uint32_t in_flight_count;
} Wire;

/* Takes the level's text and frees it. The link starts perfect. */
Wire *wire_create(char *level, const char *world, uint32_t threads);
void wire_destroy(Wire *wire);

/* As after a restart, in the same world. There must be no clients. */
void wire_replace_net(Wire *wire);

/* Each connects and greets. With a key, the exchange takes a tick. */
NpcdSession *wire_join(Wire *wire, uint32_t peer, size_t max_unreliable_bytes);
NpcdSession *wire_join_with(Wire *wire, uint32_t peer, const NpcdOptions *options);

/* Gives the server a key, and returns its public half, which lasts as long as the wire. */
const char *wire_encrypt(Wire *wire);

/* The first is for good. The second loses the connection, and keeps the session for the third, as any peer. */
void wire_leave(Wire *wire, uint32_t peer);
NpcdSession *wire_cut(Wire *wire, uint32_t peer);
void wire_resume(Wire *wire, uint32_t peer, NpcdSession *session);

/* The clients' clock. */
double wire_now_s(const Wire *wire);

/* Each tick, every client sends its input and asks for a check. */
void wire_run(Wire *wire, uint32_t ticks);
