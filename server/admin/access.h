/* Who may use the API. docs/admin-api.md has the rules. */
#pragma once

#include "server/host/http.h"
#include "server/net/token.h"

typedef struct {
    bool is_public; /* the port is not on loopback */
    TokenSecrets tokens;
} Access;

/* If not, *refusal says why. */
bool access_allows(const Access *access, const HttpRequest *request, HttpResponse *refusal);
