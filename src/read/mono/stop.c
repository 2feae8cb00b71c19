/* stop.c - classifies the binary protocol's world stops. */
#include "read/mono/stop.h"

/* Objects above this size live in the large-object space. */
#define LARGEST_SMALL_OBJECT_BYTES 8000

/* The protocol has no reasons, only requests. Where one implies a reason, it has the text log's words. */
static const struct {
    const char *text;
    uint32_t flags;
} causes[VMS_SGEN_CAUSES] = {
    [VMS_SGEN_NO_CAUSE] = {"", 0},
    [VMS_SGEN_NURSERY_FULL] = {"Nursery full", 0},
    [VMS_SGEN_MAJOR_GREW] = {"major heap grew", 0},
    [VMS_SGEN_LARGE_OBJECT] = {"LOS overflow", VMS_FOR_LARGE_OBJECT},
    [VMS_SGEN_ASKED] = {"user request", VMS_EXPLICIT},
    [VMS_SGEN_NO_ROOM] = {"allocation failure", VMS_LAST_RESORT},
    [VMS_SGEN_CONCURRENT_START] = {"Concurrent start", 0},
    [VMS_SGEN_UNLOAD] = {"domain unload", 0},
    [VMS_SGEN_EXIT] = {"exit", VMS_LIFECYCLE},
};

static const struct {
    const char *name;
    enum vms_phase_site site;
} phases[VMS_SGEN_STOP_PHASES] = {
    {"stop threads", VMS_IN_EVENT},    {"scan major cards", VMS_IN_EVENT},
    {"scan LOS cards", VMS_IN_EVENT},  {"drain gray stack", VMS_IN_EVENT},
    {"restart threads", VMS_IN_EVENT}, {"parallel workers", VMS_IN_BACKGROUND},
};

static void open_stream(struct vms_sgen_stops *stops, struct vms_sink *out) {
    vms_sgen_open(&stops->heap, VMS_ABSENT, VMS_LACKS_SIZES, out);
    for (size_t i = 0; i < VMS_SGEN_CAUSES; i++)
        stops->causes[i] = vms_sink_name(out, vms_span_of(causes[i].text));
    for (size_t i = 0; i < VMS_SGEN_STOP_PHASES; i++)
        stops->phases[i] =
            vms_sink_phase(out, stops->heap.stream, 0, vms_span_of(phases[i].name), phases[i].site);
}

static enum vms_sgen_work work_of(const struct vms_sgen_stop *stop) {
    bool minor = stop->begun[VMS_SGEN_MINOR], major = stop->begun[VMS_SGEN_MAJOR];
    if (stop->finishes)
        return major ? VMS_SGEN_FINISH_AND_FULL : VMS_SGEN_FINISH;
    if (stop->starts)
        return minor ? VMS_SGEN_START : VMS_SGEN_BARE_START;
    if (stop->updates)
        return VMS_SGEN_UPDATE;
    if (major)
        return minor ? VMS_SGEN_OVERFLOW : VMS_SGEN_FULL;
    return minor ? VMS_SGEN_NURSERY : VMS_SGEN_OTHER;
}

static bool is_unload(const struct vms_sgen_past *past) {
    return past->work == VMS_SGEN_OTHER && past->cause == VMS_SGEN_UNLOAD;
}

static enum vms_sgen_cause cause_of(const struct vms_sgen_stop *stop, const struct vms_sgen_past *last) {
    const struct vms_sgen_request *request = &stop->request;
    if (stop->unloads_domain)
        return VMS_SGEN_UNLOAD;
    if (!request->made)
        return VMS_SGEN_NO_CAUSE;
    if (request->forced && request->bytes == 0) {
        /* The runtime forces collections too, and only their neighbours tell them from GC.Collect(). */
        if (last->work == VMS_SGEN_OVERFLOW)
            return VMS_SGEN_NO_ROOM;
        return is_unload(last) ? VMS_SGEN_UNLOAD : VMS_SGEN_ASKED;
    }
    if (stop->finishes && !stop->begun[VMS_SGEN_MAJOR])
        return VMS_SGEN_NO_CAUSE; /* Any request finishes a cycle whose marking is done. */
    if (!request->major)
        return VMS_SGEN_NURSERY_FULL;
    return request->bytes > LARGEST_SMALL_OBJECT_BYTES ? VMS_SGEN_LARGE_OBJECT : VMS_SGEN_MAJOR_GREW;
}

static void set_cause(const struct vms_sgen_stops *stops, struct vms_record *record,
                      enum vms_sgen_cause cause) {
    record->event.cause = stops->causes[cause];
    record->event.flags = causes[cause].flags;
}

static void blame(struct vms_sgen_stops *stops, struct vms_sgen_past *past, enum vms_sgen_cause cause) {
    vms_sgen_blame(&stops->heap, &past->events, stops->causes[cause], causes[cause].flags);
    past->cause = cause;
}

/* An unload is announced by a forced major and a forced minor; the one at exit by the major alone. */
static void blame_unload(struct vms_sgen_stops *stops) {
    if (stops->past[0].cause != VMS_SGEN_ASKED)
        return;
    blame(stops, &stops->past[0], VMS_SGEN_UNLOAD);
    if (stops->past[0].work == VMS_SGEN_NURSERY && stops->past[1].cause == VMS_SGEN_ASKED)
        blame(stops, &stops->past[1], VMS_SGEN_UNLOAD);
}

