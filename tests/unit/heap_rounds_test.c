/* Which rounds of `run --heap` are taken, and which are kept. */
#include "support.h"

#include "capture/linux/heap/rounds.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct vms_dump_kind kind = {"v8", ".dump"};
static int64_t needed_bytes;
static char folder[32];
static struct vms_rounds rounds;

static int start(void **state) {
    (void)state;
    strcpy(folder, "/tmp/vmscope-test-XXXXXX");
    rounds = (struct vms_rounds){0};
    needed_bytes = 0;
    if (!mkdtemp(folder) || setenv(VMS_CAPTURE_VARIABLE, folder, 1) != 0 || !vms_rounds_start(&rounds, &kind))
        return -1;
    rounds.warm_ns -= VMS_MINUTE;
    return mkdir(rounds.folder.text, 0700);
}

static int remove_folder(void **state) {
    (void)state;
    DIR *listing = opendir(rounds.folder.text);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    return !listing || closedir(listing) || rmdir(rounds.folder.text) || rmdir(folder);
}

/* Plays the agent. Gives whether a round was due. */
static bool look(enum vms_occasion occasion, int64_t worked_ms, int64_t heap_mb) {
    rounds.worked_ns = worked_ms * VMS_MS;
    if (!vms_round_begin(&rounds, occasion, heap_mb * VMS_MB, 1000 * VMS_MB))
        return false;
    vms_round_find_room(&rounds, needed_bytes, 0);
    FILE *dump = rounds.dump.text[0] ? fopen(rounds.dump.text, "w") : NULL;
    if (dump) {
        fputs("objects", dump);
        fclose(dump);
    }
    vms_round_end(&rounds, heap_mb * VMS_MB, NULL, NULL);
    rounds.last_cost_ns = 0;
    return true;
}

static void work_until(int64_t worked_ms) {
    for (int64_t ms = 1500; ms <= worked_ms; ms += 250)
        look(VMS_AT_TICK, ms, 50);
}

