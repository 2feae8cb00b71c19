#include "analyse/budget.h"

#include "analyse/main_stream.h"
#include "base/suggest.h"

#include <math.h>

static bool parse_rate(struct vms_span text, double *per_second) {
    struct vms_span size;
    int64_t bytes;
    if (!vms_take_through(&text, "/", &size) || !vms_parse_size(size, &bytes))
        return false;
    text = vms_trim(text);
    double seconds = vms_span_is(text, "s") || vms_span_is(text, "sec") ? 1
                     : vms_span_is(text, "min")                         ? 60
                     : vms_span_is(text, "h")                           ? 3600
                                                                        : NAN;
    *per_second = (double)bytes / seconds;
    return !isnan(seconds);
}

static bool parse_limit(enum vms_quantity quantity, struct vms_span text, double *limit) {
    if (quantity == VMS_IS_SHARE)
        return vms_parse_share(text, limit);
    if (quantity == VMS_IS_RATE)
        return parse_rate(text, limit);
    int64_t value = 0;
    bool ok = quantity == VMS_IS_DURATION ? vms_parse_duration(text, &value)
              : quantity == VMS_IS_SIZE   ? vms_parse_size(text, &value)
                                          : vms_take_int(&text, &value) && text.len == 0;
    *limit = (double)value;
    return ok;
}

static bool parse_metric_budget(struct vms_span text, struct vms_budget *budget, struct vms_error *err) {
    static const char *const wanted[] = {
        [VMS_IS_DURATION] = "a time with its unit, such as 10ms",
        [VMS_IS_SHARE] = "a share, such as 5%",
        [VMS_IS_COUNT] = "a whole number",
        [VMS_IS_SIZE] = "a size, such as 512MB",
        [VMS_IS_RATE] = "a rate, such as 100MB/s",
    };
    if (!vms_take_through(&text, "=", &budget->name))
        return vms_fail(err, VMS_ERR_USAGE, "\"%.*s\" is not METRIC=LIMIT, as in pause.p99=10ms",
                        VMS_SPAN_ARGS(text));
    budget->name = vms_trim(budget->name);
    if (!vms_metric_named(budget->name, &budget->metric, err))
        return false;
    budget->limit_text = vms_trim(text);
    if (!parse_limit(budget->metric.quantity, budget->limit_text, &budget->limit))
        return vms_fail(err, VMS_ERR_USAGE, "%.*s needs %s, not \"%.*s\"", VMS_SPAN_ARGS(budget->name),
                        wanted[budget->metric.quantity], VMS_SPAN_ARGS(text));
    return true;
}

static bool parse_severity(struct vms_span text, enum vms_severity *severity) {
    for (*severity = VMS_INFO; *severity <= VMS_CRITICAL; (*severity)++)
        if (vms_span_is(text, vms_severity_word(*severity)))
            return true;
    *severity = VMS_INFO;
    return false;
}

static bool parse_finding_budget(struct vms_span text, struct vms_budget *budget, struct vms_error *err) {
    if (parse_severity(text, &budget->least_severity))
        return true;
    struct vms_span id = text;
    if (vms_take_through(&text, ":", &id) && !parse_severity(text, &budget->least_severity))
        return vms_fail(err, VMS_ERR_USAGE, "\"%.*s\" is not a severity: use info, warning or critical",
                        VMS_SPAN_ARGS(text));
    struct vms_suggestion suggestion = {.typed = id};
    for (size_t i = 0; (budget->topic = vms_diagnosed_topic(i)); i++) {
        if (vms_span_is(id, vms_topic_id(budget->topic)))
            return true;
        vms_suggest(&suggestion, vms_topic_id(budget->topic));
    }
    for (int severity = VMS_INFO; severity <= VMS_CRITICAL; severity++)
        vms_suggest(&suggestion, vms_severity_word(severity));
    if (suggestion.best)
        return vms_fail(err, VMS_ERR_USAGE, "there is no finding \"%.*s\"; did you mean %s?",
                        VMS_SPAN_ARGS(id), suggestion.best);
    return vms_fail(err, VMS_ERR_USAGE, "there is no finding \"%.*s\"", VMS_SPAN_ARGS(id));
}

bool vms_budget_parse(enum vms_budget_kind kind, struct vms_span text, struct vms_budget *budget,
                      struct vms_error *err) {
    text = vms_trim(text);
    *budget = (struct vms_budget){.kind = kind, .name = text, .reason = "", .remedy = ""};
    return kind == VMS_WITHOUT ? parse_finding_budget(text, budget, err)
                               : parse_metric_budget(text, budget, err);
}

