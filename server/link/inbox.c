/* From a peer's bytes to its messages, and from those to inputs. */
#include "server/link/internal.h"
#include "server/sim/orders.h"
#include "world/core/utf8.h"

#include <string.h>

enum {
    INBOX_BYTES = 2 * (FRAME_SIZE_BYTES + LINK_MAX_MESSAGE_BYTES),
    MAX_HELLO_BYTES = 1024,

    /* What a message counts for against a tick's orders, beyond its own: one for each so many bytes, and a few. */
    BYTES_PER_ITEM = 256,
    ITEMS_PER_MESSAGE = 1,
    ITEMS_PER_TALK = 64,
    ITEMS_PER_SUBSCRIPTION = LINK_ITEMS_PER_TICK / 8,
};

uint8_t *link_room(LinkServer *link, uint32_t peer, size_t *size)
{
    Inbox *inbox = &link->peers[peer].inbox;
    if (!inbox->bytes)
        inbox->bytes = memory_alloc(INBOX_BYTES, 1);
    if (link->peers[peer].stage == LINK_PEER_CLOSING)
        inbox->begin = inbox->end;
    if (inbox->begin > 0) {
        memmove(inbox->bytes, inbox->bytes + inbox->begin, inbox->end - inbox->begin);
        inbox->end -= inbox->begin;
        inbox->begin = 0;
    }
    *size = INBOX_BYTES - inbox->end;
    return inbox->bytes + inbox->end;
}

void link_receive(LinkServer *link, uint32_t peer, size_t size)
{
    link->peers[peer].inbox.end += size;
    link->peers[peer].heard_s = link->now_s;
    link->stats.bytes_received += size;
}

void link_receive_end(LinkServer *link, uint32_t peer)
{
    link->peers[peer].inbox.has_ended = true;
}

/* 0 until it is known. */
static size_t next_size(const Inbox *inbox)
{
    size_t size = 0;
    for (size_t i = 0; i < FRAME_SIZE_BYTES && inbox->end - inbox->begin >= FRAME_SIZE_BYTES; i++)
        size = size << 8 | inbox->bytes[inbox->begin + i];
    return size;
}

bool inbox_has_message(const Inbox *inbox)
{
    return inbox->end - inbox->begin >= FRAME_SIZE_BYTES + next_size(inbox);
}

static void refuse(void *context, const LinkInput *input, uint32_t index, const Problem *problem)
{
    LinkPeer *peer = context;
    peer->link->stats.refusals++;
    if (peer->refusal_count == MAX_WAITING_REFUSALS) {
        peer->refusals_missed++;
        return;
    }

    const Npcd__Link__ToNpcd *message = input->message;
    Problem told = *problem;
    link_make_presentable(told.text);
    Npcd__Link__Refusal refusal = NPCD__LINK__REFUSAL__INIT;
    if (message->body_case == NPCD__LINK__TO_NPCD__BODY_ORDERS) {
        refusal.of = NPCD__LINK__REFUSAL__OF__ORDERS;
        refusal.sequence = message->orders->sequence;
    } else if (message->body_case == NPCD__LINK__TO_NPCD__BODY_INTENTS) {
        refusal.of = NPCD__LINK__REFUSAL__OF__INTENTS;
        refusal.sequence = message->intents->sequence;
    } else {
        refusal.of = NPCD__LINK__REFUSAL__OF__TALK;
        refusal.sequence = message->talk->sequence;
    }
    refusal.index = index;
    refusal.text = told.text;
    frame_add_to_update(&peer->refusals, offsetof(Npcd__Link__Update, refusals), &refusal.base);
    peer->refusal_count++;
}

static const LinkInput *keep_input(LinkPeer *peer, const Npcd__Link__ToNpcd *message, Bytes packed)
{
    LinkInput input = {LINK_MESSAGE, .message = message, .packed = packed, .refuse = refuse, .context = peer};
    return arena_copy(&peer->link->messages, &input, 1, sizeof input);
}

static void add_input(LinkPeer *peer, const Npcd__Link__ToNpcd *message, Bytes packed)
{
    ARRAY_PUSH(&peer->link->inputs, ((Input){INPUT_LINK, .link = keep_input(peer, message, packed)}));
}

