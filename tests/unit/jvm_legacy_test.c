/* jvm_legacy_test.c - the bracketed records of JDK 8 and earlier. */
#include "jvm_events.h"

static void one_line_records_in_every_spelling(void **unused) {
    (void)unused;
    static const struct {
        const char *text, *title, *cause;
        enum vms_kind kind;
        unsigned flags;
    } cases[] = {
        {"[GC 17024K->4096K(83008K), 0.2500000 secs]", "GC", "", VMS_YOUNG, 0},
        {"0,386: [GC (Allocation Failure)  17024K->4096K(83008K), 0,2500000 secs]", "GC",
         "Allocation Failure", VMS_YOUNG, 0},
        {"1.000: [GC-- 17024K->4096K(83008K), 0.2500000 secs]", "GC", "", VMS_YOUNG, VMS_EVACUATION_FAILED},
        {"1.000: [ParNew 17024K->4096K(83008K), 0.2500000 secs]", "GC", "", VMS_YOUNG, 0},
        {"[Full GC (System) 17024K->4096K(83008K), 0.2500000 secs]", "Full GC", "System", VMS_FULL,
         VMS_EXPLICIT},
        {"[GC [DefNew: 9K->9K(9K), 0.01 secs][Tenured: 9K->9K(9K), 0.2 secs] 9M->4M(64M), 0.25 secs]",
         "Full GC", "", VMS_FULL, 0},
        {"[Full GC (System) [ParNew: 9K->9K(9K), 0.2 secs] 9M->4M(64M), 0.25 secs]", "GC", "System",
         VMS_YOUNG, VMS_EXPLICIT},
        {"[GC [ParNew: 9K->9K(9K), 0.2 secs] 9M->4M(64M) icms_dc=5 , 0.25 secs]", "GC", "", VMS_YOUNG, 0},
        {"[GC pause (young) (to-space overflow) 9M->4M(64M), 0.25 secs]", "GC pause (young)", "", VMS_YOUNG,
         VMS_EVACUATION_FAILED},
        {"[GC pause (G1 Humongous Allocation) (mixed)-- 9M->4M(64M), 0.25 secs]", "GC pause (mixed)",
         "G1 Humongous Allocation", VMS_MIXED, VMS_EVACUATION_FAILED | VMS_FOR_LARGE_OBJECT},
        {"done.1.000: #7: [GC (Metadata GC Threshold) 9M->4M(64M), 0.25 secs]", "GC", "Metadata GC Threshold",
         VMS_YOUNG, VMS_FOR_METASPACE},
        {"1.000: [Pause Full 9M->4M(64M), 250.000 ms]", "Pause Full", "", VMS_FULL, VMS_OUTRUN},
    };
    for (size_t i = 0; i < VMS_COUNT(cases); i++) {
        struct loaded *log = load_clean(cases[i].text);
        const struct vms_event *pause = nth(log, VMS_PAUSE, 0);
        assert_int_equal(stream_at(log, 0)->events.count, 1);
        assert_named(log, pause, cases[i].title, cases[i].cause);
        assert_int_equal(pause->kind, cases[i].kind);
        assert_int_equal(pause->flags, cases[i].flags);
        assert_int_equal(pause->duration_ns, 250 * VMS_MS);
        assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_HEAP_AFTER), 4 * VMS_MB);
        assert_live(log, cases[i].kind == VMS_FULL ? "4" : "");
        unload(log);
    }
}

static void a_record_spreads_over_lines(void **unused) {
    (void)unused;
    struct loaded *log = load_clean(
        "2026-03-01T10:00:00.228+0100: 0.228: [GC (Allocation Failure) 0.228: [ParNew0.287: [SoftReference, "
        "0 refs, 0.0000560 secs]\n"
        "Desired survivor size 1114112 bytes, new threshold 1 (max 6)\n"
        "- age   1:    2224560 bytes,    2224560 total\n"
        "[main] request [17 took 5 ms, 3 ms]\n"
        "  eden space 17472K,  18% used [0x00000000fc000000, 0x00000000fc313630, 0x00000000fd110000)\n"
        ": 17472K->2176K(19648K), 0.0586497 secs] 18000K->14752K(63360K), 0.0587042 secs] [Times: user=0.01 "
        "sys=0.02, real=0.06 secs]\n");
    const struct vms_event *pause = nth(log, VMS_PAUSE, 0);
    assert_int_equal(pause->start_ns, 228 * VMS_MS);
    assert_int_equal(pause->duration_ns, 58704200);
    assert_int_equal(pause->place.position, 1);
    assert_string_equal(vms_format_stamp(vms_stream_wall_time(stream_at(log, 0), 0)).text,
                        "2026-03-01T09:00:00.000Z");
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_PROMOTED), (14752 - 2176 - (18000 - 17472)) * VMS_KB);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_SYSTEM_NS), 20 * VMS_MS);
    assert_int_equal(pause_phase(log, 0, "ParNew/SoftReference"), 56 * VMS_US);
    unload(log);
}

