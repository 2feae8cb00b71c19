/* jvm_collectors_test.c - what each collector's lines mean: cycles, nested pauses, failures and the live
 * heap. */
#include "jvm_events.h"

#define G1(id, what, sizes)                                                                                  \
    "GC(" #id ") Pause Young (" what ") (G1 Evacuation Pause) " sizes "(128M) 5.000ms\n"
#define FORCED(id, sizes) "GC(" #id ") Pause Young (Concurrent Start) (System.gc()) " sizes "(128M) 5.000ms\n"
#define MARKING(id, remark, cleanup)                                                                         \
    "GC(" #id ") Concurrent Mark Cycle\n"                                                                    \
    "GC(" #id ") Pause Remark " remark "(128M) 2.000ms\n"                                                    \
    "GC(" #id ") Pause Cleanup " cleanup "(128M) 0.100ms\n"                                                  \
    "GC(" #id ") Concurrent Mark Cycle 25.000ms\n"

static void assert_live_in(const char *text, const char *expected) {
    struct loaded *log = load_clean(text);
    assert_live(log, expected);
    unload(log);
}

static void the_collector_is_inferred_without_a_header(void **unused) {
    (void)unused;
    static const char *const cases[][2] = {
        {"GC(9) Tenured: 0K->13082K(43712K)\nGC(9) Pause Young (Allocation Failure) 9M->5M(61M) 1.0ms\n",
         "Serial"},
        {"GC(9) Pause Full (Ergonomics) 43M->14M(53M) 1.0ms\n", "Parallel"},
        {"GC(9) Pause Remark 31M->31M(61M) 1.0ms\nGC(9) Concurrent Sweep 1.0ms\n", "CMS"},
        {"GC(9) Pause Remark 31M->31M(61M) 1.0ms\nGC(9) Pause Cleanup 31M->31M(61M) 1.0ms\n", "G1"},
        {"GC(9) Pause Initial Mark (Metadata GC Threshold) 80M->80M(128M) 1.0ms\n", "G1"},
        {"GC(9) Concurrent Mark 1.0ms\nGC(9) Pause Mark End 1.0ms\n", "ZGC"},
        {"GC(9) y: Pause Mark End 1.0ms\n", "generational ZGC"},
        {"GC(9) Pause Init Mark (unload classes) 1.0ms\n", "Shenandoah"},
        {"GC(9) Pause Final Mark (Young) 1.0ms\n", "generational Shenandoah"},
    };
    for (size_t i = 0; i < VMS_COUNT(cases); i++) {
        struct loaded *log = load_clean(cases[i][0]);
        assert_string_equal(stream_at(log, 0)->collector, cases[i][1]);
        assert_int_equal(count_of(log, VMS_COLLECTION, 0), 1);
        unload(log);
    }
    struct loaded *log = load_clean("GC(9) Pause Young (Allocation Failure) 9M->5M(61M) 1.0ms\n");
    assert_null(stream_at(log, 0)->collector);
    unload(log);
}

static void a_full_pause_inside_a_young_one_counts_once(void **unused) {
    (void)unused;
    struct loaded *log = load_clean("[1.0s] GC(32) Pause Young (Allocation Failure) 59M->43M(61M) 20.447ms\n"
                                    "[2.0s] GC(34) Phase 1: Mark live objects 13.861ms\n"
                                    "[2.0s] GC(34) Pause Full (Allocation Failure) 60M->17M(61M) 133.828ms\n"
                                    "[2.0s] GC(33) DefNew: 19483K->0K(19648K)\n"
                                    "[2.0s] GC(33) Pause Young (Allocation Failure) 60M->17M(61M) 133.915ms\n"
                                    "[2.0s] GC(33) User=0.02s Sys=0.00s Real=0.13s\n");
    assert_int_equal(count_of(log, VMS_PAUSE, 0), 2);
    assert_int_equal(count_of(log, VMS_COLLECTION, 0), 3);
    assert_named(log, nth(log, VMS_PAUSE, 1), "Pause Full", "Allocation Failure");
    assert_int_equal(nth(log, VMS_PAUSE, 1)->kind, VMS_FULL);
    assert_int_equal(nth(log, VMS_PAUSE, 1)->duration_ns, 133915 * VMS_US);
    assert_int_equal(pause_phase(log, 1, "Phase 1: Mark live objects"), 13861 * VMS_US);
    assert_int_equal(fact_of(log, VMS_PAUSE, 1, VMS_REAL_NS), 130 * VMS_MS);
    assert_live(log, "17");
    unload(log);
}

