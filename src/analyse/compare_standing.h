/* compare_standing.h - which runs of a comparison count, going by how they ended.
 *
 * A run that dies early pauses less and takes less time, so it must win nothing. But a linter exits with 1
 * when it has done its work, and a service ends only when it is stopped. So an ending that both sides share
 * is no failure, unless it is a crash.
 */
#ifndef VMS_ANALYSE_COMPARE_STANDING_H
#define VMS_ANALYSE_COMPARE_STANDING_H

#include "analyse/trial.h"

struct vms_side {
    const struct vms_trial *trials;
    size_t count;
};

struct vms_standing {
    enum vms_fate shared_fate; /* VMS_FATE_STOPPED or VMS_FATE_FAILED, if both sides end so; else unknown. */
    int64_t usual_losses;
    size_t failed[2];
    bool all_failed[2];
    bool b_fails_more;
    bool has_unread;       /* A run that counts could not be read in full. */
    bool has_partial_logs; /* That, or a process was not captured; so figures from logs prove nothing. */
    bool b_mends_a;        /* Every run of A broke down, and every run of B finished. */
    /* Every run that counts went to the end of its work. Otherwise totals grow with how long a log is. */
    bool did_same_work;
};

struct vms_standing vms_standing_of(const struct vms_side sides[2]);

bool vms_run_failed(const struct vms_standing *standing, int side, const struct vms_trial *trial);

/* A failed run is left out of its side's figures, unless the side has no other. */
bool vms_run_counts(const struct vms_standing *standing, int side, const struct vms_trial *trial);

#endif
