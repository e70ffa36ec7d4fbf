/* Puts a peer's Update together. Only events are lost by waiting: all else is told as it is by then. */
#include "server/link/internal.h"
#include "world/clock.h"

#define HEARTBEAT_S 1.0

_Static_assert(NPCD__LINK__EVENT__KIND__NOISE == (int)NPCD_NOISE && NPCD__LINK__EVENT__KIND__HIT == (int)NPCD_HIT &&
                   NPCD__LINK__EVENT__KIND__DEATH == (int)NPCD_DEATH &&
                   NPCD__LINK__EVENT__KIND__BARK == (int)NPCD_BARK && NPCD__LINK__EVENT__KIND__MISS == (int)NPCD_MISS &&
                   NPCD__LINK__EVENT__KIND__THROW == (int)NPCD_THROWN &&
                   NPCD__LINK__EVENT__KIND__SPEECH == (int)NPCD_SPEECH &&
                   NPCD__LINK__EVENT__KIND__GAME == (int)NPCD_GAME_EVENT,
               "the link numbers events as the clients' wire does");
_Static_assert(NPCD__LINK__FIXTURE__KIND__USABLE == (int)NPCD_FIXTURE_KINDS, "and fixtures, but from 1");

static Vec3 point_of(const float values[3])
{
    return (Vec3){values[0], values[1], values[2]};
}

static void tell_event(LinkServer *link, const NpcdEvent *event)
{
    const Sim *sim = link->sim;
    Npcd__Link__Id actor, subject;
    Npcd__Link__Vec3 position;
    Npcd__Link__Event message = NPCD__LINK__EVENT__INIT;
    message.kind = (Npcd__Link__Event__Kind)event->kind;
    EventWords words = published_words(&sim->published, event);
    message.name =
        event->kind == NPCD_BARK ? link_name(&sim->published, NPCD_LINE_NAMES, event->name) : (char *)words.label;
    message.text = (char *)words.text;
    message.actor = link_describe_id(&actor, sim, (EntityId){event->actor.slot, event->actor.generation});
    message.subject = link_describe_id(&subject, sim, (EntityId){event->subject.slot, event->subject.generation});
    message.position = link_describe_point(&position, point_of(event->position));
    message.amount = event->amount;
    frame_add_to_update(&link->frame, offsetof(Npcd__Link__Update, events), &message.base);
}

static void tell_events(LinkServer *link, bool is_behind)
{
    const PublishedEvents *events = &link->sim->published.events;
    for (const NpcdEvent *event = events->items; event < events->items + events->count; event++) {
        if (!link_is_in_regions(&link->game, point_of(event->position), 0.0f))
            continue;
        if (!is_behind)
            tell_event(link, event);
        link->game.events_missed += is_behind;
        link->stats.events_missed += is_behind;
    }
}

static void tell_fixture(LinkServer *link, NpcdFixtureKind kind, uint32_t number)
{
    const Published *published = &link->sim->published;
    Npcd__Link__Vec3 position, size;
    Npcd__Link__Fixture message = NPCD__LINK__FIXTURE__INIT;
    message.kind = (Npcd__Link__Fixture__Kind)(kind + 1);
    message.number = number;
    message.is_gone = number >= published->fixtures[kind].count;
    if (!message.is_gone) {
        const NpcdFixture *fixture = &published->fixtures[kind].items[number];
        message.name = (char *)fixture->name;
        message.state = fixture->state;
        if (message.kind == NPCD__LINK__FIXTURE__KIND__DOOR)
            message.state += NPCD__LINK__SET_DOOR__STATE__OPEN;
        message.item = link_item_name(published, fixture->item);
        message.position = link_describe_point(&position, point_of(fixture->base));
        message.size = link_describe_point(&size, point_of(fixture->size));
        message.yaw = fixture->yaw;
        message.radius = fixture->radius;
        message.intensity = fixture->intensity;
    }
    frame_add_to_update(&link->frame, offsetof(Npcd__Link__Update, fixtures), &message.base);
}