static int64_t time_between(int64_t from_ns, int64_t to_ns) {
    return vms_known(from_ns) && vms_known(to_ns) ? to_ns - from_ns : VMS_ABSENT;
}

static size_t take_samples(const struct vms_sgen_stops *stops, const struct vms_sgen_stop *stop,
                           struct vms_sample *samples) {
    const int64_t times[VMS_SGEN_STOP_PHASES] = {
        time_between(stop->stopping_ns, stop->stopped_ns),
        stop->part_ns[VMS_SGEN_MAJOR_CARDS],
        stop->part_ns[VMS_SGEN_LARGE_CARDS],
        stop->part_ns[VMS_SGEN_GRAY_STACK],
        time_between(stop->restarting_ns, stop->restarted_ns),
        stop->workers_ns,
    };
    size_t count = 0;
    for (size_t i = 0; i < VMS_SGEN_STOP_PHASES; i++)
        if (times[i] > 0)
            samples[count++] = (struct vms_sample){.phase = stops->phases[i], .ns = times[i]};
    return count;
}

/* Emits the collections that ended in the stop, less the one that its pause stands for. */
static void emit_collections(struct vms_sgen_stops *stops, const struct vms_sgen_stop *stop,
                             struct vms_sgen_past *now, struct vms_record *record, struct vms_sink *out) {
    struct vms_sgen_events *events = &now->events;
    bool paused = vms_known(record->event.duration_ns);
    int minors = stop->ended[VMS_SGEN_MINOR] - (paused && now->work == VMS_SGEN_NURSERY);
    int majors = stop->ended[VMS_SGEN_MAJOR] -
                 (paused && (now->work == VMS_SGEN_FULL || now->work == VMS_SGEN_OVERFLOW));
    /* A major that ends here without having begun here was concurrent, if the stop was seen whole. */
    if (majors > 0 && (stop->finishes || stop->ended[VMS_SGEN_MAJOR] > stop->begun[VMS_SGEN_MAJOR])) {
        vms_record_set(record, VMS_BACKGROUND_NS, stop->marking_ns);
        bool concurrent = stop->finishes || stops->heap.cycle.number || majors > 1;
        if (concurrent) {
            events->cycle = vms_sgen_emit_cycle(&stops->heap, VMS_ABSENT, record, out);
            majors--;
        }
        vms_record_set(record, VMS_BACKGROUND_NS, VMS_ABSENT);
    }
    for (; majors > 0; majors--)
        events->full = vms_sgen_emit_inner(&stops->heap, VMS_FULL, record, out);
    if (minors > 0)
        set_cause(stops, record, stop->starts ? VMS_SGEN_CONCURRENT_START : now->cause);
    for (; minors > 0; minors--)
        events->minor = vms_sgen_emit_inner(&stops->heap, VMS_YOUNG, record, out);
}

void vms_sgen_add_stop(struct vms_sgen_stops *stops, const struct vms_sgen_stop *stop, struct vms_sink *out) {
    if (!stops->heap.stream)
        open_stream(stops, out);
    if (stop->unloads_domain)
        blame_unload(stops);
    struct vms_sgen_past now = {.work = work_of(stop), .cause = cause_of(stop, &stops->past[0])};

    struct vms_record record;
    struct vms_sample samples[VMS_SGEN_STOP_PHASES];
    vms_record_init(&record, VMS_PAUSE, VMS_OTHER, stop->place, (struct vms_stamp){0});
    record.event.start_ns = vms_or(stop->stopping_ns, stop->restarted_ns);
    record.event.duration_ns = time_between(stop->stopping_ns, stop->restarted_ns);
    set_cause(stops, &record, now.cause);
    if (vms_known(record.event.duration_ns)) {
        if (now.work == VMS_SGEN_OVERFLOW)
            record.event.flags |= VMS_EVACUATION_FAILED;
        vms_record_set(&record, VMS_PINNED, stop->pinned_bytes);
        vms_record_set(&record, VMS_TIME_TO_STOP_NS, time_between(stop->stopping_ns, stop->stopped_ns));
        if (vms_sink_wants_phases(out, record.event.duration_ns)) {
            record.samples = samples;
            record.sample_count = take_samples(stops, stop, samples);
        }
        now.events.pause = vms_sgen_emit_pause(&stops->heap, now.work, &record, out);
    }
    emit_collections(stops, stop, &now, &record, out);
    stops->past[1] = stops->past[0];
    stops->past[0] = now;
}

void vms_sgen_end_stops(struct vms_sgen_stops *stops) {
    /* Any other unload is followed by a major. */
    if (is_unload(&stops->past[0]) && stops->past[1].work != VMS_SGEN_NURSERY) {
        blame(stops, &stops->past[0], VMS_SGEN_EXIT);
        if (stops->past[1].cause == VMS_SGEN_UNLOAD)
            blame(stops, &stops->past[1], VMS_SGEN_EXIT);
    }
    *stops = (struct vms_sgen_stops){0};
}
