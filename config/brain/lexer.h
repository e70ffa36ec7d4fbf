/* The words and signs of a script. */
#pragma once

#include "ai/value.h"

typedef enum { TOKEN_END, TOKEN_VALUE, TOKEN_NAME, TOKEN_SIGN, TOKEN_ERROR } TokenKind;

typedef struct {
    TokenKind kind;
    Text text;    /* as it is written */
    Value value;  /* of TOKEN_VALUE; text points into the script */
    bool is_time; /* the value has a unit, as in 500ms, and is in seconds */
} Token;

/* The first token at or after `text`. With TOKEN_ERROR, the problem says why. */
Token lexer_next(const char *text, Problem *problem);

/* Letters, digits and '_', not starting with a digit. Anything beyond ASCII counts as a letter. */
bool lexer_is_name(const char *text);
