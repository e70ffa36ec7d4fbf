#include "tests/fuzz/conversation.h"

#include "proto/client/session.h"
#include "server/net/net.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/yard.h"

enum { TICKS = 8, MOST_STEPS = 128, MS_PER_PACKET = 17 };

typedef struct {
    Npcd__Fuzz__Session *session;
    Npcd__Fuzz__Service *service;
    Arena *arena;
    NpcdSession *client;
    Net *net;
} Recorder;

static void *message_in(const Recorder *recorder, const ProtobufCMessageDescriptor *type, Bytes packet)
{
    return message_unpacked(type, (Bytes){packet.data + 1, packet.size - 1}, recorder->arena);
}

static void send_to_client(void *context, uint32_t peer, uint8_t channel, Bytes packet)
{
    (void)peer, (void)channel;
    Recorder *recorder = context;
    Npcd__Fuzz__Service__Step *step = arena_alloc(recorder->arena, 1, sizeof *step);
    npcd__fuzz__service__step__init(step);
    step->message = message_in(recorder, &npcd__server_message__descriptor, packet);
    step->milliseconds = MS_PER_PACKET;
    assert(recorder->service->n_steps < MOST_STEPS);
    recorder->service->steps[recorder->service->n_steps++] = step;
    npcd_session_receive(recorder->client, packet.data, packet.size);
}

static Npcd__Fuzz__Session__Step *add_step(Recorder *recorder)
{
    Npcd__Fuzz__Session__Step *step = arena_alloc(recorder->arena, 1, sizeof *step);
    npcd__fuzz__session__step__init(step);
    assert(recorder->session->n_steps < MOST_STEPS);
    return recorder->session->steps[recorder->session->n_steps++] = step;
}

static void send_to_server(Recorder *recorder, const uint8_t *packet, size_t size)
{
    if (size == 0)
        return;
    add_step(recorder)->message = message_in(recorder, &npcd__client_message__descriptor, (Bytes){packet, size});
    net_receive(recorder->net, 0, (Bytes){packet, size});
}

static uint32_t count_no_backlog(void *context, uint32_t peer)
{
    (void)context, (void)peer;
    return 0;
}

static void play(Recorder *recorder, uint32_t tick)
{
    NpcdSession *client = recorder->client;
    NpcdId host = {YARD_HOST.slot, YARD_HOST.generation};
    uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    npcd_session_set_time(client, tick / 30.0);
    if (tick == 2) {
        npcd_session_do(client, &(NpcdDeed){.kind = 1, .target = {1, 1}});
        npcd_session_command(client, &(NpcdCommand){"echo", "hello", host, {1, 0, 1}, 2.0f});
        npcd_session_talk(client, &host, "Good day");
        npcd_session_request_check(client);
    }
    send_to_server(recorder, packet, npcd_session_write_greeting(client, packet));
    send_to_server(recorder, packet, npcd_session_write_request(client, packet));
    send_to_server(recorder, packet, npcd_session_write_input(client, &(NpcdInput){1.0f, 0.0f, 0.5f}, packet));
}

void conversation_record(Npcd__Fuzz__Session *session, Npcd__Fuzz__Service *service, Arena *arena)
{
    npcd__fuzz__session__init(session);
    npcd__fuzz__service__init(service);
    session->steps = arena_alloc(arena, MOST_STEPS, sizeof(void *));
    service->steps = arena_alloc(arena, MOST_STEPS, sizeof(void *));

    Sim *sim = yard_start();
    Recorder recorder = {session, service, arena, npcd_session_create(NULL)};
    recorder.net =
        net_create(sim->content, &sim->published, (Transport){&recorder, send_to_client, NULL, count_no_backlog}, 1);
    npcd_session_predict(recorder.client, NULL, NULL);
    net_connect(recorder.net, 0, NPCD_MAX_UNRELIABLE_BYTES, 0);
    add_step(&recorder)->event = NPCD__FUZZ__SESSION__STEP__EVENT__CONNECT;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        play(&recorder, tick);
        session->steps[session->n_steps - 1]->ticks++;
        sim_step(sim, net_take_inputs(recorder.net), NULL);
        net_send(recorder.net, NULL);
    }
    assert(npcd_session_status(recorder.client) == NPCD_PLAYING);
    net_destroy(recorder.net);
    npcd_session_destroy(recorder.client);
    sim_destroy(sim);
}
