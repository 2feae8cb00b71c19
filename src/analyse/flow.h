/* flow.h - what happened between one event and the next: bytes allocated and freed, and time to run. */
#ifndef VMS_ANALYSE_FLOW_H
#define VMS_ANALYSE_FLOW_H

#include "analyse/mmu.h"

/* The marking steps of one cycle. */
struct vms_steps {
    const struct vms_event *from;  /* The first pause whose gap held some; or NULL. */
    const struct vms_event *until; /* The pause that reports them. */
    double share;                  /* Of each of those gaps. */
};

/* Figures for one event; each is absent where it does not apply or cannot be known. */
struct vms_flow {
    int64_t before_bytes, after_bytes;
    int64_t allocated_bytes; /* Since the previous event with sizes. */
    int64_t reclaimed_bytes; /* Before less after; 0 if the heap grew. */
    int64_t promoted_bytes;
    int64_t mutator_ns; /* On a pause: the time run since the previous one, less marking steps. */

    int64_t last_after_bytes;
    int64_t last_pause_end_ns; /* Of its whole stop, and put off by each safepoint since. */
    struct vms_steps steps;
};

/* A log gives a cycle's steps as one sum, on its last pause. This spreads them evenly over the gaps that
 * marking spanned, so that no gap goes negative and the total stays right. */
struct vms_steps vms_next_steps(const struct vms_stream *stream, const struct vms_event *from);

/* A log that gives VMS_ALLOCATED for only some collections would make allocation seem several times too slow.
 * It may miss the first collection, and a tenth of them all. */
static inline bool vms_allocation_is_partial(int64_t readings, int64_t collections) {
    return readings && readings + 1 < collections - collections / 10;
}

static inline struct vms_flow vms_flow_start(void) {
    return (struct vms_flow){.last_after_bytes = VMS_ABSENT, .last_pause_end_ns = VMS_ABSENT};
}

/* Call it for each event of the stream in turn. */
VMS_INLINE void vms_flow_step(struct vms_flow *flow, const struct vms_stream *stream,
                              const struct vms_event *event) {
    if (event->flags & VMS_AFTER_GAP || stream->gaps & VMS_SPOILS_SHARES)
        flow->last_after_bytes = flow->last_pause_end_ns = VMS_ABSENT;
    int64_t before = vms_fact(stream, event, VMS_HEAP_BEFORE),
            after = vms_fact(stream, event, VMS_HEAP_AFTER);
    flow->before_bytes = before;
    flow->after_bytes = after;
    flow->allocated_bytes = vms_fact(stream, event, VMS_ALLOCATED);
    if (!vms_stream_has(stream, VMS_ALLOCATED) && vms_known(before) && vms_known(flow->last_after_bytes))
        flow->allocated_bytes = vms_max(before - flow->last_after_bytes, 0);
    flow->reclaimed_bytes = vms_known(before) && vms_known(after) ? vms_max(before - after, 0) : VMS_ABSENT;
    flow->promoted_bytes = vms_fact(stream, event, VMS_PROMOTED);
    if (vms_known(before) || vms_known(after))
        flow->last_after_bytes = after;

    flow->mutator_ns = VMS_ABSENT;
    if (vms_is_pause(event) && vms_known(event->start_ns)) {
        int64_t start_ns = vms_stop_start_ns(stream, event);
        if (vms_known(flow->last_pause_end_ns)) {
            flow->mutator_ns = vms_max(start_ns - flow->last_pause_end_ns, 0);
            if (vms_stream_has(stream, VMS_STEPS_NS) && (!flow->steps.until || event > flow->steps.until))
                flow->steps = vms_next_steps(stream, event);
            if (flow->steps.from && event >= flow->steps.from)
                flow->mutator_ns = vms_max(
                    flow->mutator_ns - (int64_t)((double)flow->mutator_ns * flow->steps.share + 0.5), 0);
        }
        flow->last_pause_end_ns =
            start_ns + event->duration_ns + vms_or(vms_fact(stream, event, VMS_BEYOND_NS), 0);
    } else if (event->type == VMS_SAFEPOINT && vms_known(flow->last_pause_end_ns)) {
        flow->last_pause_end_ns = vms_min(vms_add(flow->last_pause_end_ns, event->duration_ns),
                                          vms_max(flow->last_pause_end_ns, vms_end_ns(event)));
    }
}

#endif
