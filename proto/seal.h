/*
 * Encryption, from libsodium's parts.
 *
 * Each end makes a key pair for the connection. The client sends its public key in an Offer. The server's comes back in
 * a crypto_box from the server's lasting key, which proves who sent it and that it is fresh. crypto_kx over the two
 * passing pairs then gives a key for each direction, so losing the lasting key later opens no old traffic.
 *
 * A sealed packet is its envelope byte, a counter as a varint, and the message under ChaCha20-Poly1305 (IETF). The
 * nonce is the channel in 4 bytes and the counter in 8, lowest byte first, and the associated data is all that comes
 * before the message. Each channel and direction counts from 1.
 *
 * sodium_init must have been called.
 */
#pragma once

#include "proto/codec.h"

enum {
    NPCD_KEY_BYTES = 32,
    NPCD_KEY_TEXT_BYTES = 2 * NPCD_KEY_BYTES + 1, /* in hexadecimal, terminated */
    NPCD_ANSWER_NONCE_BYTES = 24,
    NPCD_ANSWER_BOX_BYTES = NPCD_KEY_BYTES + 16,
};

typedef struct {
    uint8_t public_key[NPCD_KEY_BYTES], secret_key[NPCD_KEY_BYTES];
} NpcdKeyPair;

/* One end's. All zero is none. */
typedef struct {
    bool is_ready;
    uint8_t send_key[NPCD_KEY_BYTES], receive_key[NPCD_KEY_BYTES];
    uint64_t sent[NPCD_CHANNEL_COUNT], received[NPCD_CHANNEL_COUNT];
} NpcdSeal;

typedef struct {
    uint8_t nonce[NPCD_ANSWER_NONCE_BYTES];
    uint8_t box[NPCD_ANSWER_BOX_BYTES];
} NpcdAnswer;

typedef enum {
    NPCD_OPENED,
    NPCD_FORGED, /* or damaged, or not sealed */
    NPCD_STALE,  /* a replay, or overtaken by a later packet */
    NPCD_GAP,    /* it is real, but a reliable packet before it never came, so the connection is of no more use */
} NpcdOpening;

/* False unless the text is 64 hexadecimal digits. */
bool npcd_key_parse(const char *text, uint8_t key[NPCD_KEY_BYTES]);

/* The server's half of the exchange, and the client's. Each is false if the other's key will not do. */
bool npcd_seal_answer(NpcdSeal *seal, const uint8_t lasting_secret_key[NPCD_KEY_BYTES],
                      const uint8_t offered_key[NPCD_KEY_BYTES], NpcdAnswer *answer);
bool npcd_seal_accept(NpcdSeal *seal, const uint8_t server_key[NPCD_KEY_BYTES], const NpcdKeyPair *offered,
                      const NpcdAnswer *answer);

/* Seals what npcd_pack made, and returns its size. `sealed` is other memory, with NPCD_ENVELOPE_ROOM to spare. */
size_t npcd_seal(NpcdSeal *seal, uint8_t channel, const uint8_t *plain, size_t size, uint8_t *sealed);

/* Gives what npcd_unpack takes. `plain` is other memory, as large as the packet. Only NPCD_OPENED changes the seal. */
NpcdOpening npcd_seal_open(NpcdSeal *seal, const uint8_t *sealed, size_t size, uint8_t *plain, size_t *plain_size);
