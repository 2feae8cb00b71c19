/* stops.h - the time that a program lost, in stops and in stalls.
 *
 * A stop is any interval in which the whole program could not run: a pause, with whatever the log shows
 * beyond it, or a safepoint. A stall holds up one thread.
 */
#ifndef VMS_ANALYSE_STOPS_H
#define VMS_ANALYSE_STOPS_H

#include "analyse/stats.h"

/* Fills stats->stops and stats->stalls. The pauses' figures, the rows and the span must be there already.
 * False when out of memory. */
bool vms_count_lost_time(struct vms_stats *stats);

/* How long a stop or a stall lasted. */
VMS_INLINE int64_t vms_wait_ns(const struct vms_stream *stream, const struct vms_event *event) {
    return vms_is_stop(event) ? vms_stop_ns(stream, event) : event->duration_ns;
}

#endif
