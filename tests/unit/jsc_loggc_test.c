/* jsc_loggc_test.c - JavaScriptCore's logGC: cycles, chores, and heaps that write at once. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

#define WORK "v=0kb (C:0 M:0 P1:0) o=0 b=0 i#1:N<CsMsrShDMsm(0)> 409+0 "
#define START(heap, scope)                                                                                   \
    "[GC<0x" #heap ">: START M 900kb => " #scope "Collection, a=0kb hf=0.000 mu=0.600 " WORK
#define LATER(heap) "[GC<0x" #heap ">: M a=24kb hf=0.085 mu=0.549 " WORK
#define RESUME(ms) "p=" #ms ".000000ms (max 1.000000)...]\n"
#define END(kb, ms) "=> " #kb "kb, p=" #ms ".000000ms (max 1.000000), cycle 36.000000ms END]\nGC END!\n"
#define FINALIZE(heap) "[GC<0x" #heap ">: finalize 0.049000ms]\n"
#define REQUEST(rest) "Requesting GC because bytes allocated this cycle: 102400 exceed " rest "\n"
#define ALLOCATION REQUEST("bytes allowed: 9 normal bytes: 102400 oversized bytes: 0 last oversized: 0")

static int64_t kilobytes(const struct vms_stream *stream, size_t collection, enum vms_fact fact) {
    int64_t bytes = vms_fact(stream, event_at(stream, VMS_COLLECTION, collection), fact);
    return vms_known(bytes) ? bytes / VMS_KB : -1;
}

static void assert_pause(const struct vms_stream *stream, size_t index, enum vms_kind kind,
                         enum vms_role role, int64_t ms) {
    const struct vms_event *pause = event_at(stream, VMS_PAUSE, index);
    assert_int_equal(pause->kind, kind);
    assert_int_equal(pause->role, role);
    assert_int_equal(pause->duration_ns, ms * VMS_MS);
}

static void a_cycle_has_one_pause_or_many(void **unused) {
    (void)unused;
    struct loaded *log = load_text(ALLOCATION START(a, Full) RESUME(1) LATER(a) RESUME(2) LATER(a) END(
        500, 3) FINALIZE(a) START(a, Eden) END(700, 4) START(a, Full) END(400, 5) START(a, Eden) RESUME(6));
    const struct vms_stream *stream = stream_at(log, 0);
    assert_string_equal(stream->name, "heap 0xa");
    assert_int_equal(stream->clock, VMS_NO_CLOCK);
    assert_pause(stream, 0, VMS_MAJOR, VMS_START, 1);
    assert_pause(stream, 1, VMS_MAJOR, VMS_UPDATE, 2);
    assert_pause(stream, 2, VMS_MAJOR, VMS_FINISH, 3);
    assert_pause(stream, 3, VMS_YOUNG, VMS_WHOLE, 4);
    assert_pause(stream, 4, VMS_FULL, VMS_WHOLE, 5);
    assert_pause(stream, 5, VMS_YOUNG, VMS_START, 6);
    const struct vms_event *cycle = event_at(stream, VMS_COLLECTION, 0);
    assert_int_equal(cycle->duration_ns, 36 * VMS_MS);
    assert_int_equal(cycle->cycle, event_at(stream, VMS_PAUSE, 0)->cycle);
    assert_int_equal(event_at(stream, VMS_CHORE, 0)->duration_ns, 49 * VMS_US);
    assert_int_equal(kilobytes(stream, 0, VMS_COMMITTED_BEFORE), 900);
    assert_int_equal(kilobytes(stream, 0, VMS_LIVE), 500);
    assert_int_equal(kilobytes(stream, 0, VMS_ALLOCATED), 124);
    assert_int_equal(kilobytes(stream, 1, VMS_HEAP_AFTER), 700);
    assert_int_equal(kilobytes(stream, 1, VMS_LIVE), -1);
    assert_int_equal(kilobytes(stream, 1, VMS_ALLOCATED), -1);
    assert_non_null(strstr(stream->notes.items[0], "ends inside a collection"));
    assert_int_equal(log->timeline.warning_count, 0);
    unload(log);
}

static void causes_come_from_the_lines_around(void **unused) {
    (void)unused;
    static const struct {
        const char *text, *cause;
        unsigned flags;
    } cases[] = {
        {START(a, Full) END(1, 1) FINALIZE(a), "", 0},
        {ALLOCATION START(a, Eden) END(1, 1), "allocation", 0},
        {REQUEST("bytes allowed: 9") START(a, Eden) END(1, 1), "allocation", 0},
        {REQUEST("bytes allowed: 9 (critical)") START(a, Eden) END(1, 1), "memory pressure", 0},
        {REQUEST("Options::gcMaxHeapSize(): 9") START(a, Eden) END(1, 1), "gcMaxHeapSize", 0},
        {REQUEST("bytes allowed: 9 normal bytes: 400 oversized bytes: 102000 last oversized: 1")
             START(a, Eden) END(1, 1),
         "large allocations", VMS_FOR_LARGE_OBJECT},
        {START(a, Full) RESUME(1) LATER(a) END(1, 1)
             FINALIZE(a) "[GC<0xa>: Full sweep: 460kb => 428kb, 0.040000ms]\n",
         "requested", VMS_EXPLICIT},
        {START(a, Full) END(1, 1) START(a, Full)
             END(1, 1) "[GC<0xa>: Full sweep: 460kb => 428kb, 0.040000ms]\n"
                       "[GC<0xa>: shutdown: disabled collection, left the collector, 0.360007ms]\n",
         "shutdown", VMS_LIFECYCLE},
        /* With the JIT off, every collection sweeps at once. */
        {START(a, Full) END(1, 1) "[GC<0xa>: finalize Full sweep: 24313kb => 441kb, 1.543000ms1.590000ms]\n",
         "", 0},
    };
    for (size_t i = 0; i < VMS_COUNT(cases); i++) {
        struct loaded *log = load_text(cases[i].text);
        const struct vms_event *events[] = {event_at(stream_at(log, 0), VMS_PAUSE, 0),
                                            event_at(stream_at(log, 0), VMS_COLLECTION, 0)};
        for (size_t e = 0; e < VMS_COUNT(events); e++) {
            assert_string_equal(vms_name_text(&log->timeline, events[e]->cause), cases[i].cause);
            assert_int_equal(events[e]->flags, cases[i].flags);
        }
        unload(log);
    }
}

