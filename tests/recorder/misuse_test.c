/* Calls out of turn are counted and repaired, and the totals stay right. */
#include "rig.h"

static int64_t in_cycle(const struct rig *rig, int phase) {
    return vms_rec_phase_ns(rig->rec, VMS_REC_CYCLE, phase, VMS_REC_INCLUSIVE);
}

static void phases_left_open_end_with_what_holds_them(void **state) {
    (void)state;
    struct rig rig = {0};
    struct vms_recorder *rec = rig_start(&rig, NULL);
    vms_rec_begin_slice(rec, FULL);
    vms_rec_begin_phase(rec, MARK);
    vms_rec_begin_phase(rec, ROOTS);
    rig.now_ns += 5;
    vms_rec_end_phase(rec, MARK);
    vms_rec_end_phase(rec, ROOTS);
    vms_rec_begin_phase(rec, SWEEP);
    rig.now_ns += 70;
    vms_rec_end_slice(rec, VMS_REC_MORE);
    rig.now_ns += 1000;
    run_phase(&rig, MARK, 1000);
    run_slice(&rig, 300, VMS_REC_DONE);
    assert_int_equal(in_cycle(&rig, MARK), 5);
    assert_int_equal(in_cycle(&rig, ROOTS), 5);
    assert_int_equal(in_cycle(&rig, SWEEP), 70);
    assert_int_equal(vms_rec_misuses(rec, VMS_REC_UNBALANCED_PHASE), 3);
    assert_int_equal(vms_rec_misuses(rec, VMS_REC_OUT_OF_TURN), 2);
    rig_free(&rig);
}

static void a_misplaced_or_reentered_phase_counts_once(void **state) {
    (void)state;
    struct rig rig = {0};
    struct vms_recorder *rec = rig_start(&rig, NULL);
    vms_rec_begin_slice(rec, FULL);
    vms_rec_begin_phase(rec, MARK);
    run_phase(&rig, MARK, 4);
    run_phase(&rig, GRAY, 30);
    vms_rec_end_phase(rec, MARK);
    vms_rec_end_slice(rec, VMS_REC_DONE);
    assert_int_equal(in_cycle(&rig, MARK), 4);
    assert_int_equal(in_cycle(&rig, SWEEP), 30);
    assert_int_equal(vms_rec_misuses(rec, VMS_REC_MISPLACED_PHASE), 2);
    rig_free(&rig);
}

static void the_clock_runs_on_after_a_step_back(void **state) {
    (void)state;
    struct rig rig = {.now_ns = VMS_DAY};
    struct vms_recorder *rec = rig_start(&rig, NULL);
    vms_rec_begin_slice(rec, FULL);
    run_phase(&rig, MARK, 10);
    run_phase(&rig, FINALIZE, -VMS_HOUR);
    run_phase(&rig, SWEEP, 200);
    vms_rec_end_slice(rec, VMS_REC_DONE);
    assert_int_equal(vms_rec_get(rec, VMS_REC_CYCLE, VMS_REC_PAUSE_NS), 210);
    assert_int_equal(vms_rec_misuses(rec, VMS_REC_CLOCK_STEPPED), 1);
    rig_free(&rig);
}

static void slices_that_do_not_fit_still_count(void **state) {
    (void)state;
    struct rig rig = {0};
    struct vms_rec_config config = rig_config(&rig);
    config.max_slices = 3;
    struct vms_recorder *rec = rig_start(&rig, &config);
    for (int i = 0; i < 10; i++)
        run_slice(&rig, (i == 5 ? 9 : 1) * VMS_MS, i == 9 ? VMS_REC_DONE : VMS_REC_MORE);
    char text[1000];
    vms_rec_format(rec, VMS_REC_TEXT, text, sizeof text);
    assert_holds(text, "Total Time: 18.0ms");
    assert_holds(text, "MMU (20ms): 10%");
    assert_holds(text, "Max Pause: 9.0ms");
    assert_holds(text, "Slice: 9, Pause: 1.0 (When: 17.0ms");
    assert_holds(string_of(&rig.lines), "\"duration_ns\":9000000,\"reason\":\"FULL\",\"slice\":5");
    assert_int_equal(vms_rec_misuses(rec, VMS_REC_TOO_MANY_SLICES), 7);
    rig_free(&rig);
}

