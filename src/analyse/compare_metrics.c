#include "analyse/compare_metrics.h"

#define MMU_STEP(window_ms) (VMS_WHOLE_SHARE / (window_ms))

static const struct vms_metric_info metrics[VMS_METRIC_COUNT] = {
    [VMS_METRIC_PAUSE_TOTAL] = {"pause_total_ms", "pause total", VMS_IN_NS, VMS_PREFER_LOWER, VMS_MS},
    [VMS_METRIC_PAUSE_SHARE] = {"pause_share", "pause share", VMS_IN_SHARE, VMS_PREFER_LOWER, 1},
    [VMS_METRIC_PAUSE_P99] = {"pause_p99_ms", "p99 pause", VMS_IN_NS, VMS_PREFER_LOWER, VMS_MS},
    [VMS_METRIC_PAUSE_MAX] = {"pause_max_ms", "longest pause", VMS_IN_NS, VMS_PREFER_LOWER, VMS_MS},
    [VMS_METRIC_MMU_20] = {"mmu_20ms", "MMU at 20 ms", VMS_IN_SHARE, VMS_PREFER_HIGHER, MMU_STEP(20)},
    [VMS_METRIC_MMU_100] = {"mmu_100ms", "MMU at 100 ms", VMS_IN_SHARE, VMS_PREFER_HIGHER, MMU_STEP(100)},
    [VMS_METRIC_MMU_1000] = {"mmu_1000ms", "MMU at 1 s", VMS_IN_SHARE, VMS_PREFER_HIGHER, MMU_STEP(1000)},
    [VMS_METRIC_COLLECTIONS] = {"collections", "collections", VMS_IN_COUNT, VMS_PREFER_LOWER, 1},
    [VMS_METRIC_LIVE] = {"live_heap_max_bytes", "peak live heap", VMS_IN_BYTES, VMS_PREFER_LOWER, VMS_MB},
    [VMS_METRIC_ALLOCATED] = {"allocated_bytes", "allocated", VMS_IN_BYTES, VMS_PREFER_LOWER, VMS_MB},
    /* A program that got faster allocates faster. */
    [VMS_METRIC_ALLOCATION_RATE] = {"allocated_bytes_per_s", "allocation rate", VMS_IN_BYTES_PER_SECOND,
                                    VMS_PREFER_NEITHER, 1},
    [VMS_METRIC_WALL] = {"wall_ms", "wall time", VMS_IN_NS, VMS_PREFER_LOWER, VMS_US},
    [VMS_METRIC_CPU] = {"cpu_ms", "CPU time", VMS_IN_NS, VMS_PREFER_LOWER, 10 * VMS_MS},
    [VMS_METRIC_RSS] = {"peak_rss_bytes", "peak RSS", VMS_IN_BYTES, VMS_PREFER_LOWER, VMS_MB},
};

const struct vms_metric_info *vms_metric_info(enum vms_metric metric) {
    return &metrics[metric];
}

size_t vms_busiest_stream(const struct vms_analysis *analysis) {
    size_t busiest = 0;
    for (size_t i = 1; i < analysis->stream_count; i++) {
        const struct vms_stats *stats = &analysis->stats[i], *best = &analysis->stats[busiest];
        if (stats->allocated.bytes != best->allocated.bytes ? stats->allocated.bytes > best->allocated.bytes
                                                            : stats->pause.total_ns > best->pause.total_ns)
            busiest = i;
    }
    return busiest;
}

static int64_t mmu_at(const struct vms_stats *stats, int64_t window_ns) {
    for (size_t i = 0; i < stats->mmu_count; i++)
        if (stats->mmu[i].window_ns == window_ns)
            return vms_scale(stats->mmu[i].utilization, VMS_WHOLE_SHARE);
    return VMS_ABSENT;
}

static void take_streams(struct vms_trial *trial, const struct vms_analysis *analysis) {
    const struct vms_stats *busiest = &analysis->stats[vms_busiest_stream(analysis)];
    int64_t *values = trial->values;
    trial->runtime = busiest->stream->runtime->title;
    trial->span_ns = busiest->span_ns;
    trial->live_readings = busiest->sizes[VMS_LIVE].count;
    values[VMS_METRIC_COLLECTIONS] = analysis->collections;
    values[VMS_METRIC_PAUSE_TOTAL] = analysis->pause_total_ns;
    values[VMS_METRIC_PAUSE_MAX] = analysis->pause_max_ns;
    for (size_t i = 0; i < analysis->stream_count; i++)
        values[VMS_METRIC_ALLOCATED] =
            vms_add(values[VMS_METRIC_ALLOCATED], analysis->stats[i].allocated.bytes);

    values[VMS_METRIC_PAUSE_SHARE] = vms_scale(busiest->pause_share, VMS_WHOLE_SHARE);
    values[VMS_METRIC_PAUSE_P99] = busiest->pause.p99_ns;
    values[VMS_METRIC_MMU_20] = mmu_at(busiest, 20 * VMS_MS);
    values[VMS_METRIC_MMU_100] = mmu_at(busiest, 100 * VMS_MS);
    values[VMS_METRIC_MMU_1000] = mmu_at(busiest, VMS_SECOND);
    values[VMS_METRIC_LIVE] = busiest->sizes[VMS_LIVE].count ? busiest->sizes[VMS_LIVE].max : VMS_ABSENT;
    values[VMS_METRIC_ALLOCATION_RATE] = vms_scale(busiest->allocated.per_second, 1);
}

static void take_run(struct vms_trial *trial, const struct vms_run *run, struct vms_arena *arena) {
    int64_t *values = trial->values;
    trial->command = vms_arena_copy(arena, vms_span_of(run->command));
    trial->failed = vms_known(run->signal) || vms_or(run->exit_status, 0) != 0;
    values[VMS_METRIC_WALL] = run->wall_ns;
    values[VMS_METRIC_CPU] = vms_add(run->user_ns, run->system_ns);
    values[VMS_METRIC_RSS] = run->peak_rss_bytes;
    if (run->logged && trial->streams == 0 && trial->damaged == 0)
        values[VMS_METRIC_COLLECTIONS] = values[VMS_METRIC_PAUSE_TOTAL] = 0;
}

static void take_findings(struct vms_trial *trial, const struct vms_diagnosis *diagnosis,
                          struct vms_arena *arena) {
    trial->findings = VMS_NEW(arena, const char *, diagnosis->count + 1);
    for (size_t i = 0; trial->findings && i < diagnosis->count; i++) {
        const struct vms_finding *finding = &diagnosis->findings[i];
        size_t at = 0;
        while (at < trial->finding_count && strcmp(trial->findings[at], finding->id) != 0)
            at++;
        if (at == trial->finding_count && finding->severity >= VMS_WARNING)
            trial->findings[trial->finding_count++] = vms_arena_copy(arena, vms_span_of(finding->id));
    }
}

struct vms_trial vms_trial_of(const struct vms_analysis *analysis, const char *source,
                              struct vms_arena *arena) {
    const struct vms_timeline *timeline = analysis->timeline;
    struct vms_trial trial = {.source = vms_arena_copy(arena, vms_span_of(source)),
                              .span_ns = VMS_ABSENT,
                              .damaged = timeline->damaged,
                              .streams = analysis->stream_count};
    for (size_t i = 0; i < VMS_METRIC_COUNT; i++)
        trial.values[i] = VMS_ABSENT;
    if (analysis->stream_count)
        take_streams(&trial, analysis);
    if (timeline->runs.count == 1)
        take_run(&trial, &timeline->runs.items[0], arena);
    take_findings(&trial, &analysis->diagnosis, arena);
    return trial;
}
