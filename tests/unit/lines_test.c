/* lines_test.c - what is left of a line once its envelopes are off. */
#include "support.h"

#include "input/lines.h"

#include <stdio.h>
#include <stdlib.h>

static bool describe(void *context, const struct vms_line *line) {
    fprintf(context, "%d<%.*s|%s|%.*s>", (int)line->number, VMS_SPAN_ARGS(line->origin),
            vms_format_stamp(line->arrival).text, VMS_SPAN_ARGS(line->text));
    return true;
}

/* Fed whole, and a byte at a time. */
static void assert_bytes(struct vms_span input, const char *expected) {
    for (size_t step = 1; step <= input.len; step += input.len - 1) {
        char *found;
        size_t len;
        struct vms_error err;
        FILE *out = open_memstream(&found, &len);
        struct vms_lines *lines = vms_lines_new(&(struct vms_field_names){0}, describe, out);
        for (size_t at = 0; at < input.len; at += step)
            assert_true(vms_lines_feed(lines, (struct vms_span){input.at + at, step}, NULL, &err));
        assert_true(vms_lines_end_file(lines, &(struct vms_lines_report){0}, &err));
        vms_lines_free(lines);
        fclose(out);
        assert_string_equal(found, expected);
        free(found);
    }
}

static void assert_lines(const char *input, const char *expected) {
    assert_bytes(vms_span_of(input), expected);
}

static void terminals_leave_no_trace(void **state) {
    (void)state;
    assert_lines("  a \r\n\n\033[1;32mb\033[0m\n10%\rc", "1<||  a>3<||b>4<||10%>4<||c>");
    assert_lines("\033]0;title\a\033(Ba\n│ b   │\n> > c\n\xef\xbb\xbf"
                 "d\n",
                 "1<||a>2<||b>3<||c>4<||d>");
    assert_lines("a\xc2\xa0"
                 "b\xc2\xa0\n",
                 "1<||a b>");
    assert_bytes((struct vms_span){"a\n\0\0\0b\n", 7}, "1<||a>2<||b>");
}

static void a_stamp_in_seconds_is_found_however_late(void **state) {
    (void)state;
    assert_lines("\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n         1772532000.123 1 2 D Mono : a\n",
                 "21<pid 1|2026-03-03T10:00:00.123Z|a>");
}

static void a_padded_row_of_csv_ends_wherever_a_read_does(void **state) {
    (void)state;
    char *found;
    size_t len;
    struct vms_error err;
    FILE *out = open_memstream(&found, &len);
    struct vms_field_names names = {0};
    struct vms_lines *lines = vms_lines_new(&names, describe, out);
    assert_true(vms_lines_begin_file(lines, vms_span_of("host,message\n"), false, &err));
    for (const char *byte = "h,\"a\"  \r\nh,\"b\"\" c\"\n"; *byte; byte++)
        assert_true(vms_lines_feed(lines, (struct vms_span){byte, 1}, NULL, &err));
    assert_true(vms_lines_end_file(lines, &(struct vms_lines_report){0}, &err));
    vms_lines_free(lines);
    fclose(out);
    assert_string_equal(found, "2<h||a>3<h||b\" c>");
    free(found);
}

