#include "analyse/trial.h"

static int64_t value_of(enum vms_metric_id id, const struct vms_analysis *analysis, struct vms_arena *arena) {
    const struct vms_metric *metric = &vms_metrics[id];
    struct vms_measurement measured = {0};
    if (metric->combining == VMS_PER_STREAM && analysis->main)
        measured.value = vms_metric_of_main(id, analysis);
    else if (!vms_measure(metric, analysis, false, &measured))
        arena->failed = true;
    if (measured.understated)
        return VMS_ABSENT;
    return vms_scale(measured.value, metric->quantity == VMS_IS_SHARE ? VMS_WHOLE_SHARE : 1);
}

static void take_findings(struct vms_trial *trial, const struct vms_diagnosis *diagnosis,
                          struct vms_arena *arena) {
    trial->findings = VMS_NEW(arena, const char *, diagnosis->count + 1);
    for (size_t i = 0; trial->findings && i < diagnosis->count; i++) {
        const struct vms_finding *finding = &diagnosis->findings[i];
        size_t at = 0;
        while (at < trial->finding_count && strcmp(trial->findings[at], vms_topic_id(finding->topic)) != 0)
            at++;
        if (at == trial->finding_count && finding->severity >= VMS_WARNING)
            trial->findings[trial->finding_count++] = vms_topic_id(finding->topic);
    }
}

struct vms_trial vms_trial_of(const struct vms_analysis *analysis, const char *source,
                              struct vms_arena *arena) {
    const struct vms_timeline *timeline = analysis->timeline;
    struct vms_trial trial = {.source = vms_arena_copy(arena, vms_span_of(source)),
                              .span_ns = VMS_ABSENT,
                              .exit_status = VMS_ABSENT,
                              .damaged = timeline->damaged,
                              .unread = vms_arena_copy_or_null(arena, analysis->doubts.unread),
                              .has_uncaptured = analysis->doubts.has_uncaptured,
                              .fate = analysis->doubts.fate,
                              .losses = analysis->doubts.losses,
                              .first_loss = vms_arena_copy_or_null(arena, analysis->doubts.first_loss),
                              .streams = analysis->stream_count};
    for (enum vms_metric_id id = 0; id < VMS_METRIC_COUNT; id++)
        trial.values[id] = value_of(id, analysis, arena);
    if (analysis->main) {
        trial.runtime = analysis->main->stream->runtime->title;
        trial.span_ns = analysis->main->span_ns;
        trial.live_readings = analysis->main->sizes[VMS_LIVE].count;
    }
    if (timeline->runs.count == 1) {
        const struct vms_run *run = timeline->runs.items;
        trial.command = vms_arena_copy(arena, vms_span_of(run->command));
        trial.exit_status = run->exit_status;
        trial.command_failed = vms_known(run->signal) || vms_or(run->exit_status, 0) != 0;
        if (run->logged && analysis->collections == 0 && analysis->pauses <= 0 && trial.damaged == 0)
            trial.values[VMS_METRIC_COLLECTIONS] = trial.values[VMS_METRIC_PAUSE_TOTAL] = 0;
    }
    take_findings(&trial, &analysis->diagnosis, arena);
    return trial;
}
