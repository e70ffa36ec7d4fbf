/*
 * Reads the server's secrets. Each comes from a file or from a variable, and never from a flag or a world file, where
 * other users and version control would see it.
 */
#pragma once

#include "server/net/net.h"

#define TOKEN_SECRET_VARIABLE "NPCD_TOKEN_SECRET"
#define SERVER_KEY_VARIABLE "NPCD_SERVER_KEY"
#define ADMIN_TOKEN_VARIABLE "NPCD_ADMIN_TOKEN"
#define MODEL_KEY_VARIABLE "NPCD_MODEL_KEY"
#define SECRET_KEY_PREFIX "secret:"

/* Each may be NULL, and then its variable is read. */
typedef struct {
    const char *token_secret_file, *server_key_file, *admin_token_file;
} CredentialFiles;

/* The first is for the token secret. The second list has only the one for the admin token. */
extern const Fields CREDENTIAL_FIELDS;
extern const Fields ADMIN_TOKEN_FIELDS;

/* Each line is a secret, less the white space round it. There may be none. */
bool credentials_read_secrets(const char *file, TokenSecrets *secrets, Problem *problem);
bool credentials_read_named_secrets(const char *file, const char *variable, TokenSecrets *secrets, Problem *problem);
bool credentials_read_key(const char *file, Credentials *credentials, Problem *problem);

/* The same, for the admin API. On failure they are unchanged. */
bool credentials_read_admin_tokens(const char *file, TokenSecrets *tokens, Problem *problem);

/* The API key of a language model's endpoint, terminated; or an empty one. On failure it is unchanged. */
bool credentials_read_model_key(const char *file, TokenSecret *key, Problem *problem);

/* The secrets and the key. On failure the credentials are unchanged. */
bool credentials_read(const CredentialFiles *files, Credentials *credentials, Problem *problem);

void credentials_public_key(const Credentials *credentials, char text[NPCD_KEY_TEXT_BYTES]);
