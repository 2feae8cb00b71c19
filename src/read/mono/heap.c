/* heap.c - SGen's pauses and collections as events. */
#include "read/mono/heap.h"

#include "read/processes.h"

static const struct shape {
    const char *title;
    enum vms_type type;
    enum vms_kind kind;
    enum vms_role role;
    uint32_t flags;
} shapes[VMS_SGEN_WORK_COUNT] = {
    [VMS_SGEN_NURSERY] = {"nursery", VMS_PAUSE_AND_COLLECTION, VMS_YOUNG, VMS_WHOLE, 0},
    [VMS_SGEN_START] = {"start", VMS_PAUSE, VMS_MAJOR, VMS_START, VMS_ALSO_YOUNG},
    [VMS_SGEN_BARE_START] = {"start", VMS_PAUSE, VMS_MAJOR, VMS_START, 0},
    [VMS_SGEN_UPDATE] = {"update", VMS_PAUSE, VMS_MAJOR, VMS_UPDATE, VMS_ALSO_YOUNG},
    [VMS_SGEN_FINISH] = {"finish", VMS_PAUSE, VMS_MAJOR, VMS_FINISH, VMS_ALSO_YOUNG},
    [VMS_SGEN_FINISH_AND_FULL] = {"finish+full", VMS_PAUSE, VMS_MAJOR, VMS_FINISH, VMS_ALSO_YOUNG},
    [VMS_SGEN_FULL] = {"full", VMS_PAUSE_AND_COLLECTION, VMS_FULL, VMS_WHOLE, 0},
    [VMS_SGEN_OVERFLOW] = {"overflow", VMS_PAUSE_AND_COLLECTION, VMS_FULL, VMS_WHOLE, 0},
    [VMS_SGEN_OTHER] = {"other", VMS_PAUSE, VMS_OTHER, VMS_WHOLE, 0},
};

/* The facts that describe a pause rather than a collection. */
static const uint64_t pause_facts = VMS_FACT_BIT(VMS_TIME_TO_STOP_NS) | VMS_FACT_BIT(VMS_PINNED);

void vms_sgen_open(struct vms_sgen_heap *heap, int64_t pid, unsigned gaps, struct vms_sink *out) {
    *heap = (struct vms_sgen_heap){.stream = vms_process_stream(out, pid)};
    for (size_t work = 0; work < VMS_SGEN_WORK_COUNT; work++)
        heap->titles[work] = vms_sink_name(out, vms_span_of(shapes[work].title));
    heap->cycle_title = vms_sink_name(out, vms_span_of("concurrent major"));
    if (heap->stream) {
        heap->stream->collector = "SGen";
        heap->stream->gaps |= gaps;
    }
}

void vms_sgen_begin_cycle(struct vms_sgen_heap *heap, int64_t start_ns) {
    heap->cycle = (struct vms_sgen_cycle){.number = ++heap->cycles, .start_ns = start_ns};
    if (heap->stream)
        heap->stream->collector = "concurrent SGen";
}

/* A log may begin in mid-cycle, and then the start is not known. */
static uint32_t current_cycle(struct vms_sgen_heap *heap) {
    if (!heap->cycle.number)
        vms_sgen_begin_cycle(heap, VMS_ABSENT);
    return heap->cycle.number;
}

vms_serial vms_sgen_emit_pause(struct vms_sgen_heap *heap, enum vms_sgen_work work, struct vms_record *record,
                               struct vms_sink *out) {
    const struct shape *shape = &shapes[work];
    const struct vms_event given = record->event;
    struct vms_event *event = &record->event;
    event->type = shape->type;
    event->kind = shape->kind;
    event->role = shape->role;
    event->title = heap->titles[work];
    event->flags |= shape->flags;
    if (shape->role == VMS_START) {
        vms_sgen_begin_cycle(heap, given.start_ns);
        heap->cycle.cause = given.cause;
        heap->cycle.flags = given.flags;
    }
    if (shape->role != VMS_WHOLE) {
        event->cycle = current_cycle(heap);
        event->known &= pause_facts;
    } else if (work != VMS_SGEN_OTHER) {
        heap->cycle.number = 0; /* Only a lost finish leaves a cycle open here. */
    }
    if (shape->role == VMS_FINISH && !given.cause) {
        event->cause = heap->cycle.cause;
        event->flags |= heap->cycle.flags;
    }
    vms_serial serial = vms_sink_emit(out, heap->stream, record);
    record->event = given;
    return serial;
}

/* Emits `event`, a changed copy of the record's own, as a collection. */
static vms_serial emit_collection(struct vms_sgen_heap *heap, struct vms_event event,
                                  struct vms_record *record, struct vms_sink *out) {
    const struct vms_event given = record->event;
    const size_t sample_count = record->sample_count;
    event.type = VMS_COLLECTION;
    event.known &= ~pause_facts;
    record->event = event;
    record->sample_count = 0;
    vms_serial serial = vms_sink_emit(out, heap->stream, record);
    record->event = given;
    record->sample_count = sample_count;
    return serial;
}

vms_serial vms_sgen_emit_inner(struct vms_sgen_heap *heap, enum vms_kind kind, struct vms_record *record,
                               struct vms_sink *out) {
    struct vms_event event = record->event;
    event.kind = kind;
    event.title = heap->titles[kind == VMS_YOUNG ? VMS_SGEN_NURSERY : VMS_SGEN_FULL];
    return emit_collection(heap, event, record, out);
}

vms_serial vms_sgen_emit_cycle(struct vms_sgen_heap *heap, int64_t length_ns, struct vms_record *record,
                               struct vms_sink *out) {
    struct vms_event event = record->event;
    int64_t end_ns = vms_end_ns(&event);
    event.kind = VMS_MAJOR;
    event.title = heap->cycle_title;
    event.cycle = current_cycle(heap);
    event.cause = heap->cycle.cause;
    event.flags = heap->cycle.flags;
    event.start_ns = end_ns;
    if (vms_known(end_ns) && vms_known(heap->cycle.start_ns) && vms_known(event.duration_ns)) {
        event.start_ns = heap->cycle.start_ns;
        length_ns = end_ns - event.start_ns;
    }
    event.duration_ns = length_ns;
    heap->cycle.number = 0;
    return emit_collection(heap, event, record, out);
}

void vms_sgen_blame(const struct vms_sgen_heap *heap, const struct vms_sgen_events *events, vms_name cause,
                    unsigned flags) {
    const vms_serial serials[] = {events->pause, events->minor, events->cycle, events->full};
    for (size_t i = 0; i < VMS_COUNT(serials); i++) {
        struct vms_event *event = vms_sink_event(heap->stream, serials[i]);
        if (!event)
            continue;
        event->flags = (event->flags & ~VMS_EXPLICIT) | flags;
        /* A concurrent major keeps the cause that began it. */
        if (cause && serials[i] != events->cycle)
            event->cause = cause;
    }
}