static void tell_scenery(LinkServer *link)
{
    const Published *published = &link->sim->published;
    GameView *game = &link->game;
    for (NpcdFixtureKind kind = 0; kind < NPCD_FIXTURE_KINDS; kind++) {
        const PublishedFixtures *fixtures = &published->fixtures[kind];
        if (fixtures->latest_change < game->scenery_since)
            continue;
        for (uint32_t number = 0; number < max_u32(fixtures->count, game->fixture_counts[kind]); number++) {
            if (number >= fixtures->count || fixtures->changed[number] >= game->scenery_since)
                tell_fixture(link, kind, number);
        }
        game->fixture_counts[kind] = fixtures->count;
    }
    if (published->world_keys_changed >= game->scenery_since)
        link_tell_world_keys(link);
    game->scenery_since = published->tick + 1;
}

uint64_t link_applied(const LinkServer *link)
{
    const GameSession *session = &link->sim->game_link->session;
    return *session->epoch == link->game.epoch ? *session->applied : 0;
}

/* Returns whether there is news that is not in the frame. */
static bool tell_the_game(LinkServer *link, Occasion occasion, Npcd__Link__Update *update)
{
    GameView *game = &link->game;
    const Published *published = &link->sim->published;
    bool was_synced = game->is_synced;
    if (game->slot_capacity < published->capacity) {
        game->slots = memory_extend(game->slots, game->slot_capacity, published->capacity, sizeof *game->slots);
        game->slot_capacity = published->capacity;
    }

    link_tell_requests(link);
    tell_scenery(link);
    if (occasion != UPDATE_WHILE_HELD)
        tell_events(link, false);
    if (occasion == UPDATE_ENDING_TURN) {
        do
            link_tell_entities(link);
        while (!game->is_synced);
    } else if (!link->is_lock_step && (!game->is_synced || published->tick >= game->entities_due)) {
        link_tell_entities(link);
    }
    link_tell_paths(link, !link->is_lock_step);

    update->applied = link_applied(link);
    update->is_synced = game->is_synced;
    update->events_missed = game->events_missed;
    bool has_news = update->applied != game->applied_told || game->is_synced != was_synced || game->events_missed > 0;
    game->applied_told = update->applied;
    game->events_missed = 0;
    return has_news;
}

void link_update(LinkPeer *peer, Occasion occasion)
{
    LinkServer *link = peer->link;
    if (occasion != UPDATE_ENDING_TURN && link_is_behind(peer)) {
        if (peer->is_game && occasion == UPDATE_AFTER_TICK)
            tell_events(link, true);
        if (!link->is_lock_step && occasion == UPDATE_AFTER_TICK)
            link_tell_observations(peer, OBSERVE_NOBODY);
        link->stats.updates_withheld++;
        return;
    }

    Npcd__Link__Update update = NPCD__LINK__UPDATE__INIT;
    update.tick = world_tick(link->sim->world);
    update.hour = (float)clock_hour(link->sim->world);
    update.ends_turn = occasion == UPDATE_ENDING_TURN;
    update.refusals_missed = peer->refusals_missed;
    frame_add_frame(&link->frame, &peer->refusals);
    frame_clear(&peer->refusals);
    peer->refusal_count = 0;
    peer->refusals_missed = 0;

    bool has_news = peer->is_game && tell_the_game(link, occasion, &update);
    if (link->is_lock_step ? update.ends_turn : occasion == UPDATE_AFTER_TICK)
        link_tell_observations(peer, update.ends_turn ? OBSERVE_EVERYONE : OBSERVE_THOSE_DUE);
    update.observations_missed = peer->observing.missed;
    has_news |= peer->observing.missed > 0;
    peer->observing.missed = 0;
    bool is_heartbeat_due = !link->is_lock_step && link->now_s - peer->sent_s >= HEARTBEAT_S;
    if (frame_size(&link->frame) == 0 && !has_news && !update.ends_turn && !is_heartbeat_due)
        return;
    frame_add(&link->frame, &update.base);
    link_transmit(peer, NPCD__LINK__FROM_NPCD__BODY_UPDATE);
    link->stats.updates++;
}
