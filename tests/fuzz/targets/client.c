/* Sequences of packets from a server, at the client library. After each, a game's frame asks it for everything. */
#include "proto/client/session.h"
#include "proto/seal.h"
#include "tests/fuzz/conversation.h"
#include "tests/fuzz/target.h"

#include <sodium.h>
#include <string.h>

enum { MOST_SAMPLES = 32, LONGEST_STEP_MS = 10000 };

typedef struct {
    Arena arena;
    NpcdSession *session;
    NpcdKeyPair keys;
    NpcdSeal seal;
    double now_s;
    size_t text_bytes; /* so that every text is read to its end */
} Game;

static void send_packet(Game *game, Bytes packet)
{
    uint8_t *exact = memory_copy(packet.data, packet.size, 1);
    npcd_session_receive(game->session, exact, packet.size);
    free(exact);
}

static void send_message(Game *game, const Npcd__ServerMessage *message)
{
    size_t room = npcd__server_message__get_packed_size(message) + NPCD_ENVELOPE_ROOM;
    uint8_t *plain = arena_alloc(&game->arena, room, 1), *sealed = arena_alloc(&game->arena, room, 2);
    Bytes packet = {plain, npcd_pack(&message->base, plain, room)};
    if (game->seal.is_ready)
        packet = (Bytes){sealed, npcd_seal(&game->seal, NPCD_CHANNEL_RELIABLE, plain, packet.size, sealed)};
    send_packet(game, packet);
}

static void answer_greeting(Game *game)
{
    uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    size_t size = npcd_session_write_greeting(game->session, packet);
    if (size == 0 || packet[0] != NPCD_ENVELOPE_PLAIN)
        return;
    const Npcd__ClientMessage *greeting =
        message_unpacked(&npcd__client_message__descriptor, (Bytes){packet + 1, size - 1}, &game->arena);
    if (greeting->body_case != NPCD__CLIENT_MESSAGE__BODY_OFFER)
        return;

    NpcdSeal seal;
    NpcdAnswer answer;
    npcd_seal_answer(&seal, game->keys.secret_key, greeting->offer->public_key.data, &answer);
    Npcd__Answer body = NPCD__ANSWER__INIT;
    body.nonce = (ProtobufCBinaryData){sizeof answer.nonce, answer.nonce};
    body.box = (ProtobufCBinaryData){sizeof answer.box, answer.box};
    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_ANSWER;
    message.answer = &body;
    game->seal = (NpcdSeal){0};
    send_message(game, &message);
    game->seal = seal;
    npcd_session_write_greeting(game->session, packet);
}

static void read_keys(const NpcdKeys *keys)
{
    NpcdKey key;
    for (uint32_t cursor = 0, count = 0; npcd_keys_next(keys, &cursor, &key); count++)
        assert(count <= NPCD_MAX_KEY_VALUES);
}

static void draw_entities(Game *game)
{
    const NpcdSession *session = game->session;
    NpcdSample samples[MOST_SAMPLES];
    uint32_t count = npcd_session_sample(session, samples, MOST_SAMPLES);
    for (const NpcdSample *sample = samples; sample < samples + count; sample++) {
        const NpcdEntity *entity = &sample->entity;
        float position[3];
        npcd_session_position(session, entity, 0.1f, position);
        for (int axis = 0; axis < 3; axis++)
            assert(isfinite(sample->position[axis]) && isfinite(sample->velocity[axis]) && isfinite(position[axis]));
        assert(isfinite(sample->yaw) && isfinite(sample->look_yaw));
        npcd_session_action_seconds(session, entity);
        npcd_session_number(session, entity, "debt");
        read_keys(npcd_session_keys(session, entity));
        game->text_bytes += strlen(npcd_session_name(session, NPCD_ARCHETYPE_NAMES, entity->archetype)) +
                            strlen(npcd_session_name(session, NPCD_STATE_NAMES, entity->state)) +
                            strlen(npcd_session_item_name(session, entity->action.item));
    }
}

static void play_frame(Game *game)
{
    NpcdSession *session = game->session;
    draw_entities(game);
    read_keys(npcd_session_world_keys(session));
    npcd_session_world_key(session, "weather", &(NpcdKey){0});
    npcd_session_avatar(session);
    npcd_session_hour(session);
    npcd_session_closing_s(session);
    for (NpcdEvent event; npcd_session_next_event(session, &event);)
        game->text_bytes += strlen(npcd_session_event_label(session)) + strlen(npcd_session_event_text(session));
    game->text_bytes += strlen(npcd_session_close_reason(session)) + strlen(npcd_session_redirect(session));
    for (NpcdFixtureKind kind = 0; kind < NPCD_FIXTURE_KINDS; kind++) {
        uint32_t count;
        const NpcdFixture *fixtures = npcd_session_fixtures(session, kind, &count);
        assert(count <= NPCD_MAX_FIXTURES);
        if (count > 0)
            game->text_bytes += fixtures[count - 1].state;
    }

    uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES];
    npcd_session_do(session, &(NpcdDeed){.kind = 1});
    npcd_session_write_input(session, &(NpcdInput){1.0f, 0.0f, 0.5f}, packet);
}

static bool serve(Game *game, const Npcd__Fuzz__Service *service)
{
    char key[NPCD_KEY_TEXT_BYTES];
    crypto_kx_keypair(game->keys.public_key, game->keys.secret_key);
    sodium_bin2hex(key, sizeof key, game->keys.public_key, NPCD_KEY_BYTES);
    game->session = npcd_session_create(&(NpcdOptions){.server_key = service->is_sealed ? key : NULL});
    npcd_session_predict(game->session, NULL, NULL);
    for (size_t i = 0; i < service->n_steps; i++) {
        const Npcd__Fuzz__Service__Step *step = service->steps[i];
        game->now_s += step->milliseconds % LONGEST_STEP_MS / 1000.0;
        npcd_session_set_time(game->session, game->now_s);
        if (step->reconnects)
            npcd_session_reconnect(game->session);
        answer_greeting(game);
        if (step->message)
            send_message(game, step->message);
        if (step->packet.len > 0)
            send_packet(game, (Bytes){step->packet.data, step->packet.len});
        play_frame(game);
    }
    bool has_played = npcd_session_stats(game->session)->snapshots > 0;
    npcd_session_destroy(game->session);
    return has_played;
}

static bool run_client(Bytes input)
{
    Game game = {0};
    const Npcd__Fuzz__Service *service = message_unpacked(&npcd__fuzz__service__descriptor, input, &game.arena);
    bool has_played = service && serve(&game, service);
    arena_release(&game.arena);
    return has_played;
}

static void sow_services(Seeds *seeds)
{
    Npcd__Fuzz__Session session;
    Npcd__Fuzz__Service service;
    conversation_record(&session, &service, &seeds->arena);
    seeds_add_message(seeds, &service.base);
    service.is_sealed = true;
    seeds_add_message(seeds, &service.base);
}

const Target CLIENT_TARGET = {"client", run_client, sow_services, &npcd__fuzz__service__descriptor};
