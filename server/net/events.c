/*
 * Tells each player of the tick's events in their view, and of any that their avatar had a part in.
 *
 * Events wait only for a snapshot that is about to go, as a datagram costs far more than its bytes. Of more than a tick
 * or the budget has room for, the most important are sent; a client that is behind with its reliable messages gets
 * none. Either way it is told later how many it missed.
 */
#include "server/net/internal.h"

#include <string.h>

enum {
    EVENTS_PER_MESSAGE = 24, /* so that it fits one datagram */
    USUAL_EVENT_BYTES = 32,
    MOST_EVENT_BYTES = 48, /* without its words */
    MOST_BYTES_AROUND_WORDS = 8,
    LONGEST_WAIT_MS = 70,
    MS_PER_S = 1000,
};

typedef enum { RANK_OWN, RANK_DEATH, RANK_OTHER, RANK_NOISE, RANK_UNTOLD } Rank;

/* How many seconds' credit each must leave, so that a din does not use up what the next blow will need. */
static const float RESERVES_S[RANK_UNTOLD] = {
    [RANK_OWN] = -1.0f, [RANK_DEATH] = -0.5f, [RANK_OTHER] = 0.0f, [RANK_NOISE] = 0.2f};

/* With those of the ranks above it. */
static uint32_t count_affordable(const Pace *pace, Rank rank)
{
    float bytes = pace->credit_bytes[TRAFFIC_EVENTS] - RESERVES_S[rank] * pace_share_bytes(pace, TRAFFIC_EVENTS);
    return (uint32_t)clamp_f32(bytes / USUAL_EVENT_BYTES, 0.0f, MAX_EVENTS_PER_TICK);
}

static bool is_avatar(const Player *player, NpcdId id)
{
    return id.generation != 0 && entity_id_equal((EntityId){id.slot, id.generation}, player->link.eye.avatar);
}

static Rank rank_for(const Player *player, const NpcdEvent *event)
{
    if (is_avatar(player, event->actor) || is_avatar(player, event->subject))
        return RANK_OWN;
    Vec3 position = {event->position[0], event->position[1], event->position[2]};
    if (vec3_distance_sq(position, player->link.eye.position) > square(player->view.range_m))
        return RANK_UNTOLD;
    if (event->kind == NPCD_NOISE)
        return RANK_NOISE;
    return event->kind == NPCD_DEATH ? RANK_DEATH : RANK_OTHER;
}

void net_choose_events(const Published *published, uint32_t number, Player *player)
{
    const PublishedEvents *events = &published->events;
    uint32_t quotas[RANK_UNTOLD + 1] = {0};
    for (uint32_t i = 0; i < events->count; i++)
        quotas[rank_for(player, &events->items[i])]++;

    ChosenEvents *chosen = &player->link.events;
    const NpcdEvent *refusal = &published->players[number].refusal;
    chosen->count = 0;
    if (refusal->tick == published->tick)
        chosen->items[chosen->count++] = refusal;
    if (player->link.requests.refusal.tick == published->tick)
        chosen->items[chosen->count++] = &player->link.requests.refusal;
    chosen->wanted = chosen->count + events->count - quotas[RANK_UNTOLD];
    quotas[RANK_UNTOLD] = 0;
    uint32_t total = chosen->count;
    for (Rank rank = 0; rank < RANK_UNTOLD; rank++) {
        quotas[rank] = min_u32(quotas[rank], max_u32(count_affordable(&player->link.pace, rank), total) - total);
        total += quotas[rank];
    }

    for (uint32_t i = 0; chosen->count < total; i++) {
        uint32_t *quota = &quotas[rank_for(player, &events->items[i])];
        if (*quota > 0) {
            (*quota)--;
            chosen->items[chosen->count++] = &events->items[i];
        }
    }
}

static void describe(Npcd__Event *message, const NpcdEvent *event, EventWords words)
{
    npcd__event__init(message);
    message->label = (char *)words.label;
    message->text = (char *)words.text;
    message->kind = event->kind;
    message->name = event->name;
    message->actor_slot = event->actor.slot;
    message->actor_generation = event->actor.generation;
    message->subject_slot = event->subject.slot;
    message->subject_generation = event->subject.generation;
    message->x = event->position[0];
    message->y = event->position[1];
    message->z = event->position[2];
    message->amount = event->amount;
}

void net_send_held_events(Net *net, Player *player)
{
    HeldEvents *held = &player->link.held_events;
    size_t begin = 0;
    for (uint32_t i = 0; i < held->count; begin = held->ends[i++])
        net_transmit(net, player->peer, TRAFFIC_EVENTS, (Bytes){&held->bytes[begin], held->ends[i] - begin});
    held->count = 0;
}

/* False if there is no room. */
static bool hold(HeldEvents *held, const Npcd__ServerMessage *message)
{
    size_t begin = held->count > 0 ? held->ends[held->count - 1] : 0;
    size_t size = held->count < COUNT_OF(held->ends)
                      ? npcd_pack(&message->base, &held->bytes[begin], sizeof held->bytes - begin)
                      : 0;
    if (size > 0)
        held->ends[held->count++] = (uint16_t)(begin + size);
    return size > 0;
}

static void send_batch(Net *net, Player *player, const NpcdEvent *const *items, uint32_t count)
{
    Npcd__Event batch[EVENTS_PER_MESSAGE];
    Npcd__Event *pointers[EVENTS_PER_MESSAGE];
    for (uint32_t i = 0; i < count; i++) {
        describe(&batch[i], items[i], published_words(net->published, items[i]));
        pointers[i] = &batch[i];
    }
    Npcd__Events events = NPCD__EVENTS__INIT;
    events.tick = net->published->tick;
    events.missed = player->link.events.missed;
    events.n_events = count;
    events.events = pointers;
    player->link.events.missed = 0;

    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_EVENTS;
    message.events = &events;
    if (hold(&player->link.held_events, &message))
        return;
    net_send_held_events(net, player);
    bool fits = hold(&player->link.held_events, &message);
    assert(fits);
}

/* How many of these fit one message, which is at least one. */
static uint32_t measure_batch(const Published *published, const NpcdEvent *const *items, uint32_t count)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        EventWords words = published_words(published, items[i]);
        size_t word_bytes = strlen(words.label) + strlen(words.text);
        bytes += MOST_EVENT_BYTES + (word_bytes > 0 ? word_bytes + MOST_BYTES_AROUND_WORDS : 0);
        if (bytes > (size_t)EVENTS_PER_MESSAGE * MOST_EVENT_BYTES)
            return i;
    }
    return count;
}

void net_send_events(Net *net, Player *player, bool is_behind)
{
    ChosenEvents *chosen = &player->link.events;
    uint32_t count = is_behind ? 0 : chosen->count;
    chosen->missed += chosen->wanted - count;
    net->stats.events += count;
    net->stats.events_dropped += chosen->wanted - count;

    for (uint32_t first = 0; first < count;) {
        uint32_t batch = measure_batch(net->published, &chosen->items[first], count - first);
        send_batch(net, player, &chosen->items[first], batch);
        first += batch;
    }
    if (!is_behind && chosen->missed > 0 && count_affordable(&player->link.pace, RANK_NOISE) > 0)
        send_batch(net, player, NULL, 0);

    Tick now = net->published->tick, due = player->link.snapshot_due;
    bool can_wait = player->packet_size == 0 && due > now &&
                    (due - now) * MS_PER_S <= (Tick)LONGEST_WAIT_MS * net->content->settings.tick_rate;
    if (!can_wait)
        net_send_held_events(net, player);
}
