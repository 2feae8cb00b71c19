#include "analyse/budget_metrics.h"

#include "base/suggest.h"
#include "base/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum source {
    PAUSES,      /* A field of the pauses' distribution: of all, or of one kind. */
    COLLECTIONS, /* Of all kinds, or of one. */
    INTEGER,     /* A field of the statistics. */
    RATIO,
    PEAK, /* The greatest of a size; `offset` is its enum vms_fact. */
    MMU,
};

struct vms_metric_row {
    const char *name;
    enum vms_quantity quantity;
    enum source source;
    size_t offset;
    bool summed;
    unsigned needs;
};

#define OF_PAUSES(field) PAUSES, offsetof(struct vms_distribution, field)
#define OF_STATS(source, field) source, offsetof(struct vms_stats, field)

enum {
    SINGLE = VMS_LACKS_PAUSES | VMS_LACKS_SINGLE_PAUSES,
    CLOCK = VMS_LACKS_CLOCK | VMS_LACKS_IDENTITY,
};

/* These follow "pause." or a kind: "young.", "full."... */
static const struct vms_metric_row pause_rows[] = {
    {"max", VMS_IS_DURATION, OF_PAUSES(max_ns), false, SINGLE},
    {"mean", VMS_IS_DURATION, OF_PAUSES(mean_ns), false, SINGLE},
    {"p50", VMS_IS_DURATION, OF_PAUSES(p50_ns), false, SINGLE},
    {"p90", VMS_IS_DURATION, OF_PAUSES(p90_ns), false, SINGLE},
    {"p95", VMS_IS_DURATION, OF_PAUSES(p95_ns), false, SINGLE},
    {"p99", VMS_IS_DURATION, OF_PAUSES(p99_ns), false, SINGLE},
    {"p99.9", VMS_IS_DURATION, OF_PAUSES(p999_ns), false, SINGLE},
    {"total", VMS_IS_DURATION, OF_PAUSES(total_ns), true, VMS_LACKS_PAUSES},
    {"count", VMS_IS_COUNT, OF_PAUSES(count), true, VMS_LACKS_PAUSES},
};

static const struct vms_metric_row collections_row = {"collections", VMS_IS_COUNT, COLLECTIONS, 0, true, 0};
static const struct vms_metric_row mmu_row = {"mmu.50ms", VMS_IS_SHARE, MMU, 0, false, SINGLE | CLOCK};

static const struct vms_metric_row plain_rows[] = {
    {"pause.share", VMS_IS_SHARE, OF_STATS(RATIO, pause_share), false, VMS_LACKS_PAUSES | CLOCK},
    {"cpu.share", VMS_IS_SHARE, OF_STATS(RATIO, gc_cpu_share), false, 0},
    {"heap.live", VMS_IS_SIZE, PEAK, VMS_LIVE, false, VMS_LACKS_SIZES},
    {"heap.peak", VMS_IS_SIZE, PEAK, VMS_HEAP_BEFORE, false, VMS_LACKS_SIZES},
    {"heap.committed", VMS_IS_SIZE, PEAK, VMS_COMMITTED_AFTER, false, VMS_LACKS_SIZES},
    {"allocation.total", VMS_IS_SIZE, OF_STATS(INTEGER, allocated.bytes), true, VMS_LACKS_SIZES},
    {"allocation.rate", VMS_IS_RATE, OF_STATS(RATIO, allocated.per_second), false, VMS_LACKS_SIZES | CLOCK},
    {"promotion.rate", VMS_IS_RATE, OF_STATS(RATIO, promoted.per_second), false, VMS_LACKS_SIZES | CLOCK},
    {"safepoint.max", VMS_IS_DURATION, OF_STATS(INTEGER, rows[VMS_ROW_SAFEPOINTS].max_ns), false, 0},
};

/* VMS_OTHER stands for all kinds. */
static const char *scope_word(enum vms_kind kind) {
    return kind == VMS_OTHER ? "pause" : vms_kind_word(kind);
}

static bool choose(struct vms_budget_metric *metric, const struct vms_metric_row *row, enum vms_kind kind) {
    metric->row = row;
    metric->kind = kind;
    metric->quantity = row->quantity;
    metric->summed = row->summed;
    metric->over_time = row->quantity == VMS_IS_SHARE || row->quantity == VMS_IS_RATE;
    metric->needs = row->needs | (kind == VMS_YOUNG ? VMS_LACKS_YOUNG : 0);
    metric->why_absent =
        row->source == MMU ? "The log is shorter than the window, or its clock is too coarse for it."
        : kind == VMS_MAJOR
            ? "This log's old collections each take one pause, so their metrics start with \"full\"."
            : "Nothing in the log gives this figure.";
    return true;
}

