/* trial.h - one run, reduced to the figures that runs are compared by. */
#ifndef VMS_ANALYSE_TRIAL_H
#define VMS_ANALYSE_TRIAL_H

#include "analyse/fate.h"
#include "analyse/metrics.h"

/* One run, or one log: the sample of a comparison. It outlives the timeline that it was made from. */
struct vms_trial {
    const char *source;
    const char *command;              /* NULL unless it is a saved run. */
    const char *runtime;              /* The main stream's title; or NULL. */
    int64_t values[VMS_METRIC_COUNT]; /* Any may be absent; a share is in parts of VMS_WHOLE_SHARE. */
    int64_t span_ns, damaged;
    int64_t live_readings; /* The collections that showed the live heap. */
    size_t streams;
    /* As in vms_doubts. */
    const char *unread;
    bool has_uncaptured;
    enum vms_fate fate;
    struct vms_losses losses;
    const char *first_loss;
    int64_t exit_status;   /* The command's. */
    bool command_failed;   /* By a signal or any status but 0, even if that is its habit. */
    const char **findings; /* The ids of its warnings and worse, once each. */
    size_t finding_count;
};

/* Check the arena's `failed` afterwards. */
struct vms_trial vms_trial_of(const struct vms_analysis *analysis, const char *source,
                              struct vms_arena *arena);

#endif
