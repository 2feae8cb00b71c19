/* The recorder's arithmetic and escaping, each against a plain way of getting the same answer. */
#include "rig.h"

#include "recorder/histogram.h"
#include "recorder/mmu.h"
#include "recorder/text.h"

#include <stdlib.h>

/* Tries every window, on a line of ticks that are each paused or not. */
static int64_t worst_by_counting(const bool *paused, int64_t ticks, int64_t window) {
    int64_t inside = 0, worst = 0;
    for (int64_t tick = 0; tick < ticks; tick++) {
        inside += paused[tick] - (tick >= window && paused[tick - window]);
        worst = vms_max(worst, inside);
    }
    return worst;
}

/* How much gloomier the sliding window is than counting. Pauses may be empty, and may touch. */
static int64_t mmu_error(uint64_t *seed, int64_t ticks, int64_t window, uint64_t longest) {
    static struct mmu mmu;
    bool *paused = calloc(ticks, sizeof *paused);
    assert_non_null(paused);
    vms_rec_mmu_start(&mmu, window);
    uint64_t widest_gap = 1 + random_below(seed, 4 * longest);
    for (int64_t start = 0, end; (end = start + (int64_t)random_below(seed, longest)) <= ticks;) {
        memset(paused + start, true, end - start);
        vms_rec_mmu_add(&mmu, start, end);
        assert_true(mmu.count <= MMU_RING);
        if (random_below(seed, 2000) == 0)
            widest_gap = 1 + random_below(seed, 4 * longest);
        start = end + (int64_t)random_below(seed, widest_gap);
    }
    int64_t error = mmu.worst_ns - worst_by_counting(paused, ticks, window);
    free(paused);
    return error;
}

static void mmu_is_exact_while_pauses_fit(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        int64_t window = 1 + (int64_t)random_below(&seed, 300);
        assert_int_equal(mmu_error(&seed, 1000, window, 2 + random_below(&seed, 60)), 0);
    }
}

static void mmu_errs_by_a_thousandth_at_most_beyond_that(void **state) {
    (void)state;
    uint64_t seed = 2;
    int64_t errors = 0;
    for (int i = 0; i < 12; i++) {
        int64_t window = 20000 + (int64_t)random_below(&seed, 80000);
        int64_t error = mmu_error(&seed, 400000, window, 3 + random_below(&seed, 8));
        assert_in_range(error, 0, window / 1000);
        errors += error;
    }
    assert_true(errors > 0); /* Or else no pauses were joined. */
}

static void utilisation_is_exact_at_any_window(void **state) {
    (void)state;
    static struct mmu mmu;
    for (int64_t percent = 0; percent <= 100; percent++) {
        vms_rec_mmu_start(&mmu, VMS_DAY);
        vms_rec_mmu_add(&mmu, 0, VMS_DAY / 100 * (100 - percent));
        assert_int_equal(vms_rec_mmu_utilisation(&mmu), percent * 10000);
    }
}

static void buckets_cover_every_length_once(void **state) {
    (void)state;
    static struct histogram histogram;
    int64_t low_ns, high_ns = -1;
    for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        int64_t next_ns = high_ns + 1;
        vms_rec_histogram_bounds(bucket, &low_ns, &high_ns);
        assert_int_equal(low_ns, next_ns);
        vms_rec_histogram_add(&histogram, low_ns);
        vms_rec_histogram_add(&histogram, high_ns);
        assert_int_equal(histogram.buckets[bucket], 2);
    }
    assert_int_equal(high_ns, INT64_MAX);
}

static void percentiles_are_within_a_hundredth(void **state) {
    (void)state;
    static struct histogram histogram;
    int64_t sorted_ns[1000], ns = 0;
    uint64_t seed = 3;
    for (size_t i = 0; i < VMS_COUNT(sorted_ns); i++) {
        sorted_ns[i] = ns += 1 + (int64_t)random_below(&seed, 1 + ns / 20);
        vms_rec_histogram_add(&histogram, ns);
    }
    for (int percentile = 1; percentile < 100; percentile++) {
        int64_t exact_ns = sorted_ns[percentile * 10 - 1];
        assert_in_range(vms_rec_histogram_percentile(&histogram, percentile), exact_ns - exact_ns / 100,
                        exact_ns + exact_ns / 100);
    }
    assert_int_equal(vms_rec_histogram_percentile(&histogram, 0), sorted_ns[0]);
    assert_int_equal(vms_rec_histogram_percentile(&histogram, 100), ns);
}

static void assert_rounds_as_printf(double value, int decimals) {
    char ours[40] = {0}, theirs[40];
    vms_rec_put_rounded(&(struct text){.bytes = ours, .capacity = sizeof ours - 1}, value, decimals);
    snprintf(theirs, sizeof theirs, "%.*f", decimals, value);
    assert_string_equal(ours, theirs);
}

static void rounding_is_printfs(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int us = 0; us < 500000; us += 50) {
        assert_rounds_as_printf(us / 1000.0, 1);
        assert_rounds_as_printf(us / 1000.0 / 1000, 3);
        assert_rounds_as_printf((double)random_below(&seed, UINT64_C(1) << (1 + us % 52)) / 1000, 1);
    }
}

static void names_are_escaped(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"a\"b\\c", "\"a\\\"b\\\\c\"", "a\"b\\c"},
        {"x\n\x1b[2J\x7f", "\"x\\u000a\\u001b[2J\\u007f\"", "x\\x0a\\x1b[2J\\x7f"},
        {"é€😀", "\"é€😀\"", "é€😀"},
        {"\xc2\x9b", "\"\\u009b\"", "\\xc2\\x9b"},
        {"\xc0\xaf", "\"\\ufffd\\ufffd\"", "\\xc0\\xaf"},
        {"\xed\xa0\x80", "\"\\ufffd\\ufffd\\ufffd\"", "\\xed\\xa0\\x80"},
        {"\xe2\x82", "\"\\ufffd\\ufffd\"", "\\xe2\\x82"},
    };
    for (size_t i = 0; i < VMS_COUNT(rows); i++) {
        char quoted[64] = {0}, plain[64] = {0};
        vms_rec_put_quoted(&(struct text){.bytes = quoted, .capacity = 63}, rows[i][0]);
        vms_rec_put_plain(&(struct text){.bytes = plain, .capacity = 63}, rows[i][0]);
        assert_string_equal(quoted, rows[i][1]);
        assert_string_equal(plain, rows[i][2]);
    }
    char cut[6];
    vms_rec_copy_name(cut, sizeof cut, "€€");
    assert_string_equal(cut, "€");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mmu_is_exact_while_pauses_fit),
        cmocka_unit_test(mmu_errs_by_a_thousandth_at_most_beyond_that),
        cmocka_unit_test(utilisation_is_exact_at_any_window),
        cmocka_unit_test(buckets_cover_every_length_once),
        cmocka_unit_test(percentiles_are_within_a_hundredth),
        cmocka_unit_test(rounding_is_printfs),
        cmocka_unit_test(names_are_escaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
