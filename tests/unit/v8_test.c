/* v8_test.c - V8's grammars, its streams, and damaged records. */
#include "read/v8/extras.h"
#include "support.h"

#include "analyse/phases.h"

#include <stdio.h>
#include <stdlib.h>

#define MU "(average mu = 0.900, current mu = 0.800)"
#define SCAVENGE(id, time)                                                                                   \
    "[" id "] " time " ms: Scavenge 4.0 (8.0) -> 3.0 (8.0) MB, 1.50 / 0.00 ms  " MU " task; \n"
#define FULL(id, time)                                                                                       \
    "[" id "] " time " ms: Mark-Compact 9.0 (12.0) -> 8.5 (12.0) MB, 20.00 / 0.00 ms  " MU " last resort; "  \
    "\n"
#define REPORT "<--- Last few GCs --->\n"
#define FATAL "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory\n"

static const char *text_of(const struct loaded *log, int64_t name) {
    return vms_name_text(&log->timeline, (vms_name)vms_or(name, 0));
}

static void the_usual_note_reads_like_any_other(void **state) {
    (void)state;
    static const char *const notes[] = {MU " ",
                                        MU,
                                        MU "   ",
                                        MU " (more) ",
                                        "(average mu = 0.9, current mu = 0.80000) ",
                                        "(average  mu = 0.900, current mu = 0.800) "};
    for (size_t i = 0; i < VMS_COUNT(notes); i++) {
        char line[200];
        snprintf(line, sizeof line,
                 "[1:0x1] 9 ms: Scavenge 4.0 (8.0) -> 3.0 (8.0) MB, 1.50 / 0.00 ms  %stask; \n", notes[i]);
        struct loaded *log = load_text(line);
        assert_string_equal(text_of(log, event_at(stream_at(log, 0), VMS_PAUSE, 0)->cause), "task");
        unload(log);
    }
}

static void short_lines_of_every_version(void **state) {
    (void)state;
    static const struct {
        const char *line, *title, *cause, *detail;
        int64_t pause_us, external_us, steps_us;
    } cases[] = {
        {"[7] 256 ms: Mark-sweep 10.5 (41.0) -> 5.5 (41.0) MB, 19 ms [Runtime::PerformGC] [promotion limit "
         "reached].",
         "Mark-sweep", "Runtime::PerformGC", "promotion limit reached", 19000, -1, -1},
        {"[7] 256 ms: Mark-sweep 10.5 (41.0) -> 5.5 (41.0) MB, 3 / 19 ms (+ 44 ms in 173 steps since start "
         "of marking, "
         "biggest step 11.112061 ms) [GC interrupt].",
         "Mark-sweep", "GC interrupt", "", 19000, 3000, 44000},
        {"[7:0x1] 256 ms: Scavenge 10.5 (41.0) -> 5.5 (41.0) MB, 3.0 / 1 ms (+ 1.0 ms in 1 steps since last "
         "GC) "
         "[allocation failure].",
         "Scavenge", "allocation failure", "", 3000, 1000, -1},
        {"[7:0x1] 256 ms: Mark-sweep 10.5 (41.0) -> 5.5 (41.0) MB, 6.6 / 0.0 ms  finalize incremental "
         "marking via task GC in "
         "old space requested",
         "Mark-sweep", "finalize incremental marking via task", "GC in old space requested", 6600, 0, -1},
        {"[7:000001F2AB] 256 ms: Mark-Compact (reduce) 10.5 (41.0) -> 5.5 (41.0) MB, pooled: 3 MB, 6.61 / "
         "0.02 ms  (+ 9.1 ms "
         "in 0 steps since start of marking, biggest step 0.0 ms, walltime since start of marking 16 ms) " MU
         " testing; GC in old space requested",
         "Mark-Compact (reduce)", "testing", "GC in old space requested", 6610, 20, 9100},
        {"50%[7:0x1] 256 ms: Incremental Minor Mark-Sweep 10.5 (41.0) -> 5.5 (41.0) MB, pooled: 0.5 MB, 1.25 "
         "/ 0.00 ms " MU " a new reason;",
         "Incremental Minor Mark-Sweep", "a new reason", "", 1250, 0, -1},
        {"<br/>[7:0x1] 256 ms: Scavenge 10.5 (41.0) -> 5.5 (41.0) MB, 6.9 / 0.0 ms " MU
         " allocation failure <br/>[INFO] a; b",
         "Scavenge", "allocation failure", "", 6900, 0, -1},
        {"256 ms: Future 10.5 (41.0) -> 5.5 (41.0) MB, 2.0 / 0.0 ms", "Future", "", "", 2000, 0, -1},
    };
    for (size_t i = 0; i < VMS_COUNT(cases); i++) {
        struct loaded *log = load_text(cases[i].line);
        const struct vms_stream *stream = stream_at(log, 0);
        const struct vms_event *event = event_at(stream, VMS_PAUSE_AND_COLLECTION, 0);
        assert_string_equal(text_of(log, event->title), cases[i].title);
        assert_string_equal(text_of(log, event->cause), cases[i].cause);
        assert_string_equal(text_of(log, vms_fact(stream, event, VMS_V8_DETAIL)), cases[i].detail);
        assert_int_equal(event->duration_ns, cases[i].pause_us * VMS_US);
        assert_int_equal(vms_end_ns(event), 256 * VMS_MS);
        assert_int_equal(vms_or(vms_fact(stream, event, VMS_EXTERNAL_NS), -VMS_US),
                         cases[i].external_us * VMS_US);
        assert_int_equal(vms_or(vms_fact(stream, event, VMS_STEPS_NS), -VMS_US), cases[i].steps_us * VMS_US);
        assert_int_equal(vms_fact(stream, event, VMS_HEAP_BEFORE), 21 * VMS_MB / 2);
        assert_int_equal(vms_fact(stream, event, VMS_COMMITTED_AFTER), 41 * VMS_MB);
        assert_int_equal(vms_fact(stream, event, VMS_LIVE),
                         event->kind == VMS_FULL ? 11 * VMS_MB / 2 : VMS_ABSENT);
        assert_int_equal(log->timeline.warning_count, 0);
        unload(log);
    }
}

