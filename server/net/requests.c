/*
 * Players' commands and talk, from their reliable messages to the simulation's inputs.
 *
 * The simulation is given one from each player in a tick. Each is recorded, and may run a script or cost a call to a
 * model, so one that comes faster than the rate is not kept for later but refused.
 */
#include "server/net/internal.h"
#include "world/core/utf8.h"

#include <stdio.h>
#include <string.h>

static void refuse(Net *net, uint32_t number, Refusal reason)
{
    const Published *published = net->published;
    net->stats.requests_refused++;
    net->players[number].link.requests.refusal = (NpcdEvent){
        .tick = published->tick + 1,
        .kind = NPCD_REFUSAL,
        .name = published->names[NPCD_REFUSAL_NAMES].numbers[reason],
        .actor = published_id(published->players[number].avatar),
    };
}

static bool is_text(const char *text, size_t most_bytes)
{
    size_t length = strlen(text);
    return length <= most_bytes && utf8_is_valid(text, length);
}

/* Each request puts the player in debt for a while, and a queue's worth of debt is allowed. */
static bool take_turn(const Net *net, RequestQueue *queue)
{
    double now_s = (double)net->published->tick / net->content->settings.tick_rate;
    double interval_s = (double)net->speed / NPCD_REQUESTS_PER_S;
    double paid_s = (queue->paid_s > now_s ? queue->paid_s : now_s) + interval_s;
    if (queue->count == NPCD_MAX_WAITING_REQUESTS || paid_s > now_s + (NPCD_MAX_WAITING_REQUESTS + 0.5) * interval_s)
        return false;
    queue->paid_s = paid_s;
    return true;
}

void net_receive_request(Net *net, uint32_t number, InputKind kind, const PlayerCommand *given)
{
    RequestQueue *queue = &net->players[number].link.requests;
    bool has_its_words = kind == INPUT_TALK ? given->text[0] : given->name[0];
    if (!has_its_words || !is_text(given->name, NPCD_MAX_LABEL_BYTES) || !is_text(given->text, NPCD_MAX_TEXT_BYTES) ||
        !vec3_is_finite(given->point) || !isfinite(given->amount)) {
        refuse(net, number, REFUSED_MALFORMED);
        return;
    }
    if (!take_turn(net, queue)) {
        refuse(net, number, REFUSED_TOO_SOON);
        return;
    }

    WaitingRequest *request = &queue->items[(queue->first + queue->count++) % NPCD_MAX_WAITING_REQUESTS];
    snprintf(request->name, sizeof request->name, "%s", given->name);
    snprintf(request->text, sizeof request->text, "%s", given->text);
    request->kind = kind;
    request->command = (PlayerCommand){request->name, request->text, given->target, given->point, given->amount};
}

void net_receive_command(Net *net, uint32_t number, const Npcd__Command *message)
{
    PlayerCommand command = {message->name,
                             message->text,
                             {message->target_slot, message->target_generation},
                             {message->x, message->y, message->z},
                             message->amount};
    net_receive_request(net, number, INPUT_COMMAND, &command);
}

void net_receive_talk(Net *net, uint32_t number, const Npcd__Talk *message)
{
    PlayerCommand talk = {"", message->text, {message->target_slot, message->target_generation}};
    net_receive_request(net, number, INPUT_TALK, &talk);
}

uint32_t net_take_request(Net *net, uint32_t number, Input *input)
{
    RequestQueue *queue = &net->players[number].link.requests;
    if (queue->count == 0)
        return 0;
    const WaitingRequest *request = &queue->items[queue->first];
    queue->first = (queue->first + 1) % NPCD_MAX_WAITING_REQUESTS;
    queue->count--;
    net->stats.requests++;
    if (request->kind == INPUT_TALK)
        *input = (Input){INPUT_TALK, number, .entity = request->command.target, .talk = {request->text, TALK_NO_MODEL}};
    else
        *input = (Input){INPUT_COMMAND, number, .command = &request->command};
    return 1;
}
