/* jvm_unified_test.c - the syntax of -Xlog: decorations, restarts, damage, safepoints and phases. */
#include "jvm_events.h"

#include "../fuzz/previewed.h"
#include "read/jvm/parts.h"

#define YOUNG " Pause Young (Normal) (G1 Evacuation Pause) 24M->3M(64M) 2.500ms\n"

/* The second pause ends 1.5 s after the first, on whichever clock the decorations give. */
static const char *const decorations[][2] = {
    {"[2026-03-01T10:00:01.000+0530]", "[2026-03-01T10:00:02.500+0530]"},
    {"[2026-03-01T04:30:01.000+0000]", "[2026-03-01T04:30:02.500+0000]"},
    {"[1.000s]", "[2,500s   ]"},
    {"[1772339401000ms]", "[1772339402500ms]"},
    {"[1000ms]", "[2500ms]"},
    {"[759000000000000ns]", "[759001500000000ns]"},
    {"[1000000000ns]", "[2500000000ns]"},
    {"[10-0-0-1.internal]", "[10-0-0-1.internal]"},
    {"[4121]", "[4121]"},
    {"[4130]", "[4130]"},
    {"[info]", "[info ]"},
    {"[gc]", "[gc      ]"},
};

enum {
    CLOCKS = 0x7f,
    UPTIMES = 0x54,
    WALL_CLOCKS = 0x0b,
};

static struct loaded *load_decorated(unsigned chosen) {
    char text[1024];
    FILE *out = fmemopen(text, sizeof text, "w");
    for (int line = 0; line < 2; line++) {
        for (size_t i = 0; i < VMS_COUNT(decorations); i++)
            fputs(chosen >> i & 1 ? decorations[i][line] : "", out);
        fprintf(out, "%sGC(%d)" YOUNG, chosen ? " " : "", line);
    }
    fclose(out);
    return load_clean(text);
}

static void every_set_of_decorators_is_read(void **unused) {
    (void)unused;
    for (unsigned chosen = 0; chosen < 1U << VMS_COUNT(decorations); chosen++) {
        struct loaded *log = load_decorated(chosen);
        const struct vms_event *first = nth(log, VMS_PAUSE, 0), *second = nth(log, VMS_PAUSE, 1);
        assert_int_equal(log->timeline.streams.count, 1);
        assert_int_equal(second->duration_ns, 2500 * VMS_US);
        assert_int_equal(stream_at(log, 0)->clock, chosen & CLOCKS ? VMS_RUNTIME_CLOCK : VMS_NO_CLOCK);
        if (chosen & CLOCKS)
            assert_int_equal(second->start_ns - first->start_ns, 1500 * VMS_MS);
        if (chosen & UPTIMES)
            assert_int_equal(vms_end_ns(first), VMS_SECOND);
        if (chosen & WALL_CLOCKS)
            assert_int_equal(vms_stream_wall_time(stream_at(log, 0), vms_end_ns(first)).ns,
                             1772339401 * VMS_SECOND);
        unload(log);
    }
}

static void the_quick_split_agrees_with_the_plain_one(void **unused) {
    (void)unused;
    struct vms_buffer bytes = read_fixture("jvm/jdk25-zgc-tables.log");
    struct vms_jvm_layout layout = {0};
    size_t quick_count = 0;
    for (struct vms_span rest = vms_buffer_span(&bytes), line; vms_take_through(&rest, "\n", &line);) {
        struct vms_jvm_parts quick, plain = vms_jvm_split(line);
        if (vms_jvm_split_as_before(&layout, line, &quick)) {
            quick_count++;
            assert_true(vms_span_equal(quick.brackets, plain.brackets));
            assert_true(vms_span_equal(quick.message.text, plain.message.text));
            assert_int_equal(quick.message.id, plain.message.id);
            assert_int_equal(quick.message.generation, plain.message.generation);
        } else if (vms_known(plain.message.id)) {
            vms_jvm_remember_layout(&layout, &plain);
        }
    }
    assert_true(quick_count > 300);
    free(bytes.items);
}

