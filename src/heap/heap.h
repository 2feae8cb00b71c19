/* heap.h - all that the inputs say of a program's memory: profiles tell who allocated, and dumps what holds.
 */
#ifndef VMS_HEAP_HEAP_H
#define VMS_HEAP_HEAP_H

#include "base/error.h"
#include "base/warnings.h"
#include "heap/graph.h"
#include "heap/profile.h"

/* Zero it to start. Once settled, each list is in order of time, and has nothing empty in it. */
struct vms_heap {
    VMS_ARRAY(struct vms_heap_profile *) profiles;
    VMS_ARRAY(struct vms_heap_graph *) graphs;
    struct vms_warnings warnings; /* The first VMS_MAX_WARNINGS. */
    int64_t warning_count;
    struct vms_arena arena;
};

/* Each is empty, with its times absent. NULL when out of memory. */
struct vms_heap_profile *vms_heap_add_profile(struct vms_heap *heap, struct vms_heap_origin origin);
struct vms_heap_graph *vms_heap_add_graph(struct vms_heap *heap, struct vms_heap_origin origin);

void vms_heap_warn(struct vms_heap *heap, const char *format, ...) VMS_PRINTF(2, 3);

static inline bool vms_heap_is_empty(const struct vms_heap *heap) {
    return !heap->profiles.count && !heap->graphs.count;
}

/* The dumps, and then the profiles. */
static inline size_t vms_heap_input_count(const struct vms_heap *heap) {
    return heap->graphs.count + heap->profiles.count;
}

static inline struct vms_heap_origin *vms_heap_input(const struct vms_heap *heap, size_t index) {
    return index < heap->graphs.count ? &heap->graphs.items[index]->origin
                                      : &heap->profiles.items[index - heap->graphs.count]->origin;
}

/* Whether two inputs may be compared. */
bool vms_heap_same_process(const struct vms_heap_origin *a, const struct vms_heap_origin *b);

/* Whether a profile is its process's last with what was allocated or, with `live`, with what is alive. */
bool vms_is_last_profile(const struct vms_heap *heap, size_t index, bool live);

/* Readers must be done. Fails if a graph passed a limit. To discard a graph, a reader empties its objects. */
bool vms_heap_settle(struct vms_heap *heap, struct vms_error *err);

void vms_heap_free(struct vms_heap *heap);

#endif
