/* mmu.h - minimum mutator utilisation: the least share of any window that the program got to run. */
#ifndef VMS_ANALYSE_MMU_H
#define VMS_ANALYSE_MMU_H

#include "timeline/stream.h"

/* Stretches of time that do not overlap, in order. Zero it to start, and free(items) to end. */
struct vms_stops {
    struct vms_stop {
        int64_t start_ns, end_ns;
        int64_t sum_ns; /* Of the lengths of this one and all before it. */
    } * items;
    size_t count, capacity;
};

/* They must come in order of their ends. False when out of memory. */
bool vms_stops_add(struct vms_stops *stops, int64_t start_ns, int64_t end_ns);

/* There must be one. It no longer counts in the total. */
void vms_stops_drop_first(struct vms_stops *stops);

static inline int64_t vms_stops_total_ns(const struct vms_stops *stops) {
    return stops->count ? stops->items[stops->count - 1].sum_ns : 0;
}

/* When a stop began. Threads come to a halt before the pause, and the rest of the time beyond it follows. */
VMS_INLINE int64_t vms_stop_start_ns(const struct vms_stream *stream, const struct vms_event *event) {
    if (!vms_has(event, VMS_BEYOND_NS) || !vms_known(event->start_ns))
        return event->start_ns;
    int64_t beyond_ns = vms_fact(stream, event, VMS_BEYOND_NS);
    int64_t before_ns = vms_fact(stream, event, VMS_TIME_TO_STOP_NS);
    if (!vms_known(before_ns))
        before_ns =
            beyond_ns - vms_max(vms_or(vms_fact(stream, event, VMS_REAL_NS), 0) - event->duration_ns, 0);
    return event->start_ns - vms_min(vms_max(before_ns, 0), beyond_ns);
}

/* The union of a stream's stops, since rounded clocks make them overlap. An arrival clock never merges them:
 * one that seems to overlap the next is moved earlier. False when out of memory. */
bool vms_stops_of(const struct vms_stream *stream, struct vms_stops *stops);

/* The union of the events of one type, such as stalls; with VMS_PAUSE, of all pauses. False when out of
 * memory. */
bool vms_union_of(const struct vms_stream *stream, enum vms_type type, struct vms_stops *spans);

struct vms_mmu {
    int64_t window_ns;
    double utilization;
    int64_t worst_start_ns; /* Where the worst window begins. */
};

/* Exact. Time outside the stops counts as the program's. */
struct vms_mmu vms_mmu_of(const struct vms_stops *stops, int64_t window_ns);

/* Whether the stream, which covers `span_ns`, can give an MMU at this window. */
bool vms_mmu_is_meaningful(const struct vms_stream *stream, int64_t span_ns, int64_t window_ns);

/* Sets `utilization` only if it can. False when out of memory. */
bool vms_find_mmu(const struct vms_stream *stream, int64_t span_ns, int64_t window_ns, double *utilization);

#endif
