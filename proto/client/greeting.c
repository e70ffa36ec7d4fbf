/* How a session begins, resumes and ends. */
#include "proto/client/internal.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_MAX_DELAY_S 0.1f
#define LONGEST_DELAY_S 1.0f
#define LONGEST_GRACE_S 86400.0f

enum { HIGHEST_TICK_RATE = 1000 };

static bool copy_text(char *to, size_t capacity, const char *text)
{
    return (size_t)snprintf(to, capacity, "%s", text ? text : "") < capacity;
}

/* NULL, or what is wrong with them. */
static const char *take_options(NpcdSession *session, const NpcdOptions *options)
{
    if (sodium_init() < 0)
        return "libsodium could not start";
    if (!copy_text(session->token, sizeof session->token, options->token))
        return "the token is over 1,024 bytes";
    if (!copy_text(session->game_version, sizeof session->game_version, options->game_version))
        return "the game's version is over 63 bytes";
    session->has_server_key = options->server_key && options->server_key[0];
    if (session->has_server_key && !npcd_key_parse(options->server_key, session->server_key))
        return "the server's key must be 64 hexadecimal digits";
    if (!(options->max_delay_s >= 0.0f && options->max_delay_s <= LONGEST_DELAY_S))
        return "max_delay_s must be from 0 to 1";
    session->clock.max_delay_s = (double)(options->max_delay_s > 0.0f ? options->max_delay_s : USUAL_MAX_DELAY_S);
    return NULL;
}

void npcd_session_begin_connection(NpcdSession *session)
{
    sodium_memzero(&session->connection, sizeof session->connection);
    session->connection.greeting = session->has_server_key ? NPCD_OWES_OFFER : NPCD_OWES_HELLO;
}

NpcdSession *npcd_session_create(const NpcdOptions *options)
{
    NpcdSession *session = calloc(1, sizeof *session);
    if (!session)
        return NULL;
    const char *failure = take_options(session, options ? options : &(NpcdOptions){0});
    if (failure)
        npcd_session_close(session, NPCD_CLOSE_LOCAL, failure);
    npcd_session_begin_connection(session);
    return session;
}

void npcd_session_destroy(NpcdSession *session)
{
    if (!session)
        return;
    npcd_scenery_release(&session->scenery);
    for (NpcdNameList list = 0; list < NPCD_NAME_LISTS; list++)
        free(session->names_memory[list]);
    sodium_memzero(&session->connection, sizeof session->connection);
    free(session);
}

size_t npcd_session_pack(NpcdSession *session, const Npcd__ClientMessage *message, uint8_t channel,
                         uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES])
{
    NpcdSeal *seal = &session->connection.seal;
    uint8_t plain[NPCD_MAX_CLIENT_MESSAGE_BYTES - NPCD_ENVELOPE_ROOM];
    size_t size = npcd_pack(&message->base, seal->is_ready ? plain : packet, sizeof plain);
    return seal->is_ready && size > 0 ? npcd_seal(seal, channel, plain, size, packet) : size;
}

static size_t write_offer(NpcdSession *session, uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES])
{
    NpcdKeyPair *pair = &session->connection.offered;
    crypto_kx_keypair(pair->public_key, pair->secret_key);
    Npcd__Offer offer = NPCD__OFFER__INIT;
    offer.protocol_version = NPCD_PROTOCOL_VERSION;
    offer.public_key = (ProtobufCBinaryData){NPCD_KEY_BYTES, pair->public_key};
    Npcd__ClientMessage message = NPCD__CLIENT_MESSAGE__INIT;
    message.body_case = NPCD__CLIENT_MESSAGE__BODY_OFFER;
    message.offer = &offer;
    session->connection.greeting = NPCD_AWAITS_ANSWER;
    return npcd_session_pack(session, &message, NPCD_CHANNEL_RELIABLE, packet);
}

static size_t write_hello(NpcdSession *session, uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES])
{
    Npcd__Hello hello = NPCD__HELLO__INIT;
    hello.protocol_version = NPCD_PROTOCOL_VERSION;
    hello.game_version = session->game_version;
    if (session->status == NPCD_RECONNECTING)
        hello.resume = (ProtobufCBinaryData){NPCD_RESUME_BYTES, session->resume};
    else
        hello.token = session->token;
    Npcd__ClientMessage message = NPCD__CLIENT_MESSAGE__INIT;
    message.body_case = NPCD__CLIENT_MESSAGE__BODY_HELLO;
    message.hello = &hello;
    session->connection.greeting = NPCD_HAS_GREETED;
    return npcd_session_pack(session, &message, NPCD_CHANNEL_RELIABLE, packet);
}