/* Also keeps the nearest name so far, which is why it is copied. */
struct search {
    struct vms_suggestion suggestion;
    char nearest[32];
};

static bool is_named(struct search *search, const char *scope, const char *field) {
    char name[sizeof search->nearest];
    snprintf(name, sizeof name, "%s%s%s", scope, *scope ? "." : "", field);
    vms_suggest(&search->suggestion, name);
    if (search->suggestion.best == name)
        search->suggestion.best = memcpy(search->nearest, name, sizeof name);
    return vms_span_is(search->suggestion.typed, name);
}

bool vms_metric_named(struct vms_span name, struct vms_budget_metric *metric, struct vms_error *err) {
    *metric = (struct vms_budget_metric){0};
    struct vms_span window = name;
    if (vms_take(&window, "mmu.")) {
        if (!vms_parse_duration(window, &metric->window_ns) || metric->window_ns == 0)
            return vms_fail(err, VMS_ERR_USAGE, "%.*s: the window needs a length and a unit, as in mmu.50ms",
                            VMS_SPAN_ARGS(name));
        return choose(metric, &mmu_row, VMS_OTHER);
    }
    struct search search = {.suggestion = {.typed = name}};
    for (size_t i = 0; i < VMS_COUNT(plain_rows); i++)
        if (is_named(&search, "", plain_rows[i].name))
            return choose(metric, &plain_rows[i], VMS_OTHER);
    for (int kind = VMS_OTHER; kind >= VMS_YOUNG; kind--) {
        if (is_named(&search, kind == VMS_OTHER ? "" : scope_word(kind), collections_row.name))
            return choose(metric, &collections_row, kind);
        for (size_t i = 0; i < VMS_COUNT(pause_rows); i++)
            if (is_named(&search, scope_word(kind), pause_rows[i].name))
                return choose(metric, &pause_rows[i], kind);
    }
    vms_suggest(&search.suggestion, mmu_row.name);
    if (search.suggestion.best)
        return vms_fail(err, VMS_ERR_USAGE, "there is no metric \"%.*s\"; did you mean %s?",
                        VMS_SPAN_ARGS(name), search.suggestion.best);
    return vms_fail(err, VMS_ERR_USAGE, "there is no metric \"%.*s\"", VMS_SPAN_ARGS(name));
}

static double integer_at(const void *base, size_t offset) {
    int64_t value;
    memcpy(&value, (const char *)base + offset, sizeof value);
    return vms_known(value) ? (double)value : NAN;
}

static double of_pauses(const struct vms_budget_metric *metric, const struct vms_stats *stats) {
    const struct vms_distribution *pauses =
        metric->kind == VMS_OTHER ? &stats->pause : &stats->kinds[metric->kind].pause;
    if (stats->stream->gaps & VMS_LACKS_PAUSES)
        return NAN;
    /* The log would show such a pause, and there was none. */
    return pauses->count == 0 ? 0 : integer_at(pauses, metric->row->offset);
}

static bool mmu_of(const struct vms_stats *stats, int64_t window_ns, double *value) {
    if (!vms_mmu_is_meaningful(stats->stream, stats->span_ns, window_ns))
        return true;
    struct vms_stops stops = {0};
    bool ok = vms_stops_of(stats->stream, &stops);
    if (ok)
        *value = vms_mmu_of(&stops, window_ns).utilization;
    free(stops.items);
    return ok;
}

static bool could_show(const struct vms_stats *stats, enum vms_kind kind) {
    if (stats->collections == 0 && stats->pause.count <= 0)
        return false;
    /* Many runtimes say "major" for what is full here, and a budget on the wrong word would always pass. */
    if (kind == VMS_MAJOR && stats->kinds[VMS_MAJOR].collections == 0)
        return stats->kinds[VMS_FULL].collections == 0;
    return kind != VMS_YOUNG || !(stats->stream->gaps & VMS_LACKS_YOUNG);
}

bool vms_metric_of(const struct vms_budget_metric *metric, const struct vms_stats *stats, double *value) {
    size_t offset = metric->row->offset;
    *value = NAN;
    if (!could_show(stats, metric->kind))
        return true;
    switch (metric->row->source) {
    case PAUSES:
        *value = of_pauses(metric, stats);
        break;
    case COLLECTIONS:
        *value =
            (double)(metric->kind == VMS_OTHER ? stats->collections : stats->kinds[metric->kind].collections);
        break;
    case PEAK:
        if (stats->sizes[offset].count > 0)
            *value = (double)stats->sizes[offset].max;
        break;
    case INTEGER:
        *value = integer_at(stats, offset);
        break;
    case RATIO:
        memcpy(value, (const char *)stats + offset, sizeof *value);
        break;
    case MMU:
        return mmu_of(stats, metric->window_ns, value);
    }
    return true;
}
