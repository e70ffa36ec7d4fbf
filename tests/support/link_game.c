#include "tests/support/link_game.h"

#include "server/link/frame.h"

#include <sodium.h>
#include <string.h>

static uint8_t *extend(Stream *stream, size_t size)
{
    stream->items = memory_grow(stream->items, &stream->capacity, stream->count + (uint32_t)size, 1);
    stream->count += (uint32_t)size;
    return stream->items + stream->count - size;
}

void stream_add(Stream *stream, Bytes bytes)
{
    memcpy(extend(stream, bytes.size), bytes.data, bytes.size);
}

void stream_add_message(Stream *stream, const Npcd__Link__ToNpcd *message)
{
    size_t size = npcd__link__to_npcd__get_packed_size(message);
    uint8_t *place = extend(stream, FRAME_SIZE_BYTES + size);
    for (uint32_t i = 0; i < FRAME_SIZE_BYTES; i++)
        place[i] = (uint8_t)(size >> 8 * (FRAME_SIZE_BYTES - 1 - i));
    npcd__link__to_npcd__pack(message, place + FRAME_SIZE_BYTES);
}

void stream_add_hello(Stream *stream, const Npcd__Link__Challenge *challenge, uint64_t epoch)
{
    uint8_t proof[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)LINK_GAME_SECRET, strlen(LINK_GAME_SECRET));
    crypto_auth_hmacsha256_update(&state, challenge->nonce.data, challenge->nonce.len);
    crypto_auth_hmacsha256_final(&state, proof);

    Npcd__Link__Hello hello = NPCD__LINK__HELLO__INIT;
    hello.version = LINK_VERSION;
    hello.proof = (ProtobufCBinaryData){sizeof proof, proof};
    hello.epoch = epoch;
    Npcd__Link__ToNpcd message = NPCD__LINK__TO_NPCD__INIT;
    message.body_case = NPCD__LINK__TO_NPCD__BODY_HELLO;
    message.hello = &hello;
    stream_add_message(stream, &message);
}

void stream_add_subscription_to_all(Stream *stream)
{
    Npcd__Link__Subscribe subscribe = NPCD__LINK__SUBSCRIBE__INIT;
    subscribe.everywhere = true;
    Npcd__Link__ToNpcd message = NPCD__LINK__TO_NPCD__INIT;
    message.body_case = NPCD__LINK__TO_NPCD__BODY_SUBSCRIBE;
    message.subscribe = &subscribe;
    stream_add_message(stream, &message);
}

Npcd__Link__FromNpcd *stream_take_message(Stream *stream)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < FRAME_SIZE_BYTES && stream->count >= FRAME_SIZE_BYTES; i++)
        size = size << 8 | stream->items[i];
    if (stream->count < FRAME_SIZE_BYTES + size)
        return NULL;

    Npcd__Link__FromNpcd *message = npcd__link__from_npcd__unpack(NULL, size, stream->items + FRAME_SIZE_BYTES);
    assert(message);
    stream->count -= FRAME_SIZE_BYTES + size;
    memmove(stream->items, stream->items + FRAME_SIZE_BYTES + size, stream->count);
    return message;
}
