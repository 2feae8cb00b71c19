/* One figure of a comparison: how far apart the sides are, and whether that is a gain or a cost. */
#include "analyse/compare_steps.h"

#include <math.h>

static const double NOTABLE_RATIO = 1.1;  /* With noise unknown, smaller changes are not worth a mention. */
static const double GREATEST_BIAS = 1000; /* Keeps the interval finite when a log covers no time at all. */

/* Nobody feels a smaller change, however well it is proven. */
static double least_felt(const struct vms_metric *metric) {
    switch (metric->quantity) {
    case VMS_IS_DURATION:
        return VMS_MS;
    case VMS_IS_SHARE: /* A millisecond of MMU's window, or of each second. */
        return (double)VMS_WHOLE_SHARE * VMS_MS /
               (double)(metric->window_ns ? metric->window_ns : VMS_SECOND);
    case VMS_IS_RATE: /* A megabyte in ten minutes is a gigabyte in a week. */
        return VMS_MB / 600.0;
    default:
        return VMS_MB;
    }
}

size_t vms_runs_that_count(const struct vms_comparison *comparison, int side) {
    const struct vms_standing *standing = &comparison->standing;
    return comparison->sides[side].count - (standing->all_failed[side] ? 0 : standing->failed[side]);
}

bool vms_has_too_few_runs(const struct vms_comparison *comparison) {
    size_t a = vms_runs_that_count(comparison, 0), b = vms_runs_that_count(comparison, 1);
    return a < 2 || b < 2 || a + b < VMS_FEWEST_FOR_PROOF;
}

bool vms_is_felt(const struct vms_contrast *contrast) {
    const struct vms_metric *metric = contrast->metric;
    return metric->preference != VMS_PREFER_NEITHER && !metric->compared.is_unfelt && !contrast->is_redundant;
}

bool vms_seldom_shows_live_heap(struct vms_side side) {
    const int64_t enough_readings = 5;
    for (size_t i = 0; i < side.count; i++)
        if (side.trials[i].live_readings < enough_readings)
            return true;
    return false;
}

/* With `times_span`, a share or a rate is turned into the amount that it came to in each run. */
static struct vms_values values_of(struct vms_comparison *comparison, int side, enum vms_metric_id metric,
                                   bool times_span) {
    struct vms_side runs = comparison->sides[side];
    int64_t *items = VMS_NEW(&comparison->arena, int64_t, runs.count);
    size_t count = 0;
    for (const struct vms_trial *trial = runs.trials;
         items && vms_metrics[metric].compared.key && trial < runs.trials + runs.count; trial++) {
        int64_t value = trial->values[metric];
        if (vms_known(value) && times_span)
            value = vms_scale((double)value * (double)trial->span_ns / VMS_SECOND, 1);
        if (value >= 0 && vms_run_counts(&comparison->standing, side, trial))
            items[count++] = value;
    }
    return (struct vms_values){items, count};
}

/* A log misses what was allocated before its first collection and after its last, so rarer collections alone
 * would seem to lower the allocation. The share is of what it does see: the cycles between those two. */
static double unseen_allocation(const struct vms_comparison *comparison) {
    const double cycles_unseen = 2;
    double share = 0;
    for (const struct vms_side *side = comparison->sides; side < comparison->sides + 2; side++)
        for (const struct vms_trial *trial = side->trials; trial < side->trials + side->count; trial++)
            if (trial->values[VMS_METRIC_COLLECTIONS] > 0)
                share = fmax(share, cycles_unseen / (double)(trial->values[VMS_METRIC_COLLECTIONS] - 1));
    return fmin(share, GREATEST_BIAS);
}

/* How much a run's figure covers, in a unit that suits both sides; NAN if it covers all that there is to see,
 * or does not grow with what it covers. */
static double cover_of(const struct vms_comparison *comparison, enum vms_metric_id metric,
                       const struct vms_trial *trial) {
    enum vms_combining combining = vms_metrics[metric].combining;
    double span = vms_known(trial->span_ns) ? (double)trial->span_ns : NAN;
    double wall = trial->values[VMS_METRIC_WALL] > 0 ? (double)trial->values[VMS_METRIC_WALL] : NAN;
    bool ends_at_last_collection = metric == VMS_METRIC_ALLOCATED || metric == VMS_METRIC_LIVE_PEAK;
    if (comparison->standing.did_same_work)
        return ends_at_last_collection ? span / wall : NAN;
    if (combining == VMS_PER_STREAM && !ends_at_last_collection)
        return NAN;
    return ends_at_last_collection || isnan(wall) ? span : wall;
}

/* The share by which the side with the lower figure may be too low, because its logs cover less. */
static double shortfall_of(const struct vms_comparison *comparison, enum vms_metric_id metric, int lower) {
    double cover[2] = {0};
    for (int s = 0; s < 2; s++)
        for (size_t i = 0; i < comparison->sides[s].count; i++)
            if (vms_run_counts(&comparison->standing, s, &comparison->sides[s].trials[i]))
                cover[s] += cover_of(comparison, metric, &comparison->sides[s].trials[i]) /
                            (double)vms_runs_that_count(comparison, s);
    return cover[lower] < cover[!lower] ? fmin(cover[!lower] / cover[lower] - 1, GREATEST_BIAS) : 0;
}

