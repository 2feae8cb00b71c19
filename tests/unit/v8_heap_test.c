/* v8_heap_test.c - V8's heap snapshots and profiles: whole, in pieces, cut and damaged. */
#include "analyse/heap/analysis.h"
#include "heap_inputs.h"

static const char *const snapshot = "v8-heap/small.heapsnapshot";

static void assert_orders_are_blamed(const struct vms_models *models) {
    struct vms_heap_analysis analysis;
    assert_int_equal(models->heap.warning_count, 0);
    assert_true(vms_heap_analyse(&models->heap, NULL, NULL, &analysis));
    /* All but the object that only a weak edge leads to. */
    assert_int_equal(analysis.live_bytes, 64 + 56 + 128 + 48 + 8000 + 40000 + 30000);
    const struct vms_culprit *largest = analysis.retained.items;
    assert_string_equal(largest->held_by, "orders[] (string)");
    assert_string_equal(largest->holder_script, "/app/shop.js");
    assert_string_equal(largest->function, "remember");
    assert_string_equal(largest->place->text, "/app/shop.js:4:17");
    assert_int_equal(largest->retained_bytes, 40000);
    assert_string_equal(largest->parts[0].example, "caf\xc3\xa9 \"secret\"");
    vms_heap_analysis_free(&analysis);
}

static void pieces_of_any_size_give_the_same_answer(void **state) {
    (void)state;
    struct vms_buffer bytes = read_fixture(snapshot);
    struct vms_span file = vms_buffer_span(&bytes);
    for (size_t piece = 1; piece < 40; piece++) {
        struct vms_models models;
        read_files(&models, &file, 1, piece);
        assert_orders_are_blamed(&models);
        vms_models_free(&models);
    }
    free(bytes.items);
}

static void a_file_cut_anywhere_says_so_and_gives_no_all_clear(void **state) {
    (void)state;
    static const struct {
        const char *fixture;
        size_t head; /* Less does not show the format. */
    } files[] = {{"v8-heap/small.heapsnapshot", 64}, {"v8-heap/small.heapprofile", 120}};
    for (size_t i = 0; i < VMS_COUNT(files); i++) {
        struct vms_buffer bytes = read_fixture(files[i].fixture);
        for (size_t length = files[i].head; length + 1 < bytes.count; length++) {
            struct vms_span both[] = {vms_buffer_span(&bytes), {bytes.items, length}};
            struct vms_models models;
            struct vms_heap_analysis analysis;
            for (size_t first = 0; first < 2; first++) {
                read_files(&models, both + first, 2 - first, SIZE_MAX);
                assert_int_equal(models.heap.warning_count, 1);
                assert_true(vms_heap_analyse(&models.heap, NULL, NULL, &analysis));
                assert_int_equal(analysis.verdict.outcome, VMS_CANNOT_TELL);
                vms_heap_analysis_free(&analysis);
                vms_models_free(&models);
            }
        }
        free(bytes.items);
    }
}

static void counts_and_offsets_are_checked(void **state) {
    (void)state;
    static const char *const changes[][3] = {
        {"\"node_count\":9", "\"node_count\":9000000000000", "the number of nodes"},
        {"\"edge_count\":9", "\"edge_count\":8", "the number of edges"},
        {",3,4,9,48,2,", ",3,4,9,48,4000000000,", "beyond belief"},
        {",3,4,9,48,2,", ",3,4,9,-48,2,", "beyond belief"},
        {",3,4,9,48,2,", ",3,4,9,48,1,", "more edges than"},
        {",0,11,35", ",0,11,36", "leads to no node"},
        {",0,11,35", ",0,11,63", "leads to no node"},
        {",49,71,", ",4900,71,", "a location is of no node"},
        {"\"to_node\"", "\"to\"", "does not describe nodes and edges"},
    };
    struct vms_buffer bytes = read_fixture(snapshot);
    for (size_t i = 0; i < VMS_COUNT(changes); i++) {
        struct vms_span rest = vms_buffer_span(&bytes), before = rest;
        struct vms_arena arena = {0};
        struct vms_models models;
        assert_true(vms_take_through(&rest, changes[i][0], &before));
        read_whole(&models, vms_span_of(vms_arena_printf(&arena, "%.*s%s%.*s", VMS_SPAN_ARGS(before),
                                                         changes[i][1], VMS_SPAN_ARGS(rest))));
        if (!heap_warned(&models, changes[i][2]))
            fail_msg("no warning of %s", changes[i][1]);
        assert_true(!models.heap.graphs.count || models.heap.graphs.items[0]->origin.is_partial);
        vms_models_free(&models);
        vms_arena_free(&arena);
    }
    free(bytes.items);
}

static void a_site_is_the_innermost_code_that_is_not_the_runtimes(void **state) {
    (void)state;
    struct vms_models models;
    struct vms_heap_analysis analysis;
    read_named(&models, "v8-heap/small.heapprofile");
    assert_true(vms_heap_analyse(&models.heap, NULL, NULL, &analysis));
    const struct vms_culprit *sites = analysis.retained.items;
    assert_int_equal(analysis.retained.count, 2);
    assert_int_equal(sites[0].owner, VMS_OF_DEPENDENCY);
    assert_string_equal(sites[0].caller.function, "handle");
    assert_string_equal(sites[1].place->text, "/app/shop.js:10:16");
    assert_int_equal(sites[1].bytes, 524288 + 1048576);
    vms_heap_analysis_free(&analysis);
    vms_models_free(&models);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_of_any_size_give_the_same_answer),
        cmocka_unit_test(a_file_cut_anywhere_says_so_and_gives_no_all_clear),
        cmocka_unit_test(counts_and_offsets_are_checked),
        cmocka_unit_test(a_site_is_the_innermost_code_that_is_not_the_runtimes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
