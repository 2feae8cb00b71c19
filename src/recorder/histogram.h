/* histogram.h - how long pauses were, in fixed memory.
 *
 * Each doubling has 64 buckets, so a bucket's middle is within 1% of anything in it.
 */
#ifndef VMS_RECORDER_HISTOGRAM_H
#define VMS_RECORDER_HISTOGRAM_H

#include <stddef.h>
#include <stdint.h>

enum {
    HISTOGRAM_BITS = 6,
    HISTOGRAM_BUCKETS = (64 - HISTOGRAM_BITS) << HISTOGRAM_BITS
};

/* Zero it to start. */
struct histogram {
    int64_t count, min_ns, max_ns;
    int64_t buckets[HISTOGRAM_BUCKETS];
};

void vms_rec_histogram_add(struct histogram *histogram, int64_t ns);

/* Both bounds are in the bucket. */
void vms_rec_histogram_bounds(size_t bucket, int64_t *low_ns, int64_t *high_ns);

/* By nearest rank. There must be a pause, and `percentile` must be from 0 to 100. */
int64_t vms_rec_histogram_percentile(const struct histogram *histogram, double percentile);

#endif
