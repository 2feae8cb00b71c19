/* reading_test.c - the pump's second thread, the analysis's, and the threads of a program that uses the
 * library. */
#include "base/parallel.h"
#include "count.h"
#include "input/pump.h"
#include "support.h"
#include "vmscope/vmscope.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

enum {
    CYCLES = 12000,        /* More events than the analysis needs to take threads. */
    PUMPED_CYCLES = 50000, /* More bytes than the pump's ring holds. */
    PAUSES_IN_A_CYCLE = 2,
    EVENTS_IN_A_CYCLE = 4
};

struct go_log {
    char path[32];
    int64_t bytes;
};

/* `mode` is gzopen's: "wT" writes plain text. */
static struct go_log write_go_log(int cycles, const char *mode) {
    struct go_log log = {.path = "/tmp/vmscope-threads-XXXXXX"};
    gzFile file = gzdopen(mkstemp(log.path), mode);
    assert_non_null(file);
    uint64_t seed = 1;
    for (int i = 1; i <= cycles; i++)
        log.bytes +=
            gzprintf(file,
                     "gc %d @%d.000s 5%%: 0.010+0.64+0.43 ms clock, 0.021+0.%06d/0.%06d/0.47+0.87 ms cpu, "
                     "4->4->2 MB, 5 MB goal, 2 P\n",
                     i, i, (int)random_below(&seed, 1000000), (int)random_below(&seed, 1000000));
    assert_int_equal(gzclose(file), Z_OK);
    return log;
}

struct taker {
    int64_t wanted_bytes, bytes;
    uLong checksum;
    struct vms_line_index index;
};

/* Reads all that the other thread wrote, by copying it, which a sanitizer sees and does quickly. */
static bool take_block(void *context, const struct vms_block *block) {
    struct taker *taker = context;
    /* Let the other thread get ahead, so that it indexes lines and finds the ring full. */
    if (!taker->bytes)
        usleep(100 * 1000);
    Bytef *copy = malloc(block->bytes.len);
    taker->checksum =
        crc32(taker->checksum, memcpy(copy, block->bytes.at, block->bytes.len), block->bytes.len);
    free(copy);
    if (block->index)
        taker->index = *block->index;
    taker->bytes += (int64_t)block->bytes.len;
    return taker->bytes < taker->wanted_bytes;
}

static bool pump(const struct go_log *log, struct taker *taker) {
    struct vms_error err;
    struct vms_source *source = vms_source_open(log->path, &err);
    assert_non_null(source);
    bool pumped = vms_pump(source, true, take_block, taker, &err);
    vms_source_close(source);
    assert_int_equal(take_thread_count(), 1);
    return pumped;
}

static void the_pump_reaches_the_end_is_stopped_or_meets_damage(void **state) {
    (void)state;
    struct go_log plain = write_go_log(PUMPED_CYCLES, "wT"), packed = write_go_log(PUMPED_CYCLES, "w1");
    static struct taker whole = {.wanted_bytes = INT64_MAX}, unpacked = {.wanted_bytes = INT64_MAX},
                        stopped = {.wanted_bytes = 1}, damaged = {.wanted_bytes = INT64_MAX};
    assert_true(pump(&plain, &whole));
    assert_true(pump(&packed, &unpacked));
    assert_int_equal(whole.bytes, plain.bytes);
    assert_int_equal(whole.checksum, unpacked.checksum);

    assert_true(pump(&plain, &stopped));
    assert_in_range(stopped.bytes, 1, plain.bytes / 2);

    assert_int_equal(truncate(packed.path, 400 * 1000), 0);
    assert_false(pump(&packed, &damaged));
    assert_in_range(damaged.bytes, 1, plain.bytes - 1);
    unlink(plain.path);
    unlink(packed.path);
}

struct user {
    const char *path;
    const struct vmscope_log *log;
    int64_t pauses;
};

static void count_pauses(void *context) {
    struct user *user = context;
    const struct vmscope_stream *stream;
    for (size_t i = 0; (stream = vmscope_stream_at(user->log, i)); i++) {
        vmscope_mmu(stream, VMS_SECOND);
        struct vmscope_walk *walk = vmscope_walk_open(stream);
        while (vmscope_walk_next(walk))
            user->pauses++;
        vmscope_walk_close(walk);
    }
}

static void open_and_count_pauses(void *context) {
    struct user *user = context;
    struct vmscope_log *log = vmscope_open(user->path);
    user->log = log;
    count_pauses(user);
    vmscope_close(log);
}

/* Gives the pauses that each of the two found. */
static int64_t on_two_threads(void (*run)(void *), struct user first) {
    struct user second = first;
    vms_run_both((struct vms_job){run, &first}, (struct vms_job){run, &second}, true);
    assert_int_equal(first.pauses, second.pauses);
    return first.pauses;
}

static void a_large_log_is_read_and_analysed_on_threads_and_then_shared(void **state) {
    (void)state;
    struct go_log file = write_go_log(CYCLES, "wT");
    struct vmscope_log *log = vmscope_open(file.path);
    unlink(file.path);
    assert_true(take_thread_count() >= 5); /* The pump's, three for the statistics and one for the clues. */
    assert_int_equal(on_two_threads(count_pauses, (struct user){.log = log}), CYCLES * PAUSES_IN_A_CYCLE);
    vmscope_close(log);
}

/* The reader is the slower thread, so the other gets ahead. */
static void lines_are_parsed_ahead(void **state) {
    (void)state;
    struct go_log file = write_go_log(PUMPED_CYCLES, "wT");
    struct vms_models models = {0};
    struct vms_error err;
    struct vms_load_options options = {0};
    take_thread_count();
    assert_true(vms_load((const char *[]){file.path}, 1, &options, &models, &err));
    unlink(file.path);
    assert_int_equal(take_thread_count(), 1);
    assert_int_equal(models.timeline.streams.items[0]->events.count, PUMPED_CYCLES * EVENTS_IN_A_CYCLE);
    vms_models_free(&models);
}

static void no_reader_or_rule_keeps_state_outside_its_log(void **state) {
    (void)state;
    glob_t tables;
    assert_int_equal(glob(FIXTURES "/*/truth.tsv", 0, NULL, &tables), 0);
    for (size_t i = 0; i < tables.gl_pathc; i++) {
        *strrchr(tables.gl_pathv[i], '/') = '\0';
        assert_true(on_two_threads(open_and_count_pauses, (struct user){.path = tables.gl_pathv[i]}) > 0);
    }
    globfree(&tables);
}

int main(void) {
    setenv("VMSCOPE_THREADS", "4", 1); /* One for each job of the statistics, even on one core. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pump_reaches_the_end_is_stopped_or_meets_damage),
        cmocka_unit_test(a_large_log_is_read_and_analysed_on_threads_and_then_shared),
        cmocka_unit_test(lines_are_parsed_ahead),
        cmocka_unit_test(no_reader_or_rule_keeps_state_outside_its_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