static void a_full_pause_that_starts_an_excerpt_stands_alone(void **unused) {
    (void)unused;
    struct loaded *log = load_clean("GC(34) Pause Full (Allocation Failure) 60M->17M(61M) 3.000ms\n"
                                    "GC(34) User=0.02s Sys=0.00s Real=0.13s\n"
                                    "GC(35) Pause Young (Allocation Failure) 34M->18M(61M) 9.000ms\n");
    assert_int_equal(count_of(log, VMS_PAUSE, 0), 2);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_REAL_NS), 130 * VMS_MS);
    unload(log);
}

static void generations_give_promotion(void **unused) {
    (void)unused;
    struct loaded *log = load_clean("GC(0) PSYoungGen: 16384K(18944K)->2555K(18944K) Eden: "
                                    "16384K(16384K)->0K(16384K) From: 0K(2560K)->2555K(2560K)\n"
                                    "GC(0) ParOldGen: 100K(44032K)->12728K(44032K)\n"
                                    "GC(0) Metaspace: 511K(704K)->512K(704K) NonClass: 1K(576K)->1K(576K)\n"
                                    "GC(0) Pause Young (Allocation Failure) 16M->14M(61M) 3.000ms\n");
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_PROMOTED), 12628 * VMS_KB);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_SURVIVED), 2555 * VMS_KB);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_YOUNG_CAPACITY), 18944 * VMS_KB);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_METASPACE_AFTER), 512 * VMS_KB);
    assert_live(log, "");
    unload(log);
}

static void cms_shows_the_live_heap_after_a_sweep(void **unused) {
    (void)unused;
    assert_live_in("GC(1) Pause Initial Mark 28M->28M(61M) 0.323ms\n"
                   "GC(1) Pause Remark 31M->31M(61M) 8.210ms\n"
                   "GC(1) Concurrent Sweep 1.785ms\n"
                   "GC(1) Concurrent Reset 1.122ms\n"
                   "GC(1) Old: 22513K->14336K(43712K)\n",
                   "14");
}

static void a_full_pause_during_a_cms_cycle_is_a_failure(void **unused) {
    (void)unused;
    struct loaded *log = load_fixture("jvm/jdk11-cms-failure.log");
    assert_int_equal(count_of(log, VMS_PAUSE, VMS_OUTRUN | VMS_EVACUATION_FAILED), 9);
    assert_int_equal(count_of(log, VMS_COLLECTION, VMS_ABORTED), 9);
    unload(log);
    log = load_clean(
        "GC(1) Pause Initial Mark 28M->28M(61M) 0.3ms\nGC(2) Pause Full (System.gc()) 28M->9M(61M) 9.0ms\n");
    assert_int_equal(nth(log, VMS_PAUSE, 1)->flags, VMS_EXPLICIT);
    unload(log);
}

static void a_g1_cycle_holds_its_pauses(void **unused) {
    (void)unused;
    struct loaded *log =
        load_clean("[1.000s] GC(2) Concurrent Mark Cycle\n"
                   "[1.000s] GC(2) Concurrent Mark (1.000s)\n"
                   "[1.080s] GC(2) Concurrent Mark From Roots 80.000ms\n"
                   "[1.090s] GC(2) Concurrent Mark (1.000s, 1.090s) 90.000ms\n"
                   "[1.100s] GC(2) Pause Remark 43M->43M(64M) 4.000ms\n"
                   "[1.120s] GC(3) Pause Young (Normal) (G1 Evacuation Pause) 45M->24M(64M) 7.000ms\n"
                   "[1.140s] GC(2) Pause Cleanup 27M->27M(64M) 0.100ms\n"
                   "[1.150s] GC(2) Concurrent Mark Cycle 150.000ms\n");
    const struct vms_event *work = nth(log, VMS_CONCURRENT, 0), *cycle = nth(log, VMS_COLLECTION, 1);
    assert_int_equal(count_of(log, VMS_COLLECTION, 0), 2);
    assert_int_equal(count_of(log, VMS_CONCURRENT, 0), 1);
    assert_int_equal(work->start_ns, VMS_SECOND);
    assert_int_equal(work->duration_ns, 150 * VMS_MS);
    assert_int_equal(phase_ns(log, stream_at(log, 0), work, "Concurrent Mark/Concurrent Mark From Roots"),
                     80 * VMS_MS);
    assert_int_equal(nth(log, VMS_PAUSE, 0)->cycle, cycle->cycle);
    assert_int_equal(nth(log, VMS_PAUSE, 1)->cycle, 0);
    assert_int_equal(nth(log, VMS_PAUSE, 2)->cycle, cycle->cycle);
    unload(log);
}

