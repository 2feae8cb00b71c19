/* growth.h - what a stream shows of its live heap's direction, given how and when the log ends. */
#ifndef VMS_ANALYSE_GROWTH_H
#define VMS_ANALYSE_GROWTH_H

#include "analyse/survey.h"

struct vms_growth {
    struct vms_trend trend;
    bool to_the_limit; /* The rise ends before the log does, because the heap was full. */
    bool by_bound;     /* Level, going by the heap after every collection: the live heap is no larger. */
    /* From the first point of a rise to its last; absent without a clock. */
    int64_t rise_ns;
};

struct vms_growth vms_growth_of(const struct vms_stats *stats, const struct vms_survey *survey);

#endif
