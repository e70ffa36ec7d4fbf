/* What the client library gives a game to draw: its clock, smooth entities, and the predicted avatar. */
#include "tests/unit/edit.h"
#include "tests/unit/wire.h"

#include "proto/codec.h"
#include "world/combat/health.h"
#include "world/core/angle.h"

#define WALKERS                                                                                                    \
    "machines: {roam: {do: Wander}}\narchetypes: {walker: {brain: roam, speed: {walk: 2}}, player: {health: 9}}\n" \
    "spawns: [{archetype: walker, count: 20}, {archetype: player, at: [20, 0, 20]}]"

enum { NPCS = 20, FRAMES_PER_TICK = 4 };

static Vec3 position_of(const NpcdSample *sample)
{
    return (Vec3){sample->position[0], sample->position[1], sample->position[2]};
}

static NpcdSample avatar_of(const NpcdSession *session)
{
    NpcdSample samples[NPCS + 1];
    uint32_t count = npcd_session_sample(session, samples, COUNT_OF(samples));
    ck_assert(count > 0 && samples[count - 1].is_avatar);
    return samples[count - 1];
}

TEST(under_loss_and_jitter_time_runs_evenly_and_nobody_jumps)
{
    Wire *wire = wire_create(scene_field(30), WALKERS, 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    wire->loss = 0.1f;
    wire->min_delay_ticks = 2;
    wire->max_delay_ticks = 4;
    wire_run(wire, 90);

    NpcdSample before[NPCS], now[NPCS];
    npcd_session_sample(session, before, NPCS);
    double shown = npcd_session_shown_tick(session);
    for (int frame = 1; frame < 600 * FRAMES_PER_TICK; frame++) {
        if (frame % FRAMES_PER_TICK == 0)
            wire_run(wire, 1);
        npcd_session_set_time(session, wire_now_s(wire) + frame % FRAMES_PER_TICK / (30.0 * FRAMES_PER_TICK));
        double pace = (npcd_session_shown_tick(session) - shown) * FRAMES_PER_TICK;
        EXPECT(pace > 0.94 && pace < 1.06, "time ran at %g in frame %d", pace, frame);
        shown = npcd_session_shown_tick(session);

        npcd_session_sample(session, now, NPCS);
        for (int i = 0; i < NPCS; i++) {
            float speed_m_s = vec3_distance(position_of(&now[i]), position_of(&before[i])) * 30 * FRAMES_PER_TICK;
            EXPECT(speed_m_s < 7.0f, "%d moved at %g m/s in frame %d", i, speed_m_s, frame);
            EXPECT(fabsf(angle_wrap(now[i].yaw - before[i].yaw)) < 0.3f, "%d snapped round in frame %d", i, frame);
        }
        memcpy(before, now, sizeof now);
    }
    wire_destroy(wire);
}

TEST(the_delay_follows_the_jitter_up_and_down)
{
    Wire *wire = wire_create(scene_field(30), WALKERS, 1);
    NpcdSession *session = wire_join_with(wire, 0, &(NpcdOptions){.max_delay_s = 0.5f});
    const NpcdSessionStats *stats = npcd_session_stats(session);
    wire->min_delay_ticks = wire->max_delay_ticks = 3;
    wire_run(wire, 150);
    ck_assert_float_eq_tol(stats->delay_s, 1 / 30.0f, 0.002f);
    ck_assert_float_eq_tol(stats->response_s, 6 / 30.0f, 0.04f);

    wire->max_delay_ticks = 4;
    wire_run(wire, 150);
    ck_assert_float_eq_tol(stats->jitter_s, 1 / 30.0f, 0.002f);
    ck_assert_float_eq_tol(stats->delay_s, 2 / 30.0f, 0.002f);

    wire->max_delay_ticks = 3;
    wire_run(wire, 150);
    ck_assert_float_eq_tol(stats->delay_s, 1 / 30.0f, 0.002f);
    wire_destroy(wire);
}

TEST(with_no_news_the_picture_soon_freezes_and_then_catches_up)
{
    Wire *wire = wire_create(scene_field(30), WALKERS, 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    wire_run(wire, 60);
    wire->loss = 1.0f;
    wire_run(wire, 90);
    ck_assert_double_eq_tol(npcd_session_shown_tick(session), 60 + 1 + 7.5, 0.01);
    wire->loss = 0.0f;
    wire_run(wire, 3);
    ck_assert_double_ge(npcd_session_shown_tick(session), 150);
    wire_destroy(wire);
}

/* How far the picture is ahead of the newest snapshot. */
static double guessed_ticks(const NpcdSession *session)
{
    return npcd_session_shown_tick(session) - (double)npcd_session_tick(session);
}

TEST(after_the_server_stalls_or_the_route_lengthens_the_picture_is_soon_behind_the_news_again)
{
    static const uint32_t LOST_TICKS[] = {4, 7, 12, 30};
    for (size_t i = 0; i < COUNT_OF(LOST_TICKS); i++) {
        Wire *wire = wire_create(scene_field(30), WALKERS, 1);
        NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
        wire_run(wire, 90);
        wire->steps += LOST_TICKS[i];
        wire_run(wire, 45);
        for (int tick = 0; tick < 150; tick++) {
            double shown = npcd_session_shown_tick(session);
            wire_run(wire, 1);
            EXPECT(guessed_ticks(session) <= 0.0 && npcd_session_shown_tick(session) > shown + 0.94,
                   "%g ticks ahead, %d after losing %u", guessed_ticks(session), 45 + tick, LOST_TICKS[i]);
        }
        wire_destroy(wire);
    }
}

TEST(the_picture_slows_down_with_a_server_that_cannot_keep_up)
{
    Wire *wire = wire_create(scene_field(30), WALKERS, 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    wire_run(wire, 90);
    for (int tick = 0; tick < 600; tick++) {
        wire->steps += tick % 4 == 0;
        wire_run(wire, 1);
        EXPECT(guessed_ticks(session) < 4.0, "%g ticks ahead at tick %d", guessed_ticks(session), tick);
    }
    wire_destroy(wire);
}

TEST(fixtures_and_the_worlds_keys_stay_as_they_were_until_the_server_is_back)
{
    Wire *wire = wire_create(scene_field(30),
                             "lights: {lamp: {at: [5, 2, 5], range: 7}}\n"
                             "blackboard: {coins: {type: integer, scope: world, replicated: true, initial: 7}}",
                             1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    wire_run(wire, 5);
    wire_cut(wire, 0);
    npcd_session_reconnect(session);
    uint32_t count;
    NpcdKey key;
    const NpcdFixture *lights = npcd_session_fixtures(session, NPCD_LIGHTS, &count);
    ck_assert(count == 1 && strcmp(lights->name, "lamp") == 0);
    ck_assert(npcd_session_world_key(session, "coins", &key) && key.number == 7);

    edit_apply(wire->scene, "spawns: []", NULL);
    net_reload(wire->net, wire->scene->content);
    wire_resume(wire, 0, session);
    wire_run(wire, 2);
    ck_assert_int_eq(npcd_session_status(session), NPCD_PLAYING);
    ck_assert(!npcd_session_fixtures(session, NPCD_LIGHTS, &count) && !npcd_session_world_key(session, "coins", &key));
    wire_destroy(wire);
}

/* The navmesh of the field stops this far from its edge. */
static void keep_on_field(void *context, const float from[3], float to[3])
{
    (void)from;
    ++*(int *)context;
    to[0] = clamp_f32(to[0], 0.6f, 29.4f);
    to[2] = clamp_f32(to[2], 0.6f, 29.4f);
}

static float worst_correction_m(Wire *wire, uint64_t seed, int ticks)
{
    Random random = {seed};
    float worst_m = 0.0f;
    for (int tick = 0; tick < ticks; tick++) {
        if (tick % 7 == 0)
            wire->clients[0].input = (NpcdInput){random_between(&random, -0.5f, 1), random_between(&random, -1, 1),
                                                 .gait = random_below(&random, NPCD_GAIT_COUNT)};
        wire_run(wire, 1);
        worst_m = max_f32(worst_m, npcd_session_stats(wire->clients[0].session)->correction_m);
    }
    return worst_m;
}

TEST(the_avatar_answers_at_once_and_the_server_agrees_even_along_a_wall)
{
    Wire *wire = wire_create(scene_field(30), "spawns: [{archetype: player, at: [27, 0, 15]}]", 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    int calls = 0;
    npcd_session_predict(session, keep_on_field, &calls);
    wire->min_delay_ticks = wire->max_delay_ticks = 4;
    wire_run(wire, 30);
    float start_x = wire->scene->sim->published.position[0].x;
    wire->clients[0].input = (NpcdInput){.move_x = 1.0f, .yaw = PI / 2};
    wire_run(wire, 3);
    ck_assert_float_gt(avatar_of(session).position[0], start_x + 0.005f);
    ck_assert_float_eq(wire->scene->sim->published.position[0].x, start_x);
    ck_assert_float_eq_tol(avatar_of(session).yaw, PI / 2, 0.001f);

    wire_run(wire, 90);
    ck_assert_float_eq_tol(avatar_of(session).position[0], 29.4f, 0.002f);
    ck_assert_float_lt(worst_correction_m(wire, 1, 600), 0.002f);
    ck_assert_int_gt(calls, 600);
    wire_destroy(wire);
}

TEST(inputs_that_are_lost_come_with_later_ones_so_the_avatar_ends_where_it_was_predicted_to)
{
    Wire *wire = wire_create(scene_field(200), "spawns: [{archetype: player, at: [100, 0, 100]}]", 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    npcd_session_predict(session, NULL, NULL);
    wire->min_delay_ticks = wire->max_delay_ticks = 2;
    wire->loss = 0.1f;
    wire_run(wire, 90);

    /* Only a tick for which the server had nothing, or one that it skipped, needs putting right. */
    int corrected = 0;
    for (uint64_t round = 0; round < 100; round++)
        corrected += worst_correction_m(wire, round, 6) > 0.002f;
    ck_assert_int_lt(corrected, 20);
    wire_destroy(wire);
}

TEST(a_hitch_in_the_game_does_not_make_a_running_avatar_lurch)
{
    Wire *wire = wire_create(scene_field(200), "spawns: [{archetype: player, at: [5, 0, 100]}]", 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    npcd_session_predict(session, NULL, NULL);
    wire->min_delay_ticks = wire->max_delay_ticks = 1;
    wire->clients[0].input = (NpcdInput){.move_x = 1.0f, .gait = NPCD_RUN};
    wire_run(wire, 60);
    for (int tick = 0; tick < 300; tick++) {
        wire->clients[0].is_mute = tick % 20 < 5;
        wire_run(wire, 1);
        EXPECT(npcd_session_stats(session)->correction_m < 0.002f, "it lurched at tick %d", tick);
    }
    wire_destroy(wire);
}

TEST(an_input_that_the_server_only_stood_in_for_is_not_timed_as_answered)
{
    Wire *wire = wire_create(scene_field(30), "spawns: []", 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    const NpcdSessionStats *stats = npcd_session_stats(session);
    wire->min_delay_ticks = wire->max_delay_ticks = 1;
    wire_run(wire, 60);
    float slowest_s = 0.0f;
    for (int tick = 0; tick < 30; tick++) {
        wire->loses_input = tick < 12;
        wire_run(wire, 1);
        slowest_s = max_f32(slowest_s, stats->last_response_s);
    }
    ck_assert_float_eq_tol(slowest_s, 13 / 30.0f, 0.05f);
    wire_destroy(wire);
}

TEST(a_game_that_stops_sending_input_is_shown_its_avatar_where_the_server_has_it)
{
    Wire *wire = wire_create(scene_field(60), "spawns: [{archetype: player, at: [5, 0, 5]}]", 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    npcd_session_predict(session, NULL, NULL);
    wire->clients[0].input = (NpcdInput){.move_x = 1.0f, .gait = NPCD_RUN};
    wire_run(wire, 30);
    wire->clients[0].is_mute = true;
    wire_run(wire, 90);
    NpcdSample avatar = avatar_of(session);
    ck_assert_float_eq_tol(avatar.position[0], wire->scene->sim->published.position[0].x, 0.01f);
    ck_assert_float_eq(avatar.velocity[0], 0.0f);

    wire->clients[0].is_mute = false;
    for (int tick = 0; tick < 30; tick++) {
        wire_run(wire, 1);
        ck_assert_float_eq_tol(avatar_of(session).position[0], wire->scene->sim->published.position[0].x, 0.3f);
    }
    wire_destroy(wire);
}

TEST(a_stunned_avatar_is_put_back_smoothly)
{
    Wire *wire = wire_create(scene_field(60),
                             "archetypes: {player: {health: 9}}\nspawns: [{archetype: player, at: [5, 0, 5]}]", 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    npcd_session_predict(session, NULL, NULL);
    wire->min_delay_ticks = wire->max_delay_ticks = 3;
    wire->clients[0].input = (NpcdInput){.move_x = 1.0f, .gait = NPCD_RUN};
    wire_run(wire, 60);
    World *world = wire->scene->sim->world;
    health_stun(world, entities_id(&world->entities, 0), 2.0f);
    for (int tick = 0; tick < 30; tick++) {
        float x = avatar_of(session).position[0];
        wire_run(wire, 1);
        ck_assert_float_lt(fabsf(avatar_of(session).position[0] - x), 0.4f);
    }
    ck_assert_float_eq_tol(avatar_of(session).position[0], world->entities.position[0].x, 0.01f);
    wire_destroy(wire);
}

TEST(a_game_at_any_frame_rate_makes_one_input_for_each_tick)
{
    static const int FRAME_RATES[] = {10, 30, 59, 240};
    for (size_t i = 0; i < COUNT_OF(FRAME_RATES); i++) {
        Wire *wire = wire_create(scene_field(30), WALKERS, 1);
        NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
        wire_run(wire, 1);
        uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES];
        size_t size = 0;
        for (int frame = 1; frame <= 10 * FRAME_RATES[i]; frame++) {
            npcd_session_set_time(session, wire_now_s(wire) + (double)frame / FRAME_RATES[i]);
            size_t written = npcd_session_write_input(session, &(NpcdInput){0}, packet);
            size = written > 0 ? written : size;
        }
        max_align_t memory[256];
        const Npcd__ClientMessage *message =
            (void *)npcd_unpack(&npcd__client_message__descriptor, packet, size, memory, sizeof memory);
        ck_assert_uint_eq(message->input->sequence, 300);
        wire_destroy(wire);
    }
}

static void garble(void *random, uint32_t peer, bool is_for_server, uint8_t channel, uint8_t *data, size_t size)
{
    (void)peer, (void)channel;
    static const uint8_t EXTREMES[] = {0x00, 0x7F, 0x80, 0xFF};
    while (!is_for_server && size > 1 && random_below(random, 3) == 0) {
        uint8_t byte = random_below(random, 2) ? EXTREMES[random_below(random, 4)] : (uint8_t)random_u64(random);
        size_t at = 1 + random_below(random, (uint32_t)size - 1);
        memset(data + at, byte, min_u32(1 + random_below(random, 4), (uint32_t)(size - at)));
    }
}

TEST(whatever_a_server_sends_the_picture_is_finite)
{
    uint64_t drawn = 0, malformed = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        Wire *wire = wire_create(scene_field(30), WALKERS, 1);
        Random random = {seed};
        wire->tap = garble;
        wire->tap_context = &random;
        for (int round = 0; round < 25; round++) {
            NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
            npcd_session_predict(session, NULL, NULL);
            wire->clients[0].input.move_x = 1.0f;
            for (int tick = 0; tick < 20; tick++) {
                wire_run(wire, 1);
                NpcdSample samples[NPCS + 1];
                for (uint32_t i = npcd_session_sample(session, samples, COUNT_OF(samples)); i-- > 0; drawn++)
                    EXPECT(isfinite(vec3_distance(position_of(&samples[i]), (Vec3){0}) + samples[i].yaw +
                                    samples[i].action_s),
                           "seed %d", (int)seed);
            }
            malformed += npcd_session_stats(session)->malformed;
            wire_leave(wire, 0);
        }
        wire_destroy(wire);
    }
    ck_assert(drawn > 10000 && malformed > 500);
}