static void g1_live_heap_leaves_out_eden(void **unused) {
    (void)unused;
    /* 30 MB came into eden during marking. */
    assert_live_in(G1(0, "Concurrent Start", "106M->63M") MARKING(1, "93M->48M", "48M->48M")
                       G1(2, "Normal", "62M->20M"),
                   "18");
}

static void g1_live_heap_waits_for_the_last_mixed_pause(void **unused) {
    (void)unused;
#define TO_FIRST_MIXED                                                                                       \
    G1(0, "Concurrent Start", "106M->63M")                                                                   \
    MARKING(1, "63M->63M", "63M->63M") G1(2, "Prepare Mixed", "90M->64M") G1(3, "Mixed", "70M->40M")
    assert_live_in(TO_FIRST_MIXED, "");
    assert_live_in(TO_FIRST_MIXED G1(4, "Mixed", "50M->25M") G1(5, "Normal", "80M->27M"), "25");
    assert_live_in(TO_FIRST_MIXED
                   "GC(4) Pause Full (System.gc()) 50M->20M(128M) 9.0ms\n" G1(5, "Normal", "80M->27M"),
                   "20");
}

static void g1_garbage_that_was_left_is_not_live(void **unused) {
    (void)unused;
    assert_live_in(FORCED(0, "35M->20M") MARKING(1, "20M->20M", "20M->20M") FORCED(2, "35M->21M"), "");
    assert_live_in(FORCED(0, "35M->20M") MARKING(1, "20M->20M", "20M->20M") G1(2, "Normal", "35M->21M"), "");
    /* Here the heap was full enough to start marking, and G1 found nothing worth a mixed pause. */
    assert_live_in(G1(0, "Concurrent Start", "99M->70M") MARKING(1, "70M->70M", "70M->70M")
                       G1(2, "Concurrent Start", "99M->72M"),
                   "70");
}

static void g1_failures_are_flagged_in_every_spelling(void **unused) {
    (void)unused;
    struct loaded *log = load_clean(
        "GC(0) To-space exhausted\n"
        "GC(0) Pause Young (Normal) (G1 Evacuation Pause) 60M->61M(64M) 1.0ms\n"
        "GC(1) Pause Young (Normal) (G1 Evacuation Pause) (Evacuation Failure) 60M->61M(64M) 1.0ms\n"
        "GC(2) Pause Young (Mixed) (G1 Humongous Allocation) (Evacuation Failure: Allocation / Pinned) "
        "6M->6M(64M) 1.0ms\n"
        "GC(3) Pause Young (Normal) (G1 Evacuation Pause) (Evacuation Failure: Pinned) 60M->9M(64M) 1.0ms\n");
    assert_int_equal(count_of(log, VMS_PAUSE, VMS_EVACUATION_FAILED), 3);
    assert_named(log, nth(log, VMS_PAUSE, 2), "Pause Young (Mixed)", "G1 Humongous Allocation");
    assert_int_equal(nth(log, VMS_PAUSE, 2)->kind, VMS_MIXED);
    assert_int_equal(nth(log, VMS_PAUSE, 2)->flags, VMS_EVACUATION_FAILED | VMS_FOR_LARGE_OBJECT);
    assert_int_equal(nth(log, VMS_PAUSE, 3)->flags, 0);
    unload(log);
}

static void g1_regions_are_sized_without_a_header(void **unused) {
    (void)unused;
    struct loaded *log =
        load_clean("GC(57) Eden regions: 24->0(21)\n"
                   "GC(57) Survivor regions: 1->3(3)\n"
                   "GC(57) Old regions: 10->12\n"
                   "GC(57) Humongous regions: 5->2\n"
                   "GC(57) Pause Young (Normal) (G1 Evacuation Pause) 150M->60M(8192M) 5.000ms\n");
    assert_int_equal(stream_at(log, 0)->region_bytes, 4 * VMS_MB);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_YOUNG_BEFORE), 100 * VMS_MB);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_PROMOTED), 8 * VMS_MB);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_LARGE_BEFORE), 20 * VMS_MB);
    assert_int_equal(fact_of(log, VMS_PAUSE, 0, VMS_LARGE_AFTER), 8 * VMS_MB);
    unload(log);
}

