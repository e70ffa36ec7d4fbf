/* The ways in which replication is known to go wrong, each on a seeded link that loses and reorders. */
#include "tests/unit/wire.h"

#include "proto/client/internal.h"
#include "server/net/internal.h"
#include "world/combat/health.h"

#define ROAMERS(count)                                                                                  \
    "machines: {roam: {do: Wander}}\narchetypes: {walker: {brain: roam, health: 10, body_lasts: 1s}}\n" \
    "spawns: [{archetype: walker, count: " #count "}, {archetype: player, at: [32, 0, 32]}]\n"

static void spoil(Wire *wire, uint64_t seed, float loss, uint32_t min_delay_ticks, uint32_t max_delay_ticks)
{
    wire->random = (Random){seed};
    wire->loss = loss;
    wire->duplication = loss;
    wire->min_delay_ticks = min_delay_ticks;
    wire->max_delay_ticks = max_delay_ticks;
}

static void expect_to_converge(Wire *wire, const NpcdSession *session)
{
    spoil(wire, 0, 0.0f, 0, 0);
    wire_run(wire, 60);
    wire_expect_clean(session);
    wire_expect_true(wire, session);
}

static EntityId id_in(const Wire *wire, uint32_t slot)
{
    return entities_id(&wire->scene->sim->world->entities, slot);
}

/* 0 if it holds nobody there. */
static uint32_t generation_held(const NpcdSession *session, uint32_t slot)
{
    const NpcdEntity *entity = npcd_replica_find(&session->replica, slot);
    return entity ? entity->generation : 0;
}

TEST(an_old_packet_revives_nobody_when_a_still_agent_goes_and_its_slot_is_reused)
{
    for (uint64_t seed = 1; seed <= 10; seed++) {
        Wire *wire =
            wire_create(scene_field(20), "archetypes: {statue: }\nspawns: [{archetype: statue, respawn: 100ms}]", 1);
        NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
        wire_run(wire, 1);
        spoil(wire, seed, 0.2f, 1, 6);
        Random random = {seed};
        uint32_t newest = 0, seen = 0;
        bool has_gone = false;
        for (int tick = 0; tick < 600; tick++) {
            if (random_below(&random, 8) == 0)
                sim_apply(wire->scene->sim, &(Input){INPUT_REMOVE, .entity = id_in(wire, 0)});
            wire_run(wire, 1);
            uint32_t held = generation_held(session, 0);
            EXPECT(held == 0 || held >= newest + has_gone, "seed %d: %u came back after %u", (int)seed, held, newest);
            seen += held > newest;
            newest = max_u32(newest, held);
            has_gone = held == 0;
        }
        ck_assert_uint_gt(seen, 10);
        ck_assert_uint_gt(npcd_session_stats(session)->snapshots_late, 50);
        expect_to_converge(wire, session);
        wire_destroy(wire);
    }
}

