#include "server/host/model_client.h"

#include "world/core/memory.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

#define COMPLETIONS_PATH "/chat/completions"

enum { IDLE_POLL_MS = 60000, LOOPBACK_NETWORK = 127 };

/* A place belongs to the client's thread while it is posted or in flight, and otherwise to the caller's. */
typedef enum { PLACE_FREE, PLACE_POSTED, PLACE_IN_FLIGHT, PLACE_DONE } PlaceStage;

typedef struct {
    _Atomic PlaceStage stage;
    char *request;
    struct curl_slist *headers;
    CURL *transfer;
    uint8_t *received; /* room for MAX_MODEL_BODY_BYTES */
    ModelResponse response;
} RequestPlace;

struct ModelClient {
    ModelAddress address;
    long timeout_ms;
    CURLM *multi;
    RequestPlace *places;
    uint32_t place_count;
    uv_thread_t thread;
    atomic_bool should_stop;
};

static bool copy_part(CURLU *url, CURLUPart part, unsigned flags, char *to, size_t capacity)
{
    char *text = NULL;
    bool fits =
        curl_url_get(url, part, &text, flags) == CURLUE_OK && (size_t)snprintf(to, capacity, "%s", text) < capacity;
    curl_free(text);
    return fits;
}

static bool is_loopback(const char *host)
{
    uint8_t bytes[4];
    return strcmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0 ||
           (inet_pton(AF_INET, host, bytes) == 1 && bytes[0] == LOOPBACK_NETWORK);
}

static bool complete_path(CURLU *url)
{
    char given[1024], path[sizeof given + sizeof "/v1" COMPLETIONS_PATH];
    if (!copy_part(url, CURLUPART_PATH, 0, given, sizeof given))
        return false;
    size_t length = strlen(given);
    while (length > 0 && given[length - 1] == '/')
        given[--length] = '\0';
    size_t tail = strlen(COMPLETIONS_PATH);
    bool is_whole = length >= tail && strcmp(given + length - tail, COMPLETIONS_PATH) == 0;
    snprintf(path, sizeof path, "%s%s", length > 0 ? given : "/v1", is_whole ? "" : COMPLETIONS_PATH);
    return curl_url_set(url, CURLUPART_PATH, path, 0) == CURLUE_OK;
}

static bool read_address(CURLU *url, const char *text, ModelAddress *address, Problem *problem)
{
    char scheme[8], host[256], port[8], user[256];
    if (curl_url_set(url, CURLUPART_URL, text, 0) != CURLUE_OK ||
        !copy_part(url, CURLUPART_SCHEME, 0, scheme, sizeof scheme) ||
        (strcmp(scheme, "http") != 0 && strcmp(scheme, "https") != 0) ||
        !copy_part(url, CURLUPART_HOST, 0, host, sizeof host) ||
        !copy_part(url, CURLUPART_PORT, CURLU_DEFAULT_PORT, port, sizeof port) || !complete_path(url) ||
        !copy_part(url, CURLUPART_URL, 0, address->url, sizeof address->url))
        return problem_set(problem, "--model-url is not an http or https URL; write it like http://127.0.0.1:8080/v1");
    if (copy_part(url, CURLUPART_USER, 0, user, sizeof user))
        return problem_set(problem, "--model-url has a name or a password, which other users of this machine could "
                                    "see; take them out, and give --model-key-file");
    snprintf(address->origin, sizeof address->origin, "%s://%s:%s", scheme, host, port);
    address->is_loopback = is_loopback(host);
    address->is_encrypted = strcmp(scheme, "https") == 0;
    return true;
}

bool model_address_parse(const char *text, ModelAddress *address, Problem *problem)
{
    CURLU *url = curl_url();
    assert(url);
    bool is_read = read_address(url, text, address, problem);
    curl_url_cleanup(url);
    return is_read;
}

static size_t on_data(const char *data, size_t size, size_t count, void *context)
{
    RequestPlace *place = context;
    Bytes *body = &place->response.body;
    size *= count;
    if (size > MAX_MODEL_BODY_BYTES - body->size) {
        place->response.result = MODEL_SENT_TOO_MUCH;
        return 0;
    }
    memcpy(place->received + body->size, data, size);
    body->size += size;
    return size;
}

/* By libcurl's defaults, no redirect is followed, nothing is decompressed, and certificates are checked. */
static void start(ModelClient *client, RequestPlace *place)
{
    CURL *transfer = curl_easy_init();
    assert(transfer);
    curl_easy_setopt(transfer, CURLOPT_URL, client->address.url);
    curl_easy_setopt(transfer, CURLOPT_POSTFIELDS, place->request);
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, place->headers);
    curl_easy_setopt(transfer, CURLOPT_USERAGENT, "npcd/" NPCD_VERSION);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, client->timeout_ms);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(transfer, CURLOPT_WRITEDATA, place);
    curl_easy_setopt(transfer, CURLOPT_PRIVATE, place);
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    if (client->address.is_loopback)
        curl_easy_setopt(transfer, CURLOPT_PROXY, "");
