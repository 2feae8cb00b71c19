#include "analyse/compare_standing.h"

static enum vms_fate shared_fate_of(const struct vms_side sides[2]) {
    const struct vms_trial *first = NULL;
    for (const struct vms_side *side = sides; side < sides + 2; side++) {
        bool takes_part = false;
        for (const struct vms_trial *trial = side->trials; trial < side->trials + side->count; trial++) {
            takes_part |= trial->fate != VMS_FATE_CRASHED;
            if (trial->fate == VMS_FATE_CRASHED || trial->fate == VMS_FATE_UNKNOWN)
                continue;
            first = first ? first : trial;
            if (trial->fate != first->fate ||
                (trial->fate == VMS_FATE_FAILED && trial->exit_status != first->exit_status))
                return VMS_FATE_UNKNOWN;
        }
        if (!takes_part)
            return VMS_FATE_UNKNOWN;
    }
    return first && first->fate != VMS_FATE_FINISHED ? first->fate : VMS_FATE_UNKNOWN;
}

/* The most that every run may have lost. */
static int64_t usual_losses_of(const struct vms_side sides[2]) {
    int64_t least = INT64_MAX;
    for (const struct vms_side *side = sides; side < sides + 2; side++)
        for (const struct vms_trial *trial = side->trials; trial < side->trials + side->count; trial++)
            if (trial->fate != VMS_FATE_CRASHED && trial->fate != VMS_FATE_UNKNOWN)
                least = vms_min(least, trial->losses.possible);
    return least;
}

static bool has_losses(struct vms_side side) {
    for (size_t i = 0; i < side.count; i++)
        if (side.trials[i].losses.seen)
            return true;
    return false;
}

static int64_t greatest(struct vms_side side, enum vms_metric_id metric) {
    int64_t most = VMS_ABSENT;
    for (size_t i = 0; i < side.count; i++)
        most = vms_max(most, side.trials[i].values[metric]);
    return most;
}

/* A tool may give one status for having found faults and for a mistyped flag. Its heap tells them apart. */
static bool gave_up_early(struct vms_side side, struct vms_side other) {
    int64_t own = greatest(side, VMS_METRIC_ALLOCATED), others = greatest(other, VMS_METRIC_ALLOCATED);
    return greatest(side, VMS_METRIC_COLLECTIONS) <= 0 || (others > 0 && own < others / 2);
}

static bool has_failed(const struct vms_standing *standing, const struct vms_trial *trial) {
    return (trial->fate > VMS_FATE_FINISHED && trial->fate != standing->shared_fate) ||
           vms_lost_more(trial->losses, standing->usual_losses);
}

bool vms_run_failed(const struct vms_standing *standing, int side, const struct vms_trial *trial) {
    return standing->all_failed[side] || has_failed(standing, trial);
}

bool vms_run_counts(const struct vms_standing *standing, int side, const struct vms_trial *trial) {
    return standing->all_failed[side] || !has_failed(standing, trial);
}

struct vms_standing vms_standing_of(const struct vms_side sides[2]) {
    struct vms_standing standing = {.shared_fate = shared_fate_of(sides),
                                    .usual_losses = usual_losses_of(sides),
                                    .b_mends_a = true,
                                    .did_same_work = true};
    for (int s = 0; s < 2; s++) {
        bool ends_badly_by_habit =
            standing.shared_fate == VMS_FATE_FAILED || (standing.usual_losses && has_losses(sides[s]));
        bool gave_up = ends_badly_by_habit && gave_up_early(sides[s], sides[!s]);
        for (const struct vms_trial *trial = sides[s].trials; trial < sides[s].trials + sides[s].count;
             trial++) {
            bool failed = gave_up || has_failed(&standing, trial);
            standing.failed[s] += failed;
            bool broke_down =
                trial->fate >= VMS_FATE_FAILED || vms_lost_more(trial->losses, standing.usual_losses);
            standing.b_mends_a &= s ? trial->fate == VMS_FATE_FINISHED && !failed : broke_down;
            standing.did_same_work &=
                failed || (trial->fate != VMS_FATE_STOPPED && vms_known(trial->values[VMS_METRIC_WALL]));
        }
        standing.all_failed[s] = standing.failed[s] == sides[s].count;
        for (const struct vms_trial *trial = sides[s].trials; trial < sides[s].trials + sides[s].count;
             trial++) {
            bool counts = vms_run_counts(&standing, s, trial);
            standing.has_unread |= counts && trial->unread;
            standing.has_partial_logs |= counts && (trial->unread || trial->has_uncaptured);
        }
    }
    standing.b_fails_more = standing.failed[1] * sides[0].count > standing.failed[0] * sides[1].count;
    return standing;
}
