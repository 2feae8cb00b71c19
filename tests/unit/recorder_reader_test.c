/* The reader of libvmscope-recorder's JSON lines. */
#include "read/spidermonkey/extras.h"
#include "support.h"

#define HEAD(pid, seq, type)                                                                                 \
    "{\"vmscope_recorder\":1,\"type\":\"" type "\",\"pid\":" #pid ",\"id\":5,\"seq\":" #seq
#define START(pid) HEAD(pid, 0, "start") ",\"collector\":\"Toy\",\"time_ns\":0}\n"
#define COLLECTION(pid, seq, more)                                                                           \
    HEAD(pid, seq, "collection")                                                                             \
    ",\"cycle\":" #seq ",\"start_ns\":" #seq "000,\"duration_ns\":70" more "}"                               \
    "\n"

static int64_t pauses_in(const struct loaded *log, size_t index) {
    const struct vms_stream *stream = stream_at(log, index);
    int64_t count = 0;
    for (size_t i = 0; i < stream->events.count; i++)
        count += vms_is_pause(&stream->events.items[i]);
    return count;
}

static bool noted(const struct vms_stream *stream, const char *text) {
    for (size_t i = 0; i < stream->notes.count; i++)
        if (strstr(stream->notes.items[i], text))
            return true;
    return false;
}

static void version_1_describes_its_stream(void **state) {
    (void)state;
    struct loaded *log = load_fixture("recorder/version-1.jsonl");
    const struct vms_stream *stream = stream_at(log, 0);
    assert_string_equal(stream->collector, "Sample");
    assert_string_equal(stream->version, "2.1");
    assert_true(stream->pid > 0);
    assert_int_equal(stream->wall_origin.kind, VMS_STAMP_UTC);
    assert_int_equal(stream->covered_until_ns - stream->covered_from_ns, VMS_SECOND);
    assert_true(noted(stream, "The clock is scripted.") && noted(stream, "phases unbalanced"));
    assert_int_equal(log->timeline.warnings.count, 0);
    unload(log);
}

static void version_1_gives_its_pauses(void **state) {
    (void)state;
    struct loaded *log = load_fixture("recorder/version-1.jsonl");
    const struct vms_stream *stream = stream_at(log, 0);
    const struct vms_event *nursery = event_at(stream, VMS_PAUSE, 0), *first = event_at(stream, VMS_PAUSE, 1),
                           *last = event_at(stream, VMS_PAUSE, 2),
                           *abandoned = event_at(stream, VMS_PAUSE, 3);
    assert_true(nursery->kind == VMS_YOUNG && vms_is_collection(nursery));
    assert_int_equal(vms_fact(stream, nursery, VMS_PROMOTED), 4096);
    assert_int_equal(vms_fact(stream, nursery, VMS_YOUNG_CAPACITY), 65536);

    assert_true(first->kind == VMS_MAJOR && first->role == VMS_START && last->role == VMS_FINISH);
    assert_int_equal(first->start_ns, 200 * VMS_MS);
    assert_int_equal(first->duration_ns, 7500 * VMS_US);
    assert_int_equal(vms_fact(stream, first, VMS_MOZ_BUDGET_NS), 5 * VMS_MS);
    assert_int_equal(vms_fact(stream, first, VMS_MARK_NS), 7 * VMS_MS);
    assert_int_equal(vms_fact(stream, first, VMS_BACKGROUND_NS), 2 * VMS_MS);
    assert_int_equal(phase_ns(log, stream, first, "Mark/Roots"), 4 * VMS_MS);

    assert_int_equal(last->cycle, first->cycle);
    assert_true(last->flags & VMS_EXPLICIT);
    assert_string_equal(vms_name_text(&log->timeline, vms_fact(stream, last, VMS_MOZ_RESET_REASON)),
                        "zone change");
    assert_true(abandoned->flags == VMS_ABORTED && !vms_is_collection(abandoned));
    unload(log);
}