static void shippers_give_origin_and_time(void **state) {
    (void)state;
    assert_lines("2026-03-03T11:00:00.015417250+01:00  a", "1<|2026-03-03T10:00:00.015Z| a>");
    assert_lines("0|api   | 2026-03-03 10:00:00 +00:00: a", "1<0|api|2026-03-03T10:00:00.000Z|a>");
    assert_lines("web-1  | 2026-03-03T10:00:00Z a", "1<web-1|2026-03-03T10:00:00.000Z|a>");
    assert_lines("[2026-03-03T10:00:00.250Z] a", "1<|2026-03-03T10:00:00.250Z|a>");
    assert_lines("[2026-03-03 10:00:00] a longer line", "1<|2026-03-03T10:00:00.000|a longer line>");
    assert_lines("Mar  3 10:00:00 web1 node[699]: a", "1<web1 node pid 699|03-03T10:00:00.000|a>");
    assert_lines("2026-03-03T10:00:00+0000 app[web.1]: a", "1<app web.1|2026-03-03T10:00:00.000Z|a>");
    assert_lines("{\"MESSAGE\":\"a\",\"_PID\":\"7\",\"__REALTIME_TIMESTAMP\":\"1000000\"}",
                 "1<pid 7|1970-01-01T00:00:01.000Z|a>");
    assert_lines("{\"message\":\"a\\nb\\n\",\"app_name\":\"api\"}", "1<api||a>1<api||b>");
}

static void logcat_in_all_its_forms(void **state) {
    (void)state;
    assert_lines("03-09 08:00:01.250  4321  4350 D Mono    : a", "1<pid 4321|03-09T08:00:01.250|a>");
    assert_lines("03-09 08:00:01.250 D/Mono    ( 4321): a", "1<pid 4321|03-09T08:00:01.250|a>");
    assert_lines("03-09 08:00:01.250 4321-4350/com.example D/Mono: a", "1<pid 4321|03-09T08:00:01.250|a>");
    assert_lines("2026-03-09 08:00:01.250  4321-4350  Mono   com.example   D  a",
                 "1<pid 4321|2026-03-09T08:00:01.250|a>");
}

static void the_jvm_keeps_its_own_dates(void **state) {
    (void)state;
    assert_lines("2026-12-25T15:57:45.385+0530: 0.5: [GC", "1<||2026-12-25T15:57:45.385+0530: 0.5: [GC>");
    assert_lines("[2026-12-25T15:57:45.385+0000] GC(0) Pause",
                 "1<||[2026-12-25T15:57:45.385+0000] GC(0) Pause>");
}

static void pieces_join_by_descriptor(void **state) {
    (void)state;
    assert_lines(
        "2026-03-03T10:00:00Z stdout P a \r\n2026-03-03T10:00:00Z stderr F x\r\n2026-03-03T10:00:01Z stdout "
        "F b\r\n"
        "2026-03-03T10:00:02Z stdout P c\n",
        "2<|2026-03-03T10:00:00.000Z|x>3<|2026-03-03T10:00:01.000Z|a b>4<|2026-03-03T10:00:02.000Z|c>");
    assert_lines("{\"log\":\"\\u001b[1mw | a -\"}\n{\"log\":\"\\u003e b\\r\\n\"}\n", "2<w||a -> b>");
}

static void yearless_stamps_cross_new_year_and_leap_day(void **state) {
    (void)state;
    const char *const days[] = {"Dec 31 00:00:00", "Jan  1 00:00:00", "Feb 28 00:00:00", "Feb 29 00:00:00",
                                "Mar  1 00:00:00"};
    const int64_t since_first[] = {0, 1, 59, 60, 61};
    struct vms_calendar calendar = {0};
    for (size_t i = 0; i < VMS_COUNT(days); i++) {
        struct vms_span text = vms_span_of(days[i]);
        struct vms_stamp stamp;
        assert_true(vms_take_yearless_stamp(&text, &calendar, &stamp));
        assert_int_equal(stamp.ns / VMS_DAY - 364, since_first[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_padded_row_of_csv_ends_wherever_a_read_does),
        cmocka_unit_test(a_stamp_in_seconds_is_found_however_late),
        cmocka_unit_test(terminals_leave_no_trace),
        cmocka_unit_test(shippers_give_origin_and_time),
        cmocka_unit_test(logcat_in_all_its_forms),
        cmocka_unit_test(the_jvm_keeps_its_own_dates),
        cmocka_unit_test(pieces_join_by_descriptor),
        cmocka_unit_test(yearless_stamps_cross_new_year_and_leap_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