/* The program's own output may come first on a line, and look like the JVM's. */
static void a_preview_of_the_wrong_part_of_a_line_is_not_used(void **unused) {
    (void)unused;
    char *text;
    size_t len;
    FILE *out = open_memstream(&text, &len);
    for (int id = 0; id < 200; id++) {
        const char *before = id % 2 ? "[999.000s] said " : "";
        fprintf(out, "%s[%d.000s][info][gc] GC(%d) Metaspace: 5K->%dK(900K)\n", before, id + 1, id, id);
        fprintf(out, "%s[%d.000s][info][gc] GC(%d)" YOUNG, before, id + 1, id);
        fprintf(out, "%s[%d.000s][info][gc] GC(%d) User=0.01s Sys=0.02s Real=0.00s\n", before, id + 1, id);
    }
    fclose(out);
    struct work_ahead work = {0};
    assert_true(previews_change_nothing((struct vms_span){text, len}, 4000, &work));
    assert_true(work.parsed > 500);
    struct loaded *log = load_clean(text);
    assert_int_equal(vms_end_ns(nth(log, VMS_PAUSE, 199)), 200 * VMS_SECOND);
    assert_int_equal(fact_of(log, VMS_PAUSE, 199, VMS_METASPACE_AFTER), 199 * VMS_KB);
    assert_int_equal(fact_of(log, VMS_PAUSE, 199, VMS_SYSTEM_NS), 20 * VMS_MS);
    unload(log);
    free(text);
}

static void pauses_keep_their_names_however_many_or_long(void **unused) {
    (void)unused;
    enum {
        PAUSES = 300
    };
    static char causes[PAUSES][100];
    char *text;
    size_t len;
    FILE *out = open_memstream(&text, &len);
    for (uint64_t seed = 1, id = 0; id < PAUSES; id++) {
        int choice = (int)random_below(&seed, 24);
        snprintf(causes[id], sizeof causes[id], choice ? "G1 %0*d" : "System.gc()", choice + 26, choice);
        fprintf(out, "[%d.000s] GC(%d) Pause Young (Normal) (%s) 24M->3M(64M) 2.500ms\n", (int)id + 1,
                (int)id, causes[id]);
    }
    fclose(out);
    struct loaded *log = load_clean(text);
    for (size_t i = 0; i < PAUSES; i++) {
        const struct vms_event *pause = nth(log, VMS_PAUSE, i);
        assert_named(log, pause, "Pause Young (Normal)", causes[i]);
        assert_int_equal(pause->flags, causes[i][0] == 'S' ? VMS_EXPLICIT : 0);
    }
    unload(log);
    free(text);
}

static void a_size_beyond_belief_is_damage(void **unused) {
    (void)unused;
    struct loaded *log =
        load_text("[1.000s] GC(0)" YOUNG
                  "[2.000s] GC(1) Pause Young (Normal) (G1 Evacuation Pause) 1048576G->3M(64M) 2.500ms\n"
                  "[3.000s] GC(2) Pause Young (Normal) (G1 Evacuation Pause) 1048575G->3M(64M) 2.500ms\n");
    assert_true(warned(log, ":2: a time or size is beyond belief"));
    assert_int_equal(count_of(log, VMS_PAUSE, 0), 2);
    assert_int_equal(fact_of(log, VMS_PAUSE, 1, VMS_HEAP_BEFORE), 1048575 * VMS_GB);
    unload(log);
}

static void the_header_describes_the_stream(void **unused) {
    (void)unused;
    struct loaded *log = load_fixture("jvm/jdk17-g1-detail.log");
    const struct vms_stream *stream = stream_at(log, 0);
    assert_string_equal(stream->collector, "G1");
    assert_string_equal(stream->version, "17.0.15");
    assert_int_equal(stream->heap_limit_bytes, 64 * VMS_MB);
    assert_int_equal(stream->region_bytes, VMS_MB);
    assert_int_equal(stream->cpus, 2);
    assert_int_equal(stream->covered_from_ns, 129 * VMS_MS);
    assert_true(stream->covered_until_ns > vms_end_ns(&stream->events.items[stream->events.count - 1]));
    unload(log);
}

static void a_header_above_a_later_excerpt_covers_nothing(void **unused) {
    (void)unused;
    struct loaded *log = load_clean("[0.010s][info][gc] Using G1\n[900.000s][info][gc] GC(57)" YOUNG);
    assert_int_equal(stream_at(log, 0)->covered_from_ns, VMS_ABSENT);
    unload(log);
}

static void decimal_commas_are_read_everywhere(void **unused) {
    (void)unused;
    struct loaded *log = load_clean(
        "[1,458s][info][gc,phases] GC(0)   Evacuate Collection Set: 60,6ms\n"
        "[1,458s][info][gc       ] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 6M->6M(64M) 67,949ms\n"
        "[1,458s][info][gc,cpu   ] GC(0) User=0,01s Sys=0,02s Real=0,07s\n");
    assert_int_equal(nth(log, VMS_PAUSE, 0)->start_ns, 1458 * VMS_MS - 67949 * VMS_US);
    assert_int_equal(pause_phase(log, 0, "Evacuate Collection Set"), 60600 * VMS_US);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_USER_NS), 10 * VMS_MS);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_SYSTEM_NS), 20 * VMS_MS);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_REAL_NS), 70 * VMS_MS);
    unload(log);
}

