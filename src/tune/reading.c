#include "tune/reading.h"

#include "analyse/advise.h"

#include <math.h>

static const double MOST_GC_SHARE = 0.9; /* A log's figures may count some time twice. */
/* A trial must not bring down a machine that does other work too. */
static const double USABLE_OF_MACHINE = 0.5, USABLE_OF_CONTAINER = 0.9;

int64_t vms_figure_of(const struct vms_reading *reading, enum vms_aim aim) {
    const int64_t *values = reading->trial.values;
    return aim == VMS_AIM_TIME    ? values[VMS_METRIC_WALL]
           : aim == VMS_AIM_CPU   ? values[VMS_METRIC_CPU]
           : aim == VMS_AIM_PAUSE ? reading->longest_ns
                                  : values[VMS_METRIC_RSS];
}

/* A concurrent collector's cost is in its CPU time, where the log gives that. */
static void add_up_streams(struct vms_reading *reading, const struct vms_analysis *analysis) {
    int64_t wall_ns = vms_figure_of(reading, VMS_AIM_TIME), cpu_ns = vms_figure_of(reading, VMS_AIM_CPU);
    double lost_ns = 0, gc_cpu_ns = 0;
    for (size_t i = 0; i < analysis->stream_count; i++) {
        const struct vms_stats *stats = &analysis->stats[i];
        lost_ns += (double)vms_or(analysis->diagnoses[i].lost_ns, 0);
        gc_cpu_ns += stats->gc_cpu_in_pauses ? 0 : (double)vms_or(stats->gc_cpu_ns, 0);
        reading->longest_ns =
            vms_max(reading->longest_ns,
                    vms_max(stats->pause.max_ns, vms_max(stats->stops.max_ns, stats->stalls.max_ns)));
    }
    /* Several heaps may pause at once. */
    int64_t whole_ns = analysis->stream_count > 1 ? vms_max(wall_ns, cpu_ns) : wall_ns;
    double share =
        fmax(whole_ns > 0 ? lost_ns / (double)whole_ns : 0, cpu_ns > 0 ? gc_cpu_ns / (double)cpu_ns : 0);
    reading->gc_share = fmin(share, MOST_GC_SHARE);
}

/* Doubts about how the run ended are not weighed here: such a run is rejected whole, unless the user's own
 * settings end the same way. */
static void check_limits(struct vms_reading *reading, const struct vms_analysis *analysis,
                         const struct vms_budget *limits, size_t count, struct vms_arena *arena) {
    for (size_t i = count; i-- > 0;) {
        struct vms_budget limit = limits[i];
        struct vms_error err;
        arena->failed |= !vms_budget_check(&limit, analysis, &err);
        bool had_nothing_to_show = analysis->collections == 0 && limit.metric.combining != VMS_WHOLE_RUN;
        if (limit.result == VMS_BUDGET_BROKEN)
            reading->passed = &limits[i];
        else if (limit.result == VMS_BUDGET_UNMEASURED && !had_nothing_to_show)
            reading->unmeasured = &limits[i];
    }
}

static void take_hints(struct vms_reading *reading, const struct vms_diagnosis *diagnosis) {
    for (size_t i = 0; i < diagnosis->count && reading->hint_count < VMS_MOST_HINTS; i++) {
        const struct vms_advice *advice = &diagnosis->findings[i].advice;
        struct vms_hint hint = {.topic = diagnosis->findings[i].topic};
        for (size_t k = 0; k < advice->action_count; k++)
            if (!advice->actions[k].setting->is_for_diagnosis)
                vms_choose(&hint.choices, (struct vms_choice){.setting = advice->actions[k].setting,
                                                              .value = advice->actions[k].number});
        if (hint.choices.count)
            reading->hints[reading->hint_count++] = hint;
    }
}

static void take_main_stream(struct vms_reading *reading, const struct vms_analysis *analysis,
                             struct vms_arena *arena) {
    const struct vms_stats *stats = analysis->main;
    const struct vms_stream *stream = stats->stream;
    reading->runtime = stream->runtime;
    reading->platform = (struct vms_platform){vms_arena_copy_or_null(arena, stream->host),
                                              vms_arena_copy_or_null(arena, stream->collector),
                                              stream->oldest_release, stream->newest_release};
    reading->log = vms_measures_of(stats);
    reading->longest_is_young = stats->longest_count && vms_is_minor_gc(stats->longest[0]);
    if (stream->observed && stream->observed->machine_bytes > 0)
        reading->memory_mb = USABLE_OF_MACHINE * (double)stream->observed->machine_bytes / VMS_MB;
    reading->memory_mb = fmin(reading->memory_mb, USABLE_OF_CONTAINER * reading->log.container_mb);
    take_hints(reading, &analysis->diagnoses[stats - analysis->stats]);
}

struct vms_reading vms_reading_of(const struct vms_analysis *analysis, const char *source,
                                  const struct vms_budget *limits, size_t limit_count,
                                  struct vms_arena *arena) {
    const struct vms_timeline *timeline = analysis->timeline;
    struct vms_reading reading = {.trial = vms_trial_of(analysis, source, arena),
                                  .exit_status = VMS_ABSENT,
                                  .signal = VMS_ABSENT,
                                  .memory_mb = NAN};
    memset(&reading.log, 0xff, sizeof reading.log); /* Each figure is NAN. */
    if (timeline->runs.count) {
        reading.exit_status = timeline->runs.items->exit_status;
        reading.signal = timeline->runs.items->signal;
        reading.was_logged = timeline->runs.items->logged && !timeline->unread;
    }
    for (size_t i = 0; i < reading.trial.finding_count; i++)
        reading.ran_out |= strcmp(reading.trial.findings[i], vms_topic_id(VMS_RAN_OUT)) == 0;
    add_up_streams(&reading, analysis);
    check_limits(&reading, analysis, limits, limit_count, arena);
    if (analysis->main)
        take_main_stream(&reading, analysis, arena);
    return reading;
}
