/* counters.h - running totals of one stream, in fixed memory, for monitoring systems.
 *
 * Events are added one at a time and need not be kept, so the totals go on rising while a followed log's old
 * events are forgotten. Every stream has the same buckets, so that histograms add up across a fleet.
 */
#ifndef VMS_ANALYSE_COUNTERS_H
#define VMS_ANALYSE_COUNTERS_H

#include "analyse/flow.h"
#include "analyse/stats.h"

enum {
    VMS_BUCKET_COUNT = 19
};

/* Rising. A bucket holds the pauses that are at most this long, and longer than the one before. */
extern const int64_t vms_bucket_bounds_ns[VMS_BUCKET_COUNT];

struct vms_kind_counters {
    int64_t collections, pauses, pause_ns;
    /* The last is for what is longer than every bound. Pauses that are known only as a sum go where the
     * longest of them could be. */
    int64_t buckets[VMS_BUCKET_COUNT + 1];
};

/* The rows of time that is kept apart from pauses. */
enum {
    VMS_ACTIVITY_COUNT = 7
};
extern const enum vms_row vms_activities[VMS_ACTIVITY_COUNT];

/* Each is absent until an event gives it. */
enum vms_figure {
    VMS_FIGURE_COVERED_NS, /* The time that the log covers. */
    VMS_FIGURE_GC_CPU_NS,
    VMS_FIGURE_ALLOCATED,
    VMS_FIGURE_RECLAIMED,
    VMS_FIGURE_PROMOTED,
    VMS_FIGURE_OUT_OF_MEMORY,
    VMS_FIGURE_LONGEST_NS,
    /* These are the latest values. */
    VMS_FIGURE_HEAP,
    VMS_FIGURE_COMMITTED,
    VMS_FIGURE_LIVE, /* Start-up and exit are left out. */
    VMS_FIGURE_COUNT,
};

struct vms_counters {
    struct vms_kind_counters kinds[VMS_KIND_COUNT];
    int64_t activity_ns[VMS_ACTIVITY_COUNT]; /* Absent until there is some. */
    int64_t figures[VMS_FIGURE_COUNT];

    int64_t first_ns, last_ns;
    struct vms_flow flow;
};

struct vms_counters vms_counters_start(void);

/* Call it once for each event of the stream, in turn. */
void vms_counters_add(struct vms_counters *counters, const struct vms_stream *stream,
                      const struct vms_event *event);

/* Over all the events that the stream holds. */
struct vms_counters vms_counters_of(const struct vms_stream *stream);

#endif
