#include "tests/unit/wire.h"

#include "world/core/angle.h"

#define WALKERS(count)                                                   \
    "archetypes: {walker: {brain: 'builtin:demo/trees/villager.xml'}}\n" \
    "spawns: [{archetype: walker, count: " #count "}]\n"

enum { MTU = 1372, LEAST_MTU = 548 };

static const NpcdEntity *held(const NpcdSession *session, uint32_t slot)
{
    uint32_t count;
    const NpcdEntity *entities = npcd_session_entities(session, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (entities[i].slot == slot)
            return &entities[i];
    }
    return NULL;
}

static uint32_t count_held(const NpcdSession *session)
{
    uint32_t count;
    npcd_session_entities(session, &count);
    return count;
}

/* Compares with the world itself, so it owes nothing to the checksum. For a link that has been perfect for a while. */
static void expect_true_to_the_world(const Wire *wire, const NpcdSession *session)
{
    const Sim *sim = wire->scene->sim;
    const Entities *truth = &sim->world->entities;
    Vec3 eye = truth->position[npcd_session_avatar(session)->slot];
    float view_m = wire->scene->content->settings.view_distance_m;
    for (uint32_t slot = 0; slot < truth->table.rows; slot++) {
        const NpcdEntity *entity = held(session, slot);
        float distance_m = truth->kind[slot] != ENTITY_NONE ? vec3_distance(truth->position[slot], eye) : INFINITY;
        EXPECT(entity || distance_m > view_m - 2.0f, "slot %u is missing", slot);
        EXPECT(!entity || distance_m < 1.1f * view_m + 2.0f, "slot %u is a ghost", slot);
        if (!entity)
            continue;

        float drawn[3];
        npcd_session_position(session, entity, 0.0f, drawn);
        float error_m = vec3_distance((Vec3){drawn[0], drawn[1], drawn[2]}, truth->position[slot]);
        EXPECT(error_m <= MOTION_TOLERANCE_M + 0.001f, "slot %u is drawn %g m off", slot, (double)error_m);
        float turned = fabsf(angle_wrap(npcd_yaw_from_facing(entity->facing) - truth->yaw[slot]));
        EXPECT(turned < 5.0f * RADIANS_PER_DEGREE, "slot %u faces the wrong way", slot);
        EXPECT(entity->generation == truth->generation[slot] && entity->archetype == truth->archetype[slot] &&
                   entity->state == sim->ai->brains.state[slot],
               "slot %u differs", slot);
    }
}

TEST(a_client_holds_what_is_near_within_five_centimetres_at_every_tick)
{
    Wire *wire = wire_create(scene_town(128), WALKERS(400), 1);
    NpcdSession *session = wire_join(wire, 0, MTU);
    wire->clients[0].input = (NpcdInput){.move_x = 1.0f, .move_z = 0.5f, .gait = NPCD_RUN};
    wire_run(wire, 45);
    for (int tick = 0; tick < 400; tick++) {
        wire_run(wire, 1);
        expect_true_to_the_world(wire, session);
    }
    wire_expect_clean(session);
    ck_assert(count_held(session) > 30 && count_held(session) < 400);
    ck_assert_str_eq(npcd_session_name(session, NPCD_ARCHETYPE_NAMES, 1), "walker");
    ck_assert_str_eq(npcd_session_name(session, NPCD_STATE_NAMES, 1), "stroll");
    ck_assert_str_eq(npcd_session_name(session, NPCD_STATE_NAMES, 999), "");
    wire_destroy(wire);
}

TEST(a_still_world_costs_next_to_nothing)
{
    Wire *wire = wire_create(scene_field(40), "archetypes: {statue: }\nspawns: [{archetype: statue, count: 200}]", 1);
    NpcdSession *session = wire_join(wire, 0, MTU);
    wire_run(wire, 150);
    wire->clients[0].is_mute = true;
    wire->clients[0].largest_packet = 0;
    wire_run(wire, 30);
    ck_assert_uint_eq(count_held(session), 201);
    ck_assert_uint_le(wire->clients[0].largest_packet, 12);
    wire_destroy(wire);
}

TEST(a_change_in_flight_is_not_sent_again_until_it_is_known_lost)
{
    Wire *wire = wire_create(scene_field(40), "archetypes: {statue: }\nspawns: [{archetype: statue, count: 1}]", 1);
    wire->min_delay_ticks = wire->max_delay_ticks = 10;
    NpcdSession *session = wire_join(wire, 0, MTU);
    wire->loss = 1.0f;
    wire_run(wire, 1);
    wire->loss = 0.0f;
    wire_run(wire, 25);
    ck_assert_ptr_null(held(session, 0));
    wire_run(wire, 10);
    ck_assert_ptr_nonnull(held(session, 0));
    wire_destroy(wire);
}

static void churn(Wire *wire, Random *random)
{
    uint32_t peer = 1 + random_below(random, WIRE_MAX_CLIENTS - 1);
    if (!wire->clients[peer].session) {
        wire_join(wire, peer, random_below(random, 2) ? MTU : LEAST_MTU);
        wire->clients[peer].input =
            (NpcdInput){random_between(random, -1, 1), random_between(random, -1, 1), 0.0f, NPCD_RUN};
        return;
    }
    NpcdSessionStats stats = *npcd_session_stats(wire->clients[peer].session);
    EXPECT(stats.desyncs == 0 && stats.malformed == 0, "peer %u went out of step", peer);
    wire_leave(wire, peer);
}

