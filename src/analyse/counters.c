#include "analyse/counters.h"

const int64_t vms_bucket_bounds_ns[VMS_BUCKET_COUNT] = {
    25 * VMS_US, 50 * VMS_US,   100 * VMS_US,   250 * VMS_US,    500 * VMS_US,    VMS_MS,       2500 * VMS_US,
    5 * VMS_MS,  10 * VMS_MS,   25 * VMS_MS,    50 * VMS_MS,     100 * VMS_MS,    250 * VMS_MS, 500 * VMS_MS,
    VMS_SECOND,  2500 * VMS_MS, 5 * VMS_SECOND, 10 * VMS_SECOND, 30 * VMS_SECOND,
};

const char *vms_activity_word(enum vms_activity activity) {
    static const char *const words[VMS_ACTIVITY_COUNT] = {"concurrent", "steps",  "assists",   "chores",
                                                          "stalls",     "bridge", "safepoints"};
    return words[activity];
}

struct vms_counters vms_counters_start(void) {
    struct vms_counters counters = {.first_ns = INT64_MAX, .last_ns = VMS_ABSENT, .flow = vms_flow_start()};
    for (size_t i = 0; i < VMS_ACTIVITY_COUNT; i++)
        counters.activity_ns[i] = VMS_ABSENT;
    for (size_t i = 0; i < VMS_FIGURE_COUNT; i++)
        counters.figures[i] = VMS_ABSENT;
    return counters;
}

static void raise_by(int64_t *total, int64_t amount) {
    *total = vms_add(*total, amount);
}

static void add_pause(struct vms_counters *counters, const struct vms_stream *stream,
                      const struct vms_event *event) {
    struct vms_kind_counters *kind = &counters->kinds[event->kind];
    int64_t count = vms_or(vms_fact(stream, event, VMS_SUMMED), 1);
    int64_t longest_ns = count > 1 ? vms_fact(stream, event, VMS_SUMMED_MAX_NS) : event->duration_ns;
    size_t bucket = 0;
    while (bucket < VMS_BUCKET_COUNT && vms_or(longest_ns, event->duration_ns) > vms_bucket_bounds_ns[bucket])
        bucket++;
    raise_by(&kind->buckets[bucket], count);
    raise_by(&kind->pauses, count);
    raise_by(&kind->pause_ns, event->duration_ns);
    counters->figures[VMS_FIGURE_LONGEST_NS] = vms_max(counters->figures[VMS_FIGURE_LONGEST_NS], longest_ns);
}

static void add_activities(int64_t *activity_ns, const struct vms_stream *stream,
                           const struct vms_event *event) {
    static const struct {
        enum vms_type type;
        enum vms_activity activity;
    } by_type[] = {{VMS_CONCURRENT, VMS_ACTIVITY_CONCURRENT},
                   {VMS_CHORE, VMS_ACTIVITY_CHORES},
                   {VMS_STALL, VMS_ACTIVITY_STALLS},
                   {VMS_BRIDGE, VMS_ACTIVITY_BRIDGE},
                   {VMS_SAFEPOINT, VMS_ACTIVITY_SAFEPOINTS}};
    for (size_t i = 0; i < VMS_COUNT(by_type); i++)
        if (event->type == by_type[i].type)
            raise_by(&activity_ns[by_type[i].activity], event->duration_ns);
    raise_by(&activity_ns[VMS_ACTIVITY_STEPS], vms_fact(stream, event, VMS_STEPS_NS));
    raise_by(&activity_ns[VMS_ACTIVITY_ASSISTS], vms_fact(stream, event, VMS_ASSIST_NS));
}

static void add_sizes(struct vms_counters *counters, const struct vms_stream *stream,
                      const struct vms_event *event) {
    int64_t *figures = counters->figures;
    vms_flow_step(&counters->flow, stream, event);
    raise_by(&figures[VMS_FIGURE_ALLOCATED], counters->flow.allocated_bytes);
    raise_by(&figures[VMS_FIGURE_RECLAIMED], counters->flow.reclaimed_bytes);
    raise_by(&figures[VMS_FIGURE_PROMOTED], counters->flow.promoted_bytes);
    figures[VMS_FIGURE_HEAP] = vms_or(vms_fact(stream, event, VMS_HEAP_AFTER), figures[VMS_FIGURE_HEAP]);
    figures[VMS_FIGURE_COMMITTED] =
        vms_or(vms_fact(stream, event, VMS_COMMITTED_AFTER), figures[VMS_FIGURE_COMMITTED]);
    if (!(event->flags & VMS_LIFECYCLE))
        figures[VMS_FIGURE_LIVE] = vms_or(vms_fact(stream, event, VMS_LIVE), figures[VMS_FIGURE_LIVE]);
}

void vms_counters_add(struct vms_counters *counters, const struct vms_stream *stream,
                      const struct vms_event *event) {
    if (vms_is_collection(event))
        raise_by(&counters->kinds[event->kind].collections, vms_or(vms_fact(stream, event, VMS_SUMMED), 1));
    if (vms_is_pause(event))
        add_pause(counters, stream, event);
    add_activities(counters->activity_ns, stream, event);
    add_sizes(counters, stream, event);
    raise_by(&counters->figures[VMS_FIGURE_GC_CPU_NS], vms_fact(stream, event, VMS_GC_CPU_NS));
    if (event->type == VMS_NOTICE && event->flags & VMS_OUT_OF_MEMORY)
        raise_by(&counters->figures[VMS_FIGURE_OUT_OF_MEMORY], 1);
    if (vms_known(event->start_ns)) {
        counters->first_ns =
            vms_min(counters->first_ns, vms_min(event->start_ns, vms_or(stream->covered_from_ns, INT64_MAX)));
        counters->last_ns = vms_max(counters->last_ns, vms_max(vms_end_ns(event), stream->covered_until_ns));
        counters->figures[VMS_FIGURE_COVERED_NS] = counters->last_ns - counters->first_ns;
    }
    /* Pauses of several heaps can overlap, so the time between them is nobody's. */
    if (stream->gaps & VMS_LACKS_IDENTITY)
        counters->figures[VMS_FIGURE_COVERED_NS] = VMS_ABSENT;
}

struct vms_counters vms_counters_of(const struct vms_stream *stream) {
    struct vms_counters counters = vms_counters_start();
    for (size_t i = 0; i < stream->events.count; i++)
        vms_counters_add(&counters, stream, &stream->events.items[i]);
    return counters;
}
