/* Charts as plain data: tidying, stacking, reduction and ticks. */
#include "charts.h"

#include "chart/reduce.h"
#include "chart/ticks.h"

#include <stdio.h>
#include <stdlib.h>

static void add_row(struct vms_chart *chart, double x, double first, double second, double third) {
    struct vms_chart_row row = vms_chart_row(x, VMS_ABSENT);
    row.y[0] = first;
    row.y[1] = second;
    row.y[2] = third;
    vms_chart_add_row(chart, &row);
}

static void finishing_orders_rows_and_drops_empty_series(void **state) {
    (void)state;
    struct vms_chart chart = {0};
    vms_chart_add_series(&chart, "flat bars", VMS_MARK_BARS, VMS_BLUE);
    vms_chart_add_series(&chart, "nothing", VMS_MARK_LINE, VMS_BLUE);
    vms_chart_add_series(&chart, "line", VMS_MARK_LINE, VMS_BLUE);
    add_row(&chart, 2, 0, NAN, 7);
    add_row(&chart, 1, 0, NAN, 0);
    assert_true(vms_chart_finish(&chart));
    assert_int_equal(chart.series_count, 1);
    assert_close(value_at(&chart, 0, "line"), 0);
    assert_close(value_at(&chart, 1, "line"), 7);
    vms_chart_free(&chart);
}

static void bars_stack_only_on_their_own_axis(void **state) {
    (void)state;
    struct vms_chart chart = {0};
    for (int i = 0; i < 3; i++)
        vms_chart_add_series(&chart, "", VMS_MARK_BARS, VMS_BLUE);
    chart.series[1].on_side_axis = true;
    add_row(&chart, 0, 1, 10, 100);
    add_row(&chart, 1, NAN, 10, 100);
    assert_close(vms_chart_top(&chart, &chart.rows.items[0], 1), 10);
    assert_close(vms_chart_top(&chart, &chart.rows.items[0], 2), 101);
    assert_close(vms_chart_top(&chart, &chart.rows.items[1], 2), 100);
    assert_true(isnan(vms_chart_top(&chart, &chart.rows.items[1], 0)));
    vms_chart_free(&chart);
}

enum {
    LINE,
    LOWER_BAR,
    UPPER_BAR,
    X_RANGE = 1000
};

struct extremes {
    double highest, lowest, tallest_bar, tallest_stack;
};

static struct extremes extremes_in(const struct vms_chart *chart, double from, double to) {
    struct extremes found = {-1, INFINITY, 0, 0};
    for (const struct vms_chart_row *row = chart->rows.items; row < chart->rows.items + chart->rows.count;
         row++) {
        if (row->x >= from && row->x < to)
            found = (struct extremes){fmax(found.highest, row->y[LINE]), fmin(found.lowest, row->y[LINE]),
                                      fmax(found.tallest_bar, row->y[UPPER_BAR]),
                                      fmax(found.tallest_stack, vms_chart_top(chart, row, UPPER_BAR))};
    }
    return found;
}

static void check_reduced(const struct vms_chart *all, const struct vms_chart *reduced, size_t pinned) {
    bool *kept = calloc(all->rows.count, sizeof *kept);
    assert_non_null(kept);
    for (size_t i = 0; i < reduced->rows.count; i++) {
        const struct vms_chart_row *row = &reduced->rows.items[i];
        assert_memory_equal(row, &all->rows.items[row->source], sizeof *row);
        assert_false(kept[row->source]);
        kept[row->source] = true;
    }
    assert_true(kept[pinned]);
    free(kept);
    for (size_t slice = 0; slice < reduced->slice_count; slice++) {
        double width = X_RANGE / (double)reduced->slice_count, from = width * (double)slice;
        struct extremes want = extremes_in(all, from, from + width),
                        got = extremes_in(reduced, from, from + width);
        assert_memory_equal(&got, &want, sizeof got);
    }
}