/* The sums that V8's own script gives for this log, which has no pause=0 for it to drop. */
static void figures_of_the_old_script(void **state) {
    (void)state;
    struct loaded *log = load_fixture("v8/node0.10-nvp.log");
    const struct vms_stats *stats = log->analysis.stats;
    assert_int_equal(stats->kinds[VMS_YOUNG].pause.count, 106);
    assert_int_equal(stats->kinds[VMS_YOUNG].pause.total_ns, 2943 * VMS_MS);
    assert_int_equal(stats->kinds[VMS_FULL].pause.total_ns, 707 * VMS_MS);
    assert_int_equal(stats->pause.mean_ns, 29435484); /* 3650 / 124, which the script floors to 29. */
    assert_int_equal(stats->rows[VMS_ROW_MARK].count, 1);
    assert_int_equal(stats->rows[VMS_ROW_MARK].total_ns, 22 * VMS_MS);
    assert_int_equal(stats->rows[VMS_ROW_SWEEP].count, 18);
    assert_int_equal(stats->rows[VMS_ROW_SWEEP].total_ns, 677 * VMS_MS);
    assert_int_equal(stats->rows[VMS_ROW_EXTERNAL].count, 0);
    assert_int_equal(stats->rows[VMS_ROW_COMPACT].count, 0);
    assert_true(stats->rows[VMS_ROW_MUTATOR].min_ns >= 0);
    assert_int_equal(stats->throughput[VMS_SCOPE_MARK_SWEEP].after_bytes / VMS_MB, 494);
    assert_int_equal(stats->throughput[VMS_SCOPE_OLD_SPACE].before_bytes / VMS_MB, 915);
    unload(log);
}

static void bare_records_have_no_clock(void **state) {
    (void)state;
    struct loaded *log = load_text(
        "pause=0 mutator=5 gc=s external=0 mark=0 sweep=0 sweepns=0 compact=0 total_size_before=900 "
        "total_size_after=500 promoted=7\n"
        "player pause=3 mutator=none gc=off\n"
        "pause=30 mutator=9 gc=mc external=1 mark=12 sweep=4 sweepns=1 compact=9 "
        "total_size_before=800 total_size_after=300 promoted=0\n");
    const struct vms_stream *stream = stream_at(log, 0);
    assert_int_equal(stream->clock, VMS_NO_CLOCK);
    assert_int_equal(log->analysis.pauses, 2);
    assert_int_equal(log->analysis.stats->allocated.bytes, 300);
    assert_int_equal(log->analysis.stats->promoted.bytes, 7);
    assert_int_equal(vms_fact(stream, event_at(stream, VMS_PAUSE, 1), VMS_COMPACT_NS), 9 * VMS_MS);
    assert_int_equal(log->timeline.warning_count, 0);
    unload(log);
}