/* Most runtimes stop only to pause and never stall, and testing a figure twice would make the comparison as a
 * whole needlessly strict. */
static bool is_redundant(const struct vms_comparison *comparison, enum vms_metric_id metric) {
    bool of_stalls = metric == VMS_METRIC_STALL_MAX || metric == VMS_METRIC_STALL_SHARE;
    if (!of_stalls && metric != VMS_METRIC_STOP_MAX && metric != VMS_METRIC_STOP_SHARE)
        return false;
    enum vms_metric_id of_pauses =
        metric == VMS_METRIC_STOP_MAX ? VMS_METRIC_PAUSE_MAX : VMS_METRIC_PAUSE_SHARE;
    for (const struct vms_side *side = comparison->sides; side < comparison->sides + 2; side++)
        for (const struct vms_trial *trial = side->trials; trial < side->trials + side->count; trial++)
            if (trial->values[metric] > (of_stalls ? 0 : trial->values[of_pauses]))
                return false;
    return true;
}

static bool rose(struct vms_estimate estimate) {
    return estimate.centre[1] > estimate.centre[0];
}

/* When the same work is done sooner, shares and rates rise though nothing costs more. */
static bool is_only_a_change_of_pace(struct vms_comparison *comparison, enum vms_metric_id id,
                                     struct vms_estimate estimate) {
    const struct vms_metric *metric = &vms_metrics[id];
    if (!comparison->standing.did_same_work || metric->preference != VMS_PREFER_LOWER ||
        (metric->quantity != VMS_IS_SHARE && metric->quantity != VMS_IS_RATE))
        return false;
    struct vms_estimate amounts =
        vms_estimate_ratio(values_of(comparison, 0, id, true), values_of(comparison, 1, id, true),
                           (struct vms_precision){.coarsest_step = 1});
    return rose(amounts) != rose(estimate) ||
           (estimate.p_value < VMS_CHANCE && amounts.p_value >= VMS_CHANCE);
}

/* What a difference would be, if it were proven. */
static enum vms_judgement meaning_of(struct vms_comparison *comparison, enum vms_metric_id id,
                                     struct vms_estimate estimate) {
    const struct vms_metric *metric = &vms_metrics[id];
    int winner = rose(estimate) == (metric->preference == VMS_PREFER_HIGHER);
    /* B is the one on trial: a single failure bars it, while A's good runs still hold B to account. */
    bool is_barred = winner ? comparison->standing.failed[1] > 0 : comparison->standing.all_failed[0];
    if (metric->preference == VMS_PREFER_NEITHER || is_barred ||
        (comparison->standing.has_partial_logs && metric->combining != VMS_WHOLE_RUN) ||
        fabs(estimate.centre[1] - estimate.centre[0]) < least_felt(metric) ||
        (id == VMS_METRIC_LIVE_PEAK && vms_seldom_shows_live_heap(comparison->sides[winner])) ||
        is_only_a_change_of_pace(comparison, id, estimate))
        return rose(estimate) ? VMS_HIGHER : VMS_LOWER;
    return winner ? VMS_BETTER : VMS_WORSE;
}

struct vms_contrast vms_contrast_of(struct vms_comparison *comparison, enum vms_metric_id metric) {
    struct vms_values a = values_of(comparison, 0, metric, false),
                      b = values_of(comparison, 1, metric, false);
    struct vms_contrast contrast = {
        .metric = &vms_metrics[metric], .values = {a, b}, .is_redundant = is_redundant(comparison, metric)};
    struct vms_precision precision = {contrast.metric->compared.coarsest_step, 0};
    contrast.estimate = vms_estimate_ratio(a, b, precision);
    if (!a.count || !b.count)
        return contrast;
    precision.bias = fmax(shortfall_of(comparison, metric, !rose(contrast.estimate)),
                          metric == VMS_METRIC_ALLOCATED ? unseen_allocation(comparison) : 0);
    if (precision.bias > 0)
        contrast.estimate = vms_estimate_ratio(a, b, precision);

    enum vms_judgement meaning = meaning_of(comparison, metric, contrast.estimate);
    if (isnan(contrast.estimate.p_value))
        contrast.judgement = VMS_NOISE_UNKNOWN;
    else
        contrast.judgement = contrast.estimate.p_value < VMS_CHANCE ? meaning : VMS_NOT_PROVEN;
    const double *centre = contrast.estimate.centre;
    bool notable = fmax(centre[0], centre[1]) > (NOTABLE_RATIO + precision.bias) * fmin(centre[0], centre[1]);
    if (vms_is_felt(&contrast))
        contrast.leaning = vms_has_too_few_runs(comparison) && notable ? meaning : contrast.judgement;
    return contrast;
}