static void every_wording_gives_the_same_collection(void **unused) {
    (void)unused;
    static const char *const texts[] = {
        "[GC<0xa>: START C 900kb => FullCollection, ca=8193.416016kb h=3277.366406kb a=0kb tp=1.6ms " END(500,
                                                                                                          3),
        START(a, Full) "i#2:N<JwJIT Worklists:\nCollector: [<0x7f, ProgramCodeBlock>], Mutator: []> " END(500,
                                                                                                          3),
        "tick [GC<0xa>: START M 900kb [GC stats] p=12.5ms\n=> FullCollection, => 500kb, took [4ms]\n"
        "p=3.000000ms (max 3.000000), cycle 2.900000ms END]\n",
        "[GC<0xa>: START M 900kb => FullCollection, => 500kb, p=3,000000ms (max 3,000000), cycle 2,900000ms "
        "END]",
        "[GC: START 900 kb => FullCollection, => 500 kb, p=3.000000 ms (max 3.000000), cycle 2.900000 ms "
        "END]",
        "[GC: 900 kb => FullCollection, 500 kb, 3.000000 ms]",
        "[GC: FullCollection, 500 kb, 3.000000 ms]",
    };
    for (size_t i = 0; i < VMS_COUNT(texts); i++) {
        struct loaded *log = load_text(texts[i]);
        assert_int_equal(stream_at(log, 0)->events.count, 1);
        assert_pause(stream_at(log, 0), 0, VMS_FULL, VMS_WHOLE, 3);
        assert_int_equal(kilobytes(stream_at(log, 0), 0, VMS_LIVE), 500);
        assert_int_equal(log->timeline.warning_count, 0);
        unload(log);
    }
}