static void the_programs_own_output_changes_nothing(void **unused) {
    (void)unused;
    struct loaded *log = load_clean("[1.000s][info][gc] GC(0)" YOUNG "Using Serial\n"
                                    "Pause Young 99ms\n"
                                    "[main] Pause Full 99ms\n"
                                    "Loading [3/4]... [2.000s][info][gc] GC(1)" YOUNG
                                    "wrapper> [3.000s][info][gc] GC(2)" YOUNG);
    assert_int_equal(log->timeline.streams.count, 1);
    assert_string_equal(stream_at(log, 0)->collector, "G1");
    assert_int_equal(count_of(log, VMS_PAUSE, 0), 3);
    assert_int_equal(vms_end_ns(nth(log, VMS_PAUSE, 1)), 2 * VMS_SECOND);
    assert_int_equal(vms_end_ns(nth(log, VMS_PAUSE, 2)), 3 * VMS_SECOND);
    unload(log);
}

static size_t streams_in(const char *text) {
    struct loaded *log = load_clean(text);
    size_t count = log->timeline.streams.count;
    unload(log);
    return count;
}

static void a_restart_is_a_new_stream(void **unused) {
    (void)unused;
    assert_int_equal(streams_in("[0.1s] Using G1\n[1.0s] GC(0)" YOUNG "[0.1s] Using G1\n[9.0s] GC(0)" YOUNG),
                     2);
    assert_int_equal(streams_in("[50.0s] GC(7)" YOUNG "[3.0s] GC(8)" YOUNG), 2);
    assert_int_equal(streams_in("GC(1)" YOUNG "GC(2)" YOUNG "GC(0)" YOUNG), 2);
    /* The pieces of one run, out of order. */
    assert_int_equal(streams_in("[2026-03-01T10:00:50.000+0000][50.000s] GC(8)" YOUNG
                                "[2026-03-01T10:00:03.000+0000][3.000s] GC(7)" YOUNG),
                     1);
}

static void pids_keep_processes_apart_but_threads_do_not(void **unused) {
    (void)unused;
    struct loaded *log = load_clean("[90.0s][41][50] GC(7)" YOUNG "[1.0s][77][80] GC(0)" YOUNG
                                    "[91.0s][41][51] GC(8)" YOUNG "[2.0s][77][80] GC(1)" YOUNG);
    assert_int_equal(log->timeline.streams.count, 2);
    assert_int_equal(stream_at(log, 0)->pid, 41);
    assert_int_equal(stream_at(log, 1)->events.count, 2);
    unload(log);
    assert_int_equal(streams_in("[0.1s][41] Using G1\n[1.0s][50] GC(0)" YOUNG "[2.0s][51] GC(1)" YOUNG), 1);
    assert_int_equal(streams_in("[0.1s][41] Using G1\n[0.1s][77] Using G1\n[5.0s][41] GC(0)" YOUNG
                                "[1.0s][77] GC(0)" YOUNG "[6.0s][41] GC(1)" YOUNG),
                     2);
}

static void a_pause_that_is_not_understood_is_never_silent(void **unused) {
    (void)unused;
    struct loaded *log = load_text(
        "[1.0s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 24M->3M(64M) 2500us\n"
        "[2.0s][info][gc] GC(1) Pause Defragment (Humongous) 24M->3M(64M) 4.000ms\n"
        "[3.0s][info][gc] GC(2) Pause Young (Normal) (G1 Evacuation Pause) 24MiB->3MiB(64MiB) 5.000ms\n"
        "[4.0s][info][gc,start] GC(3) Pause Full (G1 Compaction Pause)\n");
    assert_true(warned(log, ":1: found no length"));
    assert_true(warned(log, ":2: \"Pause Defragment (Humongous)\" is a new kind of pause"));
    assert_true(warned(log, ":3: cannot read the sizes"));
    assert_true(warned(log, ":4: found no length"));
    assert_int_equal(log->timeline.damaged, 2);
    assert_int_equal(count_of(log, VMS_PAUSE, 0), 2);
    assert_int_equal(nth(log, VMS_PAUSE, 0)->kind, VMS_OTHER);
    assert_named(log, nth(log, VMS_PAUSE, 1), "Pause Young (Normal)", "G1 Evacuation Pause");
    unload(log);
}

