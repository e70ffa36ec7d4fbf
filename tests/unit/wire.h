/* A server and its clients, joined by a simulated link that loses, repeats, delays and reorders unreliable packets. */
#pragma once

#include "proto/client/session.h"
#include "server/net/net.h"
#include "tests/unit/test.h"

enum { WIRE_MAX_CLIENTS = 40, WIRE_MAX_IN_FLIGHT = 1024 };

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
    bool was_closed;
    uint32_t backlog; /* what the transport reports */
    uint64_t reliable_packets;
    uint64_t bytes_received;
    size_t largest_packet;
} WireClient;

typedef struct {
    Scene *scene;
    Net *net;
    Executor *executor;
    WireClient clients[WIRE_MAX_CLIENTS];

    Random random;
    float loss, duplication;
    uint32_t min_delay_ticks, max_delay_ticks;
    WirePacket in_flight[WIRE_MAX_IN_FLIGHT];
    uint32_t in_flight_count;
} Wire;

/* Takes the level's text and frees it. The link starts perfect. */
Wire *wire_create(char *level, const char *world, uint32_t threads);
void wire_destroy(Wire *wire);

/* Connects and says hello. */
NpcdSession *wire_join(Wire *wire, uint32_t peer, size_t max_unreliable_bytes);
void wire_leave(Wire *wire, uint32_t peer);

/* Each tick, every client sends its input and asks for a check. */
void wire_run(Wire *wire, uint32_t ticks);

/* Runs until a client reads an event of a kind, and passes over others. Fails the test at the limit. */
NpcdEvent wire_await(Wire *wire, uint32_t peer, NpcdEventKind kind, uint32_t limit_ticks);

/* Its replica has been checked, and nothing was ever wrong. */
void wire_expect_clean(const NpcdSession *session);
