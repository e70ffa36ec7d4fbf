/* What the files of a session share. Private to the client library. */
#pragma once

#include "proto/client/client.h"
#include "proto/client/clock.h"
#include "proto/client/deeds.h"
#include "proto/client/events.h"
#include "proto/client/prediction.h"
#include "proto/client/replica.h"
#include "proto/client/requests.h"
#include "proto/client/scenery.h"
#include "proto/seal.h"

typedef enum { NPCD_OWES_OFFER, NPCD_AWAITS_ANSWER, NPCD_OWES_HELLO, NPCD_HAS_GREETED } NpcdGreeting;

/* All that starts afresh with each connection. */
typedef struct {
    NpcdGreeting greeting;
    NpcdKeyPair offered;
    NpcdSeal seal;
    bool has_news; /* a reliable message has come since the hello */

    uint64_t newest_snapshot;
    uint32_t ack_bits;
    double heard_s; /* when that came, or the Welcome */
    bool is_closing;
    double closes_at_s;
    bool wants_check;
    double next_input_s;
    uint64_t timed_input; /* the one whose round trip is being timed, or 0 */
    double timed_since_s;
    NpcdDeeds deeds;
    NpcdRequests requests;
} NpcdConnection;

struct NpcdSession {
    char token[NPCD_MAX_TOKEN_BYTES + 1];
    char game_version[NPCD_MAX_GAME_VERSION_BYTES + 1];
    bool has_server_key;
    uint8_t server_key[NPCD_KEY_BYTES];

    NpcdStatus status;
    uint32_t close_code;
    char close_reason[256];
    char redirect[256];
    NpcdSessionStats stats;
    double now_s;

    /* From the Welcome. */
    uint32_t tick_rate;
    float day_length_s, start_hour;
    float grace_s; /* 0 if it cannot resume */
    uint8_t resume[NPCD_RESUME_BYTES];

    const Npcd__Names *names[NPCD_NAME_LISTS]; /* each in its own memory */
    void *names_memory[NPCD_NAME_LISTS];
    NpcdId avatar;
    uint32_t stack_count;
    NpcdStack stacks[NPCD_MAX_STACKS];
    NpcdKeys world_keys;
    uint64_t tick;

    NpcdConnection connection;
    NpcdClock clock;
    NpcdPrediction prediction;
    NpcdEvents events;
    NpcdScenery scenery;
    NpcdReplica replica;
};

/* npcd_client_poll, with the time since the last as an argument. */
NpcdStatus npcd_client_poll_after(NpcdClient *client, double elapsed_s);

/* Makes ready to greet the server over a new connection. */
void npcd_session_begin_connection(NpcdSession *session);

/* Packs a message, seals it if the connection is encrypted, and returns its size. */
size_t npcd_session_pack(NpcdSession *session, const Npcd__ClientMessage *message, uint8_t channel,
                         uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES]);

/* False if it is malformed, or out of turn. */
bool npcd_session_receive_answer(NpcdSession *session, const Npcd__Answer *answer);
bool npcd_session_receive_welcome(NpcdSession *session, const Npcd__Welcome *welcome);
void npcd_session_receive_goodbye(NpcdSession *session, const Npcd__Goodbye *goodbye);

NpcdMoment npcd_session_moment(const NpcdSession *session);