TEST(neither_swaying_across_the_edge_of_view_nor_crossing_cells_within_it_makes_anyone_flicker)
{
    Wire *wire =
        wire_create(scene_field(70),
                    "routes: {sway: {loop: false, points: [[52, 0, 35], [56.5, 0, 35]]},\n"
                    "         cross: {points: [[3, 0, 3], [35, 0, 5], [35, 0, 65], [3, 0, 67]]}}\n"
                    "machines: {sway: {do: {Patrol: sway}}, cross: {do: {Patrol: {route: cross, gait: run}}}}\n"
                    "archetypes: {swayer: {brain: sway}, crosser: {brain: cross}}\n"
                    "spawns: [{archetype: swayer, at: [56, 0, 35]}, {archetype: crosser, at: [3, 0, 3]},\n"
                    "         {archetype: player, at: [4, 0, 35]}]",
                    1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    spoil(wire, 1, 0.2f, 1, 4);
    int changes[2] = {0}, crossings = 0;
    bool was_held[2] = {false}, was_inside = false;
    for (int tick = 0; tick < 60 * 30; tick++) {
        wire_run(wire, 1);
        for (uint32_t slot = 0; slot < 2; slot++) {
            changes[slot] += (generation_held(session, slot) != 0) != was_held[slot];
            was_held[slot] = generation_held(session, slot) != 0;
        }
        crossings += (wire->scene->sim->published.position[0].x < 54.0f) != was_inside;
        was_inside = wire->scene->sim->published.position[0].x < 54.0f;
    }
    ck_assert(changes[0] == 1 && changes[1] == 1 && crossings > 10);
    wire_destroy(wire);
}

static float mean_distance_held_m(const Wire *wire, const NpcdSession *session)
{
    const Published *published = &wire->scene->sim->published;
    float total_m = 0.0f;
    for (uint32_t i = 0; i < session->replica.count; i++)
        total_m += vec3_distance(published->position[session->replica.entities[i].slot], (Vec3){32, 0, 32});
    return total_m / (float)session->replica.count;
}

static void expect_arrival_nearest_first_within_budget(Wire *wire, uint32_t peer, DoorState door)
{
    const WireClient *client = &wire->clients[peer];
    wire_run(wire, 10);
    float early_m = mean_distance_held_m(wire, client->session);
    ck_assert_uint_gt(client->session->replica.count, 100);
    wire_run(wire, 290);
    ck_assert_float_lt(early_m, 0.6f * mean_distance_held_m(wire, client->session));

    double kbit = (double)(client->bytes_received + 38 * client->packets_received) * 8 / 1000 / 10;
    EXPECT(kbit <= 129 && client->session->replica.count > 1000, "%g kbit/s", kbit);
    uint32_t count;
    ck_assert_uint_eq(npcd_session_fixtures(client->session, NPCD_DOORS, &count)->state, door);
    expect_to_converge(wire, client->session);
}

TEST(a_player_who_joins_and_rejoins_among_2000_after_deaths_and_doors_converges_nearest_first_within_budget)
{
    Wire *wire =
        wire_create(scene_field(64),
                    "settings: {max_kbit: 128, view_distance: 30}\ndoors: {gate: {at: [5, 0, 5], size: [2, 2, 1]}}\n"
                    "archetypes: {statue: {radius: 0.1, health: 10, body_lasts: 2s}}\n"
                    "spawns: [{archetype: statue, count: 2000}, {archetype: player, at: [32, 0, 32]}]",
                    1);
    World *world = wire->scene->sim->world;
    NpcdSession *session = NULL;
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t slot = round; slot < 2000; slot += 7)
            health_kill(world, id_in(wire, slot), NOBODY);
        DoorState door = round == 0 ? DOOR_LOCKED : DOOR_CLOSED;
        doors_set(world, 0, door);
        wire_run(wire, 30);
        spoil(wire, round, 0.1f, 1, 2);
        if (round == 0)
            wire_join(wire, 0, WIRE_MTU);
        else
            wire_resume(wire, 0, session);
        expect_arrival_nearest_first_within_budget(wire, 0, door);
        session = wire_cut(wire, 0);
    }
    npcd_session_destroy(session);
    wire_destroy(wire);
}

