/* sgen_text_test.c - Mono's GC log and pause list. */
#include "support.h"

#define MINOR_AS(reason, stw, promoted, used)                                                                \
    "Mono: GC_MINOR: (" reason ") time 1.00ms, " stw " promoted " #promoted                                  \
    "K major size: 9000K in use: " #used "K los size: 1024K in use: 10K\n"
#define MINOR(promoted, used) MINOR_AS("Nursery full", "stw 1.10ms", promoted, used)
#define MAJOR(reason, los)                                                                                   \
    "Mono: GC_MAJOR: (" reason ") time 5.00ms, stw 5.50ms los size: " #los "K in use: " #los "K\n"
#define SWEEP(used) "Mono: GC_MAJOR_SWEEP: major size: 8000K in use: " #used "K\n"
#define START(reason, used)                                                                                  \
    MINOR_AS("Concurrent start", "stw 2.20ms", 100, used) "Mono: GC_MAJOR_CONCURRENT_START: (" reason ")\n"
#define FINISH(stw)                                                                                          \
    "Mono: GC_MAJOR_CONCURRENT_FINISH: (finishing) time 90.00ms, stw " #stw "ms los size: 10K in use: 10K\n"

static const struct vms_event *event_of(const struct loaded *log, enum vms_type type, size_t index) {
    return event_at(stream_at(log, 0), type, index);
}

static int64_t kilobytes(const struct loaded *log, size_t collection, enum vms_fact fact) {
    int64_t bytes = vms_fact(stream_at(log, 0), event_of(log, VMS_COLLECTION, collection), fact);
    return vms_known(bytes) ? bytes / VMS_KB : -1;
}

static void assert_pause(const struct loaded *log, size_t index, const char *title, int64_t us,
                         unsigned flags) {
    const struct vms_event *pause = event_of(log, VMS_PAUSE, index);
    assert_string_equal(vms_name_text(&log->timeline, pause->title), title);
    assert_int_equal(pause->duration_ns, us * VMS_US);
    assert_int_equal(pause->flags, flags);
}

static void a_minor_gives_sizes_but_no_live_heap(void **unused) {
    (void)unused;
    struct loaded *log = load_text(MINOR(100, 500));
    assert_pause(log, 0, "nursery", 1100, 0);
    assert_int_equal(kilobytes(log, 0, VMS_PROMOTED), 100);
    assert_int_equal(kilobytes(log, 0, VMS_HEAP_AFTER), 510);
    assert_int_equal(kilobytes(log, 0, VMS_COMMITTED_AFTER), 10024);
    assert_int_equal(kilobytes(log, 0, VMS_LIVE), -1);
    assert_int_equal(stream_at(log, 0)->clock, VMS_NO_CLOCK);
    unload(log);
}

static void a_concurrent_major_is_one_cycle_with_minors_inside(void **unused) {
    (void)unused;
    struct loaded *log =
        load_text(START("LOS overflow", 500) MINOR(100, 600) FINISH(3.30) SWEEP(400) MINOR(100, 500));
    assert_pause(log, 0, "start", 2200, VMS_ALSO_YOUNG | VMS_FOR_LARGE_OBJECT);
    assert_pause(log, 1, "update", 1100, VMS_ALSO_YOUNG);
    assert_pause(log, 2, "finish", 3300, VMS_ALSO_YOUNG | VMS_FOR_LARGE_OBJECT);
    assert_pause(log, 3, "nursery", 1100, 0);
    const struct vms_event *major = event_of(log, VMS_COLLECTION, 2);
    assert_int_equal(major->duration_ns, 90 * VMS_MS);
    assert_string_equal(vms_name_text(&log->timeline, major->cause), "LOS overflow");
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(event_of(log, VMS_PAUSE, i)->cycle, major->cycle);
    assert_int_equal(event_of(log, VMS_COLLECTION, 0)->type, VMS_COLLECTION);
    assert_int_equal(event_of(log, VMS_COLLECTION, 0)->kind, VMS_YOUNG);
    assert_int_equal(kilobytes(log, 2, VMS_LIVE), 410);
    unload(log);
}

