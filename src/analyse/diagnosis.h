/* diagnosis.h - the findings and the verdict on a stream of collections, or on many. */
#ifndef VMS_ANALYSE_DIAGNOSIS_H
#define VMS_ANALYSE_DIAGNOSIS_H

#include "analyse/finding.h"
#include "analyse/goal.h"
#include "analyse/heap/analysis.h"
#include "analyse/stats.h"

/* Of one stream, or of all. */
struct vms_diagnosis {
    struct vms_verdict verdict;
    struct vms_finding *findings; /* Most important first. */
    size_t count;
    size_t repeats; /* Of all streams: this many more follow, the same findings in other streams. */
    struct vms_goal goal;
    bool heap_judged;              /* Whether it could tell a leak from none. */
    double growth_per_second;      /* Of one stream's live heap, in bytes; NAN if it cannot tell. */
    int64_t lost_ns;               /* The most time that tuning the collector could save. */
    bool knows_saving;             /* Whether `lost_ns` is the whole of that, and worth telling. */
    const struct vms_stats *stats; /* What it was made from; NULL for all streams together. */
};

/* Both fail only when out of memory, and put their results in `arena`. The statistics, one for each of the
 * timeline's streams, must outlive the diagnosis, and so must `heap`, which may be NULL.
 * Of all streams together, each finding is given once, for the stream where it is worst, and names the
 * others that have it and need the same advice. */
bool vms_diagnose(const struct vms_timeline *timeline, const struct vms_stats *all_stats, size_t index,
                  const struct vms_heap_analysis *heap, struct vms_goal goal, struct vms_arena *arena,
                  struct vms_diagnosis *diagnosis);
bool vms_diagnose_all(const struct vms_diagnosis *streams, const size_t *ranking, size_t count,
                      struct vms_goal goal, struct vms_arena *arena, struct vms_diagnosis *all);

/* Whether `a` comes before `b`: it is more severe, or explains more. */
bool vms_outranks(const struct vms_finding *a, const struct vms_finding *b);

/* Whether a stream's findings count in the diagnosis of all: a minor one's do only if they are serious. */
bool vms_is_heard(const struct vms_diagnosis *stream, const struct vms_stats *busiest);

/* The index-th topic that a diagnosis can have, and VMS_NO_TOPIC past the last. */
enum vms_topic vms_diagnosed_topic(size_t index);

#endif
