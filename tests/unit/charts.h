/* charts.h - for tests of chart descriptions: making one by name, and reading its values. */
#ifndef VMS_TESTS_CHARTS_H
#define VMS_TESTS_CHARTS_H

#include "support.h"

#include "chart/catalogue.h"

static const struct vms_chart_options every_row = {.row_limit = SIZE_MAX};

/* Of the log's first stream. Free it with vms_chart_free. */
static inline struct vms_chart chart_of(const struct loaded *log, const char *name,
                                        struct vms_chart_options options) {
    struct vms_subject subject;
    struct vms_chart chart;
    assert_true(vms_subject_init(&subject, &log->analysis, 0, options));
    assert_non_null(vms_chart_entry_named(name));
    assert_true(vms_chart_make(vms_chart_entry_named(name), &subject, &chart));
    vms_subject_free(&subject);
    return chart;
}

/* NAN if the row has no such value, or the chart no such series. */
static inline double value_at(const struct vms_chart *chart, size_t row, const char *series) {
    assert_in_range(row + 1, 1, chart->rows.count);
    for (size_t i = 0; i < chart->series_count; i++)
        if (strcmp(chart->series[i].name, series) == 0)
            return chart->rows.items[row].y[i];
    return NAN;
}

/* The same in milliseconds, with 0 for none. */
static inline double ms_at(const struct vms_chart *chart, size_t row, const char *series) {
    return fmax(value_at(chart, row, series), 0) / VMS_MS;
}

#define assert_close(got, want)                                                                              \
    do {                                                                                                     \
        double got_ = (got), want_ = (want);                                                                 \
        if (!(fabs(got_ - want_) <= 2e-4))                                                                   \
            fail_msg("%s is %.6f, not %.6f", #got, got_, want_);                                             \
    } while (0)

#endif
