/* heap_formats_fuzz.c - bytes through the readers of recordings, dumps and profiles, into every model and
 * view.
 *
 * Checks what the analyses rely on. FUZZ_FORMAT names the reader; without it, the bytes choose.
 */
#include "analyse/analysis.h"
#include "analyse/heap/analysis.h"
#include "read_into.h"
#include "render/export/folded.h"
#include "render/heap/heap.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds) {
    if (!holds)
        abort();
}

static void check_graph(const struct vms_heap_graph *graph) {
    for (uint32_t i = 0; i < graph->objects.count; i++)
        require(graph->objects.items[i].type < graph->types.count &&
                graph->objects.items[i].first_edge <= vms_heap_edges_end(graph, i));
    for (size_t i = 0; i < graph->edges.count; i++) {
        struct vms_heap_edge edge = graph->edges.items[i];
        require(edge.target < graph->objects.count &&
                (edge.label & VMS_ELEMENT_LABEL || edge.label < graph->labels.count));
    }
}

static void check_sample(const struct vms_heap_sample *sample) {
    require(sample->allocated_bytes >= 0 && sample->live_bytes >= 0);
    for (size_t i = 0; i < sample->stack.depth; i++)
        require(sample->stack.frames[i].function);
    for (size_t i = 0; i < sample->path_length; i++)
        require(sample->path[i].type);
}

static void show(const struct vms_heap_analysis *heap) {
    static FILE *nowhere;
    nowhere = nowhere ? nowhere : fopen("/dev/null", "w");
    struct vms_page page = {.out = nowhere};
    vms_render_heap(&page, heap);
    vms_render_heap_suspect(&page, heap, 1);
    vms_render_heap_json(nowhere, heap);
    vms_export_folded(nowhere, heap->heap, !vms_can_export_folded(heap->heap, false));
}

static void study(const struct vms_models *models) {
    struct vms_analysis analysis = {0};
    struct vms_heap_analysis heap = {0};
    struct vms_error err;
    for (size_t i = 0; i < models->heap.graphs.count; i++)
        check_graph(models->heap.graphs.items[i]);
    for (size_t i = 0; i < models->heap.profiles.count; i++)
        for (size_t j = 0; j < models->heap.profiles.items[i]->samples.count; j++)
            check_sample(&models->heap.profiles.items[i]->samples.items[j]);
    bool has_heap = vms_heap_analyse(&models->heap, NULL, NULL, &heap) && !vms_heap_is_empty(&models->heap);
    if (has_heap)
        show(&heap);
    if (models->timeline.streams.count)
        vms_analyse_with_heap((struct vms_goal){0}, &models->timeline, has_heap ? &heap : NULL, &analysis,
                              &err);
    vms_analysis_free(&analysis);
    vms_heap_analysis_free(&heap);
}

/* The input and two copies, each with one more bit changed, so that the search for growth has a series. */
static bool load_series(struct vms_span bytes, const struct vms_load_options *options,
                        struct vms_models *models) {
    struct vms_error err;
    struct vms_buffer copy = {0};
    bool read = vms_buffer_add(&copy, bytes);
    for (size_t i = 0; read && i < 3; i++) {
        read = read_into("input", vms_buffer_span(&copy), options, models);
        copy.items[(bytes.len * bytes.len / 7 + i * 101) % bytes.len] ^= 1;
    }
    free(copy.items);
    return read && vms_models_settle(models, &err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct vms_span bytes = {(const char *)data, size};
    struct vms_load_options options = {.wanted = VMS_TIMELINE | VMS_HEAP,
                                       .format = getenv("FUZZ_FORMAT"),
                                       .all_phases = true,
                                       .strings = size % 2};
    struct vms_models models = {0}, series = {0};
    struct vms_error err;
    if (vms_load_memory("input", bytes, &options, &models, &err))
        study(&models);
    bool is_whole = !vms_heap_is_empty(&models.heap) && !vms_heap_input(&models.heap, 0)->is_partial;
    if (is_whole && load_series(bytes, &options, &series))
        study(&series);
    vms_models_free(&models);
    vms_models_free(&series);
    return 0;
}
