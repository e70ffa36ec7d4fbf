/* Join tokens. An input is a header, a newline and claims, which are signed so that they are parsed. */
#include "server/net/token.h"
#include "tests/fuzz/target.h"
#include "tests/support/scenes.h"

#include <sodium.h>
#include <string.h>

#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING

enum { NOW = 1800000000 };

static const TokenSecrets SECRETS = {2, {{LEAST_SECRET_BYTES, {1}}, {LEAST_SECRET_BYTES, {2}}}};

static char *append_encoded(char *end, Bytes bytes)
{
    sodium_bin2base64(end, sodium_base64_encoded_len(bytes.size, BASE64), bytes.data, bytes.size, BASE64);
    return end + strlen(end);
}

static const char *sign(Bytes header, Bytes claims, Arena *arena)
{
    char *text = arena_alloc(arena, 2 * (header.size + claims.size) + 64, 1);
    char *end = append_encoded(text, header);
    *end++ = '.';
    end = append_encoded(end, claims);
    uint8_t signature[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256(signature, (const uint8_t *)text, strlen(text), SECRETS.items[1].bytes);
    *end++ = '.';
    append_encoded(end, (Bytes){signature, sizeof signature});
    return text;
}

static bool run_token(Bytes input)
{
    Arena arena = {0};
    Token token;
    Problem problem;
    bool is_forged = token_verify(text_of(input, &arena), &SECRETS, "npcd", NOW, &token, &problem);
    assert(!is_forged);

    const uint8_t *newline = memchr(input.data, '\n', input.size);
    size_t length = newline ? (size_t)(newline - input.data) : 0;
    bool is_good = newline && token_verify(sign((Bytes){input.data, length},
                                                (Bytes){newline + 1, input.size - length - 1}, &arena),
                                           &SECRETS, "npcd", NOW, &token, &problem);
    if (is_good)
        assert(token.player[0] && token.expires > NOW && token.expires < NOW + 2 * LONGEST_TOKEN_S);
    arena_release(&arena);
    return is_good;
}

static void sow_tokens(Seeds *seeds)
{
    seeds_add(seeds,
              bytes_of("{\"alg\":\"HS256\",\"typ\":\"JWT\"}\n{\"sub\":\"ann\",\"aud\":\"npcd\",\"exp\":1800000060}"));
    seeds_add(seeds,
              bytes_of("{\"alg\":\"HS256\"}\n{\"sub\":7,\"aud\":[\"a\",\"npcd\"],\"exp\":1.8000001e9,\"nbf\":1}"));
    seeds_add(seeds, bytes_of("{\"alg\":\"none\",\"crit\":[]}\n[]"));

    char text[NPCD_MAX_TOKEN_BYTES + 1];
    token_make(&(TokenSecret){LEAST_SECRET_BYTES, {3}}, "ann", "npcd", NOW + 60, text, &(Problem){0});
    seeds_add(seeds, bytes_of(text));
}

const Target TOKEN_TARGET = {"token", run_token, sow_tokens, .is_text = true};
