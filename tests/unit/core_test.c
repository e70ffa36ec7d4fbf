#include "tests/unit/test.h"

#include "world/core/angle.h"
#include "world/core/heap.h"

TEST(trigonometry_agrees_with_libm)
{
    for (int i = -2000; i <= 2000; i++) {
        float angle = (float)i * 0.005f;
        EXPECT(fabsf(angle_sin(angle) - sinf(angle)) < 2e-5f, "sin of %g", (double)angle);
        EXPECT(fabsf(angle_cos(angle) - cosf(angle)) < 2e-5f, "cos of %g", (double)angle);
        float yaw = yaw_of((Vec2){3.0f * sinf(angle), 3.0f * cosf(angle)});
        EXPECT(fabsf(angle_wrap(yaw - angle)) < 2e-5f, "yaw of %g", (double)angle);
    }
}

TEST(a_turn_takes_the_short_way_round)
{
    ck_assert_float_eq_tol(yaw_turn_towards(3.0f, -3.0f, 0.1f), 3.1f, 1e-5f);
    ck_assert_float_eq_tol(yaw_turn_towards(3.0f, -3.0f, 1.0f), -3.0f, 1e-5f);
}

TEST(the_heap_gives_keys_back_in_order)
{
    uint64_t keys[500];
    Heap heap = {.keys = keys, .capacity = COUNT_OF(keys)};
    Random random = {7};
    for (uint32_t i = 0; i < COUNT_OF(keys); i++)
        heap_push(&heap, heap_key((float)random_below(&random, 50), i));
    uint64_t previous = heap_pop(&heap);
    while (heap.count > 0) {
        uint64_t key = heap_pop(&heap);
        ck_assert_uint_gt(key, previous);
        previous = key;
    }
}

TEST(random_numbers_depend_on_each_of_seed_entity_tick_and_purpose)
{
    Random variants[] = {
        random_for(1, (EntityId){2, 3}, 4, 5), random_for(9, (EntityId){2, 3}, 4, 5),
        random_for(1, (EntityId){9, 3}, 4, 5), random_for(1, (EntityId){2, 9}, 4, 5),
        random_for(1, (EntityId){2, 3}, 9, 5), random_for(1, (EntityId){2, 3}, 4, 9),
    };
    uint64_t first = random_u64(&variants[0]);
    for (size_t i = 1; i < COUNT_OF(variants); i++)
        ck_assert_uint_ne(random_u64(&variants[i]), first);
}

TEST(the_runs_around_a_batch_hold_every_neighbour_once)
{
    enum { COUNT = 600, BATCH = 8 };
    Vec3 positions[COUNT];
    uint8_t present[COUNT];
    Random random = {3};
    for (uint32_t i = 0; i < COUNT; i++) {
        positions[i] = (Vec3){random_between(&random, -5.0f, 45.0f), 0.0f, random_between(&random, -5.0f, 105.0f)};
        present[i] = i % 7 != 0;
    }
    Grid grid;
    grid_init(&grid, &(Bounds){{0, 0, 0}, {40, 0, 100}}, 4.0f, COUNT);
    grid_build(&grid, positions, present, COUNT, NULL);
    ck_assert_uint_eq(grid.count, 514);

    for (uint32_t rank = 0; rank < grid.count; rank++) {
        uint32_t begin = rank / BATCH * BATCH;
        RankRun runs[3];
        grid_runs_around(&grid, (RankRun){begin, min_u32(begin + BATCH, grid.count)}, runs);
        for (uint32_t other = 0; other < grid.count; other++) {
            int times = 0;
            for (int i = 0; i < 3; i++)
                times += other >= runs[i].begin && other < runs[i].end;
            bool is_near = vec3_distance(positions[grid.slots[rank]], positions[grid.slots[other]]) < 3.99f;
            EXPECT(times <= 1 && (times == 1 || !is_near), "rank %u sees %u %d times", rank, other, times);
        }
    }
    grid_release(&grid);
}

static void expect_sorted(const Grid *grid, const Vec3 *positions, const uint8_t *present, uint32_t slot_count)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < slot_count; slot++)
        count += present[slot];
    ck_assert_uint_eq(grid->count, count);
    ck_assert_uint_eq(grid->first_rank[0], 0);
    ck_assert_uint_eq(grid->first_rank[grid->width * grid->height], count);

    for (uint32_t cell = 0; cell < grid->width * grid->height; cell++) {
        for (uint32_t rank = grid->first_rank[cell]; rank != grid->first_rank[cell + 1]; rank++) {
            uint32_t slot = grid->slots[rank];
            bool is_in_order = rank == grid->first_rank[cell] || grid->slots[rank - 1] < slot;
            uint32_t own = grid_row(grid, positions[slot].z) * grid->width + grid_column(grid, positions[slot].x);
            EXPECT(slot < slot_count && present[slot] && own == cell && is_in_order, "rank %u is wrong", rank);
        }
    }
}

TEST(a_grid_is_sorted_whether_few_or_all_have_moved_come_or_gone)
{
    enum { COUNT = 9000 };
    static Vec3 positions[COUNT];
    static uint8_t present[COUNT];
    Random random = {4};
    Grid grid;
    grid_init(&grid, &(Bounds){{0, 0, 0}, {200, 0, 100}}, 4.0f, COUNT);
    for (uint32_t round = 0; round < 60; round++) {
        for (uint32_t i = 0; i < (round % 20 == 0 ? COUNT : round * 4); i++) {
            uint32_t slot = random_below(&random, COUNT);
            positions[slot] = (Vec3){random_between(&random, -9, 209), 0.0f, random_between(&random, -9, 109)};
            present[slot] = random_below(&random, 4) > 0;
        }
        uint32_t slot_count = COUNT - 100 + round % 7 * 13;
        grid_build(&grid, positions, present, slot_count, NULL);
        expect_sorted(&grid, positions, present, slot_count);
    }
    grid_release(&grid);
}

TEST(times_are_read_with_their_units)
{
    static const Field FIELD = {"t", FIELD_DURATION, 0, NULL, 0, 1e4};
    static const struct {
        const char *text;
        float seconds;
    } GOOD[] = {{"2", 2.0f}, {"2s", 2.0f}, {"500ms", 0.5f}, {"1.5min", 90.0f}, {"2 h", 7200.0f}};
    static const char *const BAD[] = {"", "s", "2x", "-1s", "1,5s", "nan", "3h", "2s "};

    Problem problem;
    float seconds;
    for (size_t i = 0; i < COUNT_OF(GOOD); i++) {
        ck_assert(field_parse(&FIELD, GOOD[i].text, &seconds, &problem));
        ck_assert_float_eq(seconds, GOOD[i].seconds);
    }
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        EXPECT(!field_parse(&FIELD, BAD[i], &seconds, &problem), "'%s' was taken", BAD[i]);
}

TEST(only_plain_finite_numbers_are_numbers)
{
    static const char *const BAD[] = {"", "nan", "inf", "1e999", "0x10", "1,5", "12abc", " 1", "1 ", "--1", "."};
    double value;
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        EXPECT(!parse_real(BAD[i], strlen(BAD[i]), &value), "'%s' was taken", BAD[i]);
    ck_assert(parse_real("-2.5e1 and more", 6, &value));
    ck_assert_double_eq(value, -25.0);
}