static void fields_in_both_spellings(void **state) {
    (void)state;
    struct loaded *log =
        load_text("[7:0x1:0] 50 ms: pause=9.0 mutator=-17.5 gc=mc reduce_memory=1 clear=1 "
                  "clear.join_filter_job=0.0clear.join_job=0.2 "
                  "finish=3.0 sweep=0.1 sweep.start_jobs=2.9 heap.external.prologue=0.1 "
                  "heap.external.epilogue=0.2 incremental=7.8 "
                  "incremental_longest_step=1.5 background.mark=14.9 ratio=nan% start_object_size=70 "
                  "end_object_size=60 x=1\n"
                  "[7:0x1:0] 90 ms: GC: "
                  "{\"pause\":1.5e-02,\"mutator\":9,\"gc\":\"s\",\"stack\":true,\"reason\":\"external memory "
                  "pressure\",\"start_object_size\":1.2e+06,\"end_object_size\":5000000000,\"incremental."
                  "steps_took\":4,\"scavenge\":0.01}\n");
    const struct vms_stream *stream = stream_at(log, 0);
    const struct vms_event *full = event_at(stream, VMS_PAUSE, 0), *young = event_at(stream, VMS_PAUSE, 1);
    assert_string_equal(text_of(log, full->title), "Mark-Compact (reduce)");
    assert_int_equal(vms_fact(stream, full, VMS_EXTERNAL_NS), 300 * VMS_US);
    assert_int_equal(vms_fact(stream, full, VMS_STEPS_NS), 7800 * VMS_US);
    assert_int_equal(vms_fact(stream, full, VMS_LIVE), 60);
    assert_int_equal(phase_ns(log, stream, full, "clear/join_job"), 200 * VMS_US);
    assert_int_equal(phase_ns(log, stream, full, "finish/sweep.start_jobs"), 2900 * VMS_US);
    assert_int_equal(phase_ns(log, stream, full, "incremental_longest_step"), VMS_ABSENT);
    assert_int_equal(young->duration_ns, 15 * VMS_US);
    assert_true(young->flags & VMS_FOR_EXTERNAL);
    assert_int_equal(vms_fact(stream, young, VMS_HEAP_BEFORE), 1200000);
    assert_int_equal(vms_fact(stream, young, VMS_HEAP_AFTER), 5000000000);
    assert_int_equal(vms_fact(stream, young, VMS_STEPS_NS), VMS_ABSENT);

    struct vms_phase_trees trees;
    assert_true(vms_phase_trees_of(&log->timeline, stream, &log->analysis.arena, &trees));
    assert_string_equal(trees.items[0].root.children[0].name, "finish");
    assert_int_equal(trees.items[0].root.unaccounted_ns, 4600 * VMS_US);
    assert_int_equal(trees.items[0].between.total_ns, 7800 * VMS_US);
    assert_int_equal(trees.items[0].background.total_ns, 14900 * VMS_US);
    assert_int_equal(trees.items[1].between.child_count, 0);
    unload(log);
}

/* A record alone is split the plain way; among others, by comparison with them. */
static void remembered_layouts_change_nothing(void **state) {
    (void)state;
    const char *const names[] = {"v8/node22-nvp.log", "v8/node26-nvp.log", "v8/node0.10-nvp.log"};
    for (size_t n = 0; n < VMS_COUNT(names); n++) {
        struct vms_buffer bytes = read_fixture(names[n]);
        struct loaded *log = load_fixture(names[n]);
        const struct vms_stream *stream = stream_at(log, 0);
        struct vms_span rest = vms_buffer_span(&bytes), line;
        for (size_t i = 0; i < stream->events.count && vms_take_through(&rest, "\n", &line);
             i += vms_find(line, "pause") != NULL) {
            if (!vms_find(line, "pause"))
                continue;
            struct loaded *alone = load_bytes((struct vms_span){line.at, line.len + 1});
            for (enum vms_fact fact = 0; fact < VMS_FACT_COUNT; fact++)
                if (vms_fact_info(stream->runtime, fact)->unit != VMS_UNIT_NAME && fact != VMS_FIRST_SAMPLE)
                    assert_int_equal(vms_fact(stream, &stream->events.items[i], fact),
                                     vms_fact(stream_at(alone, 0), stream_at(alone, 0)->events.items, fact));
            unload(alone);
        }
        unload(log);
        free(bytes.items);
    }
}

