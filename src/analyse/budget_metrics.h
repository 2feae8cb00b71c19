/* budget_metrics.h - the figures that a budget can be set on, by name. docs/check.md lists them. */
#ifndef VMS_ANALYSE_BUDGET_METRICS_H
#define VMS_ANALYSE_BUDGET_METRICS_H

#include "analyse/stats.h"

enum vms_quantity {
    VMS_IS_DURATION, /* Nanoseconds. */
    VMS_IS_SHARE,
    VMS_IS_COUNT,
    VMS_IS_SIZE, /* Bytes. */
    VMS_IS_RATE, /* Bytes a second. */
};

struct vms_budget_metric {
    enum vms_quantity quantity;
    bool summed;            /* Over streams. Otherwise each stream is held to the budget. */
    bool over_time;         /* It means little for a stream with a handful of collections. */
    unsigned needs;         /* The gaps (enum vms_gap) that would explain its absence. */
    const char *why_absent; /* If none of them does. */

    /* The rest is budget_metrics.c's own. */
    const struct vms_metric_row *row;
    enum vms_kind kind;
    int64_t window_ns;
};

/* Fails with VMS_ERR_USAGE, and the nearest name if there is one. */
bool vms_metric_named(struct vms_span name, struct vms_budget_metric *metric, struct vms_error *err);

/* The value is NAN if the stream cannot give it. False when out of memory. */
bool vms_metric_of(const struct vms_budget_metric *metric, const struct vms_stats *stats, double *value);

#endif