/* A budget is as doubtful as the worst of its blind spots. `stream` may be NULL. */
static void doubt(struct vms_budget *budget, const struct vms_stream *stream, struct vms_blind_spot spot) {
    static const enum vms_budget_result results[] = {[VMS_IN_SIGHT] = VMS_BUDGET_KEPT,
                                                     [VMS_PARTLY_IN_SIGHT] = VMS_BUDGET_UNSURE,
                                                     [VMS_OUT_OF_SIGHT] = VMS_BUDGET_UNMEASURED};
    if (results[spot.sight] <= budget->result)
        return;
    budget->result = results[spot.sight];
    budget->measured.stream = stream;
    budget->reason = spot.reason;
    budget->remedy = spot.remedy;
}

/* `gaps` would each explain it. `stream` is NULL for a figure of the whole run. */
static void give_up(struct vms_budget *budget, const struct vms_stream *stream, unsigned gaps) {
    struct vms_blind_spot gap = vms_gap_in(stream, gaps);
    budget->measured.value = NAN;
    doubt(budget, stream,
          gap.sight ? gap : (struct vms_blind_spot){VMS_OUT_OF_SIGHT, vms_why_absent(&budget->metric), ""});
}

static bool check_metric(struct vms_budget *budget, const struct vms_analysis *analysis) {
    if (!vms_measure(&budget->metric, analysis, budget->kind == VMS_AT_LEAST, &budget->measured))
        return false;
    double value = budget->measured.value;
    /* A limit such as 60% has no exact binary form, and a figure equal to it keeps the budget. */
    double slack = budget->metric.quantity == VMS_IS_SHARE ? 1e-12 : 0;
    double excess = budget->kind == VMS_AT_MOST ? value - budget->limit : budget->limit - value;
    budget->result = excess > slack ? VMS_BUDGET_BROKEN : VMS_BUDGET_KEPT;
    if (isnan(value))
        give_up(budget, budget->measured.stream, budget->metric.needs);
    /* A part of the figure can be above a limit, but cannot show that the whole is below it. */
    else if (budget->measured.understated &&
             (budget->kind == VMS_AT_MOST) == (budget->result == VMS_BUDGET_KEPT))
        give_up(budget, budget->measured.understated, budget->metric.needs & VMS_UNDERSTATING_GAPS);
    return true;
}

static void check_findings(struct vms_budget *budget, const struct vms_analysis *analysis) {
    bool is_possible = false;
    doubt(budget, NULL, analysis->doubts.of_topics[budget->topic]);
    for (size_t i = 0; i < analysis->stream_count; i++) {
        const struct vms_diagnosis *diagnosis = &analysis->diagnoses[i];
        bool heard = vms_is_heard(diagnosis, analysis->main);
        for (size_t j = 0; j < diagnosis->count && heard; j++) {
            const struct vms_finding *finding = &diagnosis->findings[j];
            if ((!budget->topic || finding->topic == budget->topic) &&
                finding->severity >= budget->least_severity &&
                (!budget->finding || finding->severity > budget->finding->severity))
                budget->finding = finding;
        }
        if (!vms_can_have(diagnosis->stats->stream->runtime, budget->topic))
            continue;
        is_possible = true;
        if (!vms_is_minor(diagnosis->stats, analysis->main))
            doubt(budget, diagnosis->stats->stream, vms_sight_of(budget->topic, diagnosis));
    }
    if (!is_possible)
        doubt(budget, NULL,
              (struct vms_blind_spot){VMS_OUT_OF_SIGHT, "No log of this runtime shows that.", ""});
    if (budget->finding) {
        budget->result = VMS_BUDGET_BROKEN;
        budget->measured.stream = budget->finding->stream;
        budget->reason = budget->remedy = "";
    }
}

bool vms_budgets_add(struct vms_budgets *budgets, enum vms_budget_kind kind, const char *list,
                     struct vms_error *err) {
    struct vms_span rest = vms_span_of(list), text;
    for (bool more = true; more;) {
        more = vms_take_through(&rest, ",", &text);
        struct vms_budget budget;
        if (!vms_budget_parse(kind, more ? text : rest, &budget, err))
            return false;
        if (!VMS_PUSH(*budgets, budget))
            return vms_fail_memory(err);
    }
    return true;
}

bool vms_budget_check(struct vms_budget *budget, const struct vms_analysis *analysis, struct vms_error *err) {
    if (budget->kind != VMS_WITHOUT)
        return check_metric(budget, analysis) || vms_fail_memory(err);
    check_findings(budget, analysis);
    return true;
}

void vms_budget_doubt(struct vms_budget *budget, const struct vms_doubts *doubts) {
    bool is_of_run = budget->kind != VMS_WITHOUT && budget->metric.combining == VMS_WHOLE_RUN;
    if (budget->result != VMS_BUDGET_BROKEN)
        doubt(budget, budget->measured.stream, is_of_run ? doubts->of_runs : doubts->of_logs);
}

enum vms_budget_result vms_worst_result(const struct vms_budget *budgets, size_t count) {
    enum vms_budget_result worst = VMS_BUDGET_KEPT;
    for (size_t i = 0; i < count; i++)
        worst = budgets[i].result > worst ? budgets[i].result : worst;
    return worst;
}
