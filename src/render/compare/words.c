#include "render/compare/words.h"

#include <math.h>
#include <stdio.h>

const char *vms_compare_headline(const struct vms_comparison *comparison) {
    static const char *const headlines[] = {
        [VMS_UNTESTED] = "Nothing is proven: with one run on a side, the noise is unknown.",
        [VMS_NO_DIFFERENCE] = "No difference is proven in time, CPU, stops or memory.",
        [VMS_MAYBE_CHANCE] = "No clear difference: among this many figures, what follows could be chance.",
        [VMS_IMPROVEMENT] = "B is better, at no proven cost.",
        [VMS_REGRESSION] = "B is worse, with no proven gain.",
        [VMS_TRADE_OFF] = "B is a trade-off.",
    };
    if (comparison->standing.b_fails_more)
        return comparison->standing.all_failed[1] ? "B is worse: every run of it failed."
                                                  : "B is worse: it fails more often.";
    if (comparison->standing.b_mends_a)
        return "B is better: it finishes, and every run of A failed.";
    if (comparison->standing.all_failed[1])
        return "Nothing is proven: every run of both sides failed.";
    if (comparison->standing.has_unread && comparison->conclusion == VMS_NO_DIFFERENCE)
        return "Nothing is proven: some of the input could not be read.";
    if (comparison->conclusion == VMS_UNTESTED && comparison->sides[0].count > 1 &&
        comparison->sides[1].count > 1)
        return "Nothing is proven: two runs can agree by luck, so make three or more a side.";
    return headlines[comparison->conclusion];
}

const char *vms_compare_footnote(const struct vms_comparison *comparison, struct vms_arena *arena) {
    bool has_neutral_row = false;
    for (size_t i = 0; i < VMS_METRIC_COUNT; i++)
        has_neutral_row |= comparison->contrasts[i].judgement >= VMS_HIGHER;
    return vms_arena_printf(
        arena, "%s%s%s",
        comparison->conclusion == VMS_UNTESTED
            ? "To learn the noise, give several runs on each side, or have vmscope make them with --command."
            : "Each figure is the geometric mean of its runs. \"Not proven\" does not mean equal: the change "
              "may lie anywhere in its interval, which more runs would narrow.",
        has_neutral_row ? " \"Higher\" and \"lower\" are neither gain nor cost." : "",
        vms_contrast_is_shown(&comparison->contrasts[VMS_METRIC_MMU_20])
            ? " MMU, minimum mutator utilisation, is the share of the worst stretch of that length in which "
              "the program could run."
            : "");
}

const char *vms_compare_gate(const struct vms_comparison *comparison, struct vms_arena *arena) {
    if (comparison->gate == VMS_NO_GATE)
        return NULL;
    if (comparison->gate == VMS_GATE_UNKNOWN && comparison->standing.has_unread)
        return "UNKNOWN: what could not be read may hide a regression.";
    if (comparison->gate == VMS_GATE_UNKNOWN)
        return "UNKNOWN: these runs could not show a regression. That takes three good runs or more a side.";
    const char *list = NULL;
    for (size_t i = 0; i < VMS_METRIC_COUNT; i++)
        if (comparison->contrasts[i].is_regression)
            list = vms_arena_printf(arena, "%s%s%s", list ? list : "", list ? ", " : "",
                                    vms_metrics[i].compared.label);
    if (comparison->standing.b_fails_more)
        return "FAIL: B fails more often than A.";
    double percent = 100 * comparison->tolerance;
    if (list)
        return vms_arena_printf(arena, "FAIL: worse by more than %g%%: %s.", percent, list);
    return vms_arena_printf(arena, "ok: nothing is proven worse by more than %g%%.%s", percent,
                            vms_compare_list(comparison, VMS_WORSE, arena)
                                ? " The costs above are smaller, or could be chance; more runs would tell."
                                : "");
}

static struct vms_words words_of(const char *text) {
    struct vms_words words;
    snprintf(words.text, sizeof words.text, "%s", text);
    return words;
}

