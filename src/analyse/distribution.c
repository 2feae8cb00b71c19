#include "analyse/distribution.h"

#include <math.h>
#include <stdlib.h>

struct vms_moments vms_tally_moments(const struct vms_tally *tally) {
    if (!tally->count)
        return (struct vms_moments){0, 0, VMS_ABSENT, VMS_ABSENT, VMS_ABSENT, VMS_ABSENT};
    double count = (double)tally->count;
    double spread = fmax(tally->squares - tally->offsets * tally->offsets / count, 0);
    return (struct vms_moments){.count = tally->count,
                                .total_ns = tally->total_ns,
                                .min_ns = tally->min_ns,
                                .max_ns = tally->max_ns,
                                .mean_ns = tally->first_ns + llround(tally->offsets / count),
                                .stddev_ns =
                                    tally->count > 1 ? llround(sqrt(spread / (count - 1))) : VMS_ABSENT};
}

/* The nearest rank, from 1, of a percentile: 990000 millionths for p99. */
static size_t rank_of(size_t count, int64_t millionths) {
    size_t rank = (size_t)(((uint64_t)count * (uint64_t)millionths + 999999) / 1000000);
    return rank ? rank : 1;
}

enum {
    FEW = 24,
    MOST_BUCKET_BITS = 12
};

/* The values in question, all from `least` to `most`; `below` smaller ones are out of sight. */
struct values {
    const int64_t *items;
    size_t count, below;
    int64_t least, most;
};

struct bucket {
    size_t count;
    int64_t *gathered_end; /* NULL unless a rank falls here. */
};

static struct values values_of(const int64_t *items, size_t count, size_t below) {
    struct values values = {.items = items, .count = count, .below = below, .least = INT64_MAX};
    for (size_t i = 0; i < count; i++) {
        values.least = vms_min(values.least, items[i]);
        values.most = vms_max(values.most, items[i]);
    }
    return values;
}

static void select_among_few(struct values values, const size_t *ranks, size_t rank_count, int64_t *found) {
    int64_t sorted[FEW] = {0};
    for (size_t i = 0; i < values.count; i++) {
        size_t to = i;
        for (; to > 0 && sorted[to - 1] > values.items[i]; to--)
            sorted[to] = sorted[to - 1];
        sorted[to] = values.items[i];
    }
    for (size_t i = 0; i < rank_count; i++)
        found[i] = sorted[ranks[i] - values.below - 1];
}

/* How many of the ranks are at most `limit`. */
static size_t ranks_within(const size_t *ranks, size_t rank_count, size_t limit) {
    size_t count = 0;
    while (count < rank_count && ranks[count] <= limit)
        count++;
    return count;
}

/* Gives each bucket that needs a closer look its place in `space`, if there is one. Returns their size. */
static size_t place_buckets(struct bucket *buckets, size_t below, const size_t *ranks, size_t rank_count,
                            int64_t *space) {
    size_t size = 0;
    for (size_t done = 0; done < rank_count; buckets++) {
        below += buckets->count;
        size_t here = ranks_within(ranks + done, rank_count - done, below);
        if (here) {
            buckets->gathered_end = space ? space + size : NULL;
            size += buckets->count;
        }
        done += here;
    }
    return size;
}

/* Counts the values into equal buckets, then gathers and searches only those in which a rank falls. */
static bool select_among(struct values values, const size_t *ranks, size_t rank_count, int64_t *found) {
    if (values.least == values.most) {
        for (size_t i = 0; i < rank_count; i++)
            found[i] = values.least;
        return true;
    }
    if (values.count <= FEW) {
        select_among_few(values, ranks, rank_count, found);
        return true;
    }
    int bits = (int)vms_min(63 - __builtin_clzll(values.count), MOST_BUCKET_BITS), shift = 0;
    while ((values.most - values.least) >> shift >> bits)
        shift++;
    struct bucket *buckets = calloc((size_t)1 << bits, sizeof *buckets);
    if (!buckets)
        return false;
    for (size_t i = 0; i < values.count; i++)
        buckets[(values.items[i] - values.least) >> shift].count++;
    size_t size = place_buckets(buckets, values.below, ranks, rank_count, NULL);
    int64_t *space = malloc((size + 1) * sizeof *space);
    bool selected = space;
    place_buckets(buckets, values.below, ranks, rank_count, space);
    for (size_t i = 0; selected && i < values.count; i++) {
        struct bucket *bucket = &buckets[(values.items[i] - values.least) >> shift];
        if (bucket->gathered_end)
            *bucket->gathered_end++ = values.items[i];
    }
    size_t below = values.below, done = 0;
    for (const struct bucket *bucket = buckets; selected && done < rank_count; below += bucket++->count) {
        size_t here = ranks_within(ranks + done, rank_count - done, below + bucket->count);
        if (here)
            selected = select_among(values_of(bucket->gathered_end - bucket->count, bucket->count, below),
                                    ranks + done, here, found + done);
        done += here;
    }
    free(space);
    free(buckets);
    return selected;
}

bool vms_select(const int64_t *values, size_t count, const size_t *ranks, size_t rank_count, int64_t *found) {
    return !count || select_among(values_of(values, count, 0), ranks, rank_count, found);
}

struct vms_distribution vms_distribution_of(const int64_t *values, size_t count) {
    static const int64_t millionths[] = {500000, 900000, 950000, 990000, 999000};
    size_t ranks[VMS_COUNT(millionths)];
    int64_t found[VMS_COUNT(millionths)] = {0};
    struct vms_tally tally = {0};
    for (size_t i = 0; i < count; i++)
        vms_tally_add(&tally, values[i]);
    struct vms_moments m = vms_tally_moments(&tally);
    for (size_t i = 0; i < VMS_COUNT(ranks); i++)
        ranks[i] = rank_of(count, millionths[i]);
    if (!count ||
        !select_among((struct values){values, count, 0, m.min_ns, m.max_ns}, ranks, VMS_COUNT(ranks), found))
        for (size_t i = 0; i < VMS_COUNT(found); i++)
            found[i] = VMS_ABSENT;
    return (struct vms_distribution){.count = m.count,
                                     .total_ns = m.total_ns,
                                     .min_ns = m.min_ns,
                                     .max_ns = m.max_ns,
                                     .mean_ns = m.mean_ns,
                                     .stddev_ns = m.stddev_ns,
                                     .p50_ns = found[0],
                                     .p90_ns = found[1],
                                     .p95_ns = found[2],
                                     .p99_ns = found[3],
                                     .p999_ns = found[4]};
}
