#include "tests/unit/test.h"

#include "server/host/lossy_link.h"

enum { SENT = 4000, INTERVAL_MS = 10, NS_PER_MS = 1000000, LOST = -1 };

/* What became of datagrams that were sent at a steady rate. */
typedef struct {
    int32_t delay_ms[SENT];
    uint32_t arrived, overtaken;
    int32_t least_ms, most_ms;
    LossyLinkStats stats;
} Trip;

static void take_arrivals(LossyLink *link, uint32_t now_ms, Trip *trip, uint32_t *newest)
{
    for (Datagram *datagram; (datagram = lossy_link_receive(link, (uint64_t)now_ms * NS_PER_MS)); free(datagram)) {
        uint32_t number;
        memcpy(&number, datagram->bytes, sizeof number);
        EXPECT(datagram->size == sizeof number && datagram->address == ~(uint64_t)number, "%u was changed", number);
        EXPECT(trip->delay_ms[number] == LOST, "%u came twice", number);

        int32_t delay_ms = (int32_t)(now_ms - number * INTERVAL_MS);
        trip->delay_ms[number] = delay_ms;
        trip->least_ms = delay_ms < trip->least_ms ? delay_ms : trip->least_ms;
        trip->most_ms = delay_ms > trip->most_ms ? delay_ms : trip->most_ms;
        trip->arrived++;
        trip->overtaken += number < *newest;
        *newest = max_u32(*newest, number);
    }
}

static Trip send_all(LossyLinkDef def, uint64_t seed)
{
    Trip trip = {.least_ms = INT32_MAX};
    for (uint32_t number = 0; number < SENT; number++)
        trip.delay_ms[number] = LOST;

    LossyLink *link = lossy_link_create(&def);
    LossyPath path = {{seed}};
    uint32_t newest = 0;
    for (uint32_t now_ms = 0; now_ms < SENT * INTERVAL_MS + 1000; now_ms++) {
        uint32_t number = now_ms / INTERVAL_MS;
        if (now_ms % INTERVAL_MS == 0 && number < SENT)
            lossy_link_send(link, &path, ~(uint64_t)number, (Bytes){(const uint8_t *)&number, sizeof number},
                            (uint64_t)now_ms * NS_PER_MS);
        take_arrivals(link, now_ms, &trip, &newest);
    }
    trip.stats = lossy_link_stats(link);
    lossy_link_destroy(link);
    return trip;
}

TEST(a_delay_holds_every_datagram_for_just_that_long)
{
    Trip trip = send_all((LossyLinkDef){.delay_s = 0.07f}, 1);
    ck_assert_uint_eq(trip.arrived, SENT);
    ck_assert_int_eq(trip.least_ms, 70);
    ck_assert_int_eq(trip.most_ms, 70);
}

TEST(it_loses_the_share_that_it_is_told_to_and_counts_them)
{
    Trip trip = send_all((LossyLinkDef){.loss_percent = 5.0f}, 1);
    ck_assert_double_eq_tol(trip.arrived, 0.95 * SENT, 0.01 * SENT);
    ck_assert_uint_eq(trip.stats.sent, SENT);
    ck_assert_uint_eq(trip.stats.lost, SENT - trip.arrived);
    ck_assert_uint_eq(send_all((LossyLinkDef){.loss_percent = 100.0f}, 1).arrived, 0);
}

TEST(jitter_spreads_delays_and_keeps_the_order)
{
    Trip trip = send_all((LossyLinkDef){.delay_s = 0.02f, .jitter_s = 0.04f}, 1);
    ck_assert_uint_eq(trip.arrived, SENT);
    ck_assert_uint_eq(trip.overtaken, 0);
    EXPECT(trip.least_ms >= 20 && trip.least_ms < 25, "the least delay was %d ms", trip.least_ms);
    EXPECT(trip.most_ms > 55 && trip.most_ms <= 61, "the most delay was %d ms", trip.most_ms);
}

TEST(those_that_are_held_back_are_overtaken_and_still_arrive)
{
    Trip trip = send_all((LossyLinkDef){.delay_s = 0.02f, .reorder_percent = 10.0f}, 1);
    ck_assert_uint_eq(trip.arrived, SENT);
    ck_assert_double_eq_tol(trip.overtaken, 0.1 * SENT, 0.015 * SENT);
    ck_assert_double_eq_tol(trip.overtaken, (double)trip.stats.held_back, 3.0);
    ck_assert_int_eq(trip.most_ms, 70);
}

TEST(a_surge_comes_in_the_second_half_of_each_period_and_reorders_nothing_as_it_ends)
{
    Trip trip = send_all((LossyLinkDef){.delay_s = 0.02f, .surge_s = 0.03f, .surge_period_s = 2.0f}, 1);
    ck_assert_int_eq(trip.delay_ms[990 / INTERVAL_MS], 20);
    ck_assert_int_eq(trip.delay_ms[1000 / INTERVAL_MS], 50);
    ck_assert_int_eq(trip.delay_ms[2100 / INTERVAL_MS], 20);
    ck_assert_int_eq(trip.delay_ms[3100 / INTERVAL_MS], 50);
    ck_assert_uint_eq(trip.overtaken, 0);
}

TEST(the_seed_decides_every_fate_and_other_settings_do_not_move_the_losses)
{
    LossyLinkDef def = {.loss_percent = 20.0f, .jitter_s = 0.03f, .reorder_percent = 5.0f};
    Trip trip = send_all(def, 7), again = send_all(def, 7), other = send_all(def, 8);
    ck_assert_mem_eq(trip.delay_ms, again.delay_ms, sizeof trip.delay_ms);
    ck_assert_mem_ne(trip.delay_ms, other.delay_ms, sizeof trip.delay_ms);

    Trip plain = send_all((LossyLinkDef){.loss_percent = 20.0f}, 7);
    for (uint32_t number = 0; number < SENT; number++)
        EXPECT((trip.delay_ms[number] == LOST) == (plain.delay_ms[number] == LOST), "%u fared otherwise", number);
}

TEST(a_burst_keeps_its_order_and_does_not_hold_up_another_path)
{
    enum { BURST = 100 };
    LossyLink *link = lossy_link_create(&(LossyLinkDef){.jitter_s = 0.05f});
    LossyPath busy = {{1}}, quiet = {{3}};
    Bytes bytes = {(const uint8_t *)"x", 1};
    for (uint32_t number = 0; number < BURST; number++)
        lossy_link_send(link, &busy, number, bytes, 0);
    lossy_link_send(link, &quiet, BURST, bytes, 0);

    uint32_t next = 0, came_before_quiet = BURST;
    for (Datagram *datagram; (datagram = lossy_link_receive(link, 60 * NS_PER_MS)); free(datagram)) {
        if (datagram->address == BURST)
            came_before_quiet = next;
        else
            EXPECT(datagram->address == next++, "%u is out of turn", (uint32_t)datagram->address);
    }
    ck_assert_uint_eq(next, BURST);
    ck_assert_uint_lt(came_before_quiet, BURST);
    lossy_link_destroy(link);
}