static void reduction_keeps_real_rows_and_every_extreme(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= 200; round++) {
        uint64_t seed = round;
        size_t count = 1 + random_below(&seed, 1500), limit = 10 + random_below(&seed, 400);
        size_t pinned = random_below(&seed, count);
        struct vms_chart all = {.x = {.max = X_RANGE}};
        vms_chart_add_series(&all, "line", VMS_MARK_LINE, VMS_BLUE);
        vms_chart_add_series(&all, "lower", VMS_MARK_BARS, VMS_BLUE);
        vms_chart_add_series(&all, "upper", VMS_MARK_BARS, VMS_BLUE);
        struct vms_chart reduced = all;
        struct vms_reducer reducer = {.chart = &reduced, .row_limit = limit};
        for (size_t i = 0; i < count; i++) {
            struct vms_chart_row row = vms_chart_row(random_share(&seed) * X_RANGE, (int64_t)i);
            row.y[LINE] = random_below(&seed, 4) ? random_share(&seed) : NAN;
            row.y[LOWER_BAR] = random_share(&seed);
            row.y[UPPER_BAR] = random_share(&seed);
            vms_chart_add_row(&all, &row);
            vms_reducer_add(&reducer, &row, i == pinned);
        }
        vms_reducer_finish(&reducer);
        assert_int_equal(reduced.full_row_count, count > limit ? count : 0);
        assert_in_range(reduced.rows.count, count > limit ? 1 : count, limit);
        check_reduced(&all, &reduced, pinned);
        vms_chart_free(&all);
        vms_chart_free(&reduced);
    }
}

static void assert_labels(struct vms_ticks ticks, const char *want) {
    char got[400] = "";
    for (size_t i = 0, len = 0; i < ticks.count; i++)
        len += (size_t)snprintf(got + len, sizeof got - len, "%s%s", i ? "|" : "", ticks.items[i].label.text);
    assert_string_equal(got, want);
}

#define AXIS(...) (&(struct vms_axis){.measure = __VA_ARGS__})

static void ticks_are_round_and_carry_units(void **state) {
    (void)state;
    assert_labels(vms_ticks_covering(AXIS(VMS_MEASURE_SIZE), 51 * VMS_MB, 3), "0 MB|20 MB|40 MB|60 MB");
    assert_labels(vms_ticks_covering(AXIS(VMS_MEASURE_DURATION), 30 * VMS_US, 3),
                  "0 ms|0.01 ms|0.02 ms|0.03 ms");
    assert_labels(vms_ticks_covering(AXIS(VMS_MEASURE_SHARE), 1, 2), "0%|50%|100%");
    assert_labels(vms_ticks_covering(AXIS(VMS_MEASURE_COUNT), 2, 8), "0|1|2");
    assert_labels(vms_ticks_within(AXIS(VMS_MEASURE_CLOCK), -VMS_MINUTE, 100 * VMS_MINUTE, 4),
                  "0 s|30 min|1 h|1 h 30 min");
    assert_labels(vms_ticks_within(AXIS(VMS_MEASURE_CLOCK), VMS_DAY + VMS_MS, VMS_DAY + 1100 * VMS_MS, 3),
                  "1 d 0.5 s|1 d 1 s");
    assert_labels(vms_ticks_within(AXIS(VMS_MEASURE_PERCENTILE, .logarithmic = true), 1, 1000, 5),
                  "0%|50%|90%|99%|99.9%");
    assert_labels(
        vms_ticks_within(AXIS(VMS_MEASURE_DURATION, .logarithmic = true), 150 * VMS_MS, 3 * VMS_SECOND, 5),
        "200 ms|500 ms|1 s|2 s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finishing_orders_rows_and_drops_empty_series),
        cmocka_unit_test(bars_stack_only_on_their_own_axis),
        cmocka_unit_test(reduction_keeps_real_rows_and_every_extreme),
        cmocka_unit_test(ticks_are_round_and_carry_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