TEST(under_loss_reordering_and_reused_slots_no_replica_goes_wrong_and_all_converge)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        Wire *wire = wire_create(scene_town(96), "settings: {view_distance: 30}\n" WALKERS(300), 3);
        NpcdSession *session = wire_join(wire, 0, MTU);
        wire->random = (Random){seed};
        wire->loss = 0.2f;
        wire->min_delay_ticks = 1;
        wire->max_delay_ticks = 5;
        Random random = {seed};
        for (int step = 0; step < 200; step++) {
            churn(wire, &random);
            wire_run(wire, 1 + random_below(&random, 3));
        }
        ck_assert_uint_gt(npcd_session_stats(session)->snapshots_late, 0);

        wire->loss = 0.0f;
        wire->min_delay_ticks = wire->max_delay_ticks = 0;
        wire_run(wire, 60);
        wire_expect_clean(session);
        expect_true_to_the_world(wire, session);
        wire_destroy(wire);
    }
}

TEST(a_client_converges_after_an_outage_longer_than_the_history)
{
    Wire *wire = wire_create(scene_town(96), WALKERS(100), 1);
    NpcdSession *session = wire_join(wire, 0, MTU);
    wire_run(wire, 20);
    wire->loss = 1.0f;
    wire_run(wire, 600);
    wire->loss = 0.0f;
    wire_run(wire, 10);
    wire_expect_clean(session);
    expect_true_to_the_world(wire, session);
    wire_destroy(wire);
}

TEST(joining_a_throng_gives_the_nearest_first_in_datagrams_that_fit)
{
    Wire *wire = wire_create(scene_field(90),
                             "settings: {view_distance: 1000}\narchetypes: {statue: {radius: 0.05}}\n"
                             "spawns: [{archetype: statue, count: 3000}]",
                             1);
    NpcdSession *session = wire_join(wire, 0, LEAST_MTU);
    wire_run(wire, 3);
    const Published *published = &wire->scene->sim->published;
    Vec3 eye = published->position[npcd_session_avatar(session)->slot];
    float farthest_held_m = 0.0f;
    float nearest_missing_m = INFINITY;
    for (uint32_t slot = 0; slot < 3000; slot++) {
        float distance_m = vec3_distance(published->position[slot], eye);
        if (held(session, slot))
            farthest_held_m = max_f32(farthest_held_m, distance_m);
        else
            nearest_missing_m = min_f32(nearest_missing_m, distance_m);
    }
    ck_assert_float_lt(farthest_held_m, nearest_missing_m + 0.5f);

    wire_run(wire, 200);
    ck_assert(count_held(session) > NPCD_MAX_IN_VIEW / 2 && count_held(session) <= NPCD_MAX_IN_VIEW);
    ck_assert_uint_le(wire->clients[0].largest_packet, LEAST_MTU);
    wire_expect_clean(session);
    wire_destroy(wire);
}

TEST(someone_swaying_across_the_edge_of_view_enters_once_and_stays)
{
    Wire *wire = wire_create(scene_field(60),
                             "archetypes: {statue: }\nspawns: [{archetype: statue, at: [55, 0, 30]},"
                             " {archetype: player, at: [4, 0, 30]}]",
                             1);
    NpcdSession *session = wire_join(wire, 0, MTU);
    int changes = 0;
    bool was_held = false;
    for (int tick = 0; tick < 900; tick++) {
        wire->clients[0].input.move_x = tick / 45 % 2 ? -1.0f : 1.0f;
        wire_run(wire, 1);
        changes += (held(session, 0) != NULL) != was_held;
        was_held = held(session, 0) != NULL;
    }
    ck_assert_int_eq(changes, 1);
    wire_destroy(wire);
}

TEST(the_check_fails_when_any_value_of_the_replica_is_made_wrong)
{
    Wire *wire = wire_create(scene_field(40),
                             "blackboard: {rank: {type: integer, initial: 4, replicated: true}}\n"
                             "archetypes: {statue: }\nspawns: [{archetype: statue, count: 20}]",
                             1);
    NpcdSession *session = wire_join(wire, 0, MTU);
    wire_run(wire, 90);
    wire_expect_clean(session);

    /* This also finds a member of NpcdEntity that no group covers. */
    uint32_t *entity = (uint32_t *)held(session, 7);
    NpcdKeys *keys = (NpcdKeys *)npcd_session_keys(session, held(session, 7));
    size_t entity_values = sizeof(NpcdEntity) / sizeof(uint32_t);
    for (size_t i = 1; i < entity_values + 2; i++) {
        uint32_t *value = i < entity_values ? &entity[i] : &keys->values[i - entity_values];
        *value ^= 1;
        wire_run(wire, 1);
        *value ^= 1;
        wire_run(wire, 3);
        ck_assert_uint_eq(npcd_session_stats(session)->desyncs, i);
    }
    wire_destroy(wire);
}

TEST(one_of_a_plain_crowd_comes_into_view_with_only_identity_motion_facing_and_state)
{
    Wire *wire = wire_create(scene_town(64), WALKERS(50), 1);
    wire_run(wire, 60);
    const Published *published = &wire->scene->sim->published;
    for (uint32_t slot = 0; slot < 50; slot++) {
        uint32_t groups = npcd_groups_in_use(&published->entities[slot], &published->keys[slot]);
        EXPECT(groups < NPCD_GROUP_BIT(NPCD_GROUP_GAIT) && published->details_due[slot] == 0, "%u has %x", slot,
               groups);
    }
    wire_destroy(wire);
}

TEST(sending_snapshots_does_not_allocate)
{
    Wire *wire = wire_create(scene_town(96), WALKERS(300), 1);
    wire_join(wire, 0, MTU);
    wire_run(wire, 1);
    uint64_t before = test_allocations();
    wire_run(wire, 100);
    ck_assert_uint_eq(test_allocations(), before);
    wire_destroy(wire);
}
