/* budget.h - limits on a log's figures and findings, and whether the log keeps them. */
#ifndef VMS_ANALYSE_BUDGET_H
#define VMS_ANALYSE_BUDGET_H

#include "analyse/metrics.h"

enum vms_budget_kind {
    VMS_AT_MOST,
    VMS_AT_LEAST,
    VMS_WITHOUT, /* A finding. */
};

/* From best to worst. */
enum vms_budget_result {
    VMS_BUDGET_KEPT,
    VMS_BUDGET_UNSURE, /* It is kept as far as the input shows, but that is not all the way. */
    VMS_BUDGET_BROKEN,
    VMS_BUDGET_UNMEASURED, /* The log cannot give it. */
};

struct vms_budget {
    enum vms_budget_kind kind;
    struct vms_span name, limit_text; /* As typed. */
    struct vms_metric metric;
    double limit;
    enum vms_topic topic; /* VMS_NO_TOPIC for any. */
    enum vms_severity least_severity;

    /* Set by vms_budget_check. */
    enum vms_budget_result result;
    struct vms_measurement measured;   /* For a finding, only its stream. */
    const struct vms_finding *finding; /* The one that breaks it. */
    const char *reason, *remedy;       /* Why it is unsure or unmeasured, and what to do; or "". */
};

/* Zero it to start, and free `items` to end. */
struct vms_budgets {
    struct vms_budget *items;
    size_t count, capacity;
};

/* `text` is "pause.p99=10ms" or, for VMS_WITHOUT, "leak", "leak:warning" or "critical". It must outlive the
 * budget. Fails with VMS_ERR_USAGE. */
bool vms_budget_parse(enum vms_budget_kind kind, struct vms_span text, struct vms_budget *budget,
                      struct vms_error *err);

/* Adds each budget of a list that has commas between them. */
bool vms_budgets_add(struct vms_budgets *budgets, enum vms_budget_kind kind, const char *list,
                     struct vms_error *err);

/* For a finding, the analysis must have a stream. Fails only when out of memory. */
bool vms_budget_check(struct vms_budget *budget, const struct vms_analysis *analysis, struct vms_error *err);

/* Makes a budget that is not broken unsure or unmeasured, if the whole input is in doubt. */
void vms_budget_doubt(struct vms_budget *budget, const struct vms_doubts *doubts);

enum vms_budget_result vms_worst_result(const struct vms_budget *budgets, size_t count);

#endif
