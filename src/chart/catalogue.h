/* catalogue.h - every chart of a stream, in the order that a report shows them. */
#ifndef VMS_CHART_CATALOGUE_H
#define VMS_CHART_CATALOGUE_H

#include "chart/subject.h"

enum vms_chart_group {
    VMS_OVER_TIME, /* On the stream's shared axis. */
    VMS_SPREAD,    /* How long pauses were, whenever they came. */
    VMS_TREE,      /* Boxes, not rows. */
    VMS_PLOT_ONLY, /* Says nothing that a report's other charts do not. */
};

enum vms_chart_need {
    VMS_EXPECTED,
    VMS_STATISTICAL, /* Expected, but it takes more than a few pauses to say anything. */
    VMS_EXTRA,       /* Most logs lack it, so it is left out without a word. */
    VMS_LESSER, /* The entry before it, less one series: a report, whose legends hide series, needs only one.
                 */
};

struct vms_chart_entry {
    const char *name, *title;
    void (*make)(const struct vms_subject *subject, struct vms_chart *chart);
    enum vms_chart_group group;
    unsigned spoilt_by;     /* enum vms_gap: with any of these it would mislead, and is left empty. */
    enum vms_gap filled_by; /* The gap whose remedy would give it data; or 0. */
    const char *when_empty; /* A sentence. */
    enum vms_chart_need need;
};

static inline bool vms_chart_needs_phases(const struct vms_chart_entry *entry) {
    return entry->filled_by == VMS_LACKS_PHASES;
}

/* NULL past the last, or for an unknown name. */
const struct vms_chart_entry *vms_chart_entry_at(size_t index);
const struct vms_chart_entry *vms_chart_entry_named(const char *name);

/* A finished chart, with the evidence of findings marked on it. It is empty if the log cannot fill it, and
 * its note then says why, and how to get the data. False when out of memory. Free it either way. */
bool vms_chart_make(const struct vms_chart_entry *entry, const struct vms_subject *subject,
                    struct vms_chart *chart);

/* The name of the chart that best shows a finding. */
const char *vms_chart_showing(const struct vms_subject *subject, const struct vms_finding *finding);

#endif