static void sweep_groups_that_do_not_fit_still_count(void **state) {
    (void)state;
    struct rig rig = {0};
    struct vms_recorder *rec = rig_start(&rig, NULL);
    vms_rec_begin_slice(rec, FULL);
    int64_t began = vms_rec_begin_scc(rec);
    rig.now_ns += 8;
    vms_rec_end_scc(rec, SIZE_MAX, began);
    assert_int_equal(vms_rec_get(rec, VMS_REC_CYCLE, VMS_REC_SCC_TOTAL_NS), 8);
    assert_int_equal(vms_rec_get(rec, VMS_REC_CYCLE, VMS_REC_SCC_MAX_NS), 8);
    assert_int_equal(vms_rec_misuses(rec, VMS_REC_TOO_MANY_SCCS), 1);
    rig_free(&rig);
}

static void nesting_of_any_depth_is_one_pause(void **state) {
    (void)state;
    struct rig rig = {0};
    struct vms_recorder *rec = rig_start(&rig, NULL);
    for (int i = 0; i < 200; i++, rig.now_ns++) {
        if (i < 100)
            vms_rec_begin_slice(rec, FULL);
        else
            vms_rec_end_slice(rec, VMS_REC_DONE);
    }
    assert_int_equal(vms_rec_get(rec, VMS_REC_LIFETIME, VMS_REC_PAUSES), 1);
    assert_int_equal(vms_rec_get(rec, VMS_REC_LIFETIME, VMS_REC_PAUSE_NS), 199);
    assert_int_equal(all_misuses(rec), 99);
    rig_free(&rig);
}

static void recording_resumes_after_a_lost_end(void **state) {
    (void)state;
    struct rig rig = {0};
    struct vms_recorder *rec = rig_start(&rig, NULL);
    vms_rec_begin_slice(rec, FULL);
    run_phase(&rig, MARK, 7);
    for (int i = 0; i < 42; i++) {
        rig.now_ns += VMS_SECOND;
        run_slice(&rig, 100, VMS_REC_DONE);
    }
    assert_int_equal(vms_rec_get(rec, VMS_REC_LIFETIME, VMS_REC_PAUSE_NS), 7 + 10 * 100);
    assert_int_equal(vms_rec_misuses(rec, VMS_REC_UNBALANCED_PAUSE), 1);
    rig_free(&rig);
}

static void collect_again(void *context, struct vms_recorder *rec, enum vms_rec_event event, bool partial) {
    (void)rec, (void)event, (void)partial;
    run_slice(context, 10, VMS_REC_DONE);
}

static void a_callback_may_collect(void **state) {
    (void)state;
    struct rig rig = {0};
    struct vms_rec_config config = rig_config(&rig);
    config.on_slice = collect_again;
    struct vms_recorder *rec = rig_start(&rig, &config);
    run_slice(&rig, 500, VMS_REC_DONE);
    assert_int_equal(vms_rec_get(rec, VMS_REC_LIFETIME, VMS_REC_MAX_PAUSE_NS), 510);
    assert_int_equal(vms_rec_get(rec, VMS_REC_LIFETIME, VMS_REC_PAUSE_NS), 520);
    assert_int_equal(vms_rec_get(rec, VMS_REC_LIFETIME, VMS_REC_CYCLES), 2);
    rig_free(&rig);
}

static void call_at_random(struct vms_recorder *rec, uint64_t *seed) {
    int small = (int)random_below(seed, 8) - 1;
    char text[40];
    switch (random_below(seed, 16)) {
    case 0:
        vms_rec_begin_slice(rec, small);
        break;
    case 1:
    case 2:
        vms_rec_end_slice(rec, small % 4);
        break;
    case 3:
        vms_rec_begin_nursery(rec, small);
        break;
    case 4:
        vms_rec_end_nursery(rec);
        break;
    case 5:
    case 6:
        vms_rec_begin_phase(rec, small);
        break;
    case 7:
        vms_rec_end_phase(rec, small);
        break;
    case 8:
        vms_rec_next_phase(rec, small);
        break;
    case 9:
        vms_rec_end_cycle(rec);
        break;
    case 10:
        vms_rec_end_scc(rec, small, vms_rec_begin_scc(rec) - small);
        break;
    case 11:
        vms_rec_reset(rec, small ? "\xff\"\n" : NULL);
        vms_rec_nonincremental(rec, small ? "\\" : NULL);
        break;
    case 12:
        vms_rec_worker_time(rec, small, small);
        vms_rec_count(rec, small, small);
        break;
    case 13:
        vms_rec_set(rec, small * 2, small);
        vms_rec_set_budget(rec, small);
        break;
    default:
        vms_rec_format(rec, small, text, random_below(seed, sizeof text));
    }
}