static void missing_ids_are_reported(void **unused) {
    (void)unused;
    struct loaded *log = load_text("[1.0s] GC(1)" YOUNG "[60.0s] GC(30)" YOUNG);
    assert_true(warned(log, "GC(2) to GC(29) are missing"));
    assert_int_equal(nth(log, VMS_PAUSE, 1)->flags, VMS_AFTER_GAP);
    unload(log);
}

static void details_of_a_lost_pause_are_not_the_next_ones(void **unused) {
    (void)unused;
    struct loaded *log = load_clean("GC(0) DefNew: 17472K->2175K(19648K)\n"
                                    "GC(1) Pause Young (Allocation Failure) 17M->14M(61M) 3.000ms\n"
                                    "GC(2) User=0.02s Sys=0.00s Real=0.31s\n");
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_YOUNG_BEFORE), VMS_ABSENT);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_USER_NS), VMS_ABSENT);
    unload(log);
}

static void safepoints_are_kept_apart_from_pauses(void **unused) {
    (void)unused;
    struct loaded *log = load_clean(
        "[1.0s][info][gc] GC(0)" YOUNG "[1.0s][info][safepoint] Safepoint \"G1CollectForAllocation\", "
        "Reaching safepoint: 700 ns, Total: 2600000 ns\n"
        "[2.0s][info][safepoint] Safepoint \"ThreadDump\", Reaching safepoint: 40 ns, Total: 84385 ns, "
        "Threads: 0 runnable\n"
        "[3.0s][info][gc] GC(1) Pause Full (Heap Dump Initiated GC) 24M->3M(64M) 100.000ms\n"
        "[4.0s][info][safepoint] Safepoint \"HeapDumper\", Reaching safepoint: 40 ns, Total: 1100000000 ns\n"
        "[5.0s][info][safepoint] Entering safepoint region: RevokeBias\n"
        "[5.0s][info][safepoint] Total time for which application threads were stopped: 0.0020000 seconds\n");
    assert_int_equal(count_of(log, VMS_PAUSE, 0), 2);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_TIME_TO_STOP_NS), 700);
    assert_int_equal(nth(log, VMS_PAUSE, 1)->flags, VMS_DIAGNOSTIC);
    assert_int_equal(count_of(log, VMS_SAFEPOINT, 0), 3);
    assert_int_equal(nth(log, VMS_SAFEPOINT, 0)->duration_ns, 84385);
    assert_int_equal(nth(log, VMS_SAFEPOINT, 1)->duration_ns, VMS_SECOND - 40);
    assert_int_equal(fact_of(log, VMS_PAUSE, 1, VMS_BEYOND_NS), 40);
    assert_named(log, nth(log, VMS_SAFEPOINT, 2), "RevokeBias", "");
    unload(log);
}

static void a_table_of_phases_nests_by_indent(void **unused) {
    (void)unused;
    struct loaded *log =
        load_clean("GC(0)   Evacuate Collection Set: 11.69ms\n"
                   "GC(0)     Object Copy (ms):              Min: 0.47, Avg: 5.75, Max: 11.04, Diff: 10.57, "
                   "Sum: 11.50, Workers: 2\n"
                   "GC(0)       Scanned Cards:               Min: 0, Avg: 57.5, Max: 115, Diff: 115, Sum: "
                   "115, Workers: 2\n"
                   "GC(0)     Eager Reclaim (ms):            skipped\n"
                   "GC(0)     GC Worker Total (ms):          Min: 4.03, Avg: 7.85, Max: 11.67, Diff: 7.64, "
                   "Sum: 15.70, Workers: 2\n"
                   "GC(0) Finish choosing CSet. old: 0 regions, target pause time: 200.00ms\n"
                   "GC(0)   Other: 0.10ms\n"
                   "GC(0)" YOUNG);
    size_t count;
    vms_event_phases(stream_at(log, 0), nth(log, VMS_PAUSE, 0), &count);
    assert_int_equal(count, 3);
    assert_int_equal(pause_phase(log, 0, "Evacuate Collection Set/Object Copy"), 5750 * VMS_US);
    assert_int_equal(pause_phase(log, 0, "Other"), 100 * VMS_US);
    unload(log);
}

