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

static struct vms_jvm_pause_name read_name(struct vms_sink *out, struct vms_span text) {
    struct vms_event event = {0};
    struct vms_span cause;
    if (vms_jvm_cut_note(&text, &cause))
        vms_jvm_set_cause(out, &event, cause);
    return (struct vms_jvm_pause_name){vms_sink_name(out, text), event.cause, event.flags};
}

static struct vms_jvm_pause_name name_of(struct vms_jvm *jvm, struct vms_span text) {
    struct vms_jvm_pause_names *names = &jvm->pause_names;
    for (size_t i = 0; i < VMS_COUNT(names->items); i++)
        if (vms_span_equal(text, (struct vms_span){names->items[i].text, names->items[i].len}))
            return names->items[i].name;
    struct vms_jvm_pause_name name = read_name(jvm->out, text);
    if (text.len <= sizeof names->items->text) {
        size_t i = names->added++ % VMS_COUNT(names->items);
        vms_copy_span(names->items[i].text, text);
        names->items[i].len = text.len;
        names->items[i].name = name;
    }
    return name;
}

void vms_jvm_name_pause(struct vms_jvm *jvm, struct vms_span text, struct vms_record *record) {
    struct vms_jvm_pause_name name = name_of(jvm, text);
    record->event.title = name.title;
    record->event.cause = name.cause ? name.cause : record->event.cause;
    record->event.flags |= name.flags;
}
