#include "server/host/talk_desk.h"

#include "server/host/credentials.h"
#include "server/host/log.h"
#include "server/host/model_answer.h"
#include "server/host/monotonic.h"
#include "server/sim/game_link.h"
#include "server/sim/json_values.h"
#include "server/sim/talk_prompt.h"
#include "server/sim/talk_report.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

/* A rate may be used up this far ahead. */
#define BURST_S 15.0
#define USUAL_RETRY_AFTER_S 1.0
#define LONGEST_RETRY_AFTER_S 3600.0
#define WARNS_EVERY_S 10.0
#define UNDECIDED TALK_OUTCOME_COUNT

enum { USUAL_MAX_TOKENS = 256 };

static const Field FIELDS[] = {
    {"model_url", FIELD_TEXT, offsetof(ModelOptions, url), NULL, 0, 0,
     "of an OpenAI-compatible API, such as http://127.0.0.1:8080/v1; with none, no model is used",
     .placeholder = "URL"},
    {"model_name", FIELD_TEXT, offsetof(ModelOptions, name), NULL, 0, 0,
     "the model to ask for; an endpoint that has only one may do without", .placeholder = "NAME"},
    {"model_key_file", FIELD_TEXT, offsetof(ModelOptions, key_file), NULL, 0, 0,
     "has the endpoint's API key; or set " MODEL_KEY_VARIABLE, .placeholder = "FILE"},
    {"model_deadline", FIELD_DURATION, offsetof(ModelOptions, deadline_s), "1s", 0.05, 120,
     "how long an NPC waits for a reply before it gives the fallback"},
    {"model_player_rpm", FIELD_COUNT, offsetof(ModelOptions, player_rpm), "12", 1, 1000000,
     "requests a minute for each player"},
    {"model_total_rpm", FIELD_COUNT, offsetof(ModelOptions, total_rpm), "300", 1, 1000000,
     "requests a minute for all of them"},
    {"model_max_in_flight", FIELD_COUNT, offsetof(ModelOptions, max_in_flight), "16", 1, 256, "requests at a time"},
    {"model_options", FIELD_TEXT, offsetof(ModelOptions, extras), NULL, 0, 0,
     "more members for each request, such as {\"temperature\": 0.7}; null takes one out", .placeholder = "JSON"},
};
const Fields MODEL_FIELDS = FIELDS_OF(FIELDS);

/* Who a player is, for their rate. Slots and seats pass to newcomers, so a seat serves only if nothing else does. */
typedef struct {
    enum { PAYER_SEAT, PAYER_TOKEN, PAYER_MIRRORED } kind;
    uint64_t number; /* of the seat, or the game's id */
    char name[MAX_PLAYER_ID_BYTES + 1];
} Payer;

/* One that is paid off is free for another. */
typedef struct {
    Payer payer;
    double paid_s;
} Debt;

/* Beside a place of the client. */
typedef struct {
    enum { ERRAND_NONE, ERRAND_PLANNED, ERRAND_SENT } stage;
    uint32_t player;
    Tick said_at;
    uint32_t debt; /* while it is planned */
    double sent_s;
} Errand;

struct TalkDesk {
    ModelOptions options;
    ModelAddress address;
    TokenSecret key;
    json_t *extras;
    ModelClient *client; /* NULL if there is no URL */

    Errand *errands;
    ModelAnswer *answers; /* beside them */
    uint32_t errand_count;
    ARRAY_OF(Input) inputs;

    /* Each request puts its player, and everyone, in debt until a time. */
    ARRAY_OF(Debt) debts;
    double total_paid_s;
    double retry_at_s;
    double quiet_until_s[TALK_OUTCOME_COUNT]; /* in the log */

    uint64_t requests, responses;
    double response_s; /* all of theirs together */
};