static void any_calls_leave_a_consistent_record(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 40; round++) {
        uint64_t seed = round;
        struct rig rig = {.now_ns = -1000};
        struct vms_recorder *rec = rig_start(&rig, NULL);
        for (int i = 0; i < 3000; i++) {
            rig.now_ns += (int64_t)random_below(&seed, 1000) - 20;
            call_at_random(rec, &seed);
            call_at_random(NULL, &seed);
        }
        for (int i = 0; i < 200; i++) {
            vms_rec_end_slice(rec, VMS_REC_DONE);
            vms_rec_end_nursery(rec);
        }
        int64_t pause_ns = vms_rec_get(rec, VMS_REC_LIFETIME, VMS_REC_PAUSE_NS), phases_ns = 0;
        int64_t collections = vms_rec_get(rec, VMS_REC_LIFETIME, VMS_REC_CYCLES) +
                              vms_rec_get(rec, VMS_REC_LIFETIME, VMS_REC_NURSERIES);
        for (int phase = MARK; phase <= FINALIZE; phase++)
            phases_ns += vms_rec_phase_ns(rec, VMS_REC_LIFETIME, phase, VMS_REC_SELF);
        assert_in_range(pause_ns, phases_ns, vms_rec_get(rec, VMS_REC_LIFETIME, VMS_REC_END_NS));
        rig_stop(&rig);

        struct loaded *log = load_bytes(vms_buffer_span(&rig.lines));
        const struct vms_stream *stream = stream_at(log, 0);
        for (size_t i = 0; i < stream->events.count; i++) {
            pause_ns -= vms_is_pause(&stream->events.items[i]) ? stream->events.items[i].duration_ns : 0;
            collections -= vms_is_collection(&stream->events.items[i]);
        }
        assert_int_equal(pause_ns, 0);
        assert_int_equal(collections, 0);
        assert_int_equal(log->timeline.warnings.count, warned(log, "pauses may be missing"));
        unload(log);
        rig_free(&rig);
    }
}

static void run_nursery(struct rig *rig, int64_t ns) {
    vms_rec_begin_nursery(rig->rec, FULL);
    rig->now_ns += ns;
    vms_rec_end_nursery(rig->rec);
}

static void a_pause_that_never_ends_stops_at_its_own_last_call(void **state) {
    (void)state;
    static const struct { int nurseries, slices; } ways[] = {{0, 0}, {0, 20}, {600, 0}, {600, 20}, {600, 40}};
    for (size_t way = 0; way < VMS_COUNT(ways); way++) {
        struct rig rig = {0};
        vms_rec_begin_slice(rig_start(&rig, NULL), FULL);
        run_nursery(&rig, 300);
        run_phase(&rig, MARK, 21);
        for (int i = 0; i < ways[way].nurseries + ways[way].slices; i++) {
            rig.now_ns += VMS_SECOND;
            if (i < ways[way].nurseries)
                run_nursery(&rig, 1);
            else
                run_slice(&rig, 1, VMS_REC_DONE);
        }
        rig_stop(&rig);
        assert_holds(string_of(&rig.lines), "\"start_ns\":0,\"duration_ns\":321,");
        assert_holds(string_of(&rig.lines), "\"pause_max_ns\":321,\"overruns\"");
        assert_holds(string_of(&rig.lines), "\"unbalanced_pause\":1");
        struct loaded *log = load_bytes(vms_buffer_span(&rig.lines));
        assert_true(warned(log, "pauses may be missing") && log->timeline.damaged);
        unload(log);
        rig_free(&rig);
    }
}

static void a_slice_that_ends_may_hold_any_number_of_nursery_collections(void **state) {
    (void)state;
    struct rig rig = {0};
    vms_rec_begin_slice(rig_start(&rig, NULL), FULL);
    for (int i = 0; i < 600; i++)
        run_nursery(&rig, 1);
    vms_rec_end_slice(rig.rec, VMS_REC_DONE);
    assert_int_equal(vms_rec_get(rig.rec, VMS_REC_LIFETIME, VMS_REC_MAX_PAUSE_NS), 600);
    assert_int_equal(all_misuses(rig.rec), 0);
    rig_free(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phases_left_open_end_with_what_holds_them),
        cmocka_unit_test(a_misplaced_or_reentered_phase_counts_once),
        cmocka_unit_test(the_clock_runs_on_after_a_step_back),
        cmocka_unit_test(slices_that_do_not_fit_still_count),
        cmocka_unit_test(sweep_groups_that_do_not_fit_still_count),
        cmocka_unit_test(nesting_of_any_depth_is_one_pause),
        cmocka_unit_test(recording_resumes_after_a_lost_end),
        cmocka_unit_test(a_callback_may_collect),
        cmocka_unit_test(any_calls_leave_a_consistent_record),
        cmocka_unit_test(a_pause_that_never_ends_stops_at_its_own_last_call),
        cmocka_unit_test(a_slice_that_ends_may_hold_any_number_of_nursery_collections),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
