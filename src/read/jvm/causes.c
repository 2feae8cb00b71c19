/* causes.c - what HotSpot's reasons for collecting mean. They are the same in every collector and version. */
#include "read/jvm/process.h"

static const struct {
    struct vms_span text;
    unsigned flags;
} causes[] = {
    {VMS_SPAN("System.gc()"), VMS_EXPLICIT},
    {VMS_SPAN("System"), VMS_EXPLICIT}, /* Before JDK 7u40. */
    {VMS_SPAN("Diagnostic Command"), VMS_DIAGNOSTIC},
    {VMS_SPAN("Heap Dump Initiated GC"), VMS_DIAGNOSTIC},
    {VMS_SPAN("Heap Inspection Initiated GC"), VMS_DIAGNOSTIC},
    {VMS_SPAN("JvmtiEnv ForceGarbageCollection"), VMS_DIAGNOSTIC},
    {VMS_SPAN("G1 Humongous Allocation"), VMS_FOR_LARGE_OBJECT},
    {VMS_SPAN("Humongous Allocation Failure"), VMS_FOR_LARGE_OBJECT},
    {VMS_SPAN("Metadata GC Threshold"), VMS_FOR_METASPACE},
    {VMS_SPAN("Permanent Generation Full"), VMS_FOR_METASPACE},
    {VMS_SPAN("Metadata GC Clear Soft References"), VMS_FOR_METASPACE | VMS_LAST_RESORT},
    {VMS_SPAN("Last ditch collection"), VMS_FOR_METASPACE | VMS_LAST_RESORT}, /* Its name in JDK 8. */
    {VMS_SPAN("CodeCache GC Threshold"), VMS_FOR_CODE_CACHE},
    {VMS_SPAN("CodeCache GC Aggressive"), VMS_FOR_CODE_CACHE},
    {VMS_SPAN("GCLocker Initiated GC"), VMS_BEHIND_LOCKER},
    {VMS_SPAN("G1 Periodic Collection"), VMS_IDLE},
    {VMS_SPAN("Proactive"), VMS_IDLE},
    {VMS_SPAN("Timer"), VMS_IDLE},
};

void vms_jvm_set_cause(struct vms_sink *out, struct vms_event *event, struct vms_span cause) {
    event->cause = vms_sink_name(out, cause);
    for (size_t i = 0; i < VMS_COUNT(causes); i++) {
        if (vms_span_equal(cause, causes[i].text))
            event->flags |= causes[i].flags;
    }
}

static const struct vms_jvm_pause_name *add_name(struct vms_jvm *jvm, struct vms_span text) {
    struct vms_jvm_pause_names *names = &jvm->pause_names;
    struct vms_jvm_pause_name *name = &names->items[names->added++ % VMS_COUNT(names->items)];
    name->len = text.len <= sizeof name->text ? text.len : SIZE_MAX;
    if (name->len == text.len)
        vms_copy_span(name->text, text);
    struct vms_event event = {0};
    struct vms_span cause;
    if (vms_jvm_cut_note(&text, &cause))
        vms_jvm_set_cause(jvm->out, &event, cause);
    name->title = vms_sink_name(jvm->out, text);
    name->cause = event.cause;
    name->flags = event.flags;
    return name;
}

static const struct vms_jvm_pause_name *name_of(struct vms_jvm *jvm, struct vms_span text) {
    const struct vms_jvm_pause_name *names = jvm->pause_names.items;
    for (size_t i = 0; i < VMS_COUNT(jvm->pause_names.items); i++)
        if (vms_span_equal(text, (struct vms_span){names[i].text, names[i].len}))
            return &names[i];
    return add_name(jvm, text);
}

void vms_jvm_name_pause(struct vms_jvm *jvm, struct vms_span text, struct vms_record *record) {
    const struct vms_jvm_pause_name *name = name_of(jvm, text);
    record->event.title = name->title;
    record->event.cause = name->cause ? name->cause : record->event.cause;
    record->event.flags |= name->flags;
}
