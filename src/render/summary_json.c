/* summary_json.c - the summary for programs. docs/json.md describes it; keys are added, never renamed. */
#include "render/summary.h"

#include "analyse/stops.h"
#include "base/release.h"
#include "render/process.h"

static void put_distribution(struct vms_json_writer *json, const struct vms_distribution *pause) {
    vms_json_put_int(json, "pauses", pause->count);
    vms_json_begin_object(json, "pause_ms");
    vms_json_put_ms(json, "total", pause->total_ns);
    vms_json_put_ms(json, "mean", pause->mean_ns);
    vms_json_put_ms(json, "stddev", pause->stddev_ns);
    vms_json_put_ms(json, "min", pause->min_ns);
    vms_json_put_ms(json, "p50", pause->p50_ns);
    vms_json_put_ms(json, "p90", pause->p90_ns);
    vms_json_put_ms(json, "p95", pause->p95_ns);
    vms_json_put_ms(json, "p99", pause->p99_ns);
    vms_json_put_ms(json, "p999", pause->p999_ns);
    vms_json_put_ms(json, "max", pause->max_ns);
    vms_json_end_object(json);
}

/* "1.18"; or "17" for any release of that major version. */
static void put_release(struct vms_json_writer *json, const char *key, int release) {
    char text[32];
    int major = release / VMS_RELEASE(1, 0), minor = release % VMS_RELEASE(1, 0);
    snprintf(text, sizeof text, minor && release != VMS_LAST_OF(major) ? "%d.%d" : "%d", major, minor);
    vms_json_put_text(json, key, release ? text : NULL);
}

static void put_identity(struct vms_json_writer *json, const struct vms_stats *stats) {
    static const char *const clocks[] = {"none", "runtime", "arrival"};
    const struct vms_stream *stream = stats->stream;
    vms_json_put_text(json, "name", stream->name);
    vms_json_put_text(json, "runtime", stream->runtime->id);
    vms_json_put_text(json, "format", stream->format);
    vms_json_put_text(json, "log", stream->log);
    vms_json_put_text(json, "collector", stream->collector);
    vms_json_put_text(json, "version", stream->version);
    vms_json_put_text(json, "host", stream->host);
    put_release(json, "oldest_release", stream->oldest_release);
    put_release(json, "newest_release", stream->newest_release);
    vms_json_put_int(json, "pid", stream->pid);
    vms_json_put_text(json, "clock", clocks[stream->clock]);
    vms_json_put_ms(json, "start_ms", stats->start_ns);
    vms_json_put_ms(json, "span_ms", stats->span_ns);
    vms_json_put_stamp(json, "wall_start", vms_stream_wall_time(stream, stats->start_ns));
}

static void put_pauses(struct vms_json_writer *json, const struct vms_timeline *timeline,
                       const struct vms_stats *stats) {
    vms_json_put_int(json, "collections", stats->collections);
    put_distribution(json, &stats->pause);
    vms_json_put_double(json, "pause_share", stats->pause_share);
    vms_json_put_double(json, "gc_cpu_share", stats->gc_cpu_share);
    vms_json_put_ms(json, "gc_cpu_ms", stats->gc_cpu_ns);
    vms_json_put_text(json, "gc_cpu_covers",
                      !vms_known(stats->gc_cpu_ns) ? NULL
                      : stats->gc_cpu_in_pauses    ? "pauses"
                                                   : "cycles");
    vms_json_begin_array(json, "mmu");
    for (const struct vms_mmu *mmu = stats->mmu; mmu < stats->mmu + stats->mmu_count; mmu++) {
        vms_json_begin_object(json, NULL);
        vms_json_put_ms(json, "window_ms", mmu->window_ns);
        vms_json_put_double(json, "utilization", mmu->utilization);
        vms_json_put_ms(json, "worst_start_ms", mmu->worst_start_ns);
        vms_json_end_object(json);
    }
    vms_json_end_array(json);
    vms_json_begin_object(json, "kinds");
    for (enum vms_kind kind = 0; kind < VMS_KIND_COUNT; kind++) {
        if (!stats->kinds[kind].collections && stats->kinds[kind].pause.count <= 0)
            continue;
        vms_json_begin_object(json, vms_kind_word(kind));
        vms_json_put_int(json, "collections", stats->kinds[kind].collections);
        put_distribution(json, &stats->kinds[kind].pause);
        vms_json_end_object(json);
    }
    vms_json_end_object(json);
    vms_json_begin_array(json, "longest");
    for (size_t i = 0; i < stats->longest_count; i++)
        vms_json_put_event(json, NULL, timeline, stats->stream, stats->longest[i]);
    vms_json_end_array(json);
}

