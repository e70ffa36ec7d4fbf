#include "server/admin/access.h"

#include "server/host/credentials.h"

#include <arpa/inet.h>
#include <sodium.h>
#include <string.h>
#include <strings.h>

/* Any site that the operator visits can make their browser post to this port, and the browser then says which. */
static bool is_own_origin(const char *origin, const char *host)
{
    static const char *const SCHEMES[] = {"http://", "https://"};
    for (size_t i = 0; i < COUNT_OF(SCHEMES); i++) {
        size_t length = strlen(SCHEMES[i]);
        if (strncmp(origin, SCHEMES[i], length) == 0 && host[0] && strcasecmp(origin + length, host) == 0)
            return true;
    }
    return false;
}

/* A site can also point a name of its own at 127.0.0.1, and is then of the same origin. Its name gives it away. */
static bool is_loopback_name(const char *host)
{
    char name[MAX_HEADER_BYTES];
    size_t length = host[0] == '[' ? strcspn(host, "]") + (strchr(host, ']') != NULL) : strcspn(host, ":");
    memcpy(name, host, length);
    name[length] = '\0';

    struct in_addr address;
    return strcasecmp(name, "localhost") == 0 || strcmp(name, "[::1]") == 0 ||
           (inet_pton(AF_INET, name, &address) == 1 && ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

static bool has_token(const TokenSecrets *tokens, const HttpRequest *request)
{
    static const char SCHEME[] = "Bearer ";
    char header[MAX_HEADER_BYTES];
    if (!http_header(request, HEADER_AUTHORIZATION, header) || strncasecmp(header, SCHEME, strlen(SCHEME)) != 0)
        return false;
    const char *given = header + strlen(SCHEME);
    bool is_known = false;
    for (const TokenSecret *token = tokens->items; token < tokens->items + tokens->count; token++)
        is_known |= strlen(given) == token->size && sodium_memcmp(given, token->bytes, token->size) == 0;
    return is_known;
}

static bool refuse(HttpResponse *refusal, unsigned int status, const char *text)
{
    *refusal = http_error(status, text);
    return false;
}

bool access_allows(const Access *access, const HttpRequest *request, HttpResponse *refusal)
{
    char host[MAX_HEADER_BYTES], origin[MAX_HEADER_BYTES];
    bool has_host = http_header(request, HEADER_HOST, host);
    if (http_header(request, HEADER_ORIGIN, origin) && !is_own_origin(origin, host))
        return refuse(refusal, HTTP_FORBIDDEN, "a web page from elsewhere may not ask for this");
    if (access->tokens.count > 0)
        return has_token(&access->tokens, request) ||
               refuse(refusal, HTTP_UNAUTHORIZED, "this needs the admin token, as Authorization: Bearer TOKEN");
    if (access->is_public)
        return refuse(refusal, HTTP_UNAUTHORIZED,
                      "the admin port is not on loopback, so the API is off until the server has --admin-token-file "
                      "or " ADMIN_TOKEN_VARIABLE);
    return !has_host || is_loopback_name(host) ||
           refuse(refusal, HTTP_FORBIDDEN, "with no admin token, the host must be localhost or a loopback address");
}
