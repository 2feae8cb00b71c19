/* collector.c - tells which collector wrote a log. */
#include "read/jvm/process.h"

static const struct vms_jvm_collector *const collectors[] = {
    &vms_jvm_g1, &vms_jvm_zgc, &vms_jvm_shenandoah, &vms_jvm_cms, &vms_jvm_parallel, &vms_jvm_serial,
};

const struct vms_jvm_collector *vms_jvm_collector_of_banner(struct vms_span banner) {
    if (!vms_take(&banner, "Using "))
        return NULL;
    for (size_t i = 0; i < VMS_COUNT(collectors); i++) {
        if (vms_span_is(banner, collectors[i]->banner))
            return collectors[i];
    }
    return NULL;
}

const struct vms_jvm_collector *vms_jvm_collector_of_flags(struct vms_span command_line) {
    for (size_t i = 0; i < VMS_COUNT(collectors); i++) {
        if (vms_find(command_line, collectors[i]->flag))
            return collectors[i];
    }
    return NULL;
}

static void adopt(struct vms_jvm *jvm, const struct vms_jvm_collector *collector) {
    if (collector == jvm->collector)
        return;
    jvm->collector = collector;
    memset(&jvm->memory, 0, sizeof jvm->memory);
    if (jvm->stream)
        jvm->stream->collector = collector->name;
    vms_bound_release(jvm->stream, collector->oldest_release, collector->newest_release);
}

void vms_jvm_name_collector(struct vms_jvm *jvm, const struct vms_jvm_collector *collector) {
    adopt(jvm, collector);
    jvm->collector_named = true;
}

void vms_jvm_infer_collector(struct vms_jvm *jvm, struct vms_span text) {
    if (!vms_jvm_collector_is_in_doubt(jvm))
        return;
    for (size_t i = 0; i < VMS_COUNT(collectors); i++) {
        if (collectors[i]->claims(text)) {
            adopt(jvm, collectors[i]);
            return;
        }
    }
}
