/* histogram.c - buckets numbered like a small floating-point value: an exponent, then the top bits. */
#include "histogram.h"

static size_t bucket_of(int64_t ns) {
    int shift = 63 - HISTOGRAM_BITS - __builtin_clzll((uint64_t)ns | 1 << HISTOGRAM_BITS);
    return ((size_t)shift << HISTOGRAM_BITS) + (size_t)(ns >> shift);
}

void vms_rec_histogram_add(struct histogram *histogram, int64_t ns) {
    if (!histogram->count++ || ns < histogram->min_ns)
        histogram->min_ns = ns;
    if (ns > histogram->max_ns)
        histogram->max_ns = ns;
    histogram->buckets[bucket_of(ns)]++;
}

void vms_rec_histogram_bounds(size_t bucket, int64_t *low_ns, int64_t *high_ns) {
    size_t doubling = bucket >> HISTOGRAM_BITS, shift = doubling ? doubling - 1 : 0;
    *low_ns = (int64_t)(bucket - (shift << HISTOGRAM_BITS)) << shift;
    *high_ns = *low_ns + ((INT64_C(1) << shift) - 1);
}

int64_t vms_rec_histogram_percentile(const struct histogram *histogram, double percentile) {
    double share = percentile * (double)histogram->count / 100;
    int64_t rank = (int64_t)share + ((double)(int64_t)share < share);
    if (rank <= 1)
        return histogram->min_ns;
    if (rank >= histogram->count)
        return histogram->max_ns;

    size_t bucket = 0;
    for (int64_t seen = histogram->buckets[0]; seen < rank;)
        seen += histogram->buckets[++bucket];
    int64_t low_ns, high_ns;
    vms_rec_histogram_bounds(bucket, &low_ns, &high_ns);
    low_ns = low_ns > histogram->min_ns ? low_ns : histogram->min_ns;
    high_ns = high_ns < histogram->max_ns ? high_ns : histogram->max_ns;
    return low_ns + (high_ns - low_ns) / 2;
}