static void timers_hold_those_before_them(void **unused) {
    (void)unused;
    struct loaded *log =
        load_clean("[debug][gc,phases,ref] GC(0) Reference Processing: 0.2ms\n"
                   "[debug][gc,phases,ref] GC(0)   Notify Soft/WeakReferences: 0.1ms\n"
                   "[debug][gc,phases    ] GC(0) Reference Processing 0.277ms\n"
                   "[debug][gc,phases    ] GC(0) ClassLoaderData 1.000ms\n"
                   "[debug][gc,phases    ] GC(0) Class Unloading 3.000ms\n"
                   "[info ][gc,phases    ] GC(0) Phase 1: Mark live objects 10.000ms\n"
                   "[info ][gc,phases    ] GC(0) Phase 2: Compute new object addresses 4.000ms\n"
                   "[info ][gc,phases    ] GC(0) Phase 4: Move objects 5.000ms\n"
                   "[info ][gc           ] GC(0) Pause Full (System.gc()) 12M->5M(30M) 20.000ms\n");
    assert_int_equal(pause_phase(log, 0, "Phase 1: Mark live objects/Reference Processing"), 277 * VMS_US);
    assert_int_equal(pause_phase(log, 0, "Phase 1: Mark live objects/Class Unloading/ClassLoaderData"),
                     VMS_MS);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_MARK_NS), 10 * VMS_MS);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_COMPACT_NS), 9 * VMS_MS);
    assert_named(log, nth(log, VMS_PAUSE, 0), "Pause Full", "System.gc()");
    assert_int_equal(nth(log, VMS_PAUSE, 0)->flags, VMS_EXPLICIT);
    unload(log);
}

static void running_out_of_memory_is_a_notice(void **unused) {
    (void)unused;
    struct loaded *log =
        load_clean("[1.0s][info][gc] GC(0)" YOUNG
                   "[1.1s][info][class,load] java.lang.OutOfMemoryError source: shared objects file\n"
                   "java.lang.OutOfMemoryError: unable to create native thread: possibly out of memory\n"
                   "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n"
                   "[2.0s][info][gc,metaspace,freelist,oom] Metaspace (data) allocation failed for size 3\n"
                   "Caused by: java.lang.OutOfMemoryError: Cannot reserve 16 bytes of direct buffer memory "
                   "(allocated: 8, limit: 9)\n");
    assert_int_equal(count_of(log, VMS_NOTICE, 0), 3);
    assert_named(log, nth(log, VMS_NOTICE, 0), "OutOfMemoryError", "Java heap space");
    assert_int_equal(nth(log, VMS_NOTICE, 1)->flags, VMS_OUT_OF_MEMORY | VMS_FOR_METASPACE);
    assert_int_equal(nth(log, VMS_NOTICE, 2)->flags, VMS_OUT_OF_MEMORY | VMS_FOR_EXTERNAL);
    assert_int_equal(stream_at(log, 0)->notes.count, 1);
    unload(log);
}

static void rotated_pieces_are_one_stream(void **unused) {
    (void)unused;
    const char *const sets[] = {"jvm/jdk17-g1-rotated", "jvm/jdk8-parallel-rotated"};
    for (size_t i = 0; i < VMS_COUNT(sets); i++) {
        struct loaded *log = load_fixture(sets[i]);
        assert_int_equal(log->timeline.streams.count, 1);
        assert_int_equal(log->timeline.warning_count, 0);
        assert_true(log->analysis.stats[0].start_ns > 2 * VMS_SECOND);
        unload(log);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_set_of_decorators_is_read),
        cmocka_unit_test(the_quick_split_agrees_with_the_plain_one),
        cmocka_unit_test(a_preview_of_the_wrong_part_of_a_line_is_not_used),
        cmocka_unit_test(pauses_keep_their_names_however_many_or_long),
        cmocka_unit_test(a_size_beyond_belief_is_damage),
        cmocka_unit_test(the_header_describes_the_stream),
        cmocka_unit_test(a_header_above_a_later_excerpt_covers_nothing),
        cmocka_unit_test(decimal_commas_are_read_everywhere),
        cmocka_unit_test(the_programs_own_output_changes_nothing),
        cmocka_unit_test(a_restart_is_a_new_stream),
        cmocka_unit_test(pids_keep_processes_apart_but_threads_do_not),
        cmocka_unit_test(a_pause_that_is_not_understood_is_never_silent),
        cmocka_unit_test(missing_ids_are_reported),
        cmocka_unit_test(details_of_a_lost_pause_are_not_the_next_ones),
        cmocka_unit_test(safepoints_are_kept_apart_from_pauses),
        cmocka_unit_test(a_table_of_phases_nests_by_indent),
        cmocka_unit_test(timers_hold_those_before_them),
        cmocka_unit_test(running_out_of_memory_is_a_notice),
        cmocka_unit_test(rotated_pieces_are_one_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
