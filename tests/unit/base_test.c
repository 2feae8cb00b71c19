/* base_test.c - numbers, units and escaping. */
#include "support.h"

#include "base/escape.h"
#include "base/parallel.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t scaled(const char *text, int64_t unit) {
    struct vms_span span = vms_span_of(text);
    int64_t value;
    return vms_take_scaled_with(&span, ',', unit, &value) ? value : VMS_ABSENT;
}

static void decimals_are_exact(void **state) {
    (void)state;
    assert_int_equal(scaled("14.1", VMS_MS), 14100000);
    assert_int_equal(scaled("0,0575595 secs", VMS_SECOND), 57559500);
    assert_int_equal(scaled("0.12345678999999999999999999", VMS_MS), 123457);
    assert_int_equal(scaled("0.1", VMS_MB), 104858);
    assert_int_equal(scaled("7.", 1), 7);
    assert_int_equal(scaled("99999999999999999999", 1), VMS_ABSENT);
    assert_int_equal(scaled("999999999999", VMS_GB), VMS_ABSENT);
    assert_int_equal(scaled("-1", 1), VMS_ABSENT);
    assert_string_equal(vms_format_exact(-1050, VMS_US).text, "-1.05");
    assert_string_equal(vms_format_exact(7, VMS_MS).text, "0.000007");
}

static void a_decimal_is_its_digits_times_the_unit_rounded(void **state) {
    (void)state;
    static const int64_t units[] = {1, VMS_US, VMS_MS, VMS_SECOND, VMS_MB, VMS_GB};
    for (uint64_t seed = 1, round = 0; round < 50000; round++) {
        int decimals = 1 + (int)random_below(&seed, 6);
        int64_t scale = 1, unit = units[random_below(&seed, VMS_COUNT(units))];
        for (int i = 0; i < decimals; i++)
            scale *= 10;
        int64_t digits = (int64_t)random_below(&seed, 1000000000);
        char text[64];
        assert_true(snprintf(text, sizeof text, "%lld%c%0*lldms", (long long)(digits / scale),
                             round % 2 ? '.' : ',', decimals,
                             (long long)(digits % scale)) < (int)sizeof text);
        assert_int_equal(scaled(text, unit), (digits * unit + scale / 2) / scale);
    }
}

static void an_integer_ends_with_its_span_and_fits_63_bits(void **state) {
    (void)state;
    struct vms_span text = {"1234", 2};
    int64_t value;
    assert_true(vms_take_int(&text, &value));
    assert_int_equal(value, 12);
    assert_false(vms_take_int(&text, &value));
    text = (struct vms_span){"1.25", 2};
    assert_true(vms_take_scaled(&text, VMS_US, &value));
    assert_int_equal(value, VMS_US);
    assert_int_equal(text.len, 1);
    text = vms_span_of("9223372036854775807");
    assert_true(vms_take_int(&text, &value));
    assert_int_equal(value, INT64_MAX);
    text = vms_span_of("9223372036854775808");
    assert_false(vms_take_int(&text, &value));
}

static void figures_read_well_at_their_edges(void **state) {
    (void)state;
    assert_string_equal(vms_format_duration(14150 * VMS_US).text, "14.2 ms");
    assert_string_equal(vms_format_duration(99960 * VMS_US).text, "100 ms");
    assert_string_equal(vms_format_duration(999600 * VMS_US).text, "1.00 s");
    assert_string_equal(vms_format_duration(119700 * VMS_MS).text, "2 min 00 s");
    assert_string_equal(vms_format_duration(VMS_ABSENT).text, "-");
    assert_string_equal(vms_format_size(VMS_GB - 1).text, "1.0 GB");
    assert_string_equal(vms_format_share(0.9996).text, "99.9%");
    assert_string_equal(vms_format_share(0.00001).text, "<0.01%");
    assert_string_equal(vms_format_count(-123456).text, "-123,456");
}

static void units_in_their_usual_spellings(void **state) {
    (void)state;
    int64_t value;
    double share;
    assert_true(vms_parse_duration(vms_span_of("1h 30M"), &value) && value == 90 * VMS_MINUTE);
    assert_true(vms_parse_duration(vms_span_of("2.5 µs"), &value) && value == 2500);
    assert_false(vms_parse_duration(vms_span_of("10"), &value));
    assert_false(vms_parse_duration(vms_span_of("1.2.3s"), &value));
    assert_true(vms_parse_size(vms_span_of("1.5GiB"), &value) && value == 1536 * VMS_MB);
    assert_false(vms_parse_size(vms_span_of("1 parsec"), &value));
    assert_true(vms_parse_share(vms_span_of("5%"), &share) && share == 0.05);
    assert_false(vms_parse_share(vms_span_of("5"), &share));
}

static void assert_escaped(const char *text, enum vms_escape escape, const char *expected) {
    char *found;
    size_t len;
    FILE *out = open_memstream(&found, &len);
    vms_write_escaped(out, vms_span_of(text), escape);
    fclose(out);
    assert_string_equal(found, expected);
    free(found);
}

static void text_stays_text(void **state) {
    (void)state;
    assert_escaped("é\033[2J\n\xc2\x9b\xe2\x80\xae", VMS_ESCAPE_TERMINAL, "é\\x1b[2J\\x0a\\x9b\\u202e");
    assert_escaped("</script>\"\\\n", VMS_ESCAPE_JSON, "\\u003c/script\\u003e\\\"\\\\\\n");
    assert_escaped("\xc0\xaf\xed\xa0", VMS_ESCAPE_JSON, "\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd");
    assert_escaped("<a b='&'>", VMS_ESCAPE_HTML, "&#60;a b=&#39;&#38;&#39;&#62;");
    assert_escaped("a|[b](c)", VMS_ESCAPE_MARKDOWN, "a\\|\\[b\\](c)");
    assert_int_equal(vms_text_width(vms_span_of("é漢\033")), 7);
    assert_int_equal(vms_text_fit(vms_span_of("é漢x"), 2).len, 2);
}

static void *note_locale(void *seen) {
    *(locale_t *)seen = uselocale((locale_t)0);
    return NULL;
}

static void a_thread_has_the_locale_of_its_starter(void **state) {
    (void)state;
    locale_t own = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(own), seen = before;
    pthread_t thread;
    assert_true(vms_start_thread(&thread, note_locale, &seen));
    pthread_join(thread, NULL);
    uselocale(before);
    assert_true(seen == own);
    freelocale(own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_has_the_locale_of_its_starter),
        cmocka_unit_test(decimals_are_exact),
        cmocka_unit_test(a_decimal_is_its_digits_times_the_unit_rounded),
        cmocka_unit_test(an_integer_ends_with_its_span_and_fits_63_bits),
        cmocka_unit_test(figures_read_well_at_their_edges),
        cmocka_unit_test(units_in_their_usual_spellings),
        cmocka_unit_test(text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
