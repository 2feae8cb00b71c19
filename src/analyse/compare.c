#include "analyse/compare_steps.h"

#include <math.h>
#include <stdlib.h>

const char *vms_judgement_word(enum vms_judgement judgement) {
    static const char *const words[] = {"not compared", "noise unknown", "not proven", "better",
                                        "worse",        "higher",        "lower"};
    return words[judgement];
}

const char *vms_conclusion_word(enum vms_conclusion conclusion) {
    static const char *const words[] = {"noise-unknown", "not-proven", "maybe-chance",
                                        "improvement",   "regression", "trade-off"};
    return words[conclusion];
}

/* Among a dozen figures, one often passes a 5% test by chance. So the comparison as a whole claims a
 * difference only if some figure passes a test that is stricter by that number (Bonferroni's). */
static int count_tested(const struct vms_comparison *comparison) {
    int tested = 0;
    for (size_t i = 0; i < VMS_METRIC_COUNT; i++)
        tested += vms_is_felt(&comparison->contrasts[i]) && !isnan(comparison->contrasts[i].estimate.p_value);
    return tested;
}

static enum vms_conclusion conclusion_of(const struct vms_comparison *comparison) {
    if (comparison->standing.b_fails_more)
        return VMS_REGRESSION;
    if (comparison->standing.b_mends_a)
        return VMS_IMPROVEMENT;
    if (comparison->standing.all_failed[1])
        return VMS_NO_DIFFERENCE;
    if (vms_has_too_few_runs(comparison))
        return comparison->standing.has_unread ? VMS_NO_DIFFERENCE : VMS_UNTESTED;
    bool gain = false, cost = false;
    double least = 1;
    for (const struct vms_contrast *contrast = comparison->contrasts;
         contrast < comparison->contrasts + VMS_METRIC_COUNT; contrast++) {
        if (contrast->leaning != VMS_BETTER && contrast->leaning != VMS_WORSE)
            continue;
        least = fmin(least, contrast->estimate.p_value);
        gain |= contrast->leaning == VMS_BETTER;
        cost |= contrast->leaning == VMS_WORSE;
    }
    if (!gain && !cost)
        return VMS_NO_DIFFERENCE;
    if (least * count_tested(comparison) >= VMS_CHANCE)
        return VMS_MAYBE_CHANCE;
    return gain && cost ? VMS_TRADE_OFF : gain ? VMS_IMPROVEMENT : VMS_REGRESSION;
}

void vms_gate_comparison(struct vms_comparison *comparison, double tolerance) {
    const struct vms_standing *standing = &comparison->standing;
    int tested = count_tested(comparison);
    bool regressed = standing->b_fails_more;
    for (struct vms_contrast *contrast = comparison->contrasts;
         contrast < comparison->contrasts + VMS_METRIC_COUNT; contrast++) {
        const double *centre = contrast->estimate.centre;
        /* Only a change for the worse is looked for, which halves the chance of finding one by luck. */
        contrast->is_regression = contrast->leaning == VMS_WORSE &&
                                  contrast->estimate.p_value / 2 * tested < VMS_CHANCE &&
                                  fabs(centre[1] - centre[0]) > tolerance * centre[0];
        regressed |= contrast->is_regression;
    }
    bool could_tell = standing->b_mends_a || (tested > 0 && !vms_has_too_few_runs(comparison) &&
                                              !standing->all_failed[0] && !standing->all_failed[1]);
    comparison->tolerance = tolerance;
    comparison->gate = regressed                             ? VMS_GATE_FAILED
                       : could_tell && !standing->has_unread ? VMS_GATE_PASSED
                                                             : VMS_GATE_UNKNOWN;
}

/* The command that all its runs share; otherwise where they came from. */
static const char *label_of(struct vms_side side, struct vms_arena *arena) {
    const char *command = side.trials[0].command;
    for (size_t i = 1; command && i < side.count; i++)
        if (!side.trials[i].command || strcmp(side.trials[i].command, command) != 0)
            command = NULL;
    if (command)
        return command;
    return side.count == 1
               ? side.trials[0].source
               : vms_arena_printf(arena, "%s and %zu more", side.trials[0].source, side.count - 1);
}

/* The same command under other settings is told apart only by where it was saved. */
static void label_sides(struct vms_comparison *comparison) {
    const char **labels = comparison->labels;
    for (int s = 0; s < 2; s++)
        labels[s] = label_of(comparison->sides[s], &comparison->arena);
    const char *sources[] = {comparison->sides[0].trials[0].source, comparison->sides[1].trials[0].source};
    if (strcmp(labels[0], labels[1]) == 0 && strcmp(sources[0], sources[1]) != 0 && *sources[0])
        for (int s = 0; s < 2; s++)
            labels[s] = vms_arena_printf(&comparison->arena, "%s, saved in %s", labels[s], sources[s]);
}

static void tally_finding(struct vms_comparison *comparison, const char *id, int side) {
    size_t at = 0;
    while (at < comparison->findings.count && strcmp(comparison->findings.items[at].id, id) != 0)
        at++;
    if (at < comparison->findings.count ||
        VMS_PUSH(comparison->findings, (struct vms_finding_tally){.id = id}))
        comparison->findings.items[at].runs[side]++;
    else
        comparison->arena.failed = true;
}

static void tally_findings(struct vms_comparison *comparison) {
    for (int s = 0; s < 2; s++)
        for (size_t i = 0; i < comparison->sides[s].count; i++)
            for (size_t k = 0; k < comparison->sides[s].trials[i].finding_count; k++)
                tally_finding(comparison, comparison->sides[s].trials[i].findings[k], s);
    /* A side B that died or was cut has not got rid of what it lacks, but what it has may say why it died. */
    bool may_lack = comparison->standing.all_failed[1] || comparison->standing.has_partial_logs;
    for (size_t i = comparison->findings.count; may_lack && i-- > 0;)
        if (!comparison->findings.items[i].runs[1])
            VMS_REMOVE(comparison->findings.items, comparison->findings.count, i);
}

bool vms_compare(struct vms_side a, struct vms_side b, struct vms_comparison *comparison) {
    *comparison = (struct vms_comparison){.sides = {a, b}};
    comparison->standing = vms_standing_of(comparison->sides);
    for (enum vms_metric_id metric = 0; metric < VMS_METRIC_COUNT; metric++)
        comparison->contrasts[metric] = vms_contrast_of(comparison, metric);
    comparison->conclusion = conclusion_of(comparison);
    label_sides(comparison);
    /* A side with no log is not free of findings for having none. */
    if (vms_side_has_log(a) && vms_side_has_log(b))
        tally_findings(comparison);
    vms_add_notes(comparison);
    return !comparison->arena.failed;
}

void vms_comparison_free(struct vms_comparison *comparison) {
    free(comparison->findings.items);
    free(comparison->notes.items);
    vms_arena_free(&comparison->arena);
}