static void put_lost_time(struct vms_json_writer *json, const char *key, const struct vms_timeline *timeline,
                          const struct vms_stream *stream, const struct vms_lost_time *lost) {
    vms_json_begin_object(json, key);
    vms_json_put_int(json, "count", lost->count);
    vms_json_put_ms(json, "total_ms", lost->total_ns);
    vms_json_put_ms(json, "max_ms", lost->max_ns);
    vms_json_put_double(json, "share", lost->share);
    vms_json_begin_array(json, "longest");
    for (size_t i = 0; i < lost->longest_count; i++)
        vms_json_put_event(json, NULL, timeline, stream, lost->longest[i]);
    vms_json_end_array(json);
    vms_json_begin_array(json, "longest_ms");
    for (size_t i = 0; i < lost->longest_count; i++)
        vms_json_put_ms(json, NULL, vms_wait_ns(stream, lost->longest[i]));
    vms_json_end_array(json);
    vms_json_end_object(json);
}

static void put_operations(struct vms_json_writer *json, const struct vms_timeline *timeline,
                           const struct vms_stats *stats) {
    vms_json_begin_array(json, "safepoints");
    for (size_t i = 0; i < stats->operation_count; i++) {
        const struct vms_cause_stats *operation = &stats->operations[i];
        vms_json_begin_object(json, NULL);
        vms_json_put_name(json, "operation", timeline, operation->title);
        vms_json_put_int(json, "count", operation->pauses);
        vms_json_put_ms(json, "total_ms", operation->total_ns);
        vms_json_put_ms(json, "max_ms", operation->max_ns);
        vms_json_end_object(json);
    }
    vms_json_end_array(json);
}

static void put_causes(struct vms_json_writer *json, const struct vms_timeline *timeline,
                       const struct vms_stats *stats) {
    bool has_pauses = !(stats->stream->gaps & VMS_LACKS_PAUSES);
    vms_json_begin_array(json, "causes");
    for (const struct vms_cause_stats *cause = stats->causes; cause < stats->causes + stats->cause_count;
         cause++) {
        vms_json_begin_object(json, NULL);
        vms_json_put_text(json, "kind", vms_kind_word(cause->kind));
        vms_json_put_name(json, "title", timeline, cause->title);
        vms_json_put_name(json, "cause", timeline, cause->cause);
        vms_json_put_int(json, "collections", cause->collections);
        vms_json_put_int(json, "pauses", has_pauses ? cause->pauses : VMS_ABSENT);
        vms_json_put_ms(json, "total_ms", has_pauses ? cause->total_ns : VMS_ABSENT);
        vms_json_put_ms(json, "max_ms", cause->max_ns);
        vms_json_end_object(json);
    }
    vms_json_end_array(json);
}

static void put_rows(struct vms_json_writer *json, const struct vms_stats *stats) {
    vms_json_begin_object(json, "time_ms");
    for (enum vms_row row = 0; row < VMS_ROW_COUNT; row++) {
        const struct vms_moments *time = &stats->rows[row];
        if (!time->count)
            continue;
        vms_json_begin_object(json, vms_row_words(row).key);
        vms_json_put_int(json, "count", time->count);
        vms_json_put_ms(json, "total", time->total_ns);
        vms_json_put_ms(json, "mean", time->mean_ns);
        vms_json_put_ms(json, "stddev", time->stddev_ns);
        vms_json_put_ms(json, "min", time->min_ns);
        vms_json_put_ms(json, "max", time->max_ns);
        vms_json_end_object(json);
    }
    vms_json_end_object(json);
}

