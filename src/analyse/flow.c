#include "analyse/flow.h"

static const struct vms_event *pause_before(const struct vms_stream *stream, const struct vms_event *event) {
    while (event > stream->events.items)
        if (vms_is_pause(--event))
            return event;
    return NULL;
}

struct vms_steps vms_next_steps(const struct vms_stream *stream, const struct vms_event *from) {
    const struct vms_event *end = stream->events.items + stream->events.count, *last = from;
    while (last < end && !(vms_has(last, VMS_STEPS_NS) && vms_is_pause(last)))
        last++;
    struct vms_steps steps = {.until = last};
    if (last == end)
        return steps;
    int64_t steps_ns = vms_fact(stream, last, VMS_STEPS_NS), gaps_ns = 0;
    int64_t marking_began_ns =
        last->start_ns - vms_or(vms_fact(stream, last, VMS_MARKING_WALL_NS), VMS_SCALED_MAX);
    const struct vms_event *pause = last, *before;
    while (pause >= from && (before = pause_before(stream, pause)) &&
           (pause->start_ns > marking_began_ns || gaps_ns < steps_ns)) {
        gaps_ns = vms_add(gaps_ns, vms_max(pause->start_ns - vms_end_ns(before), 0));
        steps.from = pause;
        pause = before;
    }
    steps.share = gaps_ns > steps_ns ? (double)steps_ns / (double)gaps_ns : 1;
    return steps;
}
