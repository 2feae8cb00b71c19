#include "analyse/flow.h"

static const struct vms_event *pause_before(const struct vms_stream *stream, const struct vms_event *event) {
    while (event > stream->events.items)
        if (vms_is_pause(--event))
            return event;
    return NULL;
}

void vms_flow_spread_steps(struct vms_flow *flow, const struct vms_stream *stream,
                           const struct vms_event *from) {
    const struct vms_event *end = stream->events.items + stream->events.count, *last = from;
    while (last < end && !(vms_has(last, VMS_STEPS_NS) && vms_is_pause(last)))
        last++;
    flow->steps_until = last;
    flow->steps_from = NULL;
    if (last == end)
        return;
    int64_t steps_ns = vms_fact(stream, last, VMS_STEPS_NS), gaps_ns = 0;
    int64_t marking_began_ns =
        last->start_ns - vms_or(vms_fact(stream, last, VMS_MARKING_WALL_NS), VMS_SCALED_MAX);
    const struct vms_event *pause = last, *before;
    while (pause >= from && (before = pause_before(stream, pause)) &&
           (pause->start_ns > marking_began_ns || gaps_ns < steps_ns)) {
        gaps_ns = vms_add(gaps_ns, vms_max(pause->start_ns - vms_end_ns(before), 0));
        flow->steps_from = pause;
        pause = before;
    }
    flow->steps_share = gaps_ns > steps_ns ? (double)steps_ns / (double)gaps_ns : 1;
}
