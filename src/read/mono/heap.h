/* heap.h - SGen's pauses and collections as events: what its three formats share.
 *
 * A concurrent major is a start pause, any number of updates and a finish. The start and each update also
 * run a minor collection, and GC.Collect() can add a whole major to the finish; those are collections of
 * their own, inside the pause.
 */
#ifndef VMS_READ_MONO_HEAP_H
#define VMS_READ_MONO_HEAP_H

#include "read/sink.h"

/* The unit of every time in the binary protocol and its pause list. */
#define VMS_SGEN_TICK_NS INT64_C(100)

/* What happened in a pause. */
enum vms_sgen_work {
    VMS_SGEN_NURSERY,
    VMS_SGEN_START,
    VMS_SGEN_BARE_START, /* With no minor before it, as older releases began a cycle. */
    VMS_SGEN_UPDATE,
    VMS_SGEN_FINISH,
    VMS_SGEN_FINISH_AND_FULL,
    VMS_SGEN_FULL,
    VMS_SGEN_OVERFLOW, /* A minor and a major, because the first left no room. */
    VMS_SGEN_OTHER,    /* No collection. */
    VMS_SGEN_WORK_COUNT,
};

struct vms_sgen_cycle {
    uint32_t number; /* 0 if no concurrent major is under way. */
    int64_t start_ns;
    vms_name cause;
    uint32_t flags;
};

/* One process's heap. */
struct vms_sgen_heap {
    struct vms_stream *stream;
    struct vms_sgen_cycle cycle;
    uint32_t cycles;
    vms_name titles[VMS_SGEN_WORK_COUNT], cycle_title;
};

/* The events of one pause; 0 for those that it lacks. A nursery or full pause is its own collection. */
struct vms_sgen_events {
    vms_serial pause, minor, cycle, full;
};

/* Absent if the count is negative or absurd. */
VMS_INLINE int64_t vms_sgen_ns(int64_t ticks) {
    return ticks >= 0 && ticks < VMS_SCALED_MAX / VMS_SGEN_TICK_NS ? ticks * VMS_SGEN_TICK_NS : VMS_ABSENT;
}

/* Starts a new stream. `gaps` is what the format cannot show. */
void vms_sgen_open(struct vms_sgen_heap *heap, int64_t pid, unsigned gaps, struct vms_sink *out);

/* Begins a concurrent major. Pauses do this as needed. */
void vms_sgen_begin_cycle(struct vms_sgen_heap *heap, int64_t start_ns);

/* The next three take a record that holds the pause's times, cause, flags and facts, and leave it so.
 * Sizes go to the collection; a finish with no cause of its own has its cycle's. */
vms_serial vms_sgen_emit_pause(struct vms_sgen_heap *heap, enum vms_sgen_work work, struct vms_record *record,
                               struct vms_sink *out);

/* A collection that ran within a pause without being all of it. */
vms_serial vms_sgen_emit_inner(struct vms_sgen_heap *heap, enum vms_kind kind, struct vms_record *record,
                               struct vms_sink *out);

/* The concurrent major that the pause finished. `length_ns` is for logs that have no clock to tell it by. */
vms_serial vms_sgen_emit_cycle(struct vms_sgen_heap *heap, int64_t length_ns, struct vms_record *record,
                               struct vms_sink *out);

/* Gives a pause's events another cause (0 keeps theirs), and `flags` in place of VMS_EXPLICIT. */
void vms_sgen_blame(const struct vms_sgen_heap *heap, const struct vms_sgen_events *events, vms_name cause,
                    unsigned flags);

#endif
