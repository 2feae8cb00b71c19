/* sgen_binary_test.c - SGen's binary protocol: every layout, what each pause was, and damage. */
#include "support.h"

#include <stdlib.h>

/* Writes the protocol as Mono would, from its own list of fields rather than the reader's. */
struct writer {
    int version, pointer_bytes;
    bool big_endian;
    int64_t next_index[2];
    struct vms_buffer bytes;
};

static void put_number(struct writer *w, int64_t value, int size) {
    for (int i = 0; i < size; i++) {
        char byte = (char)((uint64_t)value >> 8 * (w->big_endian ? size - 1 - i : i));
        assert_true(VMS_PUSH(w->bytes, byte));
    }
}

/* A field is 4, 8, or p for a pointer's size. */
static void put_entry(struct writer *w, int id, int worker, const char *fields, const int64_t *values) {
    put_number(w, w->version == 1 && worker ? id | 0x80 : id, 1);
    if (w->version > 1)
        put_number(w, worker, 1);
    for (; *fields; fields++)
        put_number(w, *values++, *fields == 'p' ? w->pointer_bytes : *fields - '0');
}
#define PUT(w, id, fields, ...) put_entry(w, id, 0, fields, (const int64_t[]){__VA_ARGS__})

static void put_header(struct writer *w) {
    put_number(w, 61, 1);
    put_number(w, 0x00de7ec7ab1ec0de, 8);
    put_number(w, w->version, 4);
    put_number(w, w->pointer_bytes, 4);
    put_number(w, !w->big_endian, 4);
}

static void stop_world(struct writer *w, int generation, int64_t bytes, int64_t ticks) {
    PUT(w, 0, "4p4", generation, bytes, bytes == 0);
    PUT(w, 8, "48p", generation, ticks, 0x7000);
    PUT(w, 9, "488888", generation, ticks + 10, -1, -1, -1, -1);
}

static void restart_world(struct writer *w, int64_t ticks) {
    PUT(w, 10, "488888", 0, ticks - 20, -1, -1, -1, -1);
    PUT(w, 11, "48", 0, ticks);
}

static void begin(struct writer *w, int generation) {
    PUT(w, 1, "44", w->next_index[generation]++, generation);
}

static void end(struct writer *w, int generation) {
    PUT(w, 2, "4488", w->next_index[generation] - 1, generation, 0, 0);
}

static void minor(struct writer *w) {
    begin(w, 0);
    PUT(w, 62, "4p4p", 9, 700, 0, 0);
    PUT(w, 20, "pppp", 8, 11, 8, 11); /* A heavy entry, full of bytes that are ids. */
    end(w, 0);
}

static void nursery_pause(struct writer *w, int64_t ticks) {
    stop_world(w, 0, 4096, ticks);
    minor(w);
    restart_world(w, ticks + 10000);
}

/* A nursery pause, then a concurrent major for a large object that GC.Collect() cuts short. */
static void put_run(struct writer *w) {
    nursery_pause(w, 100000);
    stop_world(w, 1, 50000, 200000);
    minor(w);
    PUT(w, 3, "", 0);
    begin(w, 1);
    restart_world(w, 220000);
    put_entry(w, 63, 1, "444888", (const int64_t[]){1, 1, 0, 0, 0, 70000});
    stop_world(w, 0, 4096, 300000);
    PUT(w, 4, "", 0);
    minor(w);
    restart_world(w, 330000);
    stop_world(w, 1, 0, 400000);
    PUT(w, 5, "", 0);
    end(w, 1);
    begin(w, 1);
    PUT(w, 6, "44", 1, 0);
    end(w, 1);
    restart_world(w, 440000);
    PUT(w, 60, "8", 490000);
    nursery_pause(w, INT64_C(1) << 33);
}

static struct loaded *load_written(struct writer *w) {
    struct loaded *log = load_bytes(vms_buffer_span(&w->bytes));
    free(w->bytes.items);
    return log;
}

static size_t count(const struct vms_stream *stream, bool (*is)(const struct vms_event *)) {
    size_t found = 0;
    for (size_t i = 0; i < stream->events.count; i++)
        found += is(&stream->events.items[i]);
    return found;
}

static bool is_pause(const struct vms_event *event) {
    return vms_is_pause(event);
}

static bool is_collection(const struct vms_event *event) {
    return vms_is_collection(event);
}

static bool is_explicit_pause(const struct vms_event *event) {
    return vms_is_pause(event) && event->flags & VMS_EXPLICIT;
}

static bool is_exit_pause(const struct vms_event *event) {
    return vms_is_pause(event) && event->flags & VMS_LIFECYCLE;
}

