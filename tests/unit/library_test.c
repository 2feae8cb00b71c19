/* library_test.c - libvmscope, through its public header and the shared library. */
#include "support.h"

#include <vmscope/vmscope.h>

#include <math.h>
#include <stdlib.h>

#define MS INT64_C(1000000)

static const char three_pauses[] =
    "listening\n"
    "[7:0x1]      110 ms: Scavenge 4.0 (6.0) -> 3.0 (7.0) MB, 10.0 / 0.0 ms  allocation failure;\n"
    "[7:0x1]      130 ms: Scavenge 5.0 (7.0) -> 4.0 (8.0) MB, 5.0 / 0.0 ms  allocation failure;\n"
    "[7:0x1]     1100 ms: Mark-sweep 8.0 (9.0) -> 2.0 (9.0) MB, 15.0 / 0.0 ms  testing;\n"
    "[7:0x1]     1200 ms: Scavenge 5.0 (7.0) -> 4.";

/* From copies that are freed at once, so that the sanitizers notice anything still pointing at them. */
static struct vmscope_log *open_text(const char *text) {
    char *name = strdup("app.log"), *copy = strdup(text);
    struct vmscope_log *log = vmscope_open_memory(name, copy, strlen(text));
    free(name);
    free(copy);
    return log;
}

static void a_stream_has_its_figures(void **state) {
    (void)state;
    struct vmscope_log *log = open_text(three_pauses);
    assert_int_equal(vmscope_status_of(log), VMSCOPE_OK);
    assert_null(vmscope_error(log));
    assert_non_null(strstr(vmscope_warning_at(log, 0), "app.log:5"));
    assert_null(vmscope_warning_at(log, 1));

    const struct vmscope_stream *stream = vmscope_stream_at(log, 0);
    assert_null(vmscope_stream_at(log, 1));
    assert_string_equal(stream->name, "pid 7");
    assert_string_equal(stream->runtime, "v8");
    assert_string_equal(stream->format, "v8-trace");
    assert_int_equal(stream->pid, 7);
    assert_int_equal(stream->start_ns, 100 * MS);
    assert_int_equal(stream->span_ns, 1000 * MS);
    assert_int_equal(stream->collections, 3);
    assert_int_equal(stream->pauses, 3);
    assert_int_equal(stream->pause_total_ns, 30 * MS);
    assert_int_equal(stream->pause_mean_ns, 10 * MS);
    assert_int_equal(stream->pause_p50_ns, 10 * MS);
    assert_int_equal(stream->pause_p99_ns, 15 * MS);
    assert_int_equal(stream->pause_max_ns, 15 * MS);
    assert_int_equal(stream->damaged_records, 1);
    assert_true(fabs(stream->pause_share - 0.03) < 1e-12);

    assert_true(fabs(vmscope_mmu(stream, 30 * MS) - 0.5) < 1e-12);
    assert_true(isnan(vmscope_mmu(stream, 1001 * MS)));
    assert_true(isnan(vmscope_mmu(stream, 0)));
    vmscope_close(log);
}

static void pauses_come_in_order_with_their_places(void **state) {
    (void)state;
    struct vmscope_log *log = open_text(three_pauses);
    struct vmscope_walk *walk = vmscope_walk_open(vmscope_stream_at(log, 0));
    const struct vmscope_pause *pause = vmscope_walk_next(walk);
    assert_int_equal(pause->start_ns, 100 * MS);
    assert_int_equal(pause->duration_ns, 10 * MS);
    assert_int_equal(pause->count, 1);
    assert_string_equal(pause->kind, "young");
    assert_string_equal(pause->title, "Scavenge");
    assert_string_equal(pause->cause, "allocation failure");
    assert_int_equal(pause->heap_before_bytes, 4 << 20);
    assert_int_equal(pause->heap_after_bytes, 3 << 20);
    assert_int_equal(pause->live_bytes, VMSCOPE_ABSENT);
    assert_string_equal(pause->file, "app.log");
    assert_int_equal(pause->line, 2);
    assert_int_equal(pause->offset, VMSCOPE_ABSENT);

    assert_int_equal(vmscope_walk_next(walk)->line, 3);
    assert_int_equal(vmscope_walk_next(walk)->live_bytes, 2 << 20);
    assert_null(vmscope_walk_next(walk));
    assert_null(vmscope_walk_next(walk));
    vmscope_walk_close(walk);
    vmscope_close(log);
}

