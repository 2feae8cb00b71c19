/* decimal_test.c - the readers' fast way with times agrees with the plain one. */
#include "support.h"

#include "read/decimal.h"

VMS_INLINE void assert_agree(struct vms_span text, int64_t unit) {
    struct vms_span fast = text, plain = text;
    int64_t fast_ns = 0, plain_ns = 0;
    assert_int_equal(vms_take_time(&fast, unit, &fast_ns),
                     vms_take_scaled_slowly(&plain, ',', unit, &plain_ns));
    assert_int_equal(fast_ns, plain_ns);
    assert_int_equal(fast.len, plain.len);
}

static void any_text_gives_the_same_time_and_rest(void **unused) {
    (void)unused;
    static const char letters[] = "01234567890123456789099.,s";
    uint64_t seed = 1;
    for (int round = 0; round < 100000; round++) {
        char text[24];
        size_t len = random_below(&seed, sizeof text + 1);
        for (size_t i = 0; i < len; i++)
            text[i] = letters[random_below(&seed, sizeof letters - 1)];
        assert_agree((struct vms_span){text, len}, VMS_MS);
        assert_agree((struct vms_span){text, len}, VMS_SECOND);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_text_gives_the_same_time_and_rest)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
