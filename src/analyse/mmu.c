#include "analyse/mmu.h"

#include <stdlib.h>

/* An arrival clock's window must be this many times its resolution. */
enum {
    RESOLUTIONS_IN_A_WINDOW = 10
};

VMS_INLINE void append(struct vms_stops *stops, int64_t start_ns, int64_t end_ns) {
    int64_t sum_ns = vms_add(vms_stops_total_ns(stops), end_ns - start_ns);
    stops->items[stops->count++] = (struct vms_stop){start_ns, end_ns, sum_ns};
}

VMS_INLINE void merge_in(struct vms_stops *stops, int64_t start_ns, int64_t end_ns) {
    while (stops->count && stops->items[stops->count - 1].end_ns >= start_ns) {
        const struct vms_stop *last = &stops->items[--stops->count];
        start_ns = vms_min(start_ns, last->start_ns);
        end_ns = vms_max(end_ns, last->end_ns);
    }
    append(stops, start_ns, end_ns);
}

bool vms_stops_add(struct vms_stops *stops, int64_t start_ns, int64_t end_ns) {
    if (!VMS_RESERVE(*stops, 1))
        return false;
    merge_in(stops, start_ns, end_ns);
    return true;
}

void vms_stops_drop_first(struct vms_stops *stops) {
    size_t count = stops->count;
    stops->count = 0;
    for (size_t i = 1; i < count; i++)
        append(stops, stops->items[i].start_ns, stops->items[i].end_ns);
}

bool vms_union_of(const struct vms_stream *stream, enum vms_type type, struct vms_stops *spans) {
    for (size_t i = 0; i < stream->events.count; i++) {
        const struct vms_event *event = &stream->events.items[i];
        if ((vms_is_pause(event) ? VMS_PAUSE : event->type) != type || !vms_known(event->start_ns))
            continue;
        if (!vms_stops_add(spans, event->start_ns, vms_end_ns(event)))
            return false;
    }
    return true;
}

/* A late line makes its pause seem to overlap the next; the earlier one really came before. */
static void move_apart(struct vms_stops *stops) {
    for (size_t i = stops->count; i > 1; i--) {
        struct vms_stop *earlier = &stops->items[i - 2];
        int64_t overlap_ns = vms_max(earlier->end_ns - stops->items[i - 1].start_ns, 0);
        earlier->start_ns -= overlap_ns;
        earlier->end_ns -= overlap_ns;
    }
}

bool vms_stops_of(const struct vms_stream *stream, struct vms_stops *stops) {
    if (stream->clock == VMS_NO_CLOCK)
        return true;
    if (!VMS_RESERVE(*stops, stream->events.count))
        return false;
    struct vms_stops found = *stops;
    VMS_EACH_EVENT (event, stream) {
        if (!vms_is_stop(event))
            continue;
        int64_t start_ns = event->start_ns, ns = event->duration_ns;
        if (vms_has(event, VMS_BEYOND_NS)) {
            start_ns = vms_stop_start_ns(stream, event);
            ns = vms_stop_ns(stream, event);
        }
        if (ns <= 0)
            continue;
        if (stream->clock == VMS_ARRIVAL_CLOCK)
            append(&found, start_ns, start_ns + ns);
        else
            merge_in(&found, start_ns, start_ns + ns);
    }
    *stops = found;
    if (stream->clock == VMS_ARRIVAL_CLOCK)
        move_apart(stops);
    return true;
}

/* Some worst window ends where a stop ends: any other can slide to one without losing stopped time. */
struct vms_mmu vms_mmu_of(const struct vms_stops *stops, int64_t window_ns) {
    struct vms_mmu mmu = {.window_ns = window_ns, .utilization = 1, .worst_start_ns = VMS_ABSENT};
    const struct vms_stop *first = stops->items;
    int64_t worst_ns = 0;
    for (size_t i = 0; i < stops->count && worst_ns < window_ns; i++) {
        const struct vms_stop *last = &stops->items[i];
        int64_t from_ns = last->end_ns - window_ns;
        while (first->end_ns <= from_ns) /* It ends by `last`, since the window is longer than 0. */
            first++;
        int64_t start_ns = vms_max(from_ns, first->start_ns);
        int64_t stopped_ns = first->end_ns - start_ns + (last->sum_ns - first->sum_ns);
        if (stopped_ns > worst_ns) {
            worst_ns = stopped_ns;
            mmu.worst_start_ns = start_ns;
        }
    }
    mmu.utilization = (double)(window_ns - worst_ns) / (double)window_ns;
    return mmu;
}

/* A log of safepoints shows every stop, though it may list no pauses. */
static bool hides_pauses(const struct vms_stream *stream) {
    for (size_t i = 0; stream->gaps & VMS_LACKS_PAUSES && i < stream->events.count; i++)
        if (stream->events.items[i].type == VMS_SAFEPOINT)
            return false;
    return stream->gaps & VMS_LACKS_PAUSES;
}

bool vms_mmu_is_meaningful(const struct vms_stream *stream, int64_t span_ns, int64_t window_ns) {
    unsigned fatal = VMS_LACKS_CLOCK | VMS_LACKS_SINGLE_PAUSES | VMS_SPOILS_SHARES;
    return !(stream->gaps & fatal) && !hides_pauses(stream) && window_ns <= span_ns &&
           (stream->clock != VMS_ARRIVAL_CLOCK ||
            window_ns / RESOLUTIONS_IN_A_WINDOW >= stream->clock_resolution_ns);
}

bool vms_find_mmu(const struct vms_stream *stream, int64_t span_ns, int64_t window_ns, double *utilization) {
    if (!vms_mmu_is_meaningful(stream, span_ns, window_ns))
        return true;
    struct vms_stops stops = {0};
    bool found = vms_stops_of(stream, &stops);
    if (found)
        *utilization = vms_mmu_of(&stops, window_ns).utilization;
    free(stops.items);
    return found;
}