static bool read_extras(TalkDesk *desk, Problem *problem)
{
    static const char *const OWN[] = {"messages", "response_format", "stream"};
    desk->extras = json_pack("{so* si}", "model", desk->options.name ? json_of_text(desk->options.name) : NULL,
                             "max_tokens", USUAL_MAX_TOKENS);
    json_t *given = json_loads(desk->options.extras ? desk->options.extras : "{}", JSON_REJECT_DUPLICATES, NULL);
    bool is_read = json_is_object(given) ||
                   problem_set(problem, "--model-options is not a JSON object; write it like '{\"temperature\": 0.7}'");
    for (size_t i = 0; i < COUNT_OF(OWN); i++) {
        if (json_object_get(given, OWN[i]))
            is_read = problem_set(problem, "npcd sets '%s' itself; take it out of --model-options", OWN[i]);
    }
    for (void *it = json_object_iter(given); it; it = json_object_iter_next(given, it)) {
        if (json_is_null(json_object_iter_value(it)))
            json_object_del(desk->extras, json_object_iter_key(it));
        else
            json_object_set(desk->extras, json_object_iter_key(it), json_object_iter_value(it));
    }
    json_decref(given);
    return is_read;
}

TalkDesk *talk_desk_open(const ModelOptions *options, Problem *problem)
{
    TalkDesk *desk = memory_alloc(1, sizeof *desk);
    desk->options = *options;
    if (!options->url) {
        if (options->name || options->key_file)
            log_warning("no language model will be used; give --model-url");
        return desk;
    }
    if (!model_address_parse(options->url, &desk->address, problem) || !read_extras(desk, problem) ||
        !talk_desk_reread_key(desk, problem)) {
        talk_desk_destroy(desk);
        return NULL;
    }

    desk->client = model_client_create(&desk->address, options->max_in_flight, options->deadline_s);
    desk->errands = memory_alloc(options->max_in_flight, sizeof *desk->errands);
    desk->answers = memory_alloc(options->max_in_flight, sizeof *desk->answers);
    log_info("what players say to characters goes to the model at %s", desk->address.origin);
    if (desk->key.size > 0 && !desk->address.is_encrypted && !desk->address.is_loopback)
        log_warning("the model's key will travel in clear; give an https URL");
    return desk;
}

void talk_desk_destroy(TalkDesk *desk)
{
    if (!desk)
        return;
    model_client_destroy(desk->client);
    sodium_memzero(&desk->key, sizeof desk->key);
    json_decref(desk->extras);
    free(desk->errands);
    free(desk->answers);
    free(desk->inputs.items);
    free(desk->debts.items);
    free(desk);
}

bool talk_desk_reread_key(TalkDesk *desk, Problem *problem)
{
    return !desk->options.url || credentials_read_model_key(desk->options.key_file, &desk->key, problem);
}

static double cost_s(uint32_t rate)
{
    return 60.0 / rate;
}

static bool can_pay(double paid_s, uint32_t rate, double now)
{
    return paid_s <= now + fmax(BURST_S - cost_s(rate), 0.0);
}

static Payer payer_of(const Sim *sim, const Net *net, uint32_t player)
{
    if (player >= MIRRORED_PLAYERS) {
        EntityId id = entities_id(&sim->world->entities, player - MIRRORED_PLAYERS);
        return (Payer){PAYER_MIRRORED, alias_of(&sim->game_link->aliases.entities, id)};
    }
    PlayerReport report;
    if (!net_report_player(net, player, &report) || !report.id[0])
        return (Payer){PAYER_SEAT, player};
    Payer payer = {PAYER_TOKEN};
    snprintf(payer.name, sizeof payer.name, "%s", report.id);
    return payer;
}

static uint32_t open_debt(TalkDesk *desk, const Payer *payer, double now)
{
    uint32_t vacant = desk->debts.count;
    for (uint32_t i = 0; i < desk->debts.count; i++) {
        const Payer *other = &desk->debts.items[i].payer;
        if (other->kind == payer->kind && other->number == payer->number && strcmp(other->name, payer->name) == 0)
            return i;
        if (desk->debts.items[i].paid_s < now)
            vacant = i;
    }
    if (vacant == desk->debts.count)
        ARRAY_PUSH(&desk->debts, (Debt){0});
    desk->debts.items[vacant] = (Debt){*payer};
    return vacant;
}