static void two_lines_may_be_one_pause(void **unused) {
    (void)unused;
    struct loaded *log = load_text(
        FINISH(5.50) SWEEP(400) MAJOR("user request", 10) SWEEP(300) FINISH(5.49) MAJOR("user request", 10)
            MINOR_AS("Nursery full", "", 100,
                     500) "Mono: GC_MAJOR_OVERFLOW: (Minor overflow) time 35.23ms,  los size: 2048K in use: "
                          "668K\n" MAJOR("Minor allowance",
                                         10) "Mono: GC_MINOR_OVERFLOW: (Excessive pinning) time 0.50ms,  "
                                             "promoted 0K major size: 1K in use: 1K los "
                                             "size: 1K in use: 1K\n");
    assert_pause(log, 0, "finish+full", 5500, VMS_ALSO_YOUNG | VMS_EXPLICIT);
    assert_pause(log, 1, "finish", 5490, VMS_ALSO_YOUNG);
    assert_pause(log, 2, "full", 5500, VMS_EXPLICIT);
    assert_pause(log, 3, "overflow", 36230, VMS_EVACUATION_FAILED);
    assert_pause(log, 4, "overflow", 5500, VMS_EVACUATION_FAILED);
    assert_int_equal(kilobytes(log, 0, VMS_LIVE), 410);
    assert_int_equal(kilobytes(log, 1, VMS_LIVE), 310);
    unload(log);
}

static void the_live_heap_survives_early_and_late_sweeps(void **unused) {
    (void)unused;
    static const struct {
        const char *text;
        size_t major;
        int64_t live_kilobytes;
    } cases[] = {
        {MAJOR("Minor allowance", 10) SWEEP(400), 0, 410},
        {MAJOR("Minor allowance", 10) MINOR(100, 7) MINOR(50, 9) SWEEP(550), 0, 410},
        {SWEEP(7777) MAJOR("Minor allowance", 10) MINOR(100, 500), 0, 410},
        {SWEEP(7777) MAJOR("Minor allowance", 10), 0, -1},
        {SWEEP(7777) MAJOR("Minor allowance", 10) START("Degraded mode overflow", 6000), 0, -1},
        {MAJOR("Minor allowance", 10) MINOR(100, 7), 0, -1},
        /* The first sweep is of a major from before the log began. */
        {SWEEP(7777) MINOR(100, 7877) MAJOR("Minor allowance", 10) MINOR(100, 7) SWEEP(500), 1, 410},
    };
    for (size_t i = 0; i < VMS_COUNT(cases); i++) {
        struct loaded *log = load_text(cases[i].text);
        assert_int_equal(kilobytes(log, cases[i].major, VMS_LIVE), cases[i].live_kilobytes);
        unload(log);
    }
    struct loaded *log = load_text(cases[1].text);
    assert_int_equal(kilobytes(log, 1, VMS_HEAP_AFTER), -1);
    unload(log);
}

static void a_steady_program_has_a_level_live_heap(void **unused) {
    (void)unused;
    struct loaded *log = load_fixture("mono/m612-marksweep-steady.log");
    const struct vms_stream *stream = stream_at(log, 0);
    int seen = 0;
    for (const struct vms_event *e = stream->events.items; e < stream->events.items + stream->events.count;
         e++) {
        if (vms_has(e, VMS_LIVE) && !(e->flags & VMS_LIFECYCLE)) {
            assert_in_range(vms_fact(stream, e, VMS_LIVE), 11 * VMS_MB, 13 * VMS_MB);
            seen++;
        }
    }
    assert_int_equal(seen, 5);
    unload(log);
}

static void the_major_at_exit_is_not_the_programs(void **unused) {
    (void)unused;
    static const struct {
        const char *text;
        size_t pause;
        unsigned flags;
    } cases[] = {
        {MINOR(1, 1) MAJOR("user request", 0) SWEEP(28), 1, VMS_LIFECYCLE},
        {MINOR(1, 1) MAJOR("user request", 10), 1, VMS_LIFECYCLE}, /* Static fields keep their objects. */
        {MINOR(1, 1) MAJOR("user request", 0) MINOR(1, 1), 1, VMS_EXPLICIT},
        {MAJOR("user request", 10), 0, VMS_EXPLICIT},
        {MAJOR("user request", 10) MAJOR("user request", 10), 1, VMS_EXPLICIT},
        {MINOR(1, 1) MAJOR("Minor allowance", 10), 1, 0},
        {MINOR(1, 1) "46080 outstanding GREFs. Performing a full GC!\n" MAJOR("user request", 10), 1, 0},
    };
    for (size_t i = 0; i < VMS_COUNT(cases); i++) {
        struct loaded *log = load_text(cases[i].text);
        assert_pause(log, cases[i].pause, "full", 5500, cases[i].flags);
        unload(log);
    }
}

static void a_domain_unload_is_not_the_programs_request(void **unused) {
    (void)unused;
#define UNLOAD                                                                                               \
    MAJOR("user request", 10) MINOR_AS("user request", "stw 1.10ms", 0, 1) MAJOR("user request", 10)
    static const struct {
        const char *text;
        unsigned flags;
    } cases[] = {
        {UNLOAD MINOR(1, 1), 0},
        {UNLOAD MAJOR("user request", 0), 0},
        {UNLOAD UNLOAD MINOR(1, 1), VMS_EXPLICIT},
        {MAJOR("user request", 10) MAJOR("user request", 10) MAJOR("user request", 10) MINOR(1, 1),
         VMS_EXPLICIT},
    };
    for (size_t i = 0; i < VMS_COUNT(cases); i++) {
        struct loaded *log = load_text(cases[i].text);
        for (size_t pause = 0; pause < 3; pause++)
            assert_int_equal(event_of(log, VMS_PAUSE, pause)->flags, cases[i].flags);
        unload(log);
    }
}

