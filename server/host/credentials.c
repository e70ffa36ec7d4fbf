#include "server/host/credentials.h"

#include "config/text.h"
#include "server/host/files.h"
#include "world/core/utf8.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>

enum { LEAST_ADMIN_TOKEN_BYTES = 16 };

static const Field FIELDS[] = {
    {"token_secret_file", FIELD_TEXT, offsetof(CredentialFiles, token_secret_file), NULL, 0, 0,
     "has the secret of join tokens, or two on a line each; or set " TOKEN_SECRET_VARIABLE, .placeholder = "FILE"},
    {"server_key_file", FIELD_TEXT, offsetof(CredentialFiles, server_key_file), NULL, 0, 0,
     "has the key for encryption, from `npcd key`; or set " SERVER_KEY_VARIABLE, .placeholder = "FILE"},
    {"admin_token_file", FIELD_TEXT, offsetof(CredentialFiles, admin_token_file), NULL, 0, 0,
     "has the bearer token of the admin API; or set " ADMIN_TOKEN_VARIABLE, .placeholder = "FILE"},
};
const Fields CREDENTIAL_FIELDS = FIELDS_OF(FIELDS);
const Fields ADMIN_TOKEN_FIELDS = {&FIELDS[COUNT_OF(FIELDS) - 1], 1};

static bool split_lines(const char *origin, Bytes text, TokenSecrets *lines, Problem *problem)
{
    /* Raw random bytes would be trimmed and split here, and not by whoever else holds them. */
    if (!utf8_is_valid((const char *)text.data, text.size))
        return problem_set(problem, "%s is not plain text; save it as ASCII or UTF-8, and write raw bytes in base64",
                           origin);
    for (TextReader reader = text_reader(origin, text); text_next_line(&reader);) {
        reader.cursor = text_next_word(&reader).start;
        Word line = text_rest_of_line(&reader);
        if (line.length == 0)
            continue;
        if (lines->count == MAX_TOKEN_SECRETS || line.length >= MAX_SECRET_BYTES)
            return problem_set(problem, "%s may have at most %d lines, each under %d bytes", origin, MAX_TOKEN_SECRETS,
                               MAX_SECRET_BYTES);
        TokenSecret *secret = &lines->items[lines->count++];
        secret->size = line.length;
        memcpy(secret->bytes, line.start, line.length);
    }
    return lines->count > 0 || problem_set(problem, "%s is empty", origin);
}

static bool decode_lines(const char *file, Bytes bytes, TokenSecrets *lines, Problem *problem)
{
    Arena scratch = {0};
    Diagnostics diagnostics = {0};
    Bytes text;
    bool is_read = text_decode(file, bytes, &scratch, &text, &diagnostics)
                       ? split_lines(file, text, lines, problem)
                       : problem_set(problem, "%s", diagnostics_first_error(&diagnostics));
    sodium_memzero((void *)text.data, text.size);
    diagnostics_release(&diagnostics);
    arena_release(&scratch);
    return is_read;
}

/* One that is given and empty is an error, since to go on would leave the door open. Lines are terminated. */
static bool read_lines(const char *file, const char *variable, TokenSecrets *lines, Problem *problem)
{
    *lines = (TokenSecrets){0};
    const char *value = getenv(variable);
    if (!file)
        return !value || split_lines(variable, (Bytes){(const uint8_t *)value, strlen(value)}, lines, problem);

    Bytes bytes;
    Problem cause;
    if (!file_read(file, &bytes, &cause))
        return problem_set(problem, "cannot read %s: %s", file, cause.text);
    bool is_read = decode_lines(file, bytes, lines, problem);
    sodium_memzero((void *)bytes.data, bytes.size);
    free((void *)bytes.data);
    return is_read;
}

bool credentials_read_secrets(const char *file, TokenSecrets *secrets, Problem *problem)
{
    return credentials_read_named_secrets(file, TOKEN_SECRET_VARIABLE, secrets, problem);
}

