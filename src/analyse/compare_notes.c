/* The notes of a comparison: sentences on what could mislead its reader. */
#include "analyse/compare_steps.h"

#include <math.h>

static const double UNEQUAL_SPANS = 1.25;

VMS_PRINTF(2, 3) static void note(struct vms_comparison *comparison, const char *format, ...) {
    va_list values;
    va_start(values, format);
    comparison->arena.failed |=
        !VMS_PUSH(comparison->notes, vms_arena_vprintf(&comparison->arena, format, values));
    va_end(values);
}

bool vms_side_has_log(struct vms_side side) {
    for (const struct vms_trial *trial = side.trials; trial < side.trials + side.count; trial++)
        if (trial->streams || vms_known(trial->values[VMS_METRIC_COLLECTIONS]))
            return true;
    return false;
}

/* What the notes need to know of a side. */
struct overview {
    size_t most_streams;
    int64_t damaged;
    double mean_span_ns; /* NAN if a run has no clock. */
    const char *runtime, *unread, *first_loss;
    bool has_uncaptured;
};

static struct overview overview_of(struct vms_side side) {
    struct overview overview = {0};
    for (const struct vms_trial *trial = side.trials; trial < side.trials + side.count; trial++) {
        overview.most_streams =
            trial->streams > overview.most_streams ? trial->streams : overview.most_streams;
        overview.damaged = vms_add(overview.damaged, trial->damaged);
        overview.mean_span_ns +=
            vms_known(trial->span_ns) ? (double)trial->span_ns / (double)side.count : NAN;
        overview.runtime = overview.runtime ? overview.runtime : trial->runtime;
        overview.has_uncaptured |= trial->has_uncaptured;
        overview.unread = overview.unread ? overview.unread : trial->unread;
        overview.first_loss = overview.first_loss ? overview.first_loss : trial->first_loss;
    }
    return overview;
}

static void note_endings(struct vms_comparison *comparison) {
    const struct vms_standing *standing = &comparison->standing;
    for (int s = 0; s < 2; s++)
        if (standing->failed[s])
            note(comparison, "The command failed or was stopped in %zu of %zu runs of %c, %s.",
                 standing->failed[s], comparison->sides[s].count, 'A' + s,
                 standing->all_failed[s] ? "and may have done less work, so that side wins nothing"
                 : s                     ? "so B wins nothing. Its figures are from its other runs"
                                         : "so its figures are from its other runs");
    int64_t status = comparison->sides[0].trials[0].exit_status;
    if (standing->shared_fate == VMS_FATE_FAILED && !standing->failed[0] && !standing->failed[1])
        note(comparison,
             "Every run exited with status %d. That is taken for the program's answer and not a failure, "
             "since both sides did about as much work.",
             (int)status);
}

/* Rows that rest on the same number of runs share a note. */
static void note_missing_runs(struct vms_comparison *comparison, int side) {
    for (size_t runs = 1; runs < vms_runs_that_count(comparison, side); runs++) {
        const char *rows = NULL;
        for (const struct vms_contrast *contrast = comparison->contrasts;
             contrast < comparison->contrasts + VMS_METRIC_COUNT; contrast++)
            if (contrast->values[side].count == runs && !contrast->is_redundant)
                rows = vms_arena_printf(&comparison->arena, "%s%s%s", rows ? rows : "", rows ? ", " : "",
                                        contrast->metric->compared.label);
        if (rows)
            note(comparison, "Only %zu of the %zu runs of %c gave these: %s.", runs,
                 comparison->sides[side].count, 'A' + side, rows);
    }
}

void vms_add_notes(struct vms_comparison *comparison) {
    note_endings(comparison);
    const struct overview sides[] = {overview_of(comparison->sides[0]), overview_of(comparison->sides[1])};
    struct overview a = sides[0], b = sides[1];
    for (int s = 0; s < 2; s++) {
        if (sides[s].first_loss)
            note(comparison, "In a run of %c, %s.", 'A' + s, sides[s].first_loss);
        if (sides[s].has_uncaptured)
            note(comparison, "A process of %c was not captured, so figures from the logs prove nothing.",
                 'A' + s);
        if (sides[s].unread)
            note(comparison, "Some of %c could not be read: %s.", 'A' + s, sides[s].unread);
        if (sides[s].damaged)
            note(comparison, "%c has %s damaged record%s, which its figures leave out.", 'A' + s,
                 vms_format_count(sides[s].damaged).text, vms_plural(sides[s].damaged));
        if (!vms_side_has_log(comparison->sides[s]))
            note(comparison, "No GC log was captured for %c.", 'A' + s);
    }
    if (!comparison->standing.did_same_work &&
        (a.mean_span_ns > UNEQUAL_SPANS * b.mean_span_ns || b.mean_span_ns > UNEQUAL_SPANS * a.mean_span_ns))
        note(
            comparison,
            "A covers %s and B %s. Totals and the longest pause grow with time, so their intervals allow for "
            "that; go by shares and rates.",
            vms_format_duration(vms_scale(a.mean_span_ns, 1)).text,
            vms_format_duration(vms_scale(b.mean_span_ns, 1)).text);
    if (comparison->contrasts[VMS_METRIC_LIVE_PEAK].leaning >= VMS_BETTER &&
        (vms_seldom_shows_live_heap(comparison->sides[0]) ||
         vms_seldom_shows_live_heap(comparison->sides[1])))
        note(comparison,
             "Few collections showed the live heap, so its change may only reflect when they came.");
    note_missing_runs(comparison, 0);
    note_missing_runs(comparison, 1);
    if (a.runtime && b.runtime && strcmp(a.runtime, b.runtime) != 0)
        note(comparison, "A is %s and B is %s, which count pauses and sizes differently.", a.runtime,
             b.runtime);
    if (a.most_streams > 1 || b.most_streams > 1)
        note(comparison, "A run has several heaps. Totals and the longest pause cover them all; the other GC "
                         "figures are those of the busiest.");
}