static void bridge_time_is_apart_from_the_pause(void **unused) {
    (void)unused;
    struct loaded *log =
        load_text("Mono: GC_TAR_BRIDGE bridges 40 objects 200 colors 44 ignored 80 sccs 40 xref 15 cache 0/0 "
                  "setup 0.10ms "
                  "tarjan 0.30ms scc-setup 0.10ms gather-xref 0.05ms xref-setup 0.01ms cleanup 0.20ms\n"
                  "Mono: GC_BRIDGE: Complete, was running for 40.00ms\n" MINOR(
                      1, 1) "Mono: GC_TAR_BRIDGE bridges 0 objects 0 setup 0.10ms tarjan 0.30ms\n"
                            "Mono: GC_BRIDGE: Complete, was running for 0.06ms\n" MINOR(1, 1));
    const struct vms_stream *stream = stream_at(log, 0);
    assert_int_equal(event_of(log, VMS_BRIDGE, 0)->duration_ns, 40 * VMS_MS);
    assert_int_equal(vms_fact(stream, event_of(log, VMS_BRIDGE, 0), VMS_BRIDGE_OBJECTS), 40);
    assert_pause(log, 0, "nursery", 1100, 0);
    assert_int_equal(phase_ns(log, stream, event_of(log, VMS_PAUSE, 0), "collect/bridge graph"),
                     400 * VMS_US);
    assert_false(vms_known(phase_ns(log, stream, event_of(log, VMS_PAUSE, 1), "collect/bridge graph")));
    unload(log);
}

static void warnings_and_deaths_are_notices(void **unused) {
    (void)unused;
    static const struct {
        const char *text;
        unsigned flags;
    } cases[] = {
        {MINOR(1, 1) "Mono: Warning: Repeated degraded allocation.  Consider increasing nursery-size.",
         VMS_DEGRADED},
        {MINOR(1, 1) "[ERROR] FATAL UNHANDLED EXCEPTION: System.OutOfMemoryException: Insufficient",
         VMS_OUT_OF_MEMORY},
        {MINOR(1,
               1) "Error: Garbage collector could not allocate 16384 bytes of memory for major heap section.",
         VMS_OUT_OF_MEMORY},
        {MINOR(1, 1) "* Assertion at exception.c:168, condition `is_ok (error)' not met, function:f, Could "
                     "not allocate 144 bytes",
         VMS_OUT_OF_MEMORY},
        {MINOR(
             1,
             1) "* Assertion at sgen-gc.c:2259, condition `!sgen_concurrent_collection_in_progress' not met",
         VMS_OUT_OF_MEMORY},
    };
    for (size_t i = 0; i < VMS_COUNT(cases); i++) {
        struct loaded *log = load_text(cases[i].text);
        assert_int_equal(event_of(log, VMS_NOTICE, 0)->flags, cases[i].flags);
        unload(log);
    }
    struct loaded *log = load_text(MINOR(1, 1) "caught System.OutOfMemoryException\nGC_MAJOR_COUNT=4\n");
    assert_int_equal(stream_at(log, 0)->events.count, 1);
    assert_int_equal(log->timeline.warning_count, 0);
    unload(log);
}

static void other_releases_and_locales_read_the_same(void **unused) {
    (void)unused;
    static const char *const lines[] = {
        "Mono: GC_MINOR: (Nursery full) time 1,00ms, stw 1,10ms promoted 96K major size: 1024K in use: 7K "
        "los size: 10K in use: 1K",
        "[MONO] GC_MINOR: (Nursery full) time 1.00ms, stw 1.10ms promoted 96K major size: 1024K in use: 7K "
        "empty reserved: 64K los size: 10K in use: 1K",
        "Mono: GC_MINOR: (Nursery full) pause 1.00ms, total 1.10ms, bridge 0.00ms promoted 96K major 1024K "
        "los 10K",
        "Going...Mono: GC_MINOR: (a (b)) pause 1.00ms, total 1.10ms, bridge 0.00 promoted 96K major 1024K "
        "los 10K",
    };
    for (size_t i = 0; i < VMS_COUNT(lines); i++) {
        struct loaded *log = load_text(lines[i]);
        assert_pause(log, 0, "nursery", 1100, 0);
        assert_int_equal(kilobytes(log, 0, VMS_PROMOTED), 96);
        assert_int_equal(kilobytes(log, 0, VMS_COMMITTED_AFTER), 1034);
        assert_int_equal(log->timeline.warning_count, 0);
        unload(log);
    }
}