static bool has_file(int number, const char *suffix) {
    char path[VMS_CAPTURE_PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/heap-%ld-round%d%s", rounds.folder.text, (long)getpid(), number, suffix);
    return access(path, F_OK) == 0;
}

/* `worked_ms` lists how long the program had worked at each round that has a dump. */
static void assert_kept(const char *worked_ms) {
    char text[80] = "";
    int files = 0, listed = 0;
    for (int i = 0; i < rounds.kept_count; i++)
        if (has_file(rounds.kept[i].number, ".dump"))
            snprintf(text + strlen(text), sizeof text - strlen(text), listed++ ? " %lld" : "%lld",
                     (long long)(rounds.kept[i].worked_ns / VMS_MS));
    for (int number = 1; number <= rounds.begun; number++)
        files += has_file(number, ".dump");
    assert_string_equal(text, worked_ms);
    assert_int_equal(files, listed);
}

static void ten_seconds_give_three_rounds_and_an_hour_twelve(void **state) {
    (void)state;
    work_until(10000);
    assert_kept("1500 3000 6000");
    work_until(3600000);
    assert_kept("768000 1536000 3072000");
    assert_int_equal(rounds.begun, 12);
}

static void the_second_round_rests_less_than_later_ones(void **state) {
    (void)state;
    work_until(1500);
    rounds.last_cost_ns = 2 * VMS_SECOND;
    assert_false(look(VMS_AT_TICK, 3250, 50));
    assert_true(look(VMS_AT_TICK, 3500, 50));
    rounds.last_cost_ns = 2 * VMS_SECOND;
    assert_false(look(VMS_AT_TICK, 9250, 50));
    assert_true(look(VMS_AT_TICK, 9500, 50));
}

static void an_ending_just_after_a_round_replaces_it(void **state) {
    (void)state;
    work_until(3000);
    assert_true(look(VMS_AT_SIGNAL, 3250, 60));
    assert_kept("1500 3250");
    assert_false(look(VMS_AT_SIGNAL, 3250, 60));
}

static void an_idle_program_is_not_compared_with_itself(void **state) {
    (void)state;
    assert_true(look(VMS_AT_TICK, 500, 50));
    assert_false(look(VMS_AT_TICK, 500, 50));
    assert_true(look(VMS_AT_SIGNAL, 500, 50));
    assert_kept("500");
}

static void a_short_burst_that_left_a_gain_is_kept(void **state) {
    (void)state;
    work_until(1500);
    assert_true(look(VMS_AT_SIGNAL, 1750, 70));
    assert_kept("1500 1750");
}

static void the_end_is_dumped_unless_the_programs_variables_have_died(void **state) {
    (void)state;
    work_until(11000);
    assert_true(look(VMS_AT_FINISH, 11000, 5));
    assert_kept("1500 3000 6000");
    rounds.last_occasion = VMS_AT_TICK;
    assert_true(look(VMS_AT_FINISH, 17000, 50));
    assert_kept("3000 6000 17000");
}

static void an_exit_is_dumped_unless_the_program_has_cleaned_up(void **state) {
    (void)state;
    work_until(7000);
    assert_true(look(VMS_AT_EXIT, 7000, 5));
    assert_kept("1500 3000 6000");
    rounds.last_occasion = VMS_AT_TICK;
    assert_true(look(VMS_AT_EXIT, 7250, 50));
    assert_kept("1500 3000 7250");
}

static void the_round_at_a_signal_outlasts_a_slow_shutdown(void **state) {
    (void)state;
    work_until(9000);
    assert_true(look(VMS_AT_SIGNAL, 9000, 40));
    assert_kept("3000 6000 9000");
    assert_false(look(VMS_AT_SIGNAL, 11000, 5));
    assert_false(look(VMS_AT_EXIT, 11000, 41));
    assert_true(look(VMS_AT_TICK, 18000, 5));
    assert_true(look(VMS_AT_EXIT, 30000, 5));
    assert_kept("3000 6000 9000");
}

static void a_filling_heap_is_dumped_until_that_would_kill_it(void **state) {
    (void)state;
    for (int64_t heap_mb = 50; heap_mb < 1000; heap_mb += 50)
        look(VMS_AT_FULL_COLLECTION, heap_mb, heap_mb);
    assert_kept("250 500 700");
}

static void a_round_with_no_room_leaves_the_earlier_dumps(void **state) {
    (void)state;
    work_until(6000);
    needed_bytes = 1000000 * VMS_GB;
    assert_true(look(VMS_AT_TICK, 12000, 50));
    assert_kept("1500 3000 6000");
    assert_non_null(strstr(rounds.why_no_dump, "of memory"));
    assert_true(has_file(999, ".heapprofile"));
}

static void buffers_count_as_held(void **state) {
    (void)state;
    work_until(1500);
    rounds.outside_bytes = 100 * VMS_MB;
    assert_true(look(VMS_AT_SIGNAL, 1750, 50));
    assert_kept("1500 1750");
    rounds.outside_bytes = 0;
    assert_true(look(VMS_AT_FINISH, 4000, 51));
    assert_kept("1500 1750");
}

static void recent_samples_are_the_last_third_since_a_round_that_is_not_close(void **state) {
    (void)state;
    static const struct {
        enum vms_occasion occasion;
        int64_t worked_ms, samples, old_samples;
    } steps[] = {
        {VMS_AT_TICK, 1500, 9000, 6000}, {VMS_AT_TICK, 3000, 9300, 9200}, {VMS_AT_SIGNAL, 3250, 9330, 9220}};
    for (size_t i = 0; i < VMS_COUNT(steps); i++) {
        rounds.worked_ns = steps[i].worked_ms * VMS_MS;
        assert_true(vms_round_begin(&rounds, steps[i].occasion, VMS_MB, VMS_GB));
        assert_int_equal(vms_round_count_samples(&rounds, steps[i].samples), steps[i].old_samples);
        vms_round_end(&rounds, VMS_MB, NULL, NULL);
        rounds.last_cost_ns = 0;
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, remove_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ten_seconds_give_three_rounds_and_an_hour_twelve),
        TEST(the_second_round_rests_less_than_later_ones),
        TEST(an_ending_just_after_a_round_replaces_it),
        TEST(an_idle_program_is_not_compared_with_itself),
        TEST(a_short_burst_that_left_a_gain_is_kept),
        TEST(the_end_is_dumped_unless_the_programs_variables_have_died),
        TEST(an_exit_is_dumped_unless_the_program_has_cleaned_up),
        TEST(the_round_at_a_signal_outlasts_a_slow_shutdown),
        TEST(a_filling_heap_is_dumped_until_that_would_kill_it),
        TEST(a_round_with_no_room_leaves_the_earlier_dumps),
        TEST(buffers_count_as_held),
        TEST(recent_samples_are_the_last_third_since_a_round_that_is_not_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
