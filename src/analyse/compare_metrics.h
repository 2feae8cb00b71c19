/* compare_metrics.h - the figures that runs are compared by, and one run reduced to them. */
#ifndef VMS_ANALYSE_COMPARE_METRICS_H
#define VMS_ANALYSE_COMPARE_METRICS_H

#include "analyse/analysis.h"

enum vms_metric {
    VMS_METRIC_PAUSE_TOTAL,
    VMS_METRIC_PAUSE_SHARE,
    VMS_METRIC_PAUSE_P99,
    VMS_METRIC_PAUSE_MAX,
    VMS_METRIC_MMU_20,
    VMS_METRIC_MMU_100,
    VMS_METRIC_MMU_1000,
    VMS_METRIC_COLLECTIONS,
    VMS_METRIC_LIVE,
    VMS_METRIC_ALLOCATED,
    VMS_METRIC_ALLOCATION_RATE,
    VMS_METRIC_WALL,
    VMS_METRIC_CPU,
    VMS_METRIC_RSS,
    VMS_METRIC_COUNT,
};

/* A share of 1, so that every figure is an integer. */
#define VMS_WHOLE_SHARE INT64_C(1000000000)

enum vms_metric_unit {
    VMS_IN_NS,
    VMS_IN_SHARE,
    VMS_IN_COUNT,
    VMS_IN_BYTES,
    VMS_IN_BYTES_PER_SECOND,
};

enum vms_preference {
    VMS_PREFER_LOWER,
    VMS_PREFER_HIGHER,
    VMS_PREFER_NEITHER,
};

struct vms_metric_info {
    const char *key, *label;
    enum vms_metric_unit unit;
    enum vms_preference preference;
    int64_t coarsest_step; /* The most that any log rounds it by. */
};

const struct vms_metric_info *vms_metric_info(enum vms_metric metric);

/* One run, or one log: the sample of a comparison. It outlives the timeline that it was made from. */
struct vms_trial {
    const char *source;
    const char *command;              /* NULL unless it is a saved run. */
    const char *runtime;              /* The busiest stream's title; or NULL. */
    int64_t values[VMS_METRIC_COUNT]; /* Any may be absent. */
    int64_t span_ns, damaged;
    int64_t live_readings; /* The collections that showed the live heap. */
    size_t streams;
    bool failed;
    const char **findings; /* The ids of its warnings and worse, once each. */
    size_t finding_count;
};

/* The stream that allocated most, which tuning does not change; failing that, the one that paused longest.
 * Figures that cannot cross streams are its. There must be one. */
size_t vms_busiest_stream(const struct vms_analysis *analysis);

/* Check the arena's `failed` afterwards. */
struct vms_trial vms_trial_of(const struct vms_analysis *analysis, const char *source,
                              struct vms_arena *arena);

#endif