static void forgive_seats_taken_anew(TalkDesk *desk, Inputs inputs)
{
    for (uint32_t i = 0; i < inputs.count; i++) {
        for (uint32_t j = 0; inputs.items[i].kind == INPUT_JOIN && j < desk->debts.count; j++) {
            Debt *debt = &desk->debts.items[j];
            if (debt->payer.kind == PAYER_SEAT && debt->payer.number == inputs.items[i].player)
                debt->paid_s = 0.0;
        }
    }
}

static TalkOutcome plan(TalkDesk *desk, uint32_t player, const Payer *payer, Tick tick, double now)
{
    const ModelOptions *options = &desk->options;
    uint32_t debt = open_debt(desk, payer, now);
    double *paid_s = &desk->debts.items[debt].paid_s;
    if (!can_pay(*paid_s, options->player_rpm, now))
        return TALK_PLAYER_LIMIT;
    if (!can_pay(desk->total_paid_s, options->total_rpm, now))
        return TALK_TOTAL_LIMIT;
    if (now < desk->retry_at_s)
        return TALK_THROTTLED;
    if (desk->errand_count == options->max_in_flight)
        return TALK_TOO_MANY_AT_ONCE;

    *paid_s = fmax(*paid_s, now) + cost_s(options->player_rpm);
    desk->total_paid_s = fmax(desk->total_paid_s, now) + cost_s(options->total_rpm);
    Errand *errand = desk->errands;
    while (errand->stage != ERRAND_NONE)
        errand++;
    *errand = (Errand){ERRAND_PLANNED, player, tick, debt};
    desk->errand_count++;
    return TALK_WAITING;
}

static void end_errand(TalkDesk *desk, Errand *errand)
{
    errand->stage = ERRAND_NONE;
    desk->errand_count--;
}

static uint32_t find_conversation(const Sim *sim, const Errand *errand)
{
    uint32_t row = talks_find_waiting(sim, errand->player);
    return row != NO_CONVERSATION && sim->talks->conversations.said_at[row] == errand->said_at ? row : NO_CONVERSATION;
}

static void note_response(TalkDesk *desk, const Errand *errand, const ModelResponse *response,
                          const ModelAnswer *answer)
{
    double now = monotonic_s();
    if (response->result == MODEL_RESPONDED) {
        desk->responses++;
        desk->response_s += now - errand->sent_s;
    }
    if (response->status == 429 || (response->status == 503 && response->retry_after_s > 0)) {
        double wait_s = fmin(fmax((double)response->retry_after_s, USUAL_RETRY_AFTER_S), LONGEST_RETRY_AFTER_S);
        desk->retry_at_s = fmax(desk->retry_at_s, now + wait_s);
    }
    if (answer->outcome == TALK_ANSWERED || now < desk->quiet_until_s[answer->outcome])
        return;
    desk->quiet_until_s[answer->outcome] = now + WARNS_EVERY_S;
    log_warning("no reply from the model at %s (%s): %s%s%s", desk->address.origin, TALK_OUTCOME_NAMES[answer->outcome],
                answer->outcome == TALK_LATE ? "use a faster one, or raise --model-deadline" : answer->text,
                answer->complaint.bytes[0] ? "; it says: " : "", answer->complaint.bytes);
}

static void collect(TalkDesk *desk, const Sim *sim)
{
    for (uint32_t place = 0; place < desk->options.max_in_flight; place++) {
        Errand *errand = &desk->errands[place];
        ModelAnswer *answer = &desk->answers[place];
        ModelResponse response;
        if (errand->stage != ERRAND_SENT || !model_client_take(desk->client, place, &response))
            continue;
        model_answer_read(&response, (const char *)desk->key.bytes, answer);
        note_response(desk, errand, &response, answer);
        Input reply = {INPUT_REPLY, errand->player,
                       .talk = {answer->text, answer->outcome, .said_at = errand->said_at}};
        if (find_conversation(sim, errand) != NO_CONVERSATION)
            ARRAY_PUSH(&desk->inputs, reply);
        end_errand(desk, errand);
    }
}

static bool has_talk(Inputs inputs)
{
    for (uint32_t i = 0; i < inputs.count; i++) {
        if (inputs.items[i].kind == INPUT_TALK)
            return true;
    }
    return false;
}