TEST(a_wound_whose_only_packet_is_lost_arrives_though_later_moves_get_through)
{
    Wire *wire = wire_create(scene_field(64), ROAMERS(1), 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    spoil(wire, 1, 0.0f, 3, 3);
    wire_run(wire, 30);
    health_damage(wire->scene->sim->world, id_in(wire, 0), NOBODY, 4);
    wire->loss = 1.0f;
    wire_run(wire, 1);
    wire->loss = 0.0f;
    wire_run(wire, 5);
    ck_assert_uint_eq(npcd_session_find(session, 0, 1)->health, 10);
    wire_run(wire, 8);
    ck_assert_uint_eq(npcd_session_find(session, 0, 1)->health, 6);
    wire_destroy(wire);
}

TEST(a_field_that_goes_there_and_back_while_acks_are_lost_ends_right_whichever_packets_arrive)
{
    for (uint32_t arriving = 0; arriving < 8; arriving++) {
        Wire *wire = wire_create(scene_field(64), ROAMERS(1), 1);
        World *world = wire->scene->sim->world;
        NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
        wire_run(wire, 30);
        wire->loses_input = true;
        for (uint32_t step = 0; step < 3; step++) {
            if (step == 0)
                health_damage(world, id_in(wire, 0), NOBODY, 4);
            if (step == 1)
                health_heal(world, id_in(wire, 0), 4);
            wire->loss = arriving >> step & 1 ? 0.0f : 1.0f;
            wire_run(wire, 1);
        }
        wire->loses_input = false;
        expect_to_converge(wire, session);
        wire_destroy(wire);
    }
}

static float drawn_error_m(const Wire *wire, const NpcdSession *session)
{
    NpcdSample sample;
    ck_assert_uint_eq(npcd_session_sample(session, &sample, 1), 1);
    return vec3_distance((Vec3){sample.position[0], sample.position[1], sample.position[2]},
                         wire->scene->sim->published.position[0]);
}

TEST(nothing_stalls_as_each_counter_passes_16_or_32_bits)
{
    static const uint64_t STARTS[] = {UINT16_MAX - 40, INT32_MAX - 40, UINT32_MAX - 40};
    for (size_t i = 0; i < COUNT_OF(STARTS); i++) {
        Wire *wire = wire_create(scene_field(64), ROAMERS(30), 1);
        *wire->scene->sim->world->globals.tick = STARTS[i];
        wire_run(wire, 1);
        NpcdSession *session = wire_join_with(wire, 0, &(NpcdOptions){.server_key = wire_encrypt(wire)});
        wire_run(wire, 3);
        wire->net->players[0].view.next_sequence = STARTS[i];
        wire->net->peers[0].seal.sent[NPCD_CHANNEL_UNRELIABLE] = STARTS[i];
        session->connection.seal.sent[NPCD_CHANNEL_UNRELIABLE] = STARTS[i];
        session->prediction.newest = STARTS[i];
        wire->clients[0].input.move_x = 1.0f;
        spoil(wire, i, 0.1f, 1, 2);

        wire_run(wire, 15);
        for (int tick = 0; tick < 150; tick++) {
            wire_run(wire, 1);
            EXPECT(drawn_error_m(wire, session) < 0.6f && npcd_session_silence_s(session) < 0.3, "at tick %d", tick);
        }
        ck_assert_float_gt(wire->scene->sim->published.position[30].x, 39.0f);
        expect_to_converge(wire, session);
        wire_destroy(wire);
    }
}

TEST(an_agent_that_stands_still_for_70000_ticks_is_seen_to_move_off_on_time)
{
    Wire *wire = wire_create(scene_field(20),
                             "machines: {nap: {do: [{Sleep: 2340s}, {GoTo: '15;0;5'}, {Sleep: 1h}]}}\n"
                             "archetypes: {sleeper: {brain: nap}}\nspawns: [{archetype: sleeper, at: [5, 0, 5]}, "
                             "{archetype: player, at: [9, 0, 15]}]",
                             1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    wire->clients[0].wants_no_checks = true;
    spoil(wire, 1, 0.05f, 1, 2);
    wire_run(wire, 2339 * 30);
    ck_assert_float_lt(drawn_error_m(wire, session), 0.01f);
    ck_assert_uint_le(npcd_session_find(session, 0, 1)->motion.tick, 10);
    wire->clients[0].wants_no_checks = false;
    wire_run(wire, 75);
    ck_assert(wire->scene->sim->published.position[0].x > 6.0f && drawn_error_m(wire, session) < 0.35f);
    expect_to_converge(wire, session);
    wire_destroy(wire);
}

TEST(a_longer_round_trip_with_500_in_view_at_5_percent_loss_brings_no_gap_no_queue_and_no_fragment)
{
    Wire *wire = wire_create(scene_field(64), ROAMERS(500), 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    spoil(wire, 1, 0.05f, 0, 1);
    wire_run(wire, 150);
    spoil(wire, 2, 0.05f, 1, 2);
    for (int tick = 0; tick < 450; tick++) {
        wire_run(wire, 1);
        uint32_t waiting = 0;
        const View *view = &wire->net->players[0].view;
        for (uint32_t i = 0; i < view->count; i++)
            waiting += view->entries[i].dirty != 0;
        EXPECT(waiting < 100 && view->count == 501, "%u of %u wait at tick %d", waiting, view->count, tick);
    }
    ck_assert_uint_eq(wire->clients[0].packets_received, 600);
    ck_assert_uint_le(wire->clients[0].largest_packet, NPCD_MAX_UNRELIABLE_BYTES);
    expect_to_converge(wire, session);
    wire_destroy(wire);
}
