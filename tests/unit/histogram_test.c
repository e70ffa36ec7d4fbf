#include "tests/unit/test.h"

#include "server/host/histogram.h"

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST(percentiles_are_those_of_a_sorted_list_or_a_little_over)
{
    enum { SAMPLES = 10000 };
    static double values[SAMPLES];
    static Histogram histogram;
    Random random = {1};
    for (uint32_t i = 0; i < SAMPLES; i++) {
        values[i] = (double)(random_u64(&random) >> (33 + random_below(&random, 31))) / 1000.0;
        histogram_add(&histogram, values[i], 1);
    }
    qsort(values, SAMPLES, sizeof *values, compare_doubles);

    for (uint32_t rank = 1; rank <= SAMPLES; rank++) {
        double truth = values[rank - 1];
        double found = histogram_percentile(&histogram, 100.0 * rank / SAMPLES);
        EXPECT(found >= truth && found <= truth * 1.008, "rank %u is %f, not %f", rank, truth, found);
    }
    ck_assert_double_eq(histogram_percentile(&histogram, 100.0), values[SAMPLES - 1]);
}

TEST(one_slow_sample_in_a_thousand_is_beyond_p99_9_and_two_are_not)
{
    static Histogram histogram;
    histogram_add(&histogram, 0.1, 999);
    histogram_add(&histogram, 500.0, 1);
    ck_assert_double_eq(histogram_percentile(&histogram, 99.9f), 0.1);
    histogram_add(&histogram, 500.0, 1);
    ck_assert_double_eq(histogram_percentile(&histogram, 99.9f), 500.0);
}

TEST(the_largest_is_exact_among_any_number_of_samples)
{
    static Histogram histogram;
    histogram_add(&histogram, 33.0, UINT64_C(1) << 40);
    histogram_add(&histogram, 1234.567, 1);
    ck_assert_double_eq(histogram_percentile(&histogram, 100.0), 1234.567);
}

TEST(a_sample_that_is_added_no_times_leaves_it_empty)
{
    static Histogram histogram;
    histogram_add(&histogram, 7.0, 0);
    ck_assert_double_eq(histogram_percentile(&histogram, 50.0), 0.0);
    ck_assert_double_eq(histogram_percentile(&histogram, 100.0), 0.0);
}

TEST(values_out_of_range_count_as_its_ends)
{
    static Histogram histogram;
    histogram_add(&histogram, -5.0, 1);
    histogram_add(&histogram, 1e30, 1);
    ck_assert_double_eq(histogram_percentile(&histogram, 50.0), 0.0);
    ck_assert_double_eq(histogram_percentile(&histogram, 99.0), UINT32_MAX / 1000.0);
}