static void plain_zgc_has_stalls_but_lacks_pauses(void **unused) {
    (void)unused;
    struct loaded *log = load_fixture("jvm/jdk17-oom-Z.log");
    assert_true(stream_at(log, 0)->gaps & VMS_LACKS_PAUSES);
    assert_int_equal(stream_at(log, 0)->heap_limit_bytes, 32 * VMS_MB);
    assert_int_equal(count_of(log, VMS_COLLECTION, 0), 3);
    assert_int_equal(count_of(log, VMS_STALL, 0), 3);
    assert_int_equal(nth(log, VMS_STALL, 0)->duration_ns, 14700 * VMS_US);
    assert_int_equal(count_of(log, VMS_NOTICE, VMS_OUT_OF_MEMORY), 2);
    unload(log);
}

static void zgc_tables_give_the_live_heap(void **unused) {
    (void)unused;
    struct loaded *log = load_fixture("jvm/jdk25-zgc-tables.log"); /* The program keeps 6 MB. */
    assert_string_equal(stream_at(log, 0)->collector, "generational ZGC");
    assert_live(log, "4 7 6 6");
    assert_int_equal(nth(log, VMS_COLLECTION, 3)->kind, VMS_YOUNG);
    /* 16 MB since the cycle before, and 10 MB during this one. */
    assert_int_equal(fact_of(log, VMS_COLLECTION, 3, VMS_ALLOCATED), 26 * VMS_MB);
    unload(log);
}

static void zgc_cycles_overlap(void **unused) {
    (void)unused;
    struct loaded *log =
        load_clean("[1.000s] GC(6) Minor Collection (Allocation Rate) 68M(53%)->46M(36%) 0.132s\n"
                   "[2.000s] GC(7) Major Collection (Proactive)\n"
                   "[2.010s] GC(7) Y: Pause Mark Start (Major) 0.010ms\n"
                   "[2.100s] GC(8) Minor Collection (Allocation Rate)\n"
                   "[2.110s] GC(8) y: Pause Mark Start 0.020ms\n"
                   "[2.110s] GC(8) y: Pause Roots (ZWorkerYoung#0) 0.015ms\n"
                   "[2.120s] GC(8) y: Relocation Stall (ZWorkerYoung#0) 9.858ms\n"
                   "[2.120s] Allocation Stall (pool-1-thread-17) 4.000ms\n"
                   "[2.200s] GC(8) Minor Collection (Allocation Rate) 56M(44%)->36M(28%) 0.100s\n"
                   "[2.210s] GC(7) O: Pause Mark End 0.030ms\n"
                   "[2.300s] GC(7) Major Collection (Proactive) 50M(39%)->22M(17%) 0.300s\n");
    assert_int_equal(count_of(log, VMS_COLLECTION, 0), 3);
    assert_int_equal(count_of(log, VMS_PAUSE, 0), 3);
    assert_int_equal(count_of(log, VMS_STALL, 0), 1);
    assert_int_equal(nth(log, VMS_PAUSE, 1)->kind, VMS_YOUNG);
    assert_int_equal(nth(log, VMS_PAUSE, 2)->cycle, nth(log, VMS_COLLECTION, 2)->cycle);
    assert_int_equal(nth(log, VMS_COLLECTION, 2)->flags, VMS_IDLE);
    assert_int_equal(log->analysis.stats[0].allocated.bytes, 10 * VMS_MB);
    assert_live(log, "22");
    unload(log);
}