static void undotted_phases_nest(void **state) {
    (void)state;
    struct loaded *log = load_text("[7:0x1] 9 ms: pause=3.0 mutator=5.0 gc=mmc minor_mc=2.9 evacuate=2.0 "
                                   "clear=0 clear.a=0.1 clear.b=0.1 x=0\n");
    struct vms_phase_trees trees;
    assert_true(vms_phase_trees_of(&log->timeline, stream_at(log, 0), &log->analysis.arena, &trees));
    const struct vms_phase_node *clear = &trees.items[0].root.children[0].children[1];
    assert_int_equal(clear->total_ns, 200 * VMS_US); /* V8 rounds it to 0. */
    assert_int_equal(clear->max_ns, VMS_ABSENT);
    assert_int_equal(log->timeline.warning_count, 0);
    unload(log);
    log = load_fixture("v8/node4-nvp.log");
    const struct vms_stream *stream = stream_at(log, 0);
    assert_int_equal(phase_ns(log, stream, event_at(stream, VMS_PAUSE, 1), "sweep/sweepns"), 5680 * VMS_US);
    assert_int_equal(phase_ns(log, stream, event_at(stream, VMS_PAUSE, 1), "sweep/old_new"), VMS_MS);
    unload(log);
    log = load_fixture("v8/node22-minor-ms-nvp.log");
    stream = stream_at(log, 0);
    assert_int_equal(event_at(stream, VMS_PAUSE, 0)->kind, VMS_YOUNG);
    assert_int_equal(phase_ns(log, stream, event_at(stream, VMS_PAUSE, 0), "minor_ms/mark/closure_parallel"),
                     360 * VMS_US);
    unload(log);
}

static void verbose_lines_give_spaces_and_the_limit(void **state) {
    (void)state;
    struct loaded *log = load_fixture("v8/node22-verbose.log");
    const struct vms_stream *stream = stream_at(log, 0);
    assert_int_equal(stream->heap_limit_bytes, (3336 + 4240120) * VMS_KB);
    assert_int_equal(stream->spaces.count, 9);
    assert_int_equal(vms_fact(stream, event_at(stream, VMS_PAUSE, 0), VMS_OLD_AFTER), 384 * VMS_KB);
    assert_int_equal(vms_fact(stream, event_at(stream, VMS_PAUSE, 0), VMS_OFF_HEAP), 43 * VMS_KB);
    assert_int_equal(log->timeline.warning_count, 0);
    unload(log);
}

/* Each stream's name and pauses, and whether it ran out of memory. */
static void assert_streams(const char *text, const char *expected, int64_t damaged) {
    struct loaded *log = load_text(text);
    const char *found = "";
    for (size_t i = 0; i < log->timeline.streams.count; i++) {
        const struct vms_stream *stream = stream_at(log, i);
        bool died = false;
        for (size_t e = 0; e < stream->events.count; e++)
            died |= stream->events.items[e].flags & VMS_OUT_OF_MEMORY;
        found = vms_arena_printf(&log->analysis.arena, "%s%s%s: %d%s", found, i ? ", " : "", stream->name,
                                 (int)log->analysis.stats[i].pause.count, died ? " died" : "");
    }
    assert_string_equal(found, expected);
    assert_int_equal(log->timeline.damaged, damaged);
    unload(log);
}

static void workers_and_restarts_are_streams(void **state) {
    (void)state;
    assert_streams(SCAVENGE("1:0xa", "10") SCAVENGE("1:0xb", "5") SCAVENGE("2:0xa", "7")
                       SCAVENGE("1:0xa", "10") SCAVENGE("1:0xa", "4"),
                   "pid 1: 2, pid 1 isolate 0xb: 1, pid 2: 1, pid 1 #2: 1", 0);
    assert_streams("web-1 | " SCAVENGE("1:0xa", "10") "web-2 | " SCAVENGE("1:0xa", "5") "web-1 | " SCAVENGE(
                       "1:0xa", "20"),
                   "web-1 pid 1: 2, web-2 pid 1: 1", 0);
}

static void a_crash_report_counts_once(void **state) {
    (void)state;
    assert_streams(FULL("1:0xa", "100") FULL("1:0xa", "200") REPORT FULL("1:0xa", "100") FULL("1:0xa", "200")
                       FATAL,
                   "pid 1: 2 died", 0);
    /* stdout was buffered, and came after stderr. */
    assert_streams(FULL("1:0xa", "50") REPORT FULL("1:0xa", "100") FULL("1:0xa", "200")
                       FATAL FULL("1:0xa", "70") FULL("1:0xa", "100") FULL("1:0xa", "200"),
                   "pid 1: 4 died", 0);
    assert_streams(REPORT FULL("1:0xa", "100") FULL("1:0xa", "200"), "pid 1: 2 died", 0);
    assert_streams(REPORT FULL("1:0xa", "100") FATAL REPORT FULL("1:0xa", "300") FATAL,
                   "pid 1: 1 died, pid 1 #2: 1 died", 0);
    assert_streams(REPORT FULL("1:0xa", "100") SCAVENGE("2:0xa", "9") FATAL, "pid 1: 1 died, pid 2: 1", 0);
    assert_streams(FATAL FATAL, "test.log: 0 died", 0);
    /* The error went to stderr, and came before the report on stdout. */
    assert_streams(FATAL FATAL REPORT FULL("1:0xa", "100") FULL("1:0xa", "200"), "pid 1: 2 died", 0);
    assert_streams(FULL("1:0xa", "100") FATAL REPORT FULL("1:0xa", "100") FULL("1:0xa", "200"),
                   "pid 1: 2 died", 0);
    assert_streams(REPORT "ing 366 ms) " MU " task;\n" FULL("1:0xa", "100") FATAL, "pid 1: 1 died", 1);
}