static void a_concurrent_record_can_land_inside_a_word(void **unused) {
    (void)unused;
    struct loaded *log = load_clean(
        "1.100: [GC (CMS Initial Mark) [1 CMS-initial-mark: 31547K(43712K)] 40682K(63360K), 0.0004848 secs]\n"
        "1.194: [GC (Allocation Failure) 1.194: [ParNew: 9K->9K(9K), 0.0000139 secs]1.194: [CMS1.195: "
        "[CMS-concurrent-mark: 0.012/0.013 secs] [Times: user=0.00 sys=0.00, real=0.01 secs]\n"
        " (concurrent mode failure)[Unloading class sun.reflect.GeneratedMethodAccessor3]\n"
        ": 41123K->33107K(43712K), 0.0540198 secs] 60771K->33792K(63360K), [CMS Perm : 2847K->2848K(9999K)], "
        "0.0540979 secs] [Times: user=0.01 sys=0.00, real=0.06 secs]\n");
    assert_int_equal(count_of(log, VMS_PAUSE, 0), 2);
    assert_int_equal(nth(log, VMS_PAUSE, 1)->kind, VMS_FULL);
    assert_int_equal(nth(log, VMS_PAUSE, 1)->flags, VMS_EVACUATION_FAILED | VMS_OUTRUN);
    assert_int_equal(nth(log, VMS_PAUSE, 1)->duration_ns, 54097900);
    assert_int_equal(fact_of(log, VMS_PAUSE, 1, VMS_REAL_NS), 60 * VMS_MS);
    assert_int_equal(fact_of(log, VMS_PAUSE, 1, VMS_METASPACE_AFTER), 2848 * VMS_KB);
    assert_int_equal(phase_ns(log, stream_at(log, 0), nth(log, VMS_CONCURRENT, 0), "CMS-concurrent-mark"),
                     13 * VMS_MS);
    assert_int_equal(count_of(log, VMS_COLLECTION, VMS_ABORTED), 1);
    assert_live(log, "33");
    unload(log);
}

static void the_cms_cycle_is_told_without_causes(void **unused) {
    (void)unused;
    struct loaded *log = load_clean("1.000: [GC 46914K(83008K), 0.0067790 secs]\n"
                                    "2.000: [GC 50000K(83008K), 0.0100000 secs]\n"
                                    "3.000: [GC 40000K->20480K(83008K), 0.0200000 secs]\n"
                                    "4.000: [GC 40000K->22000K(83008K), 0.0200000 secs]\n"
                                    "5.000: [GC 46914K(83008K), 0.0067790 secs]\n");
    assert_string_equal(stream_at(log, 0)->collector, "CMS");
    assert_named(log, nth(log, VMS_PAUSE, 1), "CMS Final Remark", "");
    assert_named(log, nth(log, VMS_PAUSE, 4), "CMS Initial Mark", "");
    assert_live(log, "20");
    unload(log);
}

