/* Tells a client of its own avatar, and of the world's keys. Each is sent whole, reliably, when it has changed. */
#include "server/net/internal.h"

static void describe(Npcd__Stack *message, const NpcdStack *stack)
{
    npcd__stack__init(message);
    message->item = stack->item;
    message->count = stack->count;
    message->loaded = stack->loaded;
    message->magazine = stack->magazine;
    message->range = stack->range;
}

void net_send_avatar(Net *net, uint32_t number, Tick since)
{
    const PublishedPlayer *published = &net->published->players[number];
    if (published->changed < since)
        return;

    Npcd__Stack stacks[NPCD_MAX_STACKS];
    Npcd__Stack *pointers[NPCD_MAX_STACKS];
    for (uint32_t i = 0; i < published->stack_count; i++) {
        describe(&stacks[i], &published->stacks[i]);
        pointers[i] = &stacks[i];
    }
    Npcd__Avatar avatar = NPCD__AVATAR__INIT;
    avatar.slot = published->avatar.slot;
    avatar.generation = published->avatar.generation;
    avatar.n_stacks = published->stack_count;
    avatar.stacks = pointers;
    avatar.n_speeds = NPCD_GAIT_COUNT;
    avatar.speeds = (float *)published->body.speed_m_s;
    avatar.acceleration = published->body.acceleration_m_s2;
    avatar.radius = published->body.radius_m;

    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_AVATAR;
    message.avatar = &avatar;
    net_send_reliably(net, net->players[number].peer, &message);
}

void net_send_world_keys(Net *net, uint32_t peer, Tick since)
{
    const Published *published = net->published;
    if (published->world_keys_changed < since)
        return;

    Npcd__WorldKeys keys = NPCD__WORLD_KEYS__INIT;
    keys.n_values = published->world_keys.count;
    keys.values = (uint32_t *)published->world_keys.values;
    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_WORLD_KEYS;
    message.world_keys = &keys;
    net_send_reliably(net, peer, &message);
}