static void a_log_may_begin_and_end_anywhere(void **unused) {
    (void)unused;
    struct loaded *log = load_text("o=0 b=1 0+1 " RESUME(1) LATER(a) END(500, 2) START(a, Eden) "\n" START(
        a, Eden) END(600, 3) START(a, Full) "p=4.00");
    const struct vms_stream *stream = stream_at(log, 0);
    assert_int_equal(log->timeline.streams.count, 1);
    assert_pause(stream, 0, VMS_OTHER, VMS_UPDATE, 1);
    assert_pause(stream, 1, VMS_OTHER, VMS_FINISH, 2);
    assert_pause(stream, 2, VMS_YOUNG, VMS_WHOLE, 3);
    assert_int_equal(kilobytes(stream, 0, VMS_LIVE), -1);
    assert_int_equal(log->timeline.damaged, 2);
    unload(log);
}

static void a_reused_address_is_a_new_heap(void **unused) {
    (void)unused;
    struct loaded *log = load_text(START(a, Eden) END(1, 1) "[GC<0xa>: shutdown 12345 0.260000ms]\n"
                                                            "[GC<0xa>: starting 0.048000ms]\n" START(a, Eden)
                                                                END(1, 2) "Bun has run out of memory.\n");
    assert_pause(stream_at(log, 0), 0, VMS_YOUNG, VMS_WHOLE, 1);
    assert_pause(stream_at(log, 1), 0, VMS_YOUNG, VMS_WHOLE, 2);
    assert_int_equal(event_at(stream_at(log, 1), VMS_NOTICE, 1)->flags, VMS_OUT_OF_MEMORY);
    unload(log);
}

static void the_next_head_shows_whose_tail_it_was(void **unused) {
    (void)unused;
    /* The first tail follows b's head, but it is a that goes on to finalize. */
    struct loaded *log =
        load_text(START(a, Full) START(b, Eden) END(500, 1) RESUME(2) FINALIZE(a) LATER(b) END(70, 3));
    assert_pause(stream_at(log, 0), 0, VMS_FULL, VMS_WHOLE, 1);
    assert_int_equal(kilobytes(stream_at(log, 0), 0, VMS_LIVE), 500);
    assert_pause(stream_at(log, 1), 0, VMS_YOUNG, VMS_START, 2);
    unload(log);

    log = load_text(START(a, Full) START(b, Full) END(500, 1) END(70, 2) FINALIZE(a) FINALIZE(b));
    assert_int_equal(kilobytes(stream_at(log, 0), 0, VMS_LIVE), -1);
    assert_int_equal(kilobytes(stream_at(log, 1), 0, VMS_LIVE), -1);
    assert_non_null(strstr(stream_at(log, 0)->notes.items[0], "wrote at once"));
    unload(log);
}

static void a_request_that_is_never_answered_is_forgotten(void **unused) {
    (void)unused;
#define CYCLE ALLOCATION START(a, Eden) END(1, 1)
    struct loaded *log =
        load_text(CYCLE "[GC<0xb>: starting 0.048000ms]\n" ALLOCATION CYCLE CYCLE CYCLE CYCLE);
    assert_int_equal(kilobytes(stream_at(log, 0), 1, VMS_ALLOCATED), -1);
    assert_int_equal(kilobytes(stream_at(log, 0), 4, VMS_ALLOCATED), 100);
    unload(log);
}

/* A VM that writes one piece at a time. Its sizes are its number in MB, and one KB more after an Eden. */
struct writer {
    enum {
        HEAD,
        SCOPE,
        MIDDLE,
        RESUMES,
        LATER_HEAD,
        SIZE,
        ENDS,
        CHORE,
        CHORE_TIME
    } next;
    bool eden;
};

struct written {
    FILE *out;
    int64_t pauses, collections, total_ms;
};

static void write_piece(struct writer *vm, int number, struct written *log, uint64_t *seed) {
    int ms = 1 + (int)random_below(seed, 99);
    int piece = vm->next;
    vm->next = piece == MIDDLE && ms % 2 ? SIZE
               : piece == LATER_HEAD     ? MIDDLE
               : piece == CHORE_TIME     ? HEAD
                                         : piece + 1;
    vm->eden = piece == HEAD ? ms % 2 : vm->eden;
    switch (piece) {
    case HEAD:
        fprintf(log->out, "[GC<0x%d>: START M 9kb ", number);
        break;
    case SCOPE:
        fputs(vm->eden ? "=> EdenCollection, " : "=> FullCollection, ", log->out);
        break;
    case MIDDLE:
        fputs(WORK, log->out);
        break;
    case RESUMES:
        fprintf(log->out, "p=%d.0ms (max 1.0)...]\n", ms);
        break;
    case LATER_HEAD:
        fprintf(log->out, "[GC<0x%d>: M ", number);
        break;
    case SIZE:
        fprintf(log->out, "=> %dkb, ", number * 1024 + vm->eden);
        break;
    case ENDS:
        fprintf(log->out, "p=%d.0ms (max 1.0), cycle 99.0ms END]\n", ms);
        break;
    case CHORE:
        fprintf(log->out, "[GC<0x%d>: finalize ", number);
        break;
    default:
        fputs("0.1ms]\n", log->out);
    }
    log->pauses += piece == RESUMES || piece == ENDS;
    log->total_ms += piece == RESUMES || piece == ENDS ? ms : 0;
    log->collections += piece == ENDS;
}

