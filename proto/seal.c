#include "proto/seal.h"

#include <sodium.h>
#include <string.h>

enum {
    TAG_BYTES = crypto_aead_chacha20poly1305_ietf_ABYTES,
    NONCE_BYTES = crypto_aead_chacha20poly1305_ietf_NPUBBYTES,
    MAX_COUNTER_BYTES = 9, /* 63 bits, which no connection lasts long enough to use up */
    VARINT_GOES_ON = 0x80,
};

_Static_assert(NPCD_KEY_BYTES == crypto_kx_PUBLICKEYBYTES && NPCD_KEY_BYTES == crypto_box_SECRETKEYBYTES &&
                   NPCD_ANSWER_NONCE_BYTES == crypto_box_NONCEBYTES &&
                   NPCD_ANSWER_BOX_BYTES == NPCD_KEY_BYTES + crypto_box_MACBYTES &&
                   MAX_COUNTER_BYTES + TAG_BYTES <= (int)NPCD_ENVELOPE_ROOM,
               "the sizes are libsodium's");

bool npcd_key_parse(const char *text, uint8_t key[NPCD_KEY_BYTES])
{
    size_t length = strlen(text);
    return length + 1 == NPCD_KEY_TEXT_BYTES &&
           sodium_hex2bin(key, NPCD_KEY_BYTES, text, length, NULL, NULL, NULL) == 0;
}

bool npcd_seal_answer(NpcdSeal *seal, const uint8_t lasting_secret_key[NPCD_KEY_BYTES],
                      const uint8_t offered_key[NPCD_KEY_BYTES], NpcdAnswer *answer)
{
    NpcdKeyPair own;
    crypto_kx_keypair(own.public_key, own.secret_key);
    randombytes_buf(answer->nonce, sizeof answer->nonce);
    *seal = (NpcdSeal){0};
    seal->is_ready = crypto_box_easy(answer->box, own.public_key, NPCD_KEY_BYTES, answer->nonce, offered_key,
                                     lasting_secret_key) == 0 &&
                     crypto_kx_server_session_keys(seal->receive_key, seal->send_key, own.public_key, own.secret_key,
                                                   offered_key) == 0;
    sodium_memzero(&own, sizeof own);
    return seal->is_ready;
}

bool npcd_seal_accept(NpcdSeal *seal, const uint8_t server_key[NPCD_KEY_BYTES], const NpcdKeyPair *offered,
                      const NpcdAnswer *answer)
{
    uint8_t answered_key[NPCD_KEY_BYTES];
    *seal = (NpcdSeal){0};
    seal->is_ready = crypto_box_open_easy(answered_key, answer->box, sizeof answer->box, answer->nonce, server_key,
                                          offered->secret_key) == 0 &&
                     crypto_kx_client_session_keys(seal->receive_key, seal->send_key, offered->public_key,
                                                   offered->secret_key, answered_key) == 0;
    return seal->is_ready;
}

static void make_nonce(uint8_t channel, uint64_t counter, uint8_t nonce[NONCE_BYTES])
{
    memset(nonce, 0, NONCE_BYTES);
    nonce[0] = channel;
    for (size_t i = 0; i < sizeof counter; i++)
        nonce[NONCE_BYTES - sizeof counter + i] = (uint8_t)(counter >> 8 * i);
}

size_t npcd_seal(NpcdSeal *seal, uint8_t channel, const uint8_t *plain, size_t size, uint8_t *sealed)
{
    uint64_t counter = ++seal->sent[channel];
    uint8_t nonce[NONCE_BYTES];
    make_nonce(channel, counter, nonce);

    size_t header = 0;
    sealed[header++] = (uint8_t)(NPCD_ENVELOPE_SEALED + channel);
    for (; counter >= VARINT_GOES_ON; counter >>= 7)
        sealed[header++] = (uint8_t)(counter | VARINT_GOES_ON);
    sealed[header++] = (uint8_t)counter;

    crypto_aead_chacha20poly1305_ietf_encrypt(sealed + header, NULL, plain + 1, size - 1, sealed, header, NULL, nonce,
                                              seal->send_key);
    return header + size - 1 + TAG_BYTES;
}

/* The size of the envelope byte and the counter, or 0 if they are malformed. */
static size_t read_header(const uint8_t *sealed, size_t size, uint64_t *counter)
{
    *counter = 0;
    if (size == 0 || sealed[0] < NPCD_ENVELOPE_SEALED || sealed[0] >= NPCD_ENVELOPE_SEALED + NPCD_CHANNEL_COUNT)
        return 0;
    for (size_t i = 1; i <= MAX_COUNTER_BYTES && i < size; i++) {
        *counter |= (uint64_t)(sealed[i] % VARINT_GOES_ON) << 7 * (i - 1);
        if (sealed[i] < VARINT_GOES_ON)
            return i + 1;
    }
    return 0;
}

/* Neither end has a use for a packet that is older than one it has had, so no window of counters is kept. */
NpcdOpening npcd_seal_open(NpcdSeal *seal, const uint8_t *sealed, size_t size, uint8_t *plain, size_t *plain_size)
{
    uint64_t counter;
    size_t header = read_header(sealed, size, &counter);
    if (header == 0 || size < header + TAG_BYTES)
        return NPCD_FORGED;

    uint8_t channel = (uint8_t)(sealed[0] - NPCD_ENVELOPE_SEALED);
    uint8_t nonce[NONCE_BYTES];
    make_nonce(channel, counter, nonce);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(plain + 1, NULL, NULL, sealed + header, size - header, sealed, header,
                                                  nonce, seal->receive_key) != 0)
        return NPCD_FORGED;
    if (counter <= seal->received[channel])
        return NPCD_STALE;
    if (channel == NPCD_CHANNEL_RELIABLE && counter != seal->received[channel] + 1)
        return NPCD_GAP;

    seal->received[channel] = counter;
    plain[0] = NPCD_ENVELOPE_PLAIN;
    *plain_size = 1 + size - header - TAG_BYTES;
    return NPCD_OPENED;
}
