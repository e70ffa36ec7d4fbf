/* How much a client is sent, and what goes first when that is not everything. */
#include "tests/unit/wire.h"

#define CROWD(settings)                                                                               \
    "settings: {" settings "}\nmachines: {roam: {do: Wander}}\narchetypes: {walker: {brain: roam}}\n" \
    "spawns: [{archetype: walker, count: 500}, {archetype: player, at: [32, 0, 32]}]\n"

static double kbit_over(Wire *wire, uint32_t seconds)
{
    WireClient *client = &wire->clients[0];
    client->bytes_received = 0;
    client->packets_received = 0;
    wire_run(wire, 30 * seconds);
    return (double)(client->bytes_received + 38 * client->packets_received) * 8 / 1000 / seconds;
}

static double queued_s(const Wire *wire)
{
    return fmax(wire->bottleneck_free_at - (double)wire->scene->sim->published.tick, 0) / 30;
}

TEST(it_backs_off_to_what_a_narrow_link_carries_and_comes_back_when_that_widens)
{
    Wire *wire = wire_create(scene_field(64), CROWD(""), 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    wire->min_delay_ticks = wire->max_delay_ticks = 1;
    wire_run(wire, 90);
    double wanted = kbit_over(wire, 3);
    ck_assert_double_gt(wanted, 120);

    wire->bottleneck_kbit = 64;
    wire_run(wire, 30 * 8);
    double total = 0, worst_s = 0;
    for (int second = 0; second < 40; second++) {
        total += kbit_over(wire, 1);
        worst_s = fmax(worst_s, queued_s(wire));
    }
    EXPECT(total / 40 > 45 && total / 40 < 65 && worst_s < 0.5, "%g kbit/s, and a queue of %g s", total / 40, worst_s);

    wire->bottleneck_kbit = 0;
    wire_run(wire, 30 * 8);
    ck_assert_double_gt(kbit_over(wire, 3), 0.8 * wanted);
    wire_expect_clean(session);
    wire_destroy(wire);
}

TEST(chance_loss_costs_no_budget_and_heavy_loss_does)
{
    Wire *wire = wire_create(scene_field(64), CROWD(""), 1);
    wire_join(wire, 0, WIRE_MTU);
    PlayerReport report;
    wire->loss = 0.1f;
    for (int second = 0; second < 20; second++) {
        wire_run(wire, 30);
        ck_assert(net_report_player(wire->net, 0, &report) && report.budget_kbit == 512.0f);
    }
    wire->loss = 0.6f;
    wire_run(wire, 150);
    ck_assert(net_report_player(wire->net, 0, &report) && report.budget_kbit == 96.0f && report.loss > 0.4f);
    wire_destroy(wire);
}

TEST(a_route_that_gets_much_longer_for_good_is_not_taken_for_a_queue_for_long)
{
    Wire *wire = wire_create(scene_field(64), CROWD(""), 1);
    wire_join(wire, 0, WIRE_MTU);
    wire_run(wire, 90);
    wire->min_delay_ticks = wire->max_delay_ticks = 5;
    wire_run(wire, 30 * 12);
    ck_assert_double_gt(kbit_over(wire, 2), 120);
    wire_destroy(wire);
}

TEST(snapshots_can_be_fewer_than_ticks)
{
    Wire *wire = wire_create(scene_field(64), CROWD("send_rate: 10, view_distance: 15"), 1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    wire_run(wire, 60);
    kbit_over(wire, 3);
    ck_assert_uint_eq(wire->clients[0].packets_received, 30);
    wire_expect_true(wire, session);
    wire_expect_clean(session);
    ck_assert_float_eq_tol(npcd_session_stats(session)->delay_s, 0.1f, 0.001f);
    wire_destroy(wire);
}

TEST(a_client_that_says_nothing_is_sent_little)
{
    Wire *wire = wire_create(scene_field(64), CROWD(""), 1);
    wire_join(wire, 0, WIRE_MTU);
    wire->clients[0].is_mute = true;
    wire_run(wire, 60);
    kbit_over(wire, 7);
    ck_assert_uint_eq(wire->clients[0].packets_received, 30);
    wire_destroy(wire);
}

TEST(snapshots_that_a_client_drops_before_its_welcome_are_not_taken_for_congestion)
{
    Wire *wire = wire_create(scene_field(64), CROWD(""), 1);
    wire_join(wire, 0, WIRE_MTU);
    wire->loss = 1.0f;
    wire_run(wire, 20);
    wire->loss = 0.0f;
    wire_run(wire, 20);
    PlayerReport report;
    ck_assert(net_report_player(wire->net, 0, &report));
    ck_assert_float_eq(report.budget_kbit, 512.0f);
    wire_destroy(wire);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a tap may change the packet. */
static void count_all_bytes(void *bytes, uint32_t peer, bool is_for_server, uint8_t channel, uint8_t *data, size_t size)
{
    (void)peer, (void)channel, (void)data;
    *(double *)bytes += is_for_server ? 0.0 : (double)size + 38;
}

enum { LAMPS = 8, DIN_SECONDS = 30 };

/* Every lamp is switched and 80 noises are made in each tick, and the player is shot at in every tenth. */
static void make_a_din(Wire *wire, uint32_t tick)
{
    World *world = wire->scene->sim->world;
    for (uint32_t lamp = 0; lamp < LAMPS; lamp++)
        lights_set(world, (uint16_t)lamp, tick % 2);
    for (int i = 0; i < 80; i++)
        happenings_add(&world->happenings, (Happening){HAPPENED_NOISE, .position = {30, 1, 30}, .amount = 5});
    if (tick % 10 == 0)
        happenings_add(&world->happenings, (Happening){HAPPENED_MISS, .subject = wire->scene->sim->players.avatar[0]});
}

TEST(a_din_of_events_and_fixtures_keeps_to_the_budget_and_leaves_room_for_snapshots_and_what_matters)
{
    static const int BUDGETS_KBIT[] = {24, 128, 512};
    for (size_t i = 0; i < COUNT_OF(BUDGETS_KBIT); i++) {
        char world[1024];
        snprintf(world, sizeof world,
                 CROWD("max_kbit: %d") "lights: {a: &l {at: [1, 2, 3], range: 7}, b: *l, c: *l, d: *l, e: *l, f: *l, "
                                       "g: *l, h: *l}",
                 BUDGETS_KBIT[i]);
        Wire *wire = wire_create(scene_field(64), world, 1);
        NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
        wire_run(wire, 30);
        double bytes = 0.0;
        wire->tap = count_all_bytes;
        wire->tap_context = &bytes;

        uint32_t told[NPCD_REFUSAL] = {0}, count;
        for (uint32_t tick = 0; tick < 30 * DIN_SECONDS; tick++) {
            make_a_din(wire, tick);
            wire_run(wire, 1);
            EXPECT(npcd_session_silence_s(session) < 0.25, "no snapshots at %d kbit/s", BUDGETS_KBIT[i]);
            for (NpcdEvent event; npcd_session_next_event(session, &event);)
                told[event.kind]++;
        }
        ck_assert_double_eq_tol(bytes * 8 / 1000 / DIN_SECONDS / BUDGETS_KBIT[i], 1.0, 0.05);
        ck_assert(told[NPCD_MISS] == 3 * DIN_SECONDS && told[NPCD_NOISE] > 100);

        wire_run(wire, 60);
        const NpcdFixture *lamps = npcd_session_fixtures(session, NPCD_LIGHTS, &count);
        ck_assert(count == LAMPS && lamps[0].state == 1 && lamps[LAMPS - 1].state == 1);
        ck_assert_uint_eq(npcd_session_stats(session)->events_missed + told[NPCD_NOISE], 80 * 30 * DIN_SECONDS);
        wire_expect_clean(session);
        wire_destroy(wire);
    }
}

enum { FLOCK = 60, NEAR_BEHIND = 0, FAR_BEHIND, FAR_AHEAD, FAR_BEHIND_HUNTING, FLOCKS };

TEST(on_a_tight_budget_the_near_those_in_front_and_those_who_hunt_the_player_are_told_of_more_often)
{
    Wire *wire =
        wire_create(scene_field(90),
                    "settings: {max_kbit: 40}\nblackboard: {n: {type: integer, replicated: true}}\n"
                    "factions: {wolves: {enemies: player}}\nmachines: {count: {states: {on: {update: n += 1}}}}\n"
                    "archetypes: {counter: {brain: count, think_rate: 30, radius: 0.05},\n"
                    "             hunter: {extends: counter, faction: wolves, sight: {range: 50, cone: 360}}}\n"
                    "spawns: [{archetype: counter, count: 60, at: [45, 0, 40], radius: 2}, {archetype: counter, count: "
                    "60, at: [45, 0, 10], radius: 2},\n"
                    "         {archetype: counter, count: 60, at: [45, 0, 80], radius: 2}, {archetype: hunter, count: "
                    "60, at: [45, 0, 10], radius: 2},\n"
                    "         {archetype: player, at: [45, 0, 45]}]",
                    1);
    NpcdSession *session = wire_join(wire, 0, WIRE_MTU);
    wire->clients[0].wants_no_checks = true;
    wire_run(wire, 300);
    double told[FLOCKS * FLOCK] = {0}, updates[FLOCKS] = {0};
    for (int tick = 0; tick < 600; tick++) {
        wire_run(wire, 1);
        for (uint32_t slot = 0; slot < COUNT_OF(told); slot++) {
            double n = npcd_session_number(session, npcd_session_find(session, slot, 1), "n");
            updates[slot / FLOCK] += tick > 0 && n != told[slot];
            told[slot] = n;
        }
    }
    ck_assert_double_gt(updates[FAR_BEHIND], 2 * FLOCK);
    ck_assert_double_eq_tol(updates[NEAR_BEHIND] / updates[FAR_BEHIND], 3, 0.5);
    ck_assert_double_eq_tol(updates[FAR_AHEAD] / updates[FAR_BEHIND], 2, 0.4);
    ck_assert_double_eq_tol(updates[FAR_BEHIND_HUNTING] / updates[FAR_BEHIND], 8, 1.5);
    wire_destroy(wire);
}
