/* timer.h - the block that MOZ_GCTIMER prints when a cycle ends, from version 45 on.
 *
 *   GC(T+0.356s) =================================================================
 *     Reason: ALLOC_TRIGGER
 *     HeapSize: 41.609 MiB
 *     ---- Slice 0 ----
 *       Reason: ALLOC_TRIGGER
 *       Pause: 6.005ms of 5ms budget (@ 0.000ms)
 *         Mark: 5.449ms
 *           Mark Roots: 0.026ms
 *     ---- Totals ----
 *       Total Time: 6.005ms
 *       Max Pause: 6.005ms
 *         Mark: 5.449ms
 */
#ifndef VMS_READ_SPIDERMONKEY_TIMER_H
#define VMS_READ_SPIDERMONKEY_TIMER_H

#include "read/spidermonkey/cycle.h"
#include "read/spidermonkey/margin.h"

/* Is given each block that has a slice, and may exchange `cycle` for another. A broken block has already
 * been reported, and is not finished. */
typedef void vms_moz_block_handler(void *context, struct vms_moz_cycle *cycle, struct vms_sink *out);

/* Zero it, then set the first two. */
struct vms_moz_timer {
    vms_moz_block_handler *handle;
    void *context;

    struct vms_moz_cycle cycle;
    struct vms_moz_reasons reasons;
    struct vms_moz_margin margin;
    enum vms_moz_section {
        VMS_MOZ_OUTSIDE,
        VMS_MOZ_SUMS,     /* The phases under a finished block's totals, which add nothing. */
        VMS_MOZ_SKIPPING, /* The rest of a broken block. */
        VMS_MOZ_HEAD,     /* From here on, a block is open. */
        VMS_MOZ_SLICE,
        VMS_MOZ_PHASES,
        VMS_MOZ_TOTALS,
        VMS_MOZ_SOLE_PHASES, /* Version 45 gives a cycle of one slice only as its totals. */
    } section;
    int64_t start_ns, sum_ns;
    size_t root_indent; /* Of a phase with no parent. */
    bool wants_phases;
};

bool vms_moz_timer_recognises(struct vms_span text);
bool vms_moz_timer_take(struct vms_moz_timer *timer, const struct vms_line *line, struct vms_sink *out);

/* Ends any open block, and frees the timer's memory. */
void vms_moz_timer_finish(struct vms_moz_timer *timer, struct vms_sink *out);

#endif