/* One errand serves all of a player's talk in a tick, since the simulation lets only one of them wait. */
static void decide(TalkDesk *desk, const Sim *sim, const Net *net, uint32_t player, double now)
{
    Payer payer = payer_of(sim, net, player);
    TalkOutcome outcome = plan(desk, player, &payer, world_tick(sim->world), now);
    for (Input *input = desk->inputs.items; input < desk->inputs.items + desk->inputs.count; input++) {
        if (input->kind == INPUT_TALK && input->player == player) {
            input->talk.outcome = outcome;
            input->talk.wait_s = desk->options.deadline_s;
        }
    }
}

static bool is_undecided(const Input *input)
{
    return input->kind == INPUT_TALK && input->talk.outcome == UNDECIDED;
}

/* Talk that would be refused as things stand gets only what is left. An earlier input may yet make it good. */
static void decide_all(TalkDesk *desk, const Sim *sim, const Net *net)
{
    double now = monotonic_s();
    const Input *end = desk->inputs.items + desk->inputs.count;
    for (const Input *input = desk->inputs.items; input < end; input++) {
        if (is_undecided(input) && talks_judge(sim, input->player, input->entity, input->talk.text) == REFUSED_NOT)
            decide(desk, sim, net, input->player, now);
    }
    for (const Input *input = desk->inputs.items; input < end; input++) {
        if (is_undecided(input))
            decide(desk, sim, net, input->player, now);
    }
}

Inputs talk_desk_add_to(TalkDesk *desk, const Sim *sim, const Net *net, Inputs inputs)
{
    if (!desk->client)
        return inputs;
    forgive_seats_taken_anew(desk, inputs);
    if (desk->errand_count == 0 && !has_talk(inputs))
        return inputs;

    desk->inputs.count = 0;
    collect(desk, sim);
    for (uint32_t i = 0; i < inputs.count; i++) {
        Input input = inputs.items[i];
        if (input.kind == INPUT_TALK)
            input.talk.outcome = UNDECIDED;
        ARRAY_PUSH(&desk->inputs, input);
    }
    if (has_talk(inputs))
        decide_all(desk, sim, net);
    return (Inputs){desk->inputs.items, desk->inputs.count};
}

void talk_desk_ask(TalkDesk *desk, const Sim *sim)
{
    for (uint32_t place = 0; desk->errand_count > 0 && place < desk->options.max_in_flight; place++) {
        Errand *errand = &desk->errands[place];
        if (errand->stage != ERRAND_PLANNED)
            continue;
        uint32_t row = find_conversation(sim, errand);
        json_t *request = row != NO_CONVERSATION ? talk_prompt(sim, row) : NULL;
        if (!request) {
            /* The simulation refused the talk, which therefore costs nothing. */
            desk->debts.items[errand->debt].paid_s -= cost_s(desk->options.player_rpm);
            desk->total_paid_s -= cost_s(desk->options.total_rpm);
            end_errand(desk, errand);
            continue;
        }
        json_object_update(request, desk->extras);
        model_client_post(desk->client, place, json_dumps(request, JSON_COMPACT | JSON_REAL_PRECISION(15)),
                          (const char *)desk->key.bytes);
        json_decref(request);
        errand->stage = ERRAND_SENT;
        errand->sent_s = monotonic_s();
        desk->requests++;
    }
}

ModelStats talk_desk_stats(const TalkDesk *desk)
{
    return (ModelStats){desk->requests, desk->errand_count, desk->responses, (uint64_t)(desk->response_s * 1e9)};
}

json_t *talk_desk_describe(const TalkDesk *desk, const Sim *sim)
{
    json_t *model = json_null();
    if (desk && desk->client) {
        double mean_s = desk->responses > 0 ? desk->response_s / (double)desk->responses : (double)NAN;
        model = json_pack("{sI si so so}", "requests", (json_int_t)desk->requests, "in_flight", desk->errand_count,
                          "mean_response_ms", json_of_real(1000.0 * mean_s), "retry_in_s",
                          json_of_real(fmax(desk->retry_at_s - monotonic_s(), 0.0)));
    }
    return json_pack("{so so}", "outcomes", talk_report_outcomes(sim), "model", model);
}
