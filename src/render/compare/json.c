/* json.c - a comparison for programs. docs/compare.md gives the keys. */
#include "render/compare/compare.h"

#include "base/json_writer.h"
#include "render/compare/words.h"

#include <math.h>

/* In the unit that the metric's key names. */
static void put_figure(struct vms_json_writer *json, const char *key, double value,
                       enum vms_quantity quantity) {
    int64_t scale = quantity == VMS_IS_DURATION ? VMS_MS : quantity == VMS_IS_SHARE ? VMS_WHOLE_SHARE : 1;
    vms_json_put_double(json, key, value / (double)scale);
}

static void put_side(struct vms_json_writer *json, const char *key, const struct vms_comparison *comparison,
                     int s) {
    struct vms_side side = comparison->sides[s];
    vms_json_begin_object(json, key);
    vms_json_put_text(json, "label", comparison->labels[s]);
    vms_json_begin_array(json, "runs");
    for (const struct vms_trial *trial = side.trials; trial < side.trials + side.count; trial++) {
        vms_json_begin_object(json, NULL);
        vms_json_put_text(json, "source", *trial->source ? trial->source : NULL);
        vms_json_put_bool(json, "failed",
                          trial->command_failed || vms_run_failed(&comparison->standing, s, trial));
        vms_json_put_int(json, "exit_status", trial->exit_status);
        for (size_t id = 0; id < VMS_METRIC_COUNT; id++)
            if (vms_metrics[id].compared.key)
                put_figure(json, vms_metrics[id].compared.key,
                           vms_known(trial->values[id]) ? (double)trial->values[id] : NAN,
                           vms_metrics[id].quantity);
        vms_json_end_object(json);
    }
    vms_json_end_array(json);
    vms_json_end_object(json);
}

static void put_contrast(struct vms_json_writer *json, const struct vms_contrast *contrast) {
    const struct vms_estimate *estimate = &contrast->estimate;
    vms_json_begin_object(json, contrast->metric->compared.key);
    put_figure(json, "a", estimate->centre[0], contrast->metric->quantity);
    put_figure(json, "b", estimate->centre[1], contrast->metric->quantity);
    vms_json_put_double(json, "ratio", estimate->ratio);
    vms_json_put_double(json, "ratio_low", estimate->low);
    vms_json_put_double(json, "ratio_high", estimate->high);
    vms_json_put_double(json, "p_value", estimate->p_value);
    vms_json_put_text(json, "verdict", vms_judgement_word(contrast->judgement));
    vms_json_put_int(json, "runs_a", (int64_t)contrast->values[0].count);
    vms_json_put_int(json, "runs_b", (int64_t)contrast->values[1].count);
    vms_json_end_object(json);
}

static void put_gate(struct vms_json_writer *json, const struct vms_comparison *comparison) {
    static const char *const results[] = {
        [VMS_GATE_PASSED] = "passed", [VMS_GATE_FAILED] = "failed", [VMS_GATE_UNKNOWN] = "unknown"};
    vms_json_begin_object(json, "gate");
    vms_json_put_text(json, "result", results[comparison->gate]);
    vms_json_put_double(json, "tolerance", comparison->tolerance);
    vms_json_begin_array(json, "regressions");
    for (size_t i = 0; i < VMS_METRIC_COUNT; i++)
        if (comparison->contrasts[i].is_regression)
            vms_json_put_text(json, NULL, vms_metrics[i].compared.key);
    vms_json_end_array(json);
    vms_json_end_object(json);
}

void vms_json_put_comparison(struct vms_json_writer *json, const char *key,
                             const struct vms_comparison *comparison) {
    vms_json_begin_object(json, key);
    vms_json_put_int(json, "schema", 1);
    vms_json_put_text(json, "conclusion", vms_conclusion_word(comparison->conclusion));
    vms_json_put_text(json, "headline", vms_compare_headline(comparison));
    if (comparison->gate != VMS_NO_GATE)
        put_gate(json, comparison);
    vms_json_begin_object(json, "metrics");
    for (size_t i = 0; i < VMS_METRIC_COUNT; i++)
        if (vms_metrics[i].compared.key)
            put_contrast(json, &comparison->contrasts[i]);
    vms_json_end_object(json);

    vms_json_begin_array(json, "findings");
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const struct vms_finding_tally *tally = &comparison->findings.items[i];
        vms_json_begin_object(json, NULL);
        vms_json_put_text(json, "id", tally->id);
        vms_json_put_int(json, "runs_a", (int64_t)tally->runs[0]);
        vms_json_put_int(json, "runs_b", (int64_t)tally->runs[1]);
        vms_json_end_object(json);
    }
    vms_json_end_array(json);
    vms_json_put_texts(json, "notes", comparison->notes.items, comparison->notes.count);
    put_side(json, "a", comparison, 0);
    put_side(json, "b", comparison, 1);
    vms_json_end_object(json);
}

void vms_render_comparison_json(FILE *out, const struct vms_comparison *comparison) {
    vms_json_put_comparison(&(struct vms_json_writer){.out = out, .indent_depth = 3}, NULL, comparison);
}
