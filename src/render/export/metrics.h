/* metrics.h - streams' counters in Prometheus's text format. docs/export.md lists the metrics. */
#ifndef VMS_RENDER_EXPORT_METRICS_H
#define VMS_RENDER_EXPORT_METRICS_H

#include "analyse/counters.h"
#include "timeline/timeline.h"

#include <stdio.h>

/* Of `stream`, only what describes it is used, never its events. Names must be unique. */
struct vms_metered {
    const struct vms_stream *stream;
    struct vms_counters counters;
};

/* Write errors are left on `out`. */
void vms_write_metrics(FILE *out, const struct vms_metered *streams, size_t count);

/* The same for a settled timeline. False when out of memory. */
bool vms_export_metrics(FILE *out, const struct vms_timeline *timeline);

#endif
