#include "read/jvm/safepoints.h"

static int64_t nanos_after(struct vms_span text, const char *label) {
    int64_t ns;
    return vms_take_through(&text, label, NULL) && vms_take_int(&text, &ns) && vms_take(&text, " ns") &&
                   ns < VMS_SCALED_MAX
               ? ns
               : VMS_ABSENT;
}

static int64_t take_seconds(struct vms_span *text) {
    int64_t ns;
    return vms_take_time(text, VMS_SECOND, &ns) && vms_take(text, " seconds") ? ns : VMS_ABSENT;
}

bool vms_jvm_read_safepoint(struct vms_span text, struct vms_jvm_safepoint *safepoint) {
    *safepoint = (struct vms_jvm_safepoint){.total_ns = VMS_ABSENT, .reaching_ns = VMS_ABSENT};
    if (vms_take(&text, "Safepoint \"") && vms_take_through(&text, "\"", &safepoint->operation)) {
        /* The fields differ even between updates of one version. */
        safepoint->reaching_ns = nanos_after(text, "Reaching safepoint: ");
        safepoint->total_ns = nanos_after(text, "Total: ");
    } else if (vms_take(&text, "Total time for which application threads were stopped: ")) {
        safepoint->total_ns = take_seconds(&text);
        if (vms_take(&text, ", Stopping threads took: "))
            safepoint->reaching_ns = take_seconds(&text);
    }
    return vms_known(safepoint->total_ns);
}

static bool is_for_collector(struct vms_span operation) {
    static const char *const starts[] = {"G1",         "ParallelGC", "CMS_",      "CGC_",
                                         "Shenandoah", "ZMark",      "ZRelocate", "ZVerify",
                                         "ZOperation", "XMark",      "XRelocate", "XVerify"};
    for (size_t i = 0; i < VMS_COUNT(starts); i++) {
        if (vms_starts_with(operation, starts[i]))
            return true;
    }
    return vms_find(operation, "Collect");
}

void vms_jvm_take_safepoint(struct vms_jvm *jvm, const struct vms_jvm_safepoint *safepoint,
                            const struct vms_line *line) {
    vms_jvm_release_inner(jvm);
    int64_t paused_ns = jvm->unclaimed_pause_ns;
    bool unnamed = safepoint->operation.len == 0, for_collector = is_for_collector(safepoint->operation);
    jvm->unclaimed_pause_ns = VMS_ABSENT;
    if (vms_known(paused_ns) && vms_known(safepoint->reaching_ns))
        vms_sink_amend(jvm->out, jvm->stream, jvm->last_pause, VMS_TIME_TO_STOP_NS, safepoint->reaching_ns);
    if (for_collector && !jvm->last_pause && jvm->stream)
        jvm->stream->gaps |= VMS_LACKS_PAUSES;
    /* A heap dump begins with a full collection; the rest of its time is not the collector's. */
    int64_t other_ns = safepoint->total_ns - vms_or(paused_ns, 0);
    if (for_collector || (unnamed && vms_known(paused_ns)) || other_ns < 0)
        return;

    struct vms_record record;
    vms_sink_begin(jvm->out, &record, VMS_SAFEPOINT, VMS_OTHER, line);
    record.event.title = vms_sink_name(jvm->out, unnamed ? vms_span_of("Safepoint") : safepoint->operation);
    record.event.duration_ns = other_ns;
    if (vms_known(jvm->now_ns))
        record.event.start_ns = jvm->now_ns - other_ns;
    if (!vms_known(paused_ns))
        vms_record_set(&record, VMS_TIME_TO_STOP_NS, safepoint->reaching_ns);
    vms_jvm_emit(jvm, &record);
}
