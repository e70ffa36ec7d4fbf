/* Join tokens: JSON Web Tokens (RFC 7519) signed with HS256, which any backend can issue. Times are Unix seconds. */
#pragma once

#include "proto/protocol.h"
#include "world/core/problem.h"

enum {
    MAX_TOKEN_SECRETS = 2,
    LEAST_SECRET_BYTES = 32, /* as RFC 7518 asks */
    MAX_SECRET_BYTES = 512,
    MAX_PLAYER_ID_BYTES = 127,
    LONGEST_TOKEN_S = 86400,
};

typedef struct {
    size_t size;
    uint8_t bytes[MAX_SECRET_BYTES];
} TokenSecret;

typedef struct {
    uint32_t count;
    TokenSecret items[MAX_TOKEN_SECRETS];
} TokenSecrets;

typedef struct {
    char player[MAX_PLAYER_ID_BYTES + 1];
    int64_t expires;
    uint64_t mark; /* part of its signature, which tells it from every other */
} Token;

/* Each is unlike any other. False if the text is not UTF-8, or is too long. */
bool token_make(const TokenSecret *secret, const char *player, const char *audience, int64_t expires,
                char text[NPCD_MAX_TOKEN_BYTES + 1], Problem *problem);

/* Nothing in it is parsed until its signature is found good. The problem is fit to tell the player. */
bool token_verify(const char *text, const TokenSecrets *secrets, const char *audience, int64_t now, Token *token,
                  Problem *problem);

/* The tokens that have been used, each until it expires. Its size is fixed, and it is freed with free(). */
typedef struct SpentTokens SpentTokens;

typedef enum { TOKEN_FRESH, TOKEN_SPENT, TOKEN_NO_ROOM } Spending;

SpentTokens *spent_tokens_create(void);

/* `now` must never go back. */
Spending spent_tokens_add(SpentTokens *spent, const Token *token, int64_t now);

/* Each that has not expired, without its player. *cursor starts at 0. */
bool spent_tokens_next(const SpentTokens *spent, int64_t now, uint32_t *cursor, Token *token);
