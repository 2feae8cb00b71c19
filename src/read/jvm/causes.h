/* causes.h - what HotSpot's reasons for collecting mean. They are the same in every collector and version. */
#ifndef VMS_READ_JVM_CAUSES_H
#define VMS_READ_JVM_CAUSES_H

#include "read/sink.h"

/* Gives the event its cause, and the flags that this implies. An unknown cause implies none. */
void vms_jvm_set_cause(struct vms_sink *out, struct vms_event *event, struct vms_span cause);

/* Whether the collection ran because the heap was full, as opposed to being asked for. */
static inline bool vms_jvm_is_for_allocation(const struct vms_event *event) {
    return !(event->flags & (VMS_EXPLICIT | VMS_DIAGNOSTIC | VMS_FOR_METASPACE | VMS_IDLE));
}

#endif
