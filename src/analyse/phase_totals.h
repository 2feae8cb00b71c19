/* phase_totals.h - a stream's whole-run phase totals, arranged as trees. */
#ifndef VMS_ANALYSE_PHASE_TOTALS_H
#define VMS_ANALYSE_PHASE_TOTALS_H

#include "timeline/stream.h"

struct vms_phase_total_row {
    const struct vms_phase_total *total;
    int depth;
    double share; /* Of its parent; 1 for a root. NAN if the parent took no time or is not in the log. */
};

struct vms_phase_total_rows {
    struct vms_phase_total_row *items;
    size_t count;
};

/* Every total of one kind (VMS_KIND_COUNT for all kinds together), each followed by its children. Siblings
 * go by falling total, and equal ones from the last read to the first. Phases whose parent is missing come
 * last, as roots. False when out of memory. */
bool vms_phase_total_rows_of(const struct vms_stream *stream, enum vms_kind kind, struct vms_arena *arena,
                             struct vms_phase_total_rows *rows);

#endif
