#include "analyse/analysis.h"

#include "analyse/main_stream.h"
#include "analyse/ranking.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    /* Fewer are analysed in about the time that it takes to start a thread. */
    EVENTS_WORTH_THREADS = 2000
};

static bool count_stream(void *context, size_t index, struct vms_arena *arena) {
    const struct vms_analysis *analysis = context;
    return vms_stats_of(analysis->timeline->streams.items[index], arena, &analysis->stats[index]);
}

static bool diagnose_stream(void *context, size_t index, struct vms_arena *arena) {
    const struct vms_analysis *analysis = context;
    return vms_diagnose(analysis->timeline, analysis->stats, index, analysis->heap, analysis->goal, arena,
                        &analysis->diagnoses[index]);
}

/* A diagnosis may read every stream's statistics, so those all come first. */
static bool study_streams(struct vms_analysis *analysis) {
    struct vms_stream *const *streams = analysis->timeline->streams.items;
    size_t count = analysis->stream_count, events = 0;
    for (size_t i = 0; i < count; i++) {
        events += streams[i]->events.count;
        analysis->log_count += i == 0 || streams[i]->log != streams[i - 1]->log;
    }
    bool is_large = events > EVENTS_WORTH_THREADS;
    return vms_run_each((struct vms_jobs){count_stream, analysis, count}, &analysis->arena, is_large) &&
           vms_run_each((struct vms_jobs){diagnose_stream, analysis, count}, &analysis->arena, is_large);
}

static void add_to_totals(struct vms_analysis *analysis, const struct vms_stats *stats) {
    analysis->pause_max_ns = vms_max(analysis->pause_max_ns, stats->pause.max_ns);
    if (vms_is_sample_beside(stats, analysis->main))
        return;
    analysis->collections = vms_add(analysis->collections, stats->collections);
    analysis->pauses = vms_add(analysis->pauses, stats->pause.count);
    analysis->pause_total_ns = vms_add(analysis->pause_total_ns, stats->pause.total_ns);
}

bool vms_analyse_with_heap(struct vms_goal goal, const struct vms_timeline *timeline,
                           const struct vms_heap_analysis *heap, struct vms_analysis *analysis,
                           struct vms_error *err) {
    size_t count = timeline->streams.count;
    *analysis = (struct vms_analysis){.timeline = timeline,
                                      .heap = heap,
                                      .goal = goal,
                                      .stream_count = count,
                                      .pauses = VMS_ABSENT,
                                      .pause_total_ns = VMS_ABSENT,
                                      .pause_max_ns = VMS_ABSENT};
    struct vms_arena *arena = &analysis->arena;
    analysis->stats = VMS_NEW(arena, struct vms_stats, count);
    analysis->diagnoses = VMS_NEW(arena, struct vms_diagnosis, count);
    analysis->ranking = VMS_NEW(arena, size_t, count);
    bool done = analysis->stats && analysis->diagnoses && analysis->ranking && study_streams(analysis);
    if (done && count)
        analysis->main = vms_main_stream(analysis->diagnoses, count)->stats;
    for (size_t i = 0; done && i < count; i++)
        add_to_totals(analysis, &analysis->stats[i]);
    done = done && vms_rank_streams(analysis->diagnoses, count, goal, analysis->ranking) &&
           vms_diagnose_all(analysis->diagnoses, analysis->ranking, count, goal, arena, &analysis->diagnosis);
    if (done)
        vms_weigh_doubts(analysis);
    return (done && !arena->failed) || vms_fail_memory(err);
}

void vms_analysis_free(struct vms_analysis *analysis) {
    free((void *)analysis->doubts.warnings.items);
    vms_arena_free(&analysis->arena);
    *analysis = (struct vms_analysis){0};
}