size_t npcd_session_write_greeting(NpcdSession *session, uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES])
{
    if (session->status == NPCD_CLOSED)
        return 0;
    if (session->connection.greeting == NPCD_OWES_OFFER)
        return write_offer(session, packet);
    return session->connection.greeting == NPCD_OWES_HELLO ? write_hello(session, packet) : 0;
}

bool npcd_session_receive_answer(NpcdSession *session, const Npcd__Answer *message)
{
    NpcdConnection *connection = &session->connection;
    NpcdAnswer answer;
    if (connection->greeting != NPCD_AWAITS_ANSWER || message->nonce.len != sizeof answer.nonce ||
        message->box.len != sizeof answer.box)
        return false;

    memcpy(answer.nonce, message->nonce.data, sizeof answer.nonce);
    memcpy(answer.box, message->box.data, sizeof answer.box);
    if (npcd_seal_accept(&connection->seal, session->server_key, &connection->offered, &answer))
        connection->greeting = NPCD_OWES_HELLO;
    else
        npcd_session_close(session, NPCD_CLOSE_NOT_AUTHENTIC,
                           "the server does not have the key that this client was given");
    sodium_memzero(&connection->offered, sizeof connection->offered);
    return true;
}

bool npcd_session_receive_welcome(NpcdSession *session, const Npcd__Welcome *welcome)
{
    if (session->status == NPCD_PLAYING || welcome->tick_rate == 0 || welcome->tick_rate > HIGHEST_TICK_RATE ||
        welcome->send_interval > welcome->tick_rate)
        return false;
    session->stats.reconnections += session->status == NPCD_RECONNECTING;
    session->status = NPCD_PLAYING;
    session->tick_rate = welcome->tick_rate;
    session->day_length_s = welcome->day_length;
    session->start_hour = welcome->start_hour;
    session->grace_s = 0.0f;
    if (welcome->resume.len == NPCD_RESUME_BYTES && welcome->grace > 0.0f) {
        session->grace_s = fminf(welcome->grace, LONGEST_GRACE_S);
        memcpy(session->resume, welcome->resume.data, NPCD_RESUME_BYTES);
    }

    double tick_s = 1.0 / welcome->tick_rate;
    session->clock = (NpcdClock){
        .tick_s = tick_s,
        .send_interval_s = welcome->send_interval * tick_s,
        .max_delay_s = session->clock.max_delay_s,
    };
    session->prediction.tick_s = (float)tick_s;
    session->connection.next_input_s = session->now_s + tick_s;
    session->connection.heard_s = session->now_s;
    session->replica.count = 0;
    return true;
}

void npcd_session_receive_goodbye(NpcdSession *session, const Npcd__Goodbye *goodbye)
{
    /* Anyone could have sent one that comes before the keys are agreed. */
    bool is_trusted = !session->has_server_key || session->connection.seal.is_ready;

    /* The server is restarting. It will now disconnect, and that is taken as any other lost connection. */
    if (goodbye->grace > 0.0f && session->grace_s > 0.0f) {
        if (is_trusted)
            session->grace_s = fminf(goodbye->grace, LONGEST_GRACE_S);
        return;
    }
    if (!is_trusted || !copy_text(session->redirect, sizeof session->redirect, goodbye->redirect))
        session->redirect[0] = '\0';
    uint32_t code = (uint32_t)goodbye->reason;
    npcd_session_close(session, code < NPCD_CLOSE_NO_ANSWER ? code : NPCD_CLOSE_UNKNOWN,
                       goodbye->text[0] ? goodbye->text : "the server gave no reason");
}

/* The world stays as it was last seen until the server is back. */
float npcd_session_reconnect(NpcdSession *session)
{
    if (session->status == NPCD_CLOSED || session->grace_s == 0.0f)
        return 0.0f;
    session->status = NPCD_RECONNECTING;
    npcd_session_begin_connection(session);
    session->prediction.newest = 0;
    session->prediction.applied = 0;
    return session->grace_s;
}

void npcd_session_close(NpcdSession *session, uint32_t code, const char *reason)
{
    if (session->status == NPCD_CLOSED)
        return;
    session->status = NPCD_CLOSED;
    session->close_code = code;
    copy_text(session->close_reason, sizeof session->close_reason, reason);
}
