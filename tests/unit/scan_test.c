/* scan_test.c - each way of looking at many bytes at once agrees with the plain one. */
#include "support.h"

#include "base/scan.h"

#include <stdlib.h>

enum {
    ROUNDS = 20000,
    LONGEST = 80
};

/* Of exactly `len` bytes, so that the sanitizer sees a read past either end. */
static char *random_text(uint64_t *seed, size_t len, const char *letters) {
    char *text = malloc(len + !len);
    for (size_t i = 0; i < len; i++)
        text[i] = letters[random_below(seed, strlen(letters))];
    return text;
}

static void comparing_agrees_with_memcmp(void **state) {
    (void)state;
    for (size_t len = 0; len < LONGEST; len++) {
        char *a = calloc(len + !len, 1), *b = calloc(len + !len, 1);
        assert_true(vms_same_bytes(a, b, len));
        for (size_t at = 0; at < len; b[at++] = 0) {
            b[at] = 1;
            assert_false(vms_same_bytes(a, b, len));
        }
        free(a);
        free(b);
    }
}

static void finding_agrees_with_memmem(void **state) {
    (void)state;
    for (uint64_t seed = 1, round = 0; round < ROUNDS; round++) {
        size_t len = random_below(&seed, LONGEST), sought_len = 1 + random_below(&seed, 7);
        char *text = random_text(&seed, len, "ab\xb5"), *sought = random_text(&seed, sought_len, "ab\xb5");
        assert_ptr_equal(vms_find_bytes(text, len, sought, sought_len),
                         memmem(text, len, sought, sought_len));
        free(text);
        free(sought);
    }
}

static void every_byte_in_every_place_is_told_from_a_digit(void **state) {
    (void)state;
    for (size_t at = 0; at < 8; at++) {
        for (int byte = 0; byte < 256; byte++) {
            char text[] = "09090909";
            text[at] = (char)byte;
            assert_int_equal(vms_non_digits(vms_eight_bytes(text)),
                             vms_is_digit(text[at]) ? 0 : UINT64_C(0x80) << 8 * at);
        }
    }
}

static void the_first_byte_out_of_its_range_is_found(void **state) {
    (void)state;
    for (uint64_t seed = 1, round = 0; round < ROUNDS; round++) {
        size_t len = random_below(&seed, LONGEST), wrong = random_below(&seed, len + 1);
        char *least = random_text(&seed, len, "0a="), *range = malloc(len + !len), *text = malloc(len + !len);
        for (size_t i = 0; i < len; i++) {
            range[i] = least[i] == '0' ? 9 : 0;
            text[i] = (char)(least[i] + (int)random_below(&seed, (uint64_t)range[i] + 1));
        }
        if (wrong < len)
            text[wrong] = (char)(least[wrong] + (round % 2 ? range[wrong] + 1 : -1));
        assert_int_equal(vms_length_within(text, least, range, len), wrong);
        free(least);
        free(range);
        free(text);
    }
}

static void counting_numbers_agrees_with_a_loop(void **state) {
    (void)state;
    for (uint64_t seed = 1, round = 0; round < ROUNDS; round++) {
        size_t len = random_below(&seed, LONGEST), count = 0;
        char *text = random_text(&seed, len, "    019.%");
        for (size_t i = 1; i < len; i++)
            count += text[i] != ' ' && text[i - 1] == ' ';
        assert_int_equal(vms_count_numbers(text, len), count);
        if (len > 1) {
            text[1 + random_below(&seed, len - 1)] = 'M';
            assert_int_equal(vms_count_numbers(text, len), SIZE_MAX);
        }
        free(text);
    }
}

static void counting_spaces_agrees_with_a_loop(void **state) {
    (void)state;
    for (uint64_t seed = 1, round = 0; round < ROUNDS; round++) {
        size_t len = random_below(&seed, LONGEST), count = 0;
        char *text = random_text(&seed, len, "                  !\xa0");
        while (count < len && text[count] == ' ')
            count++;
        assert_int_equal(vms_leading_spaces(text, len), count);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comparing_agrees_with_memcmp),
        cmocka_unit_test(finding_agrees_with_memmem),
        cmocka_unit_test(every_byte_in_every_place_is_told_from_a_digit),
        cmocka_unit_test(the_first_byte_out_of_its_range_is_found),
        cmocka_unit_test(counting_numbers_agrees_with_a_loop),
        cmocka_unit_test(counting_spaces_agrees_with_a_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