static void walks_add_up_to_their_streams(void **state) {
    (void)state;
    const char *paths[] = {FIXTURES "/v8/node22-workers-trace.log", FIXTURES "/jvm/jdk11-cms-basic.log",
                           FIXTURES "/mono/m48-interrupt.binprot", FIXTURES "/go/go1.21-chatty.log",
                           FIXTURES "/jsc/phases/one-pid.txt"};
    struct vmscope_log *log = vmscope_open_all(paths, VMS_COUNT(paths));
    const struct vmscope_stream *stream;
    size_t streams = 0;
    for (; (stream = vmscope_stream_at(log, streams)); streams++) {
        int64_t count = 0, total_ns = 0;
        bool binary = strcmp(stream->format, "sgen-binary") == 0;
        struct vmscope_walk *walk = vmscope_walk_open(stream);
        for (const struct vmscope_pause *pause; (pause = vmscope_walk_next(walk));) {
            count += pause->count;
            total_ns += pause->duration_ns;
            assert_int_equal(pause->line == VMSCOPE_ABSENT, binary);
            assert_int_equal(pause->offset != VMSCOPE_ABSENT, binary);
        }
        vmscope_walk_close(walk);
        assert_int_equal(count, stream->pauses);
        assert_int_equal(total_ns, stream->pause_total_ns);
    }
    assert_true(streams > VMS_COUNT(paths));
    vmscope_close(log);
}

static void what_a_log_lacks_is_absent(void **state) {
    (void)state;
    struct vmscope_log *log = vmscope_open(FIXTURES "/jsc/phases/one-pid.txt");
    const struct vmscope_stream *stream = vmscope_stream_at(log, 0);
    assert_int_equal(stream->span_ns, VMSCOPE_ABSENT);
    assert_int_equal(stream->pause_p99_ns, VMSCOPE_ABSENT);
    assert_true(isnan(stream->pause_share));
    assert_true(isnan(vmscope_mmu(stream, 20 * MS)));
    assert_int_equal(vmscope_verdict_of(log)->outcome, VMSCOPE_CANNOT_TELL);
    vmscope_close(log);
}

static void findings_point_to_their_streams(void **state) {
    (void)state;
    const char *paths[] = {FIXTURES "/findings/go-leak.log", FIXTURES "/findings/node20-leak.log"};
    struct vmscope_log *log = vmscope_open_all(paths, VMS_COUNT(paths));
    assert_int_equal(vmscope_verdict_of(log)->outcome, VMSCOPE_PROBLEM);
    assert_int_equal(vmscope_finding_at(log, 0)->severity, VMSCOPE_WARNING);
    const struct vmscope_finding *finding;
    int leaks[2] = {0};
    for (size_t i = 0; (finding = vmscope_finding_at(log, i)); i++) {
        if (strcmp(finding->id, "leak") != 0)
            continue;
        for (size_t each = 0; each < 2; each++)
            leaks[each] += finding->stream == vmscope_stream_at(log, each);
        const char *key;
        double value, rate = 0;
        for (size_t each = 0; (key = vmscope_evidence_at(finding, each, &value)); each++)
            rate = strcmp(key, "rate_bytes_per_s") == 0 ? value : rate;
        assert_true(rate > 0);
    }
    assert_int_equal(leaks[0], 1);
    assert_int_equal(leaks[1], 1);
    vmscope_close(log);
}

static void assert_fails(struct vmscope_log *log, enum vmscope_status status, const char *words) {
    double value;
    assert_int_equal(vmscope_status_of(log), status);
    assert_non_null(strstr(vmscope_error(log), words));
    assert_null(vmscope_verdict_of(log));
    assert_null(vmscope_evidence_at(vmscope_finding_at(log, 0), 0, &value));
    assert_null(vmscope_walk_next(vmscope_walk_open(vmscope_stream_at(log, 0))));
    assert_true(isnan(vmscope_mmu(vmscope_stream_at(log, 0), MS)));
    vmscope_walk_close(NULL);
    vmscope_close(log);
}

static void a_failure_has_a_reason_and_nothing_else(void **state) {
    (void)state;
    const char *paths[] = {FIXTURES "/v8/node22-trace.log", FIXTURES "/no-such.log"};
    assert_fails(vmscope_open_all(paths, 2), VMSCOPE_UNREADABLE, "no-such.log");
    assert_fails(open_text("hello\n"), VMSCOPE_NO_RECORDS, "no GC records in app.log");
    assert_fails(vmscope_open_memory("empty", NULL, 0), VMSCOPE_NO_RECORDS, "no GC records in empty");
    assert_fails(vmscope_open_all(NULL, 0), VMSCOPE_NO_RECORDS, "no GC records");
    assert_fails(NULL, VMSCOPE_TOO_LARGE, "out of memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_has_its_figures),
        cmocka_unit_test(pauses_come_in_order_with_their_places),
        cmocka_unit_test(walks_add_up_to_their_streams),
        cmocka_unit_test(what_a_log_lacks_is_absent),
        cmocka_unit_test(findings_point_to_their_streams),
        cmocka_unit_test(a_failure_has_a_reason_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