static void assert_run(const struct loaded *log) {
    static const struct {
        const char *title;
        int64_t start_ms, length_ms;
        enum vms_role role;
        unsigned flags;
    } pauses[] = {
        {"nursery", 10, 1, VMS_WHOLE, 0},
        {"start", 20, 2, VMS_START, VMS_ALSO_YOUNG | VMS_FOR_LARGE_OBJECT},
        {"update", 30, 3, VMS_UPDATE, VMS_ALSO_YOUNG},
        {"finish+full", 40, 4, VMS_FINISH, VMS_ALSO_YOUNG | VMS_EXPLICIT},
    };
    const struct vms_stream *stream = stream_at(log, 0);
    assert_int_equal(log->timeline.warning_count, 0);
    assert_int_equal(count(stream, is_pause), 5);
    assert_int_equal(count(stream, is_collection), 6);
    const struct vms_event *cycle = event_at(stream, VMS_COLLECTION, 3);
    assert_int_equal(cycle->kind, VMS_MAJOR);
    assert_int_equal(cycle->start_ns, 20 * VMS_MS);
    assert_int_equal(cycle->duration_ns, 24 * VMS_MS);
    assert_int_equal(cycle->flags, VMS_FOR_LARGE_OBJECT);
    assert_int_equal(vms_fact(stream, cycle, VMS_BACKGROUND_NS), 7 * VMS_MS);
    for (size_t i = 0; i < VMS_COUNT(pauses); i++) {
        const struct vms_event *pause = event_at(stream, VMS_PAUSE, i);
        assert_string_equal(vms_name_text(&log->timeline, pause->title), pauses[i].title);
        assert_int_equal(pause->start_ns, pauses[i].start_ms * VMS_MS);
        assert_int_equal(pause->duration_ns, pauses[i].length_ms * VMS_MS);
        assert_int_equal(pause->role, pauses[i].role);
        assert_int_equal(pause->flags, pauses[i].flags);
        assert_int_equal(pause->cycle, i ? cycle->cycle : 0);
        assert_int_equal(vms_fact(stream, pause, VMS_TIME_TO_STOP_NS), VMS_US);
    }
    assert_int_equal(vms_fact(stream, event_at(stream, VMS_PAUSE, 0), VMS_PINNED), 700);
    assert_int_equal(event_at(stream, VMS_CONCURRENT, 0)->duration_ns, 5 * VMS_MS);
    assert_int_equal(event_at(stream, VMS_PAUSE, 4)->start_ns, (INT64_C(1) << 33) * 100);
}

static void every_layout_reads_the_same_with_or_without_a_header(void **unused) {
    (void)unused;
    for (int form = 0; form < 16; form++) {
        struct writer w = {
            .version = form & 1 ? 1 : 2, .pointer_bytes = form & 2 ? 4 : 8, .big_endian = form & 4};
        if (form & 8)
            put_header(&w);
        put_run(&w);
        struct loaded *log = load_written(&w);
        assert_run(log);
        unload(log);
    }
}

static void every_entry_is_stepped_over_exactly(void **unused) {
    (void)unused;
    static const char *const files[] = {"mono/every-entry-v1-32.binprot", "mono/every-entry-v1-64.binprot",
                                        "mono/every-entry-v2-32.binprot", "mono/every-entry-v2-64.binprot"};
    for (size_t i = 0; i < VMS_COUNT(files); i++) {
        struct writer w = {
            .version = i < 2 ? 1 : 2, .pointer_bytes = i % 2 ? 8 : 4, .bytes = read_fixture(files[i])};
        nursery_pause(&w, 100000);
        struct loaded *log = load_written(&w);
        assert_int_equal(log->timeline.warning_count, 0);
        assert_int_equal(event_at(stream_at(log, 0), VMS_PAUSE, 1)->duration_ns, VMS_MS);
        unload(log);
    }
}

static void phases_come_from_either_version(void **unused) {
    (void)unused;
    for (int version = 1; version <= 2; version++) {
        struct writer w = {.version = version, .pointer_bytes = 8};
        put_header(&w);
        stop_world(&w, 0, 4096, 1000);
        begin(&w, 0);
        if (version == 1) {
            PUT(&w, 54, "84", 2000, 0);
            put_entry(&w, 54, 1, "84", (const int64_t[]){2100, 1});
            put_entry(&w, 55, 1, "84", (const int64_t[]){2200, 1});
            PUT(&w, 55, "84", 2300, 0);
            PUT(&w, 56, "84", 3000, 0);
            PUT(&w, 57, "84", 8000, 0);
        } else {
            PUT(&w, 64, "888", 0, 300, 5000);
        }
        end(&w, 0);
        restart_world(&w, 9000);
        struct loaded *log = load_written(&w);
        const struct vms_stream *stream = stream_at(log, 0);
        const struct vms_event *pause = event_at(stream, VMS_PAUSE, 0);
        assert_int_equal(phase_ns(log, stream, pause, "stop threads"), VMS_US);
        assert_int_equal(phase_ns(log, stream, pause, "scan LOS cards"), 30 * VMS_US);
        assert_int_equal(phase_ns(log, stream, pause, "drain gray stack"), 500 * VMS_US);
        assert_int_equal(phase_ns(log, stream, pause, "restart threads"), 2 * VMS_US);
        unload(log);
    }
}

