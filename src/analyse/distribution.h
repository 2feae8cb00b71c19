/* distribution.h - exact statistics of a set of durations. */
#ifndef VMS_ANALYSE_DISTRIBUTION_H
#define VMS_ANALYSE_DISTRIBUTION_H

#include "base/number.h"

/* With a count of 0 the total is 0 and the rest are absent. The deviation divides by n - 1. */
struct vms_moments {
    int64_t count, total_ns, min_ns, max_ns, mean_ns, stddev_ns;
};

/* Percentiles are by nearest rank: the ceil(p * n)-th smallest. */
struct vms_distribution {
    int64_t count, total_ns, min_ns, max_ns, mean_ns, stddev_ns;
    int64_t p50_ns, p90_ns, p95_ns, p99_ns, p999_ns;
};

/* Zero it, add values, and read the moments. Sums are taken about the first value, which keeps the
 * deviation accurate when values are large and close together. */
struct vms_tally {
    int64_t count, total_ns, min_ns, max_ns, first_ns;
    double offsets, squares;
};

/* An absent value is ignored. */
VMS_INLINE void vms_tally_add(struct vms_tally *tally, int64_t ns) {
    if (!vms_known(ns))
        return;
    if (tally->count++ == 0)
        tally->first_ns = tally->min_ns = ns;
    double offset = (double)(ns - tally->first_ns);
    tally->total_ns = vms_add(tally->total_ns, ns);
    tally->min_ns = vms_min(tally->min_ns, ns);
    tally->max_ns = vms_max(tally->max_ns, ns);
    tally->offsets += offset;
    tally->squares += offset * offset;
}

struct vms_moments vms_tally_moments(const struct vms_tally *tally);

/* Values must not be negative. Out of memory, the percentiles are absent. */
struct vms_distribution vms_distribution_of(const int64_t *values, size_t count);

/* found[i] becomes the ranks[i]-th smallest value. Ranks count from 1 and rise. Linear time.
 * False when out of memory. */
bool vms_select(const int64_t *values, size_t count, const size_t *ranks, size_t rank_count, int64_t *found);

#endif