static void version_1_gives_its_collections(void **state) {
    (void)state;
    struct loaded *log = load_fixture("recorder/version-1.jsonl");
    const struct vms_stream *stream = stream_at(log, 0);
    const struct vms_event *inner = event_at(stream, VMS_COLLECTION, 1),
                           *cycle = event_at(stream, VMS_COLLECTION, 2),
                           *full = event_at(stream, VMS_COLLECTION, 3);
    assert_true(inner->kind == VMS_YOUNG && !vms_is_pause(inner));
    assert_true(cycle->flags == VMS_EXPLICIT && !vms_is_pause(cycle));
    assert_int_equal(cycle->duration_ns, 19500 * VMS_US);
    const int64_t facts[][2] = {{VMS_HEAP_BEFORE, 9000000},       {VMS_LIVE, 4000000},
                                {VMS_MOZ_SCC_MAX_NS, 2 * VMS_MS}, {VMS_MOZ_ZONES_COLLECTED, 2},
                                {VMS_MOZ_CHUNKS_REMOVED, 6},      {VMS_MOZ_MMU_20_PPM, 525000},
                                {VMS_ALLOCATED, VMS_ABSENT}};
    for (size_t i = 0; i < VMS_COUNT(facts); i++)
        assert_int_equal(vms_fact(stream, cycle, facts[i][0]), facts[i][1]);
    assert_string_equal(vms_name_text(&log->timeline, vms_fact(stream, cycle, VMS_MOZ_NONINCREMENTAL_REASON)),
                        "malloc \"bytes\"");
    assert_true(full->kind == VMS_FULL && vms_is_pause(full));
    assert_int_equal(vms_fact(stream, full, VMS_COMMITTED_AFTER), 16 * VMS_MB);
    assert_int_equal(vms_fact(stream, full, VMS_OFF_HEAP), 1024);
    unload(log);
}

static void processes_that_share_a_file_are_told_apart(void **state) {
    (void)state;
    struct loaded *log = load_text(START(1) START(2) COLLECTION(1, 1, "") COLLECTION(2, 1, "")
                                       COLLECTION(1, 2, "") START(1) COLLECTION(1, 1, ""));
    assert_int_equal(log->timeline.streams.count, 3);
    assert_int_equal(pauses_in(log, 0), 2);
    assert_int_equal(pauses_in(log, 1), 1);
    assert_int_equal(log->timeline.warnings.count, 0);
    unload(log);
}

static void a_fragment_needs_no_start(void **state) {
    (void)state;
    struct loaded *log = load_text("ns\":12}\n  " COLLECTION(1, 40, "") "progress: 7%" COLLECTION(1, 41, ""));
    assert_int_equal(pauses_in(log, 0), 2);
    assert_null(stream_at(log, 0)->collector);
    assert_int_equal(log->timeline.warnings.count, 0);
    unload(log);
}

static void a_crash_costs_only_the_record_that_it_cut(void **state) {
    (void)state;
    static const char *const logs[] = {
        START(1) COLLECTION(1, 1, "") HEAD(1, 2, "collection") ",\"start_n" START(2) COLLECTION(2, 1, ""),
        START(1) COLLECTION(1, 1, "") "{\"vms" START(2) COLLECTION(2, 1, ""),
        START(1) START(2) COLLECTION(1, 1, "") COLLECTION(2, 1, "") HEAD(2, 2, "collection"),
    };
    for (size_t i = 0; i < VMS_COUNT(logs); i++) {
        struct loaded *log = load_text(logs[i]);
        assert_int_equal(pauses_in(log, 0) + pauses_in(log, 1), 2);
        assert_int_equal(log->timeline.warnings.count, 1);
        assert_true(warned(log, "cut short"));
        unload(log);
    }
}

static void missing_and_repeated_records_are_reported(void **state) {
    (void)state;
    struct loaded *log =
        load_text(COLLECTION(1, 1, "") COLLECTION(1, 2, "") COLLECTION(1, 2, "") COLLECTION(1, 5, ""));
    assert_int_equal(pauses_in(log, 0), 3);
    assert_true(warned(log, "read already") && warned(log, "record 5 follows record 2"));
    assert_true(event_at(stream_at(log, 0), VMS_PAUSE, 2)->flags & VMS_AFTER_GAP);
    unload(log);
}

static void the_runtimes_numbers_show_unseen_collections(void **state) {
    (void)state;
    struct loaded *log = load_text(COLLECTION(1, 1, ",\"number\":10") COLLECTION(1, 2, ",\"number\":11"));
    assert_true(noted(stream_at(log, 0), "after the runtime's collection 9."));
    assert_false(noted(stream_at(log, 0), "did not see"));
    unload(log);
    log = load_text(COLLECTION(1, 1, ",\"number\":1") COLLECTION(1, 2, ",\"number\":4"));
    assert_true(noted(stream_at(log, 0), "did not see"));
    unload(log);
}