bool credentials_read_named_secrets(const char *file, const char *variable, TokenSecrets *secrets, Problem *problem)
{
    if (sodium_init() < 0)
        return problem_set(problem, "libsodium could not start");
    if (!read_lines(file, variable, secrets, problem))
        return false;
    for (uint32_t i = 0; i < secrets->count; i++) {
        if (secrets->items[i].size < LEAST_SECRET_BYTES)
            return problem_set(problem,
                               "a secret in %s is under %d bytes; make one with: head -c 32 /dev/urandom | base64",
                               file ? file : variable, LEAST_SECRET_BYTES);
    }
    return true;
}

bool credentials_read_admin_tokens(const char *file, TokenSecrets *tokens, Problem *problem)
{
    TokenSecrets lines;
    if (!read_lines(file, ADMIN_TOKEN_VARIABLE, &lines, problem))
        return false;
    for (uint32_t i = 0; i < lines.count; i++) {
        if (lines.items[i].size < LEAST_ADMIN_TOKEN_BYTES)
            return problem_set(problem,
                               "the token in %s is under %d bytes; make one with: head -c 24 /dev/urandom | base64",
                               file ? file : ADMIN_TOKEN_VARIABLE, LEAST_ADMIN_TOKEN_BYTES);
    }
    *tokens = lines;
    return true;
}

bool credentials_read_model_key(const char *file, TokenSecret *key, Problem *problem)
{
    TokenSecrets lines;
    if (!read_lines(file, MODEL_KEY_VARIABLE, &lines, problem))
        return false;

    /* It goes into an HTTP header. */
    bool is_one_word = lines.count <= 1;
    for (size_t i = 0; i < lines.items[0].size; i++)
        is_one_word &= isgraph(lines.items[0].bytes[i]) != 0;
    if (is_one_word)
        *key = lines.items[0];
    sodium_memzero(&lines, sizeof lines);
    return is_one_word || problem_set(problem, "%s is not an API key, which is one word; take out all else",
                                      file ? file : MODEL_KEY_VARIABLE);
}

bool credentials_read_key(const char *file, Credentials *credentials, Problem *problem)
{
    TokenSecrets lines;
    if (!read_lines(file, SERVER_KEY_VARIABLE, &lines, problem))
        return false;

    /* The prefix keeps the public key, which looks the same, from being given by mistake. */
    const char *text = (const char *)lines.items[0].bytes;
    bool is_given = lines.count > 0;
    credentials->has_key = lines.count == 1 && strncmp(text, SECRET_KEY_PREFIX, strlen(SECRET_KEY_PREFIX)) == 0 &&
                           npcd_key_parse(text + strlen(SECRET_KEY_PREFIX), credentials->secret_key);
    sodium_memzero(&lines, sizeof lines);
    return !is_given || credentials->has_key ||
           problem_set(problem,
                       "%s is not a server's secret key, which is '" SECRET_KEY_PREFIX
                       "' and 64 hexadecimal digits; make one with: npcd key FILE",
                       file ? file : SERVER_KEY_VARIABLE);
}

bool credentials_read(const CredentialFiles *files, Credentials *credentials, Problem *problem)
{
    Credentials fresh = {0};
    bool is_read = credentials_read_secrets(files->token_secret_file, &fresh.secrets, problem) &&
                   credentials_read_key(files->server_key_file, &fresh, problem);
    if (is_read)
        *credentials = fresh;
    sodium_memzero(&fresh, sizeof fresh);
    return is_read;
}

void credentials_public_key(const Credentials *credentials, char text[NPCD_KEY_TEXT_BYTES])
{
    uint8_t public_key[NPCD_KEY_BYTES];
    crypto_scalarmult_base(public_key, credentials->secret_key);
    sodium_bin2hex(text, NPCD_KEY_TEXT_BYTES, public_key, sizeof public_key);
}