static void each_pid_is_a_stream(void **unused) {
    (void)unused;
#define FROM(pid, rest) "2026-03-03 10:00:00 level[I] mono[" #pid "]: GC_MAJOR" rest "\n"
    struct loaded *log =
        load_text(FROM(7, ": (LOS overflow) time 1.00ms, stw 1.10ms los size: 1K in use: 1K")
                      FROM(8, ": (LOS overflow) time 1.00ms, stw 1.10ms los size: 2K in use: 2K")
                          FROM(7, "_SWEEP: major size: 900K in use: 700K"));
    assert_int_equal(log->timeline.streams.count, 2);
    assert_int_equal(stream_at(log, 0)->pid, 7);
    assert_int_equal(stream_at(log, 1)->pid, 8);
    assert_int_equal(kilobytes(log, 0, VMS_LIVE), 701);
    unload(log);
}

static void a_cut_line_is_reported_and_gives_only_what_is_whole(void **unused) {
    (void)unused;
    struct loaded *log = load_text(
        MINOR(1, 1) "Mono: GC_MINOR: (Nursery full) time 2.00ms, stw 2.2\n"
                    "Mono: GC_MINOR: (Nursery full) time 3.00ms, stw 3.30ms promoted 5K major size: 90\n");
    assert_int_equal(log->timeline.damaged, 1);
    assert_true(warned(log, "its sizes are left out"));
    assert_pause(log, 1, "nursery", 3300, 0);
    assert_int_equal(kilobytes(log, 1, VMS_COMMITTED_AFTER), -1);
    unload(log);
}

static void a_pause_list_counts_the_start_once(void **unused) {
    (void)unused;
    struct loaded *log =
        load_text("pause-time 0 0 0 5000 0\npause-time 0 1 0 10000 100000\npause-time 0 1 0 20000 200000\n"
                  "pause-time 1 1 1 30000 300000\npause-time 1 1 0 40000 400000\n"
                  "pause-time 1 1 1 50000 500000\npause-time 1 0 0 60000 600000\n"
                  "pause-time 0 0 0 70000 1000\npause-time 0 0 0 80000 20");
    assert_true(warned(log, "from time 0"));
    assert_pause(log, 0, "start", 1000, VMS_ALSO_YOUNG);
    assert_pause(log, 1, "update", 2000, VMS_ALSO_YOUNG);
    assert_pause(log, 2, "finish", 3000, VMS_ALSO_YOUNG);
    assert_pause(log, 3, "start", 4000, 0);
    assert_pause(log, 5, "full", 6000, 0);
    assert_int_equal(event_of(log, VMS_COLLECTION, 2)->duration_ns, 23 * VMS_MS);
    /* The clock going back is another run, unless the file was cut in that number. */
    assert_int_equal(log->timeline.streams.count, 2);
    assert_int_equal(stream_at(log, 1)->events.count, 1);
    assert_int_equal(log->timeline.damaged, 1);
    unload(log);
}

static void pause_times_may_follow_a_prefix(void **unused) {
    (void)unused;
    struct loaded *log = load_text("gc.pause-times:1:pause-time 0 0 0 20000 1000\n"
                                   "[INFO] the pause-time goal is 5\n"
                                   "[INFO] pause-time 1 0 0 30000 90000\n");
    assert_int_equal(log->analysis.pauses, 2);
    assert_int_equal(log->analysis.pause_total_ns, 5 * VMS_MS);
    assert_int_equal(log->timeline.damaged, 0);
    unload(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pause_times_may_follow_a_prefix),
        cmocka_unit_test(a_minor_gives_sizes_but_no_live_heap),
        cmocka_unit_test(a_concurrent_major_is_one_cycle_with_minors_inside),
        cmocka_unit_test(two_lines_may_be_one_pause),
        cmocka_unit_test(the_live_heap_survives_early_and_late_sweeps),
        cmocka_unit_test(a_steady_program_has_a_level_live_heap),
        cmocka_unit_test(the_major_at_exit_is_not_the_programs),
        cmocka_unit_test(a_domain_unload_is_not_the_programs_request),
        cmocka_unit_test(bridge_time_is_apart_from_the_pause),
        cmocka_unit_test(warnings_and_deaths_are_notices),
        cmocka_unit_test(other_releases_and_locales_read_the_same),
        cmocka_unit_test(each_pid_is_a_stream),
        cmocka_unit_test(a_cut_line_is_reported_and_gives_only_what_is_whole),
        cmocka_unit_test(a_pause_list_counts_the_start_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
