/* The three charts of Mono's gcpausevis.py, against that script's own figures. */
#include "charts.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_FIELDS = 7
};

/* The lines of NAME.golden that start with `tag`, beside our chart of NAME.binprot. */
struct golden {
    struct loaded *log;
    struct vms_chart chart;
    struct vms_buffer text;
    struct vms_span rest;
    const char *tag;
    char fields[MOST_FIELDS][32];
};

static struct golden open_golden(const char *name, const char *tag, const char *chart,
                                 struct vms_chart_options options) {
    char path[100];
    snprintf(path, sizeof path, "mono/%s.binprot", name);
    struct golden golden = {.log = load_fixture(path), .tag = tag};
    golden.chart = chart_of(golden.log, chart, options);
    snprintf(path, sizeof path, "charts/%s.golden", name);
    golden.text = read_fixture(path);
    golden.rest = vms_buffer_span(&golden.text);
    return golden;
}

static bool next_line(struct golden *golden) {
    for (struct vms_span line; vms_take_through(&golden->rest, "\n", &line);) {
        struct vms_span field;
        size_t count = 0;
        for (; count + 1 < MOST_FIELDS && vms_take_through(&line, "\t", &field); count++)
            snprintf(golden->fields[count], sizeof *golden->fields, "%.*s", VMS_SPAN_ARGS(field));
        snprintf(golden->fields[count], sizeof *golden->fields, "%.*s", VMS_SPAN_ARGS(line));
        if (strcmp(golden->fields[0], golden->tag) == 0)
            return true;
    }
    return false;
}

/* "-" gives 0. */
static double number(const struct golden *golden, size_t field) {
    return strtod(golden->fields[field], NULL);
}

static void close_golden(struct golden *golden) {
    vms_chart_free(&golden->chart);
    unload(golden->log);
    free(golden->text.items);
}

static void check_cycles(const char *name) {
    struct golden golden = open_golden(
        name, "group", "cycles", (struct vms_chart_options){.row_limit = SIZE_MAX, .number_cycles = true});
    const struct vms_chart *chart = &golden.chart;
    size_t row = 0;
    for (; next_line(&golden); row++) {
        assert_close(chart->rows.items[row].x, number(&golden, 1) + 1);
        assert_close(ms_at(chart, row, "start"), number(&golden, 2));
        /* The script counts a start pause again, as the first update. */
        assert_close(ms_at(chart, row, "updates"), number(&golden, 3) - number(&golden, 2));
        assert_close(ms_at(chart, row, "finish"), number(&golden, 4));
        assert_close(ms_at(chart, row, "full"), number(&golden, 5));
    }
    /* It also drops a cycle that the end of the file cuts off. */
    if (row < chart->rows.count)
        assert_true(ms_at(chart, row, "start") > 0 && isnan(value_at(chart, row++, "finish")));
    assert_int_equal(row, chart->rows.count);
    close_golden(&golden);
}

static void check_histogram(const char *name, struct vms_chart_options options) {
    struct golden golden = open_golden(name, "bin", "histogram", options);
    const struct vms_chart *chart = &golden.chart;
    size_t row = 0;
    for (; next_line(&golden); row++) {
        /* The script takes a stop with no collection for a minor one. */
        double minor = ms_at(chart, row, "minor") + ms_at(chart, row, "no collection");
        assert_string_equal(chart->x.labels[row], golden.fields[2]);
        assert_close(minor, options.hide_minor ? 0 : number(&golden, 3));
        assert_close(ms_at(chart, row, "both"), number(&golden, 4));
        assert_close(ms_at(chart, row, "major"), options.hide_major ? 0 : number(&golden, 5));
    }
    assert_int_equal(row, chart->rows.count);
    close_golden(&golden);
}

static void check_scatter(const char *name, struct vms_chart_options options) {
    struct golden golden = open_golden(name, "event", "scatter", options);
    const struct vms_chart *chart = &golden.chart;
    size_t row = 0;
    while (next_line(&golden)) {
        bool minor = strcmp(golden.fields[1], "nursery") == 0, both = strchr(golden.fields[1], '+');
        if (!both && (minor ? options.hide_minor : options.hide_major))
            continue;
        double ms = minor ? ms_at(chart, row, "minor") + ms_at(chart, row, "no collection")
                          : ms_at(chart, row, both ? "both" : "major");
        assert_close(ms, number(&golden, 3));
        assert_close(chart->rows.items[row++].x / VMS_MS, number(&golden, 2));
    }
    assert_int_equal(row, chart->rows.count);
    close_golden(&golden);
}

static void agrees_with_the_script(void **state) {
    check_cycles(*state);
    for (int hidden = 0; hidden < 4; hidden++) {
        struct vms_chart_options options = {
            .row_limit = SIZE_MAX, .hide_minor = hidden & 1, .hide_major = hidden & 2};
        check_histogram(*state, options);
        check_scatter(*state, options);
    }
}

#define CAPTURE(text)                                                                                        \
    { .name = (text), .test_func = agrees_with_the_script, .initial_state = (text) }

int main(void) {
    const struct CMUnitTest tests[] = {
        CAPTURE("m48-interrupt"),   CAPTURE("m48-threads"),   CAPTURE("m612-oom"),
        CAPTURE("m612-simple-par"), CAPTURE("m68-domains"),   CAPTURE("m68-explicit"),
        CAPTURE("m68-i386-conc"),   CAPTURE("m68-interrupt"), CAPTURE("m68-killed"),
        CAPTURE("m68-los"),         CAPTURE("m68-oom"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
