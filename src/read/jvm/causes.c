#include "read/jvm/causes.h"

#define CAUSE(text, flags)                                                                                   \
    { {text, sizeof(text) - 1}, flags }

static const struct {
    struct vms_span text;
    unsigned flags;
} causes[] = {
    CAUSE("System.gc()", VMS_EXPLICIT),
    CAUSE("System", VMS_EXPLICIT), /* Before JDK 7u40. */
    CAUSE("Diagnostic Command", VMS_DIAGNOSTIC),
    CAUSE("Heap Dump Initiated GC", VMS_DIAGNOSTIC),
    CAUSE("Heap Inspection Initiated GC", VMS_DIAGNOSTIC),
    CAUSE("JvmtiEnv ForceGarbageCollection", VMS_DIAGNOSTIC),
    CAUSE("G1 Humongous Allocation", VMS_FOR_LARGE_OBJECT),
    CAUSE("Humongous Allocation Failure", VMS_FOR_LARGE_OBJECT),
    CAUSE("Metadata GC Threshold", VMS_FOR_METASPACE),
    CAUSE("Permanent Generation Full", VMS_FOR_METASPACE),
    CAUSE("Metadata GC Clear Soft References", VMS_FOR_METASPACE | VMS_LAST_RESORT),
    CAUSE("Last ditch collection", VMS_FOR_METASPACE | VMS_LAST_RESORT), /* Its name in JDK 8. */
    CAUSE("G1 Periodic Collection", VMS_IDLE),
    CAUSE("Proactive", VMS_IDLE),
    CAUSE("Timer", VMS_IDLE),
};

void vms_jvm_set_cause(struct vms_sink *out, struct vms_event *event, struct vms_span cause) {
    event->cause = vms_sink_name(out, cause);
    for (size_t i = 0; i < VMS_COUNT(causes); i++) {
        if (vms_span_equal(cause, causes[i].text))
            event->flags |= causes[i].flags;
    }
}
