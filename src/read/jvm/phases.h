/* phases.h - builds the phase tree of one pause or concurrent cycle.
 *
 * HotSpot prints a tree in two ways, and mixes them. Tables put a parent first and indent its children:
 *
 *     Post Evacuate Collection Set: 3.77ms
 *       Reference Processing: 3.65ms
 *
 * Timers print as they stop, so a parent comes after its children. A line at its start, or a more
 * important log level, tells which those are:
 *
 *     Phase 1: Mark live objects
 *     Class Unloading 15.300ms
 *     Phase 1: Mark live objects 48.945ms
 */
#ifndef VMS_READ_JVM_PHASES_H
#define VMS_READ_JVM_PHASES_H

#include "read/sink.h"

/* A timer takes in the timers of higher rank that come just before it. */
enum vms_jvm_rank {
    VMS_JVM_OUTER,
    VMS_JVM_INNER,
    VMS_JVM_INNERMOST,
};

/* Zero it to start. */
struct vms_jvm_phases {
    VMS_ARRAY(struct vms_jvm_phase) nodes;
    VMS_ARRAY(struct vms_sample) samples;
    struct vms_buffer names;
    uint32_t last_number;
};

void vms_jvm_add_row(struct vms_jvm_phases *phases, struct vms_sink *out, size_t indent, struct vms_span name,
                     int64_t ns);

/* A row over G1's worker threads, "Object Copy (ms): Min: 0.47, Avg: 5.75, ...", or "Object Copy (ms): 4.3
 * 4.1". The average is what compares with the pause. Ignores any other text. */
void vms_jvm_add_worker_row(struct vms_jvm_phases *phases, struct vms_sink *out, size_t indent,
                            struct vms_span text);

/* With `ns` absent, this is the timer's start. */
void vms_jvm_add_timer(struct vms_jvm_phases *phases, struct vms_sink *out, enum vms_jvm_rank rank,
                       struct vms_span name, int64_t ns);

/* Splits a full collection's outermost phases into the record's VMS_MARK_NS and VMS_COMPACT_NS. */
void vms_jvm_sum_full_phases(const struct vms_jvm_phases *phases, struct vms_record *record);

/* Points the record at the tree, until the next call, and starts a new one. */
void vms_jvm_attach_phases(struct vms_jvm_phases *phases, struct vms_sink *out, struct vms_stream *stream,
                           struct vms_record *record);

static inline void vms_jvm_clear_phases(struct vms_jvm_phases *phases) {
    phases->nodes.count = phases->names.count = 0;
}

void vms_jvm_free_phases(struct vms_jvm_phases *phases);

#endif