/* It becomes the same input as a client's talk, so that the host can ask a model. */
static void add_talk(LinkPeer *peer, const Npcd__Link__ToNpcd *message, Bytes packed)
{
    const Sim *sim = peer->link->sim;
    const Npcd__Link__Talk *talk = message->talk;
    EntityId who = order_find(sim, talk->who);
    Input input = {INPUT_TALK, MIRRORED_PLAYERS + who.slot, .entity = order_find(sim, talk->to),
                   .talk = {talk->text, TALK_NO_MODEL}, .link = keep_input(peer, message, packed)};
    if (entity_id_is_nobody(who) || !sim->world->entities.is_mirrored[who.slot])
        refuse(peer, input.link, 0, &(Problem){"who is not mirrored"});
    else if (strlen(talk->text) > NPCD_MAX_TEXT_BYTES || !utf8_is_valid(talk->text, strlen(talk->text)))
        refuse(peer, input.link, 0, &(Problem){"text is too long, or is not UTF-8"});
    else
        ARRAY_PUSH(&peer->link->inputs, input);
}

static void begin_turn(LinkPeer *peer, LinkTurn turn)
{
    if (!peer->link->is_lock_step) {
        link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__NOT_ALLOWED,
                         "a live server keeps its own time; Reset and Step are for `npcd train`");
    } else if (turn.ticks > MAX_TURN_TICKS) {
        link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__BAD_MESSAGE, "a Step is of at most %d ticks",
                         MAX_TURN_TICKS);
    } else {
        peer->link->turn = turn;
        peer->link->has_turn = true;
    }
}

static bool is_only_for_the_game(const Npcd__Link__ToNpcd *message)
{
    return message->body_case == NPCD__LINK__TO_NPCD__BODY_ORDERS ||
           message->body_case == NPCD__LINK__TO_NPCD__BODY_SUBSCRIBE ||
           message->body_case == NPCD__LINK__TO_NPCD__BODY_TALK ||
           message->body_case == NPCD__LINK__TO_NPCD__BODY_FIND_PATH;
}

static bool changes_ids(const Sim *sim, const Npcd__Link__Orders *orders)
{
    for (size_t i = 0; i < orders->n_orders; i++) {
        const Npcd__Link__Order *order = orders->orders[i];
        if (order->body_case == NPCD__LINK__ORDER__BODY_SPAWN || order->body_case == NPCD__LINK__ORDER__BODY_REMOVE ||
            (order->body_case == NPCD__LINK__ORDER__BODY_MIRROR &&
             entity_id_is_nobody(aliases_find_entity(&sim->game_link->aliases, sim->world, order->mirror->game_id))))
            return true;
    }
    return false;
}

/* Those that the simulation would skip go no further, so that nothing here takes them for applied. */
static void add_orders(LinkPeer *peer, const Npcd__Link__ToNpcd *message, Bytes packed)
{
    LinkServer *link = peer->link;
    GameView *game = &link->game;
    const Npcd__Link__Orders *orders = message->orders;
    uint64_t latest = game->sequence_read != 0 ? game->sequence_read : link_applied(link);
    link->stats.orders += orders->n_orders;
    if (orders->sequence != 0 && orders->sequence <= latest) {
        Problem problem;
        problem_set(&problem,
                    "all of these orders were skipped, as sequence %llu is not above %llu; a game that counts afresh "
                    "must give a new epoch in its Hello",
                    (unsigned long long)orders->sequence, (unsigned long long)latest);
        refuse(peer, &(LinkInput){LINK_MESSAGE, .message = message}, 0, &problem);
        link->stats.orders_skipped += orders->n_orders;
        return;
    }

    if (orders->sequence != 0)
        game->sequence_read = orders->sequence;
    add_input(peer, message, packed);
    link_note_answers(link, orders);
    game->has_new_ids |= changes_ids(link->sim, orders);
}

