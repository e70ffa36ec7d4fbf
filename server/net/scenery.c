/* Tells clients of fixtures. There are few and they change seldom, so everyone hears of all, reliably. */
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
    message->item = fixture->item;
    message->intensity = fixture->intensity;
}

static void send_kind(Net *net, uint32_t peer, NpcdFixtureKind kind, Tick since)
{
    const PublishedFixtures *published = &net->published->fixtures[kind];
    Npcd__Fixture batch[FIXTURES_PER_MESSAGE];
    Npcd__Fixture *pointers[FIXTURES_PER_MESSAGE];
    Npcd__Scenery scenery = NPCD__SCENERY__INIT;
    scenery.tick = net->published->tick;
    scenery.kind = kind;
    scenery.count = published->count;
    scenery.fixtures = pointers;
    Npcd__ServerMessage message = NPCD__SERVER_MESSAGE__INIT;
    message.body_case = NPCD__SERVER_MESSAGE__BODY_SCENERY;
    message.scenery = &scenery;

    for (uint32_t number = 0; number < published->count; number++) {
        if (published->changed[number] < since)
            continue;
        if (scenery.n_fixtures == FIXTURES_PER_MESSAGE) {
            net_send_reliably(net, peer, &message);
            scenery.n_fixtures = 0;
        }
        pointers[scenery.n_fixtures] = &batch[scenery.n_fixtures];
        describe(&batch[scenery.n_fixtures++], &published->items[number], number);
    }

    /* With none in it, this says that there are fewer. */
    net_send_reliably(net, peer, &message);
}

void net_send_scenery(Net *net, uint32_t peer, Tick since)
{
    for (NpcdFixtureKind kind = 0; kind < NPCD_FIXTURE_KINDS; kind++) {
        const PublishedFixtures *published = &net->published->fixtures[kind];
        if (since == 0 ? published->count > 0 : published->latest_change >= since)
            send_kind(net, peer, kind, since);
    }
}