static void the_format_may_grow_but_a_new_version_is_named(void **state) {
    (void)state;
    struct loaded *log = load_text(COLLECTION(1, 1, ",\"new\":[1],\"tags\":[\"new\",\"idle\"]") HEAD(
        1, 2,
        "new") "}\n"
               "{\"cycle\": 2, \"duration_ns\": 1, \"id\": 5, \"pid\": 1, \"seq\": 3, \"start_ns\": 9000, "
               "\"type\": \"collection\", \"vmscope_recorder\": 1}\n"
               "{\"vmscope_recorder\":2}\n" COLLECTION(1, 4, ""));
    assert_int_equal(pauses_in(log, 0), 2);
    assert_int_equal(event_at(stream_at(log, 0), VMS_PAUSE, 0)->flags, VMS_IDLE);
    assert_int_equal(log->timeline.warnings.count, 1);
    assert_true(warned(log, "format 2 is newer"));
    unload(log);
}

static void absurd_figures_are_damage(void **state) {
    (void)state;
    struct loaded *log =
        load_text(COLLECTION(1, 1, "") HEAD(1, 2, "slice") ",\"start_ns\":1,\"duration_ns\":-4}\n" HEAD(
            1, 3, "cycle") ",\"start_ns\":9223372036854775807,\"duration_ns\":9223372036854775807}"
                           "\n" HEAD(1, 9223372036854775807, "slice") "}\n");
    assert_int_equal(stream_at(log, 0)->events.count, 1);
    assert_int_equal(stream_at(log, 0)->damaged, 3);
    unload(log);
}

#define CUT(pid, seq) HEAD(pid, seq, "collection") ",\"sta\n"

static void a_cut_line_explains_only_its_own_gap(void **state) {
    (void)state;
    static const struct {
        const char *text;
        size_t warnings;
    } logs[] = {
        {START(1) CUT(1, 1) COLLECTION(1, 2, ""), 1},
        {START(1) START(2) CUT(1, 1) COLLECTION(2, 1, "") COLLECTION(1, 2, ""), 1},
        {START(1) CUT(1, 1) START(2) COLLECTION(2, 2, ""), 2},
        {START(1) START(2) CUT(1, 1) COLLECTION(2, 1, "") COLLECTION(2, 3, ""), 2},
        {START(1) CUT(1, 1) COLLECTION(1, 2, "") COLLECTION(1, 4, ""), 2},
        {START(1) CUT(1, 1) COLLECTION(1, 40, ""), 2},
    };
    for (size_t i = 0; i < VMS_COUNT(logs); i++) {
        struct loaded *log = load_text(logs[i].text);
        assert_int_equal(log->timeline.warnings.count, logs[i].warnings);
        assert_int_equal(log->timeline.damaged, logs[i].warnings);
        unload(log);
    }
}

#define FAILED_END(seq) HEAD(1, seq, "end") ",\"pauses\":51,\"misuses\":{\"output_failed\":50}}\n"

static void failed_writes_are_damage_unless_they_were_another_outputs(void **state) {
    (void)state;
    struct loaded *log = load_text(COLLECTION(1, 51, "") FAILED_END(52));
    assert_true(warned(log, "50 of this recorder's writes failed") && log->timeline.damaged);
    unload(log);
    log = load_text(START(1) COLLECTION(1, 51, "") FAILED_END(52));
    assert_true(noted(stream_at(log, 0), "could not write") && log->timeline.damaged);
    unload(log);
    log = load_text(START(1) COLLECTION(1, 1, "") FAILED_END(2));
    assert_int_equal(log->timeline.warnings.count + stream_at(log, 0)->notes.count, 0);
    unload(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_describes_its_stream),
        cmocka_unit_test(version_1_gives_its_pauses),
        cmocka_unit_test(version_1_gives_its_collections),
        cmocka_unit_test(processes_that_share_a_file_are_told_apart),
        cmocka_unit_test(a_fragment_needs_no_start),
        cmocka_unit_test(a_crash_costs_only_the_record_that_it_cut),
        cmocka_unit_test(missing_and_repeated_records_are_reported),
        cmocka_unit_test(the_runtimes_numbers_show_unseen_collections),
        cmocka_unit_test(the_format_may_grow_but_a_new_version_is_named),
        cmocka_unit_test(absurd_figures_are_damage),
        cmocka_unit_test(a_cut_line_explains_only_its_own_gap),
        cmocka_unit_test(failed_writes_are_damage_unless_they_were_another_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
