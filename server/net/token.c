#include "server/net/token.h"

#include "world/core/memory.h"

#include <jansson.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING
#define ALPHABET "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_."
#define HEADER "{\"alg\":\"HS256\",\"typ\":\"JWT\"}"

enum {
    SIGNATURE_BYTES = crypto_auth_hmacsha256_BYTES,
    ID_BYTES = 12,
    CLOCK_SKEW_S = 30, /* by which the issuer may be ahead */
    BUCKETS = 8192,
    TOKENS_PER_BUCKET = 32,
};

static void sign(const TokenSecret *secret, const char *text, size_t length, uint8_t signature[SIGNATURE_BYTES])
{
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, secret->bytes, secret->size);
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)text, length);
    crypto_auth_hmacsha256_final(&state, signature);
}

static bool append_part(char text[NPCD_MAX_TOKEN_BYTES + 1], const void *bytes, size_t size)
{
    size_t used = strlen(text);
    if (used + 1 + sodium_base64_encoded_len(size, BASE64) > NPCD_MAX_TOKEN_BYTES + 1)
        return false;
    if (used > 0)
        text[used++] = '.';
    sodium_bin2base64(text + used, NPCD_MAX_TOKEN_BYTES + 1 - used, bytes, size, BASE64);
    return true;
}

bool token_make(const TokenSecret *secret, const char *player, const char *audience, int64_t expires,
                char text[NPCD_MAX_TOKEN_BYTES + 1], Problem *problem)
{
    if (!player[0] || strlen(player) > MAX_PLAYER_ID_BYTES)
        return problem_set(problem, "a player's id must have from 1 to %d bytes", MAX_PLAYER_ID_BYTES);
    uint8_t id[ID_BYTES];
    char id_text[2 * ID_BYTES + 1];
    randombytes_buf(id, sizeof id);
    sodium_bin2hex(id_text, sizeof id_text, id, sizeof id);
    json_t *claims =
        json_pack("{ss ss sI ss}", "sub", player, "aud", audience, "exp", (json_int_t)expires, "jti", id_text);
    if (!claims)
        return problem_set(problem, "a player's id and the audience must be UTF-8");

    char *payload = json_dumps(claims, JSON_COMPACT);
    uint8_t signature[SIGNATURE_BYTES];
    text[0] = '\0';
    bool fits = append_part(text, HEADER, strlen(HEADER)) && append_part(text, payload, strlen(payload));
    sign(secret, text, strlen(text), signature);
    free(payload);
    json_decref(claims);
    return (fits && append_part(text, signature, sizeof signature)) ||
           problem_set(problem, "the token would be over %d bytes; use a shorter audience", NPCD_MAX_TOKEN_BYTES);
}

static bool is_signed(const char *text, const char *last_dot, const TokenSecrets *secrets, uint64_t *mark)
{
    uint8_t given[SIGNATURE_BYTES], wanted[SIGNATURE_BYTES];
    size_t size;
    if (sodium_base642bin(given, sizeof given, last_dot + 1, strlen(last_dot + 1), NULL, &size, NULL, BASE64) != 0 ||
        size != sizeof given)
        return false;
    memcpy(mark, given, sizeof *mark);
    for (uint32_t i = 0; i < secrets->count; i++) {
        sign(&secrets->items[i], text, (size_t)(last_dot - text), wanted);
        if (sodium_memcmp(given, wanted, sizeof given) == 0)
            return true;
    }
    return false;
}

/* NULL if it is not JSON. */
static json_t *parse_part(const char *start, const char *end)
{
    uint8_t bytes[NPCD_MAX_TOKEN_BYTES];
    size_t size;
    if (sodium_base642bin(bytes, sizeof bytes, start, (size_t)(end - start), NULL, &size, NULL, BASE64) != 0)
        return NULL;
    return json_loadb((const char *)bytes, size, JSON_REJECT_DUPLICATES, NULL);
}