static void g1_gives_sizes_and_phases_after_the_record(void **unused) {
    (void)unused;
    struct loaded *log = load_clean(
        "0.306: [GC pause (G1 Evacuation Pause) (young)\n"
        " 0.306: [G1Ergonomics (CSet Construction) start choosing CSet, target pause time: 200.00 ms]\n"
        "0.307: [GC concurrent-root-region-scan-start]\n"
        " (to-space exhausted), 0.1038675 secs]\n"
        "   [Parallel Time: 76.1 ms, GC Workers: 2]\n"
        "      [GC Worker Start (ms): Min: 306.2, Avg: 307.9, Max: 309.5, Diff: 3.4]\n"
        "      [Object Copy (ms): Min: 70.3, Avg: 71.2, Max: 72.1, Diff: 1.7, Sum: 142.4]\n"
        "      [Termination (ms):  1.0  3.0]\n"
        "   [Clear CT: 23.7 ms]\n"
        "   [Eden: 24.0M(24.0M)->0.0B(21.0M) Survivors: 0.0B->3072.0K Heap: 1.5G(2.0G)->1.25G(2.0G)]\n"
        " [Times: user=0.02 sys=0.01, real=0.10 secs]\n");
    size_t count;
    vms_event_phases(stream_at(log, 0), nth(log, VMS_PAUSE, 0), &count);
    assert_int_equal(count, 4);
    assert_int_equal(nth(log, VMS_PAUSE, 0)->flags, VMS_EVACUATION_FAILED);
    assert_int_equal(pause_phase(log, 0, "Parallel Time/Object Copy"), 71200 * VMS_US);
    assert_int_equal(pause_phase(log, 0, "Parallel Time/Termination"), 2 * VMS_MS);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_HEAP_AFTER), 1280 * VMS_MB);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_SURVIVED), 3 * VMS_MB);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_REAL_NS), 100 * VMS_MS);
    unload(log);
}

static void shenandoah_cycles_are_told_without_ids(void **unused) {
    (void)unused;
    struct loaded *log = load_clean("1.000: [Pause Init Mark, start]\n"
                                    "    Using 2 of 2 workers for init marking\n"
                                    "1.004: [Pause Init Mark, 3.942 ms]\n"
                                    "1.004: [Concurrent marking 90M->92M(128M), 42.990 ms]\n"
                                    "1.050: [Pause Final Update Refs 92M->92M(128M), 0.125 ms]\n"
                                    "1.051: [Concurrent cleanup 92M->30M(128M), 0.100 ms]\n"
                                    "9.000: [Pause Init Mark (process weakrefs), 1.000 ms]\n");
    assert_int_equal(count_of(log, VMS_PAUSE, 0), 3);
    assert_int_equal(count_of(log, VMS_COLLECTION, 0), 2);
    assert_int_equal(nth(log, VMS_PAUSE, 0)->start_ns, VMS_SECOND);
    assert_int_equal(nth(log, VMS_PAUSE, 0)->duration_ns, 3942 * VMS_US);
    assert_live(log, "30");
    unload(log);
}

static void a_bare_size_is_no_change(void **unused) {
    (void)unused;
    struct loaded *log = load_clean("1.000: [Concurrent cleanup 92M->30M(128M), 0.100 ms]\n"
                                    "2.000: [Concurrent cleanup 92M(128M), 0.100 ms]\n");
    assert_int_equal(fact_of(log, VMS_COLLECTION, 0, VMS_HEAP_AFTER), 30 * VMS_MB);
    unload(log);
}

static void stops_without_a_pause_are_safepoints(void **unused) {
    (void)unused;
    struct loaded *log =
        load_clean("1.000: [GC 17024K->4096K(83008K), 0.2500000 secs]\n"
                   "1.251: Total time for which application threads were stopped: 0.2510000 seconds, "
                   "Stopping threads took: 0.0009000 seconds\n"
                   "2.000: Total time for which application threads were stopped: 0.0030000 seconds\n");
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_TIME_TO_STOP_NS), 900 * VMS_US);
    assert_int_equal(count_of(log, VMS_SAFEPOINT, 0), 1);
    assert_int_equal(nth(log, VMS_SAFEPOINT, 0)->start_ns, 1997 * VMS_MS);
    unload(log);
}

static void cut_records_are_reported(void **unused) {
    (void)unused;
    struct loaded *log =
        load_text("1.000: [GC (Allocation Failure) 1.000: [ParNew: 17472K->\n"
                  "2.000: [GC 17024K->4096K(83008K), 0.2500000 secs]\n"
                  ": 17472K->2176K(19648K), 0.0586497 secs] 18000K->14752K(63360K), 0.0587042 secs]\n"
                  "3.000: [Full GC 17024K->4096K(83008K), 0.25\n");
    assert_int_equal(count_of(log, VMS_PAUSE, 0), 1);
    assert_int_equal(log->timeline.damaged, 3);
    assert_true(warned(log, ":1: record cut short"));
    assert_true(warned(log, ":3: a record ends here"));
    unload(log);
}

