/* analysis.h - from profiles and dumps to suspects: who allocates most, what holds most, and what grows. */
#ifndef VMS_ANALYSE_HEAP_ANALYSIS_H
#define VMS_ANALYSE_HEAP_ANALYSIS_H

#include "analyse/finding.h"
#include "heap/heap.h"

/* The largest first. */
struct vms_suspects {
    struct vms_culprit *items;
    size_t count, capacity;
};

/* What a verdict on growth rests on, the weakest first. */
enum vms_growth_basis {
    VMS_GROWTH_UNSEEN,
    VMS_GROWTH_BY_AGES,   /* When the live samples of one profile were made. */
    VMS_GROWTH_BY_TWO,    /* A cache that is still filling looks the same as a leak. */
    VMS_GROWTH_BY_SERIES, /* Three or more inputs. */
};

/* How a process is known to have run out of memory, from the least that it says of the heap to the most. */
enum vms_heap_end {
    VMS_END_NOT_SEEN,
    VMS_LOG_SHOWS_OTHER_END, /* Not by a full heap: the kernel killed it, say. */
    VMS_LOG_SHOWS_FULL_HEAP, /* At some time after the heap was last recorded. */
    VMS_DUMPED_AT_END,       /* Its last dump was written because it ran out. */
};

/* Of one process, or of several together. Sizes are then summed, and `basis` and `end` are the greatest of
 * theirs. A size is absent where no input gives it. */
struct vms_heap_analysis {
    const struct vms_heap *heap;
    const struct vms_heap_origin *origin; /* One of the inputs of its process; NULL if it is of several. */
    struct vms_heap_analysis *several;    /* See vms_heap_process. */
    size_t process_count;
    struct vms_suspects allocated, retained, growing;
    struct vms_suspects settled; /* Grew at first and then stopped: a warm-up. */
    struct vms_suspects
        creeping; /* Gained many objects but few bytes. Looked for only if nothing is growing. */
    struct vms_suspects passing; /* Larger than it was, but what it holds comes and goes. */
    enum vms_growth_basis basis;
    int64_t allocated_bytes, live_bytes;
    int64_t grown_bytes;        /* From the first input to the last; may be negative. */
    int64_t engine_grown_bytes; /* Of that, in the engine's compiled code and the like. */
    bool has_whole_dump;
    enum vms_heap_end end;
    bool has_rough_dump;         /* Whose sizes are too low. */
    size_t uncompared_processes; /* Their live memory is known at one moment only. */
    struct vms_verdict verdict;
    struct vms_verdict on_growth; /* If something is growing: what the verdict would be for that alone. */
    VMS_ARRAY(struct vms_finding) findings;
    struct vms_arena arena;
};

/* Told of each long step as it starts. */
struct vms_heap_progress {
    void (*report)(void *context, const char *step, const struct vms_heap_graph *graph);
    void *context;
};

/* The heap must be settled, and outlive the analysis. For source lines, call vms_find_heap_sources
 * (read/sources.h) first. `ends` has what logs show of each input's process (vms_ends_in_logs). It and
 * `progress` may be NULL. False when out of memory; free the analysis either way. */
bool vms_heap_analyse(const struct vms_heap *heap, const enum vms_heap_end *ends,
                      const struct vms_heap_progress *progress, struct vms_heap_analysis *analysis);

/* The analysis of one process alone, by its number or by one of its inputs. */
static inline const struct vms_heap_analysis *vms_heap_process(const struct vms_heap_analysis *analysis,
                                                               size_t index) {
    return analysis->several ? &analysis->several[index] : analysis;
}
const struct vms_heap_analysis *vms_heap_process_of(const struct vms_heap_analysis *analysis,
                                                    const struct vms_heap_origin *input);

void vms_heap_analysis_free(struct vms_heap_analysis *analysis);

/* What to change so that a suspect stops growing, in a sentence or two. */
const char *vms_heap_remedy(const struct vms_culprit *suspect);

/* "40,000 closures"; "" if neither the number nor the type is known. */
const char *vms_suspect_objects(const struct vms_culprit *suspect, struct vms_arena *arena);

/* "thread-local"; NULL for VMS_NO_SHAPE. */
const char *vms_shape_word(enum vms_hold_shape shape);

#endif