/* A mean of small counts keeps a decimal. */
static struct vms_words format_value(double value, enum vms_quantity quantity) {
    struct vms_words words =
        vms_format_quantity(quantity, quantity == VMS_IS_SHARE ? value / (double)VMS_WHOLE_SHARE : value);
    if (quantity == VMS_IS_COUNT && value < 100 && value != round(value))
        snprintf(words.text, sizeof words.text, "%.1f", value);
    return words;
}

struct vms_words vms_format_change(double ratio) {
    struct vms_words words = words_of(isnan(ratio) ? "-" : ratio >= 1e6 ? "huge" : "0%");
    double percent = (ratio - 1) * 100;
    if (ratio >= 2 && ratio < 1e6)
        snprintf(words.text, sizeof words.text, "%.*fx", ratio < 10, ratio);
    else if (ratio < 2 && fabs(percent) >= 0.05)
        snprintf(words.text, sizeof words.text, "%+.*f%%",
                 fabs(percent) < 9.95 || (ratio > 0 && percent < -99),
                 ratio > 0 ? fmax(percent, -99.9) : percent);
    return words;
}

struct vms_contrast_words vms_contrast_words(const struct vms_contrast *contrast) {
    const struct vms_estimate *estimate = &contrast->estimate;
    struct vms_contrast_words words = {
        .change = vms_format_change(estimate->ratio),
        .interval = words_of("-"),
        .judgement = contrast->judgement == VMS_NOT_COMPARED ? "-" : vms_judgement_word(contrast->judgement)};
    for (int s = 0; s < 2; s++)
        words.centres[s] = format_value(estimate->centre[s], contrast->metric->quantity);
    if (!isnan(estimate->low))
        snprintf(words.interval.text, sizeof words.interval.text, "%.16s to %.16s",
                 vms_format_change(estimate->low).text, vms_format_change(estimate->high).text);
    return words;
}

const char *vms_compare_list(const struct vms_comparison *comparison, enum vms_judgement leaning,
                             struct vms_arena *arena) {
    bool sure = comparison->conclusion != VMS_UNTESTED && comparison->conclusion != VMS_MAYBE_CHANCE;
    const char *title =
        leaning == VMS_BETTER ? (sure ? "Gains" : "Possible gains") : (sure ? "Costs" : "Possible costs");
    const char *list = NULL;
    for (size_t i = 0; i < VMS_METRIC_COUNT; i++) {
        const struct vms_contrast *contrast = &comparison->contrasts[i];
        if (contrast->leaning != leaning)
            continue;
        struct vms_contrast_words words = vms_contrast_words(contrast);
        bool from_zero = isnan(contrast->estimate.ratio);
        list = vms_arena_printf(arena, "%s%s%s %s%s", list ? list : title, list ? ", " : ": ",
                                contrast->metric->compared.label, from_zero ? "from 0 to " : "",
                                from_zero ? words.centres[1].text : words.change.text);
    }
    return list ? vms_arena_printf(arena, "%s.", list) : NULL;
}

static const char *found_in(size_t runs, size_t of, char side, struct vms_arena *arena) {
    if (runs == 0 || of == 1)
        return vms_arena_printf(arena, "%sin %c", runs ? "" : "not ", side);
    return vms_arena_printf(arena, "in %zu of %zu runs of %c", runs, of, side);
}

const char *vms_compare_finding(const struct vms_comparison *comparison,
                                const struct vms_finding_tally *tally, struct vms_arena *arena) {
    const char *title = tally->id;
    for (enum vms_topic topic = VMS_NO_TOPIC + 1; topic < VMS_TOPIC_COUNT; topic++)
        if (strcmp(vms_topic_id(topic), tally->id) == 0)
            title = vms_topic_title(topic);
    return vms_arena_printf(arena, "%s (%s): %s, %s.", title, tally->id,
                            found_in(tally->runs[0], comparison->sides[0].count, 'A', arena),
                            found_in(tally->runs[1], comparison->sides[1].count, 'B', arena));
}
