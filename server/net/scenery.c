/* Tells clients of doors and obstacles. There are few and they change seldom, so everyone hears of all, reliably. */
#include "server/net/internal.h"

/* So that a message fits one datagram. */
enum { FIXTURES_PER_MESSAGE = 8 };

static void describe(Npcd__Fixture *message, const NpcdFixture *fixture, uint32_t number)
{
    npcd__fixture__init(message);
    message->number = number;
    message->state = fixture->state;
    message->name = (char *)fixture->name;
    message->n_at = COUNT_OF(fixture->base);
    message->at = (float *)fixture->base;
    message->n_size = COUNT_OF(fixture->size);
    message->size = (float *)fixture->size;
    message->yaw = fixture->yaw;
    message->radius = fixture->radius;
}

static void send_batch(Net *net, uint32_t peer, NpcdFixtureKind kind, Npcd__Fixture **fixtures, size_t count)
{
    Npcd__Scenery scenery = NPCD__SCENERY__INIT;
    scenery.tick = net->published->tick;
    if (kind == NPCD_DOORS) {
        scenery.n_doors = count;
        scenery.doors = fixtures;
    } else {
        scenery.n_obstacles = count;
        scenery.obstacles = fixtures;
    }
    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_SCENERY;
    message.scenery = &scenery;
    net_send_reliably(net, peer, &message);
}

void net_send_scenery(Net *net, uint32_t peer, Tick since)
{
    for (NpcdFixtureKind kind = 0; kind < NPCD_FIXTURE_KINDS; kind++) {
        const PublishedFixtures *published = &net->published->fixtures[kind];
        Npcd__Fixture batch[FIXTURES_PER_MESSAGE];
        Npcd__Fixture *pointers[FIXTURES_PER_MESSAGE];
        size_t count = 0;
        for (uint32_t number = 0; published->latest_change >= since && number < published->count; number++) {
            if (published->changed[number] < since)
                continue;
            describe(&batch[count], &published->items[number], number);
            pointers[count] = &batch[count];
            if (++count == FIXTURES_PER_MESSAGE) {
                send_batch(net, peer, kind, pointers, count);
                count = 0;
            }
        }
        if (count > 0)
            send_batch(net, peer, kind, pointers, count);
    }
}
