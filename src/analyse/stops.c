#include "analyse/stops.h"

#include <math.h>
#include <stdlib.h>

VMS_INLINE void count(struct vms_lost_time *lost, const struct vms_stream *stream,
                      const struct vms_event *event) {
    int64_t ns = vms_wait_ns(stream, event);
    lost->count++;
    lost->total_ns = vms_add(lost->total_ns, ns);
    if (lost->longest_count == VMS_LONGEST_KEPT &&
        ns <= vms_wait_ns(stream, lost->longest[VMS_LONGEST_KEPT - 1]))
        return;
    lost->max_ns = vms_max(lost->max_ns, ns);
    size_t at = lost->longest_count < VMS_LONGEST_KEPT ? lost->longest_count++ : VMS_LONGEST_KEPT - 1;
    for (; at > 0 && vms_wait_ns(stream, lost->longest[at - 1]) < ns; at--)
        lost->longest[at] = lost->longest[at - 1];
    lost->longest[at] = event;
}

static double share_of(const struct vms_stats *stats, int64_t ns) {
    if (!vms_known(ns) || stats->span_ns <= 0 || stats->stream->gaps & VMS_SPOILS_SHARES)
        return NAN;
    return fmin((double)ns / (double)stats->span_ns, 1);
}

static void count_stops(struct vms_stats *stats) {
    const struct vms_stream *stream = stats->stream;
    struct vms_lost_time *stops = &stats->stops;
    if (!stats->has_more_stops) {
        *stops = (struct vms_lost_time){.count = stats->pause.count,
                                        .max_ns = stats->pause.max_ns,
                                        .total_ns = stats->pause.total_ns,
                                        .share = stats->pause_share,
                                        .longest_count = stats->longest_count};
        memcpy(stops->longest, stats->longest, sizeof stops->longest);
        return;
    }
    *stops = (struct vms_lost_time){.max_ns = VMS_ABSENT};
    for (size_t i = 0; i < stream->events.count; i++)
        if (vms_is_stop(&stream->events.items[i]))
            count(stops, stream, &stream->events.items[i]);
    /* A lone stop may be all that the log covers, and its share of that says nothing. */
    stops->share = stops->count > 1 || stats->collections > 1 ? share_of(stats, stops->total_ns) : NAN;
}

static bool count_stalls(struct vms_stats *stats) {
    const struct vms_stream *stream = stats->stream;
    struct vms_lost_time *stalls = &stats->stalls;
    *stalls = (struct vms_lost_time){.max_ns = VMS_ABSENT, .share = share_of(stats, 0)};
    if (!stats->rows[VMS_ROW_STALLS].count)
        return true;
    for (const struct vms_event *event = stream->events.items;
         event < stream->events.items + stream->events.count; event++)
        if (event->type == VMS_STALL && vms_known(event->duration_ns))
            count(stalls, stream, event);
    if (stream->clock == VMS_NO_CLOCK) {
        stalls->total_ns = stalls->count > 1 ? VMS_ABSENT : stalls->total_ns;
        return true;
    }
    struct vms_stops spans = {0};
    bool found = vms_union_of(stream, VMS_STALL, &spans);
    stalls->total_ns = vms_stops_total_ns(&spans);
    free(spans.items);
    stalls->share =
        stalls->total_ns < stats->span_ns || stalls->count > 1 ? share_of(stats, stalls->total_ns) : NAN;
    return found;
}

bool vms_count_lost_time(struct vms_stats *stats) {
    count_stops(stats);
    return count_stalls(stats);
}