static void torn_records_find_their_heads(void **state) {
    (void)state;
#define BODY(pause, mutator) "pause=" pause " mutator=" mutator " gc=s total_size_after=1 x=0\n"
    assert_streams("[1:0xa] 10 ms: [1:0xb] 5 ms: " BODY("1", "4") BODY("2", "8"),
                   "pid 1: 1, pid 1 isolate 0xa: 1", 0);
    assert_streams("[1:0xa] 10 ms: GET /health\n" BODY("2", "8"), "pid 1: 1", 0);
    /* The first body is the first head's, as only its times add up. */
    struct loaded *log = load_text("[1:0xa] 100 ms: " BODY("1", "0") "[1:0xb] 50 ms: " BODY(
        "1", "0") "[1:0xa] 130 ms: [1:0xb] 55 ms: " BODY("20", "10") BODY("2", "3"));
    assert_int_equal(log->analysis.stats[0].pause.max_ns, 20 * VMS_MS);
    assert_int_equal(log->analysis.stats[1].pause.max_ns, 2 * VMS_MS);
    unload(log);
}

static void damage_is_counted_and_wrapping_mended(void **state) {
    (void)state;
    assert_streams("[1:0xa] 5 ms: Scavenge 4.0 (8.0) -> 3.0 (8.0) MB, 1\n2.50 / 0.00 ms\n", "pid 1: 1", 0);
    assert_streams("[1:0xa] 5 ms: Scavenge 4.0 (8.0) -> 3.0 (8.0) MB, 1.5\n" SCAVENGE("1:0xa", "9"),
                   "pid 1: 1", 1);
    assert_streams("[1:0xa] 5 ms: Scavenge 4.0 (8" SCAVENGE("1:0xa", "9"), "pid 1: 1", 1);
    assert_streams("[1:0xa] 5 ms: Scav\n[1:0xa] 6 ms:\n[1:0xa]  7\n" SCAVENGE("1:0xa", "9"), "pid 1: 1", 3);
    assert_streams("venge 4.0 (8.0) -> 3.0 (8.0) MB, 1.50 / 0.00 ms\n" SCAVENGE("1:0xa", "9"), "pid 1: 1", 1);
    assert_streams("[1:0xa] 5 ms: pause=1.5 mutator=3 gc=m", "", 1);
    assert_streams("[1:0xa] 5 ms: Scavenge 4.0 (8.0) -> 3.0 (8.0) MB, 99999999999.0 / 0.0 ms\n", "", 1);
    assert_streams("[0] 12 ms: Scavenger hunt\n[1:0xa] 5 ms: [HeapController] factor 4.0 (gc=1, mutator=2)\n",
                   "", 0);

    struct loaded *log = load_text(
        "[1:0xa] 5 ms: pause=1.5 mutator=3 gc=s total_size_before=900 total_size_after=12\n34 x=1\n");
    assert_int_equal(log->analysis.pauses, 1);
    assert_false(vms_stream_has(stream_at(log, 0), VMS_HEAP_AFTER));
    assert_true(warned(log, "test.log:1: record cut short"));
    unload(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_note_reads_like_any_other),
        cmocka_unit_test(short_lines_of_every_version),
        cmocka_unit_test(figures_of_the_old_script),
        cmocka_unit_test(bare_records_have_no_clock),
        cmocka_unit_test(fields_in_both_spellings),
        cmocka_unit_test(remembered_layouts_change_nothing),
        cmocka_unit_test(undotted_phases_nest),
        cmocka_unit_test(verbose_lines_give_spaces_and_the_limit),
        cmocka_unit_test(workers_and_restarts_are_streams),
        cmocka_unit_test(a_crash_report_counts_once),
        cmocka_unit_test(torn_records_find_their_heads),
        cmocka_unit_test(damage_is_counted_and_wrapping_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
