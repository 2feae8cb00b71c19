#include "heap/heap.h"

#include "base/limits.h"

#include <stdlib.h>

struct vms_heap_profile *vms_heap_add_profile(struct vms_heap *heap, struct vms_heap_origin origin) {
    struct vms_heap_profile *profile = VMS_NEW(&heap->arena, struct vms_heap_profile, 1);
    if (!profile || !VMS_PUSH(heap->profiles, profile))
        return NULL;
    profile->origin = origin;
    profile->began_at = profile->ended_at = profile->duration_ns = VMS_ABSENT;
    return profile;
}

struct vms_heap_graph *vms_heap_add_graph(struct vms_heap *heap, struct vms_heap_origin origin) {
    struct vms_heap_graph *graph = VMS_NEW(&heap->arena, struct vms_heap_graph, 1);
    if (!graph || !VMS_PUSH(heap->graphs, graph))
        return NULL;
    graph->origin = origin;
    return graph;
}

void vms_heap_warn(struct vms_heap *heap, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vms_add_warning(&heap->warnings, &heap->warning_count, &heap->arena, format, values);
    va_end(values);
}

bool vms_heap_same_process(const struct vms_heap_origin *a, const struct vms_heap_origin *b) {
    return a->runtime == b->runtime &&
           strcmp(a->process ? a->process : "", b->process ? b->process : "") == 0;
}

static bool is_earlier(const struct vms_heap_origin *a, const struct vms_heap_origin *b) {
    if (vms_known(a->taken_ns) && vms_known(b->taken_ns))
        return a->taken_ns < b->taken_ns;
    return vms_known(a->progress) && vms_known(b->progress) && a->progress < b->progress;
}

/* Comparing an input with a copy of itself would be an all-clear. */
static bool is_copy(struct vms_heap *heap, const struct vms_heap_origin *a, const struct vms_heap_origin *b) {
    bool is = vms_heap_same_process(a, b) && !a->is_partial && !b->is_partial && a->taken_ns == b->taken_ns &&
              a->progress == b->progress;
    if (is)
        vms_heap_warn(heap, "%s is the same as %s, and counts once", a->input, b->input);
    return is;
}

static bool repeats_graph(struct vms_heap *heap, const struct vms_heap_graph *graph, size_t kept) {
    for (size_t i = 0; i < kept; i++) {
        const struct vms_heap_graph *other = heap->graphs.items[i];
        if (other->objects.count == graph->objects.count && other->edges.count == graph->edges.count &&
            memcmp(other->objects.items, graph->objects.items,
                   graph->objects.count * sizeof *graph->objects.items) == 0 &&
            is_copy(heap, &graph->origin, &other->origin))
            return true;
    }
    return false;
}

static bool have_same_samples(const struct vms_heap_profile *a, const struct vms_heap_profile *b) {
    bool same = a->samples.count == b->samples.count;
    for (size_t i = 0; same && i < a->samples.count; i++) {
        const struct vms_heap_sample *x = &a->samples.items[i], *y = &b->samples.items[i];
        same = x->stack.frames == y->stack.frames && x->live_bytes == y->live_bytes &&
               x->allocated_bytes == y->allocated_bytes;
    }
    return same;
}

static bool repeats_profile(struct vms_heap *heap, const struct vms_heap_profile *profile, size_t kept) {
    for (size_t i = 0; i < kept; i++)
        if (have_same_samples(profile, heap->profiles.items[i]) &&
            is_copy(heap, &profile->origin, &heap->profiles.items[i]->origin))
            return true;
    return false;
}

/* Adds a profile or a graph to those kept at the front of its list, after any of its own process that it is
 * not known to precede. Another process's, whose time may be unknown, must not hold it back. */
#define KEEP_IN_ORDER(list, kept, item)                                                                      \
    do {                                                                                                     \
        size_t at = (kept);                                                                                  \
        for (size_t k = at; k--;)                                                                            \
            if (is_earlier(&(item)->origin, &(list).items[k]->origin))                                       \
                at = k;                                                                                      \
            else if (vms_heap_same_process(&(item)->origin, &(list).items[k]->origin))                       \
                break;                                                                                       \
        for (size_t k = (kept)++; k > at; k--)                                                               \
            (list).items[k] = (list).items[k - 1];                                                           \
        (list).items[at] = (item);                                                                           \
    } while (0)

bool vms_heap_settle(struct vms_heap *heap, struct vms_error *err) {
    for (size_t i = 0; i < heap->graphs.count; i++) {
        const struct vms_heap_graph *graph = heap->graphs.items[i];
        if (graph->past_limit)
            return vms_fail(err, VMS_ERR_LIMIT,
                            "%s: too many %s; the limits are %d objects, %d references and %d types",
                            graph->origin.input, graph->past_limit, VMS_MAX_HEAP_OBJECTS, VMS_MAX_HEAP_EDGES,
                            VMS_MAX_HEAP_TYPES);
        heap->arena.failed |= graph->out_of_memory;
    }
    size_t graphs = 0, profiles = 0;
    for (size_t i = 0; i < heap->graphs.count; i++) {
        struct vms_heap_graph *graph = heap->graphs.items[i];
        if (graph->root < graph->objects.count && !repeats_graph(heap, graph, graphs))
            KEEP_IN_ORDER(heap->graphs, graphs, graph);
        else
            vms_heap_graph_free(graph);
    }
    for (size_t i = 0; i < heap->profiles.count; i++) {
        struct vms_heap_profile *profile = heap->profiles.items[i];
        if (profile->samples.count && !repeats_profile(heap, profile, profiles))
            KEEP_IN_ORDER(heap->profiles, profiles, profile);
        else
            free(profile->samples.items);
    }
    heap->graphs.count = graphs;
    heap->profiles.count = profiles;
    return !heap->arena.failed || vms_fail_memory(err);
}

static bool has_weight(const struct vms_heap_profile *profile, bool live) {
    return live ? profile->has_live : profile->has_allocated;
}

bool vms_is_last_profile(const struct vms_heap *heap, size_t index, bool live) {
    const struct vms_heap_profile *profile = heap->profiles.items[index];
    for (size_t i = index + 1; i < heap->profiles.count; i++)
        if (has_weight(heap->profiles.items[i], live) &&
            vms_heap_same_process(&heap->profiles.items[i]->origin, &profile->origin))
            return false;
    return has_weight(profile, live);
}

void vms_heap_free(struct vms_heap *heap) {
    for (size_t i = 0; i < heap->profiles.count; i++)
        free(heap->profiles.items[i]->samples.items);
    for (size_t i = 0; i < heap->graphs.count; i++)
        vms_heap_graph_free(heap->graphs.items[i]);
    free(heap->profiles.items);
    free(heap->graphs.items);
    free(heap->warnings.items);
    vms_arena_free(&heap->arena);
    *heap = (struct vms_heap){0};
}
