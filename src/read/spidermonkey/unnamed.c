#include "read/spidermonkey/unnamed.h"

#include <inttypes.h>
#include <stdio.h>

/* Two starts that are each rounded to a millisecond, and slices to a tenth of one. */
#define ROUNDING_NS (1200 * VMS_US)

bool vms_moz_follows(struct vms_moz_order *order, struct vms_moz_cycle *cycle) {
    const struct vms_moz_slice *first = cycle->slices.items;
    bool exits = first->reason.trait == VMS_MOZ_DESTROY;
    int64_t overlap_ns = order->end_ns - first->start_ns;
    bool follows = overlap_ns <= ROUNDING_NS && (exits || !order->exited);
    if (follows && overlap_ns > 0)
        vms_moz_shift(cycle, overlap_ns);
    *order = (struct vms_moz_order){vms_moz_end_ns(vms_moz_last_slice(cycle)), exits};
    return follows;
}

/* Within one process, cycles are printed in the order of their ends. */
static bool begins_run(const struct vms_moz_unnamed *unnamed, const struct vms_moz_cycle *cycle) {
    const struct vms_stream *stream = unnamed->heap.stream;
    return !stream || (unnamed->order.exited && !(stream->gaps & VMS_LACKS_IDENTITY) &&
                       vms_moz_end_ns(vms_moz_last_slice(cycle)) + ROUNDING_NS < unnamed->order.end_ns);
}

void vms_moz_emit_unnamed(struct vms_moz_unnamed *unnamed, struct vms_moz_cycle *cycle,
                          struct vms_sink *out) {
    if (begins_run(unnamed, cycle)) {
        char name[32] = "";
        if (unnamed->runs++)
            snprintf(name, sizeof name, "run %" PRId64, unnamed->runs);
        if (!vms_moz_heap_open(&unnamed->heap, unnamed->leftovers ? "other runtimes" : name, out))
            return;
        unnamed->heap.stream->gaps |= VMS_LACKS_YOUNG;
        unnamed->order = (struct vms_moz_order){0};
    }
    if (!vms_moz_follows(&unnamed->order, cycle) || unnamed->leftovers)
        unnamed->heap.stream->gaps |= VMS_LACKS_IDENTITY;
    vms_moz_emit(&unnamed->heap, cycle, out);
}