static void only_the_programs_own_requests_are_explicit(void **unused) {
    (void)unused;
    static const struct {
        const char *file;
        size_t explicit_pauses, exit_pauses;
    } cases[] = {
        {"mono/m68-explicit.binprot", 30, 2}, /* 15 of GC.Collect(), and 15 of GC.Collect(0). */
        {"mono/m68-domains.binprot", 0, 2},   {"mono/m68-oom.binprot", 0, 2},
        {"mono/m48-threads.binprot", 0, 2},   {"mono/m68-killed.binprot", 0, 0},
    };
    for (size_t i = 0; i < VMS_COUNT(cases); i++) {
        struct loaded *log = load_fixture(cases[i].file);
        assert_int_equal(count(stream_at(log, 0), is_explicit_pause), cases[i].explicit_pauses);
        assert_int_equal(count(stream_at(log, 0), is_exit_pause), cases[i].exit_pauses);
        unload(log);
    }
}

static void damage_stops_the_file_and_keeps_what_came_before(void **unused) {
    (void)unused;
    static const char *const reasons[] = {"unknown SGen entry 99", "damaged SGen entry 1",
                                          "damaged SGen entry 11", "version 3 is unknown",
                                          "pointers of 2 bytes"};
    for (size_t i = 0; i < VMS_COUNT(reasons); i++) {
        struct writer w = {.version = 2, .pointer_bytes = 8};
        put_header(&w);
        nursery_pause(&w, 1000);
        stop_world(&w, 0, 4096, 20000);
        assert_int_equal(w.bytes.count, 349);
        struct writer other = {.version = i == 3 ? 3 : 2, .pointer_bytes = i == 4 ? 2 : 8, .bytes = w.bytes};
        if (i == 0)
            PUT(&other, 99, "", 0);
        else if (i == 1)
            PUT(&other, 1, "44", 1, 7);
        else if (i == 2)
            PUT(&other, 11, "48", 0, INT64_MAX);
        else
            put_header(&other);
        w.bytes = other.bytes;
        restart_world(&w, 30000);
        nursery_pause(&w, 40000);
        struct loaded *log = load_written(&w);
        assert_int_equal(count(stream_at(log, 0), is_pause), 1);
        assert_true(warned(log, reasons[i]));
        assert_true(warned(log, "349"));
        unload(log);
    }
}

static void a_second_process_in_the_file_is_a_second_stream(void **unused) {
    (void)unused;
    for (int has_header = 0; has_header < 2; has_header++) {
        struct writer first = {.version = 2, .pointer_bytes = 8};
        put_header(&first);
        nursery_pause(&first, 500000);
        stop_world(&first, 0, 4096, 600000);
        struct writer second = {.version = 2 - has_header, .pointer_bytes = 8, .bytes = first.bytes};
        if (has_header)
            put_header(&second);
        nursery_pause(&second, 1000);
        struct loaded *log = load_written(&second);
        assert_int_equal(log->timeline.streams.count, 2);
        assert_int_equal(count(stream_at(log, 0), is_pause), 1);
        assert_int_equal(count(stream_at(log, 1), is_pause), 1);
        assert_true(warned(log, "the end of this pause is missing"));
        unload(log);
    }
}

static void random_damage_gives_no_absurd_pause(void **unused) {
    (void)unused;
    struct vms_buffer original = read_fixture("mono/m68-oom.binprot"), bytes = {0};
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        bytes.count = 0;
        assert_true(vms_buffer_add(&bytes, vms_buffer_span(&original)));
        for (int i = 0; i < 3; i++)
            bytes.items[21 + random_below(&seed, bytes.count - 21)] = (char)random_below(&seed, 66);
        struct loaded *log = load_bytes(vms_buffer_span(&bytes));
        for (size_t s = 0; s < log->timeline.streams.count; s++) {
            const struct vms_stream *stream = stream_at(log, s);
            for (size_t i = 0; i < count(stream, is_pause); i++)
                assert_in_range(event_at(stream, VMS_PAUSE, i)->duration_ns, 0, VMS_DAY);
        }
        unload(log);
    }
    free(original.items);
    free(bytes.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_reads_the_same_with_or_without_a_header),
        cmocka_unit_test(every_entry_is_stepped_over_exactly),
        cmocka_unit_test(phases_come_from_either_version),
        cmocka_unit_test(only_the_programs_own_requests_are_explicit),
        cmocka_unit_test(damage_stops_the_file_and_keeps_what_came_before),
        cmocka_unit_test(a_second_process_in_the_file_is_a_second_stream),
        cmocka_unit_test(random_damage_gives_no_absurd_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