static void shenandoah_shows_the_live_heap_only_when_a_cycle_completes(void **unused) {
    (void)unused;
    struct loaded *log =
        load_clean("[1.0s][info][gc] Trigger: Explicit GC request (System.gc())\n"
                   "[1.1s][info][gc] GC(0) Pause Init Mark (unload classes) 0.039ms\n"
                   "[1.2s][info][gc] GC(0) Concurrent cleanup 34M->30M(64M) 0.013ms\n"
                   "[1.3s][info][gc] GC(0) Pause Final Update Refs 0.041ms\n"
                   "[1.4s][info][gc] GC(0) Concurrent cleanup 37M->20M(64M) 0.026ms\n"
                   "[2.0s][info][gc] Trigger: Free (1525K) is below minimum threshold (6553K)\n"
                   "[2.1s][info][gc] GC(1) Concurrent cleanup 60M->60M(64M) 0.010ms\n"
                   "[2.2s][info][gc] Trigger: Handle Allocation Failure\n"
                   "[2.3s][info][gc] GC(2) Pause Degenerated GC (Update Refs) 63M->59M(64M) 51.540ms\n"
                   "[2.4s][info][gc] GC(3) Degenerated GC upgrading to Full GC\n"
                   "[2.5s][info][gc] GC(3) Pause Degenerated GC (Mark) 60M->43M(64M) 90.000ms\n");
    assert_live(log, "20 43");
    assert_named(log, nth(log, VMS_COLLECTION, 0), "Concurrent Cycle", "System.gc()");
    assert_int_equal(nth(log, VMS_COLLECTION, 0)->flags, VMS_EXPLICIT);
    assert_int_equal(nth(log, VMS_COLLECTION, 1)->flags, VMS_ABORTED);
    assert_named(log, nth(log, VMS_COLLECTION, 2), "Pause Degenerated GC (Update Refs)",
                 "Allocation Failure");
    assert_int_equal(count_of(log, VMS_PAUSE, VMS_OUTRUN), 2);
    assert_int_equal(log->analysis.stats[0].allocated.bytes, (7 + 40 + 3 + 1) * VMS_MB);
    unload(log);
}

static void young_shenandoah_cycles_show_no_live_heap(void **unused) {
    (void)unused;
    struct loaded *log = load_fixture("jvm/jdk25-genshen-basic.log");
    assert_int_equal(nth(log, VMS_COLLECTION, 0)->kind, VMS_YOUNG);
    assert_int_equal(nth(log, VMS_PAUSE, 3)->kind, VMS_YOUNG);
    assert_live(log, "");
    unload(log);
}

static void a_repeated_region_line_gives_no_generations(void **unused) {
    (void)unused;
    struct loaded *log = load_text("[0.1s][info][gc,init] Using G1\n"
                                   "[0.1s][info][gc,init] Heap Region Size: 1M\n"
                                   "[1.0s][info][gc,heap] GC(0) Eden regions: 32->0(32)\n"
                                   "[1.0s][info][gc,heap] GC(0) Survivor regions: 4->4(5)\n"
                                   "[1.0s][info][gc,heap] GC(0) Old regions: 18->19\n"
                                   "[1.0s][info][gc,heap] GC(0) Humongous regions: 0->0\n"
                                   "[1.0s][info][gc,heap] GC(0) Humongous regions: 0->\n"
                                   "[1.0s][info][gc] GC(0) Pause Young (Normal) 54M->23M(64M) 2.000ms\n");
    const struct vms_event *pause = event_at(stream_at(log, 0), VMS_PAUSE, 0);
    assert_int_equal(vms_fact(stream_at(log, 0), pause, VMS_HEAP_AFTER), 23 * VMS_MB);
    assert_false(vms_has(pause, VMS_LARGE_AFTER));
    assert_false(vms_has(pause, VMS_OLD_AFTER));
    unload(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeated_region_line_gives_no_generations),
        cmocka_unit_test(the_collector_is_inferred_without_a_header),
        cmocka_unit_test(a_full_pause_inside_a_young_one_counts_once),
        cmocka_unit_test(a_full_pause_that_starts_an_excerpt_stands_alone),
        cmocka_unit_test(generations_give_promotion),
        cmocka_unit_test(cms_shows_the_live_heap_after_a_sweep),
        cmocka_unit_test(a_full_pause_during_a_cms_cycle_is_a_failure),
        cmocka_unit_test(a_g1_cycle_holds_its_pauses),
        cmocka_unit_test(g1_live_heap_leaves_out_eden),
        cmocka_unit_test(g1_live_heap_waits_for_the_last_mixed_pause),
        cmocka_unit_test(g1_garbage_that_was_left_is_not_live),
        cmocka_unit_test(g1_failures_are_flagged_in_every_spelling),
        cmocka_unit_test(g1_regions_are_sized_without_a_header),
        cmocka_unit_test(plain_zgc_has_stalls_but_lacks_pauses),
        cmocka_unit_test(zgc_tables_give_the_live_heap),
        cmocka_unit_test(zgc_cycles_overlap),
        cmocka_unit_test(shenandoah_shows_the_live_heap_only_when_a_cycle_completes),
        cmocka_unit_test(young_shenandoah_cycles_show_no_live_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