static void put_amount(struct vms_json_writer *json, const char *key, struct vms_total_and_rate amount) {
    vms_json_begin_object(json, key);
    vms_json_put_int(json, "bytes", amount.bytes);
    vms_json_put_double(json, "bytes_per_s", amount.per_second);
    vms_json_end_object(json);
}

static void put_ranges(struct vms_json_writer *json, const char *name, const struct vms_stats *stats,
                       bool of_sizes) {
    vms_json_begin_object(json, name);
    for (enum vms_fact fact = 0; fact < VMS_FACT_COUNT; fact++) {
        const struct vms_range *range = vms_range_of(stats, fact);
        const struct vms_fact_info *info = range ? vms_fact_info(stats->stream->runtime, fact) : NULL;
        if (!info || (info->unit == VMS_UNIT_BYTES) != of_sizes)
            continue;
        void (*put)(struct vms_json_writer *, const char *, int64_t) =
            info->unit == VMS_UNIT_NS ? vms_json_put_ms : vms_json_put_int;
        char key[VMS_MAX_NAME_BYTES];
        snprintf(key, sizeof key, "%s%s", info->key, of_sizes ? "" : vms_unit_suffix(info->unit));
        vms_json_begin_object(json, key);
        vms_json_put_int(json, "count", range->count);
        put(json, "first", range->first);
        put(json, "last", range->last);
        put(json, "min", range->min);
        put(json, "max", range->max);
        vms_json_end_object(json);
    }
    vms_json_end_object(json);
}

static void put_heap(struct vms_json_writer *json, const struct vms_stats *stats) {
    vms_json_put_int(json, "heap_limit_bytes", stats->stream->heap_limit_bytes);
    put_ranges(json, "size_bytes", stats, true);
    put_ranges(json, "extras", stats, false);
    put_amount(json, "allocated", stats->allocated);
    put_amount(json, "reclaimed", stats->reclaimed);
    put_amount(json, "promoted", stats->promoted);
    vms_json_put_int(json, "freed_objects", stats->freed_objects);
    vms_json_put_int(json, "most_held_objects", stats->most_held_objects);
    vms_json_begin_object(json, "throughput");
    for (enum vms_scope scope = 0; scope < VMS_SCOPE_COUNT; scope++) {
        const struct vms_throughput *sums = &stats->throughput[scope];
        vms_json_begin_object(json, vms_scope_words(scope).key);
        vms_json_put_ms(json, "pause_ms", sums->pause_ns);
        vms_json_put_int(json, "before_bytes", sums->before_bytes);
        vms_json_put_int(json, "after_bytes", sums->after_bytes);
        vms_json_put_double(json, "before_bytes_per_s", sums->before_per_second);
        vms_json_put_double(json, "after_bytes_per_s", sums->after_per_second);
        vms_json_end_object(json);
    }
    vms_json_end_object(json);
}

static void put_spaces(struct vms_json_writer *json, const struct vms_timeline *timeline,
                       const struct vms_stream *stream) {
    vms_json_begin_array(json, "spaces");
    for (size_t i = 0; i < stream->spaces.count; i++) {
        const struct vms_space *space = &stream->spaces.items[i];
        vms_json_begin_object(json, NULL);
        vms_json_put_name(json, "name", timeline, space->name);
        vms_json_put_int(json, "used_bytes", space->used_bytes);
        vms_json_put_int(json, "committed_bytes", space->committed_bytes);
        vms_json_put_int(json, "peak_used_bytes", space->peak_used_bytes);
        vms_json_end_object(json);
    }
    vms_json_end_array(json);
}