static bool is_text(const json_t *value, const char *text)
{
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static bool is_for(const json_t *claim, const char *audience)
{
    for (size_t i = 0; i < json_array_size(claim); i++) {
        if (is_text(json_array_get(claim, i), audience))
            return true;
    }
    return is_text(claim, audience);
}

/* The standard wants text, but many backends give their database's number. */
static bool read_player(const json_t *claim, char player[MAX_PLAYER_ID_BYTES + 1])
{
    int length = 0;
    if (json_is_integer(claim))
        length = snprintf(player, MAX_PLAYER_ID_BYTES + 1, "%" JSON_INTEGER_FORMAT, json_integer_value(claim));
    else if (json_is_string(claim))
        length = snprintf(player, MAX_PLAYER_ID_BYTES + 1, "%s", json_string_value(claim));
    return length > 0 && length <= MAX_PLAYER_ID_BYTES;
}

static bool read_claims(const json_t *claims, const char *audience, int64_t now, Token *token, Problem *problem)
{
    const json_t *expires = json_object_get(claims, "exp"), *begins = json_object_get(claims, "nbf");
    if (!json_is_object(claims))
        return problem_set(problem, "the token's claims are not a JSON object, or have a key twice, a NUL, or an "
                                    "integer of over 63 bits");
    if (!json_is_number(expires))
        return problem_set(problem, "the token has no 'exp', in seconds");
    if (json_number_value(expires) <= (double)now)
        return problem_set(problem, "the token has expired");
    if (json_number_value(expires) > (double)(now + LONGEST_TOKEN_S + CLOCK_SKEW_S))
        return problem_set(problem, "the token's 'exp' is more than a day away; it is in seconds");
    if (begins && (!json_is_number(begins) || json_number_value(begins) > (double)(now + CLOCK_SKEW_S)))
        return problem_set(problem, "the token is not valid yet");
    if (!is_for(json_object_get(claims, "aud"), audience))
        return problem_set(problem, "the token is for another server: its 'aud' is not this one's audience");
    if (!read_player(json_object_get(claims, "sub"), token->player))
        return problem_set(problem, "the token needs a 'sub' of 1 to %d bytes, for the player's id",
                           MAX_PLAYER_ID_BYTES);
    token->expires = (int64_t)ceil(json_number_value(expires));
    return true;
}

bool token_verify(const char *text, const TokenSecrets *secrets, const char *audience, int64_t now, Token *token,
                  Problem *problem)
{
    const char *first_dot = strchr(text, '.'), *last_dot = strrchr(text, '.');

    /* libsodium 1.0.18 reads any byte over 127 as a digit. */
    if (strlen(text) > NPCD_MAX_TOKEN_BYTES || first_dot == last_dot || text[strspn(text, ALPHABET)] != '\0')
        return problem_set(problem, "the token is not a JWT of at most %d bytes", NPCD_MAX_TOKEN_BYTES);
    if (!is_signed(text, last_dot, secrets, &token->mark))
        return problem_set(problem, "the token is not signed with HS256 and this server's secret");

    json_t *header = parse_part(text, first_dot), *claims = parse_part(first_dot + 1, last_dot);
    bool is_good = is_text(json_object_get(header, "alg"), "HS256") && !json_object_get(header, "crit")
                       ? read_claims(claims, audience, now, token, problem)
                       : problem_set(problem, "the token's header must have an 'alg' of HS256, and no 'crit'");
    json_decref(header);
    json_decref(claims);
    return is_good;
}

typedef struct {
    uint64_t mark;
    int64_t expires;
} SpentToken;

/*
 * Marks are as good as random, and only a holder of the secret can choose one. Every bucket's first place comes before
 * any second one, and a token takes the first that is vacant, so only a busy server ever writes to the later pages.
 */
struct SpentTokens {
    SpentToken places[TOKENS_PER_BUCKET][BUCKETS];
};

SpentTokens *spent_tokens_create(void)
{
    return memory_alloc(1, sizeof(SpentTokens));
}

Spending spent_tokens_add(SpentTokens *spent, const Token *token, int64_t now)
{
    SpentToken *vacant = NULL;
    for (uint32_t place = 0; place < TOKENS_PER_BUCKET; place++) {
        SpentToken *entry = &spent->places[place][token->mark % BUCKETS];
        if (entry->expires > now && entry->mark == token->mark)
            return TOKEN_SPENT;
        if (entry->expires <= now && !vacant)
            vacant = entry;
    }
    if (!vacant)
        return TOKEN_NO_ROOM;
    *vacant = (SpentToken){token->mark, token->expires};
    return TOKEN_FRESH;
}

bool spent_tokens_next(const SpentTokens *spent, int64_t now, uint32_t *cursor, Token *token)
{
    while (*cursor < BUCKETS * TOKENS_PER_BUCKET) {
        const SpentToken *entry = &spent->places[*cursor / BUCKETS][*cursor % BUCKETS];
        ++*cursor;
        if (entry->expires > now) {
            *token = (Token){.expires = entry->expires, .mark = entry->mark};
            return true;
        }
    }
    return false;
}