static void a_header_or_a_clock_that_starts_again_is_a_new_stream(void **unused) {
    (void)unused;
    struct loaded *log =
        load_clean("50.000: [GC 17024K->4096K(83008K), 0.2500000 secs]\n"
                   "2.000: [GC 17024K->4096K(83008K), 0.2500000 secs]\n"
                   "Java HotSpot(TM) 64-Bit Server VM (25.65-b01) for bsd-amd64 JRE (1.8.0_65-b17), built on "
                   "Oct  6 2015\n"
                   "CommandLine flags: -XX:MaxHeapSize=4294967296 -XX:+PrintGC -XX:+UseParallelGC\n"
                   "9.000: [GC 17024K->4096K(83008K), 0.2500000 secs]\n");
    assert_int_equal(log->timeline.streams.count, 3);
    assert_string_equal(stream_at(log, 2)->version, "1.8.0_65");
    assert_string_equal(stream_at(log, 2)->collector, "Parallel");
    assert_int_equal(stream_at(log, 2)->heap_limit_bytes, 4 * VMS_GB);
    unload(log);
}

static void stamps_that_run_together_are_no_restart(void **unused) {
    (void)unused;
    struct loaded *log = load_clean("985162.173: [GC 17024K->4096K(83008K), 0.2500000 secs]\n"
                                    "985163.343985163.343: : [GC 17024K->4096K(83008K), 0.2500000 secs]\n");
    assert_int_equal(log->timeline.streams.count, 1);
    assert_int_equal(count_of(log, VMS_PAUSE, 0), 2);
    unload(log);
}

static void the_header_may_follow_a_prefix(void **unused) {
    (void)unused;
    struct loaded *log = load_text(
        "[INFO] OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (1.8.0_472-b08), built on Oct  4\n"
        "[INFO] CommandLine flags: -XX:MaxHeapSize=67108864 -XX:+UseSerialGC\n"
        "[INFO] 0.512: [GC (Allocation Failure)  17472K->16993K(63360K), 0.0696548 secs]\n");
    assert_string_equal(stream_at(log, 0)->version, "1.8.0_472");
    assert_int_equal(stream_at(log, 0)->heap_limit_bytes, 64 * VMS_MB);
    assert_int_equal(log->analysis.pauses, 1);
    unload(log);
}

static void g1_phases_may_follow_a_prefix(void **unused) {
    (void)unused;
    struct loaded *log = load_text("[INFO] 1.000: [GC pause (G1 Evacuation Pause) (young), 0.0800000 secs]\n"
                                   "[INFO]    [Parallel Time: 76.1 ms, GC Workers: 2]\n"
                                   "[INFO]    [Other: 3.9 ms]\n"
                                   "[INFO]       [Free CSet: 1.5 ms]\n");
    const struct vms_stream *stream = stream_at(log, 0);
    const struct vms_event *pause = event_at(stream, VMS_PAUSE, 0);
    assert_int_equal(phase_ns(log, stream, pause, "Parallel Time"), 76100 * VMS_US);
    assert_int_equal(phase_ns(log, stream, pause, "Other/Free CSet"), 1500 * VMS_US);
    unload(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(g1_phases_may_follow_a_prefix),
        cmocka_unit_test(the_header_may_follow_a_prefix),
        cmocka_unit_test(one_line_records_in_every_spelling),
        cmocka_unit_test(a_record_spreads_over_lines),
        cmocka_unit_test(a_concurrent_record_can_land_inside_a_word),
        cmocka_unit_test(the_cms_cycle_is_told_without_causes),
        cmocka_unit_test(g1_gives_sizes_and_phases_after_the_record),
        cmocka_unit_test(shenandoah_cycles_are_told_without_ids),
        cmocka_unit_test(a_bare_size_is_no_change),
        cmocka_unit_test(stops_without_a_pause_are_safepoints),
        cmocka_unit_test(cut_records_are_reported),
        cmocka_unit_test(a_header_or_a_clock_that_starts_again_is_a_new_stream),
        cmocka_unit_test(stamps_that_run_together_are_no_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