static void put_gaps(struct vms_json_writer *json, const struct vms_stream *stream) {
    vms_json_put_int(json, "damaged_records", stream->damaged);
    vms_json_begin_array(json, "lacks");
    for (unsigned left = stream->gaps; left; left &= left - 1) {
        enum vms_gap gap = (enum vms_gap)(left & -left);
        const char *remedy = vms_remedy_for(stream->runtime, gap);
        vms_json_begin_object(json, NULL);
        vms_json_put_text(json, "what", vms_gap_word(gap));
        vms_json_put_text(json, "remedy", *remedy ? remedy : NULL);
        vms_json_end_object(json);
    }
    vms_json_end_array(json);
    vms_json_put_texts(json, "notes", stream->notes.items, stream->notes.count);
}

static void put_runs(struct vms_json_writer *json, const struct vms_timeline *timeline) {
    vms_json_begin_array(json, "runs");
    for (size_t i = 0; i < timeline->runs.count; i++) {
        const struct vms_run *run = &timeline->runs.items[i];
        vms_json_begin_object(json, NULL);
        vms_json_put_text(json, "command", run->command);
        vms_json_put_stamp(json, "started", run->started);
        vms_json_put_ms(json, "wall_ms", run->wall_ns);
        vms_json_put_ms(json, "user_ms", run->user_ns);
        vms_json_put_ms(json, "system_ms", run->system_ns);
        vms_json_put_int(json, "peak_rss_bytes", run->peak_rss_bytes);
        vms_json_put_int(json, "exit_status", run->exit_status);
        vms_json_put_int(json, "signal", run->signal);
        vms_json_end_object(json);
    }
    vms_json_end_array(json);
}

static void put_totals(struct vms_json_writer *json, const struct vms_analysis *analysis) {
    vms_json_begin_object(json, "totals");
    vms_json_put_int(json, "collections", analysis->collections);
    vms_json_put_int(json, "pauses", analysis->pauses);
    vms_json_put_ms(json, "pause_total_ms", analysis->pause_total_ns);
    vms_json_put_ms(json, "pause_max_ms", analysis->pause_max_ns);
    vms_json_put_int(json, "damaged_records", analysis->timeline->damaged);
    vms_json_put_int(json, "warnings", analysis->timeline->warning_count);
    vms_json_end_object(json);
}

void vms_render_summary_json(FILE *out, const struct vms_analysis *analysis) {
    const struct vms_timeline *timeline = analysis->timeline;
    struct vms_json_writer writer = {.out = out, .indent_depth = 4}, *json = &writer;
    vms_json_begin_object(json, NULL);
    vms_json_put_int(json, "schema", 1);
    put_totals(json, analysis);
    vms_json_put_verdict(json, &analysis->diagnosis.verdict);
    vms_json_begin_array(json, "streams");
    for (size_t i = 0; i < analysis->stream_count; i++) {
        const struct vms_stats *stats = &analysis->stats[i];
        vms_json_begin_object(json, NULL);
        put_identity(json, stats);
        vms_json_put_verdict(json, &analysis->diagnoses[i].verdict);
        put_pauses(json, timeline, stats);
        put_lost_time(json, "stops", timeline, stats->stream, &stats->stops);
        put_lost_time(json, "stalls", timeline, stats->stream, &stats->stalls);
        put_causes(json, timeline, stats);
        put_operations(json, timeline, stats);
        put_rows(json, stats);
        put_heap(json, stats);
        put_spaces(json, timeline, stats->stream);
        vms_json_put_process(json, stats->stream);
        put_gaps(json, stats->stream);
        vms_json_end_object(json);
    }
    vms_json_end_array(json);
    vms_json_begin_array(json, "ranking");
    for (size_t i = 0; i < analysis->stream_count; i++)
        vms_json_put_text(json, NULL, analysis->stats[analysis->ranking[i]].stream->name);
    vms_json_end_array(json);
    vms_json_begin_array(json, "findings");
    for (size_t i = 0; i < analysis->diagnosis.count + analysis->diagnosis.repeats; i++)
        vms_json_put_finding(json, timeline, &analysis->diagnosis.findings[i]);
    vms_json_end_array(json);
    put_runs(json, timeline);
    vms_json_put_texts(json, "warnings", timeline->warnings.items, timeline->warnings.count);
    vms_json_end_object(json);
}
