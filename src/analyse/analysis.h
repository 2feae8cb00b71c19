/* analysis.h - the statistics and diagnosis of a whole timeline: what a summary or report shows. */
#ifndef VMS_ANALYSE_ANALYSIS_H
#define VMS_ANALYSE_ANALYSIS_H

#include "analyse/doubts.h"

struct vms_analysis {
    const struct vms_timeline *timeline;
    const struct vms_heap_analysis *heap; /* NULL unless profiles or dumps came with the logs. */
    struct vms_goal goal;
    size_t stream_count, log_count;
    struct vms_stats *stats;         /* One for each stream, in the timeline's order. */
    struct vms_diagnosis *diagnoses; /* Likewise. */
    struct vms_diagnosis diagnosis;  /* Of all streams together. */
    struct vms_doubts doubts;

    /* The program itself (see main_stream.h); NULL if there are no streams. */
    const struct vms_stats *main;
    /* Stream indexes, worst first (see ranking.h). The verdict is about the first, and a view opens on it. */
    size_t *ranking;

    /* Over all streams. The pause figures are absent if no stream knows its pauses. */
    int64_t collections, pauses, pause_total_ns, pause_max_ns;
    struct vms_arena arena;
};

/* The timeline must be settled, and outlive the analysis. So must `heap`, which gives findings their
 * culprits and may be NULL. Free the analysis even after a failure. */
bool vms_analyse_with_heap(struct vms_goal goal, const struct vms_timeline *timeline,
                           const struct vms_heap_analysis *heap, struct vms_analysis *analysis,
                           struct vms_error *err);
static inline bool vms_analyse_for(struct vms_goal goal, const struct vms_timeline *timeline,
                                   struct vms_analysis *analysis, struct vms_error *err) {
    return vms_analyse_with_heap(goal, timeline, NULL, analysis, err);
}
static inline bool vms_analyse(const struct vms_timeline *timeline, struct vms_analysis *analysis,
                               struct vms_error *err) {
    return vms_analyse_for((struct vms_goal){0}, timeline, analysis, err);
}
void vms_analysis_free(struct vms_analysis *analysis);

#endif