/* Returns how many orders it counts for. */
static size_t serve(LinkPeer *peer, const Npcd__Link__ToNpcd *message, Bytes packed)
{
    LinkServer *link = peer->link;
    switch (message->body_case) {
    case NPCD__LINK__TO_NPCD__BODY_PING:
        break;
    case NPCD__LINK__TO_NPCD__BODY_ORDERS:
        add_orders(peer, message, packed);
        return message->orders->n_orders;
    case NPCD__LINK__TO_NPCD__BODY_INTENTS:
        add_input(peer, message, packed);
        link->stats.intents += message->intents->n_intents;
        return message->intents->n_intents;
    case NPCD__LINK__TO_NPCD__BODY_TALK:
        add_talk(peer, message, packed);
        return ITEMS_PER_TALK;
    case NPCD__LINK__TO_NPCD__BODY_SUBSCRIBE:
        link_subscribe(peer, message->subscribe);
        return ITEMS_PER_SUBSCRIPTION;
    case NPCD__LINK__TO_NPCD__BODY_FIND_PATH:
        link_ask_for_path(&link->game, message->find_path);
        break;
    case NPCD__LINK__TO_NPCD__BODY_OBSERVE:
        link_observe(peer, message->observe);
        break;
    case NPCD__LINK__TO_NPCD__BODY_RESET:
        begin_turn(peer, (LinkTurn){.resets = true, .seed = message->reset->seed});
        break;
    case NPCD__LINK__TO_NPCD__BODY_STEP:
        begin_turn(peer, (LinkTurn){.ticks = max_u32(message->step->ticks, 1)});
        break;
    default:
        link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__BAD_MESSAGE,
                         "that message is empty, a second Hello, or of a kind that only a newer npcd knows");
    }
    return 0;
}

static bool must_wait(const LinkPeer *peer, const Npcd__Link__ToNpcd *message, bool is_held)
{
    const GameView *game = &peer->link->game;
    if (message->body_case == NPCD__LINK__TO_NPCD__BODY_FIND_PATH)
        return game->paths_asked - game->paths_answered == MAX_WAITING_PATHS;

    /* Its ids are looked up as it is read, so it must not overtake an order that gives one. */
    if (message->body_case == NPCD__LINK__TO_NPCD__BODY_TALK)
        return is_held || game->has_new_ids;
    return is_held && (message->body_case == NPCD__LINK__TO_NPCD__BODY_ORDERS ||
                       message->body_case == NPCD__LINK__TO_NPCD__BODY_INTENTS ||
                       message->body_case == NPCD__LINK__TO_NPCD__BODY_RESET ||
                       message->body_case == NPCD__LINK__TO_NPCD__BODY_STEP);
}

/* False if reading must stop. */
static bool read_one(LinkPeer *peer, bool is_held, size_t *items)
{
    Inbox *inbox = &peer->inbox;
    Bytes packed = {inbox->bytes + inbox->begin + FRAME_SIZE_BYTES, next_size(inbox)};
    const Npcd__Link__ToNpcd *message = link_message_unpack(packed, &peer->link->messages);
    if (!message)
        return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__BAD_MESSAGE,
                                "that is not a ToNpcd message, or has too many parts");
    if (peer->stage == LINK_PEER_GREETING && message->body_case != NPCD__LINK__TO_NPCD__BODY_HELLO)
        return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__BAD_MESSAGE, "the first message must be a Hello");
    if (!peer->is_game && is_only_for_the_game(message))
        return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__NOT_ALLOWED,
                                "a controller may only observe and give intents");
    if (must_wait(peer, message, is_held))
        return false;

    inbox->begin += FRAME_SIZE_BYTES + packed.size;
    *items += ITEMS_PER_MESSAGE + packed.size / BYTES_PER_ITEM;
    if (peer->stage == LINK_PEER_GREETING)
        link_receive_hello(peer, message->hello);
    else
        *items += serve(peer, message, packed);
    return true;
}

/* A trainer that does not read its replies is given no more turns. */
static bool may_read(const LinkPeer *peer)
{
    const LinkServer *link = peer->link;
    if (peer->stage != LINK_PEER_OPEN)
        return peer->stage == LINK_PEER_GREETING;
    return !link->has_turn && !(link->is_lock_step && link_is_behind(peer));
}

void link_read(LinkPeer *peer, bool is_held)
{
    const Inbox *inbox = &peer->inbox;
    size_t items = 0;
    while (may_read(peer) && items < LINK_ITEMS_PER_TICK) {
        size_t limit = peer->stage == LINK_PEER_GREETING ? MAX_HELLO_BYTES : LINK_MAX_MESSAGE_BYTES;
        if (next_size(inbox) > limit) {
            link_say_goodbye(
                peer, NPCD__LINK__GOODBYE__REASON__BAD_MESSAGE,
                "a message of %zu bytes is over the limit of %zu; is its size most significant byte first?",
                next_size(inbox), limit);
        } else if (!inbox_has_message(inbox) && inbox->has_ended && items == 0) {
            link_note(peer, "has gone", "");
            link_close(peer);
        } else if (!inbox_has_message(inbox) || !read_one(peer, is_held, &items)) {
            return;
        }
    }
}
