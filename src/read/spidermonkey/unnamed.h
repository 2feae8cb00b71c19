/* unnamed.h - cycles from a timer, which never says whose they are.
 *
 * Workers and processes all append to one log. One runtime's cycles follow one another, so an overlap proves
 * that there are several; a clock that starts again after an exit is the next run.
 */
#ifndef VMS_READ_SPIDERMONKEY_UNNAMED_H
#define VMS_READ_SPIDERMONKEY_UNNAMED_H

#include "read/spidermonkey/cycle.h"

/* The last cycle that a stream was given, on the timer's clock. Zero it to start. */
struct vms_moz_order {
    int64_t end_ns;
    bool exited;
};

/* Zero it to start. */
struct vms_moz_unnamed {
    struct vms_moz_heap heap;
    struct vms_moz_order order;
    int64_t runs;
    bool leftovers; /* Beside runtimes that are named: these are the cycles that fit none of them. */
};

/* Whether one runtime can have run `cycle` next. An overlap that rounding explains is taken out of it.
 * Here and below, the cycle must have a slice, and times. */
bool vms_moz_follows(struct vms_moz_order *order, struct vms_moz_cycle *cycle);

void vms_moz_emit_unnamed(struct vms_moz_unnamed *unnamed, struct vms_moz_cycle *cycle, struct vms_sink *out);

#endif