/* Takes what was read away from what was written. Returns how many sizes it saw. */
static int subtract_stream(const struct vms_stream *stream, struct written *left) {
    int64_t own_bytes = strtol(stream->name + strlen("heap 0x"), NULL, 10) * VMS_MB;
    int sizes = 0;
    for (const struct vms_event *e = stream->events.items; e < stream->events.items + stream->events.count;
         e++) {
        left->pauses -= vms_is_pause(e);
        left->total_ms -= vms_is_pause(e) ? e->duration_ns / VMS_MS : 0;
        left->collections -= vms_is_collection(e);
        sizes += vms_has(e, VMS_HEAP_AFTER);
        if (vms_has(e, VMS_HEAP_AFTER))
            assert_in_range(vms_fact(stream, e, VMS_HEAP_AFTER), own_bytes, own_bytes + VMS_KB);
        if (vms_has(e, VMS_LIVE))
            assert_int_equal(vms_fact(stream, e, VMS_LIVE), own_bytes);
    }
    return sizes;
}

static void interleaving_loses_no_pause_and_moves_no_size(void **unused) {
    (void)unused;
    int64_t sizes = 0, collections = 0;
    for (uint64_t round = 1; round <= 300; round++) {
        uint64_t seed = round, vm_count = 2 + round % 4;
        struct writer vms[5] = {0};
        char *text;
        size_t size;
        struct written written = {.out = open_memstream(&text, &size)};
        for (int turn = 0, vm = 0; turn < 400; turn++) {
            if (random_below(&seed, vms[vm].next == HEAD ? 2 : 8) == 0)
                vm = (int)random_below(&seed, vm_count);
            write_piece(&vms[vm], vm + 1, &written, &seed);
        }
        for (int vm = 0; vm < (int)vm_count; vm++)
            while (vms[vm].next != HEAD)
                write_piece(&vms[vm], vm + 1, &written, &seed);
        fclose(written.out);
        collections += written.collections;
        struct loaded *log = load_text(text);
        for (size_t i = 0; i < log->timeline.streams.count; i++)
            sizes += subtract_stream(stream_at(log, i), &written);
        assert_true(written.pauses == 0 && written.collections == 0 && written.total_ms == 0);
        assert_int_equal(log->timeline.warning_count, 0);
        unload(log);
        free(text);
    }
    assert_true(sizes > collections / 2);
}

static void phase_totals_may_follow_a_prefix(void **unused) {
    (void)unused;
    struct loaded *log = load_text("[12] [INFO] [4312] Collect (Parent: None) (Eden): 401.20ms "
                                   "(avg. 3.40, min. 0.91, max. 9.75, count 118)\n");
    assert_int_equal(stream_at(log, 0)->pid, 4312);
    assert_int_equal(stream_at(log, 0)->phase_totals.count, 1);
    unload(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phase_totals_may_follow_a_prefix),
        cmocka_unit_test(a_cycle_has_one_pause_or_many),
        cmocka_unit_test(causes_come_from_the_lines_around),
        cmocka_unit_test(every_wording_gives_the_same_collection),
        cmocka_unit_test(a_log_may_begin_and_end_anywhere),
        cmocka_unit_test(a_reused_address_is_a_new_heap),
        cmocka_unit_test(the_next_head_shows_whose_tail_it_was),
        cmocka_unit_test(a_request_that_is_never_answered_is_forgotten),
        cmocka_unit_test(interleaving_loses_no_pause_and_moves_no_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