#if LIBCURL_VERSION_NUM >= 0x075700
    /* Otherwise, to give up on a request is to wait for its name to be resolved. */
    curl_easy_setopt(transfer, CURLOPT_QUICK_EXIT, 1L);
#endif
    place->transfer = transfer;
    place->response = (ModelResponse){.body = {place->received, 0}};
    atomic_store(&place->stage, PLACE_IN_FLIGHT);
    curl_multi_add_handle(client->multi, transfer);
}

static void clear(ModelClient *client, RequestPlace *place)
{
    if (place->transfer) {
        curl_multi_remove_handle(client->multi, place->transfer);
        curl_easy_cleanup(place->transfer);
    }
    curl_slist_free_all(place->headers);
    free(place->request);
    place->transfer = NULL;
    place->headers = NULL;
    place->request = NULL;
}

static void finish(ModelClient *client, CURL *transfer, CURLcode code)
{
    char *context = NULL;
    curl_off_t retry_after_s = 0;
    curl_easy_getinfo(transfer, CURLINFO_PRIVATE, &context);
    RequestPlace *place = (void *)context;
    ModelResponse *response = &place->response;
    curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &response->status);
    curl_easy_getinfo(transfer, CURLINFO_RETRY_AFTER, &retry_after_s);
    response->retry_after_s = retry_after_s;
    response->failure = curl_easy_strerror(code);
    if (code != CURLE_OK && response->result != MODEL_SENT_TOO_MUCH)
        response->result = code == CURLE_OPERATION_TIMEDOUT ? MODEL_TIMED_OUT : MODEL_NOT_REACHED;
    clear(client, place);
    atomic_store(&place->stage, PLACE_DONE);
}

static void serve(void *argument)
{
    ModelClient *client = argument;
    while (!atomic_load(&client->should_stop)) {
        for (RequestPlace *place = client->places; place < client->places + client->place_count; place++) {
            if (atomic_load(&place->stage) == PLACE_POSTED)
                start(client, place);
        }
        int count;
        curl_multi_perform(client->multi, &count);
        for (const CURLMsg *it; (it = curl_multi_info_read(client->multi, &count));) {
            if (it->msg == CURLMSG_DONE)
                finish(client, it->easy_handle, it->data.result);
        }
        curl_multi_poll(client->multi, NULL, 0, IDLE_POLL_MS, NULL);
    }
}

ModelClient *model_client_create(const ModelAddress *address, uint32_t places, float timeout_s)
{
    CURLcode code = curl_global_init(CURL_GLOBAL_DEFAULT);
    ModelClient *client = memory_alloc(1, sizeof *client);
    client->address = *address;
    client->timeout_ms = (long)(timeout_s * 1000.0f);
    client->multi = curl_multi_init();
    assert(code == CURLE_OK && client->multi);
    curl_multi_setopt(client->multi, CURLMOPT_MAXCONNECTS, (long)places);
    client->places = memory_alloc(places, sizeof *client->places);
    client->place_count = places;
    for (uint32_t i = 0; i < places; i++)
        client->places[i].received = memory_alloc(MAX_MODEL_BODY_BYTES, 1);
    int failed = uv_thread_create(&client->thread, serve, client);
    assert(!failed);
    return client;
}

/* There is no curl_global_cleanup, since a thread that was left to resolve a name may still be running. */
void model_client_destroy(ModelClient *client)
{
    if (!client)
        return;
    atomic_store(&client->should_stop, true);
    curl_multi_wakeup(client->multi);
    uv_thread_join(&client->thread);
    for (uint32_t i = 0; i < client->place_count; i++) {
        clear(client, &client->places[i]);
        free(client->places[i].received);
    }
    curl_multi_cleanup(client->multi);
    free(client->places);
    free(client);
}

void model_client_post(ModelClient *client, uint32_t place, char *body, const char *key)
{
    RequestPlace *at = &client->places[place];
    assert(atomic_load(&at->stage) == PLACE_FREE);
    at->request = body;
    at->headers = curl_slist_append(NULL, "Content-Type: application/json");
    at->headers = curl_slist_append(at->headers, "Expect:"); /* which would cost a round trip */
    char *authorization = NULL;
    if (key[0] && asprintf(&authorization, "Authorization: Bearer %s", key) > 0) {
        at->headers = curl_slist_append(at->headers, authorization);
        free(authorization);
    }
    atomic_store(&at->stage, PLACE_POSTED);
    curl_multi_wakeup(client->multi);
}

bool model_client_take(ModelClient *client, uint32_t place, ModelResponse *response)
{
    RequestPlace *at = &client->places[place];
    if (atomic_load(&at->stage) != PLACE_DONE)
        return false;
    *response = at->response;
    atomic_store(&at->stage, PLACE_FREE);
    return true;
}
