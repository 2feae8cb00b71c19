/* rule.h - a rule looks at one stream and makes at most one finding. docs/findings.md explains each. */
#ifndef VMS_ANALYSE_RULES_RULE_H
#define VMS_ANALYSE_RULES_RULE_H

#include "analyse/diagnosis.h"
#include "analyse/growth.h"
#include "base/units.h"

/* Rules run in this order, so a cause comes before its symptoms. */
#define VMS_RULES(X)                                                                                         \
    X(VMS_LEAK, vms_find_leak)                                                                               \
    X(VMS_CLASS_LEAK, vms_find_class_leak)                                                                   \
    X(VMS_OFF_HEAP_GROWTH, vms_find_off_heap)                                                                \
    X(VMS_METASPACE, vms_find_metaspace)                                                                     \
    X(VMS_RAN_OUT, vms_find_out_of_memory)                                                                   \
    X(VMS_HEAP_PRESSURE, vms_find_heap_pressure)                                                             \
    X(VMS_EXPLICIT_GC, vms_find_explicit_gc)                                                                 \
    X(VMS_CODE_CACHE, vms_find_code_cache)                                                                   \
    X(VMS_EXTERNAL_MEMORY, vms_find_external_memory)                                                         \
    X(VMS_LARGE_OBJECTS, vms_find_large_objects)                                                             \
    X(VMS_EVACUATION_FAILURE, vms_find_evacuation_failure)                                                   \
    X(VMS_ALLOCATION_STALL, vms_find_allocation_stall)                                                       \
    X(VMS_DEGRADED_ALLOCATION, vms_find_degraded_allocation)                                                 \
    X(VMS_SLOW_BRIDGE, vms_find_bridge)                                                                      \
    X(VMS_STARVED, vms_find_starved)                                                                         \
    X(VMS_RESCAN, vms_find_rescan)                                                                           \
    X(VMS_YOUNG_TOO_SMALL, vms_find_young_too_small)                                                         \
    X(VMS_SLOW_STOP, vms_find_slow_stop)                                                                     \
    X(VMS_SAFEPOINTS, vms_find_safepoints)                                                                   \
    X(VMS_HIGH_OVERHEAD, vms_find_high_overhead)                                                             \
    X(VMS_LONG_PAUSE, vms_find_long_pause)                                                                   \
    X(VMS_TOO_LITTLE_DATA, vms_find_too_little_data)

/* One stream under examination. */
struct vms_inquiry {
    const struct vms_timeline *timeline;
    const struct vms_stream *stream;
    const struct vms_stats *stats;
    const struct vms_stats *all_stats; /* Of each of the timeline's streams. */
    struct vms_arena *arena;
    struct vms_goal goal;
    /* What shares are of: the time that the log covers or, for the goal of time, that the process ran. */
    int64_t whole_ns;
    struct vms_growth growth;
    const struct vms_finding *found[VMS_TOPIC_COUNT]; /* By the rules that have run; else NULL. */
    const struct vms_heap_analysis *heap;             /* Of its process's profiles and dumps; or NULL. */
    struct vms_clues clues;
};

/* Each returns whether it found something. If so it has set the finding's severity, headline and message, and
 * what situation, evidence and weight it has; if not it leaves the finding alone. */
#define X(topic, function) bool function(const struct vms_inquiry *in, struct vms_finding *finding);
VMS_RULES(X)
#undef X

/* Short forms for the arguments of a message. */
#define VMS_TIME(ns) vms_format_duration(ns).text
#define VMS_SIZE(bytes) vms_format_size(bytes).text
#define VMS_SHARE(share) vms_format_share(share).text
#define VMS_NUMBER(count) vms_format_count(count).text
#define VMS_PLACE(in, event) vms_format_place((in)->timeline, (event)->place).text

/* Adds to a text, which may start as NULL. */
void vms_append(struct vms_arena *arena, const char **text, const char *format, ...) VMS_PRINTF(3, 4);
#define VMS_TELL(in, finding, ...) vms_append((in)->arena, &(finding)->message, __VA_ARGS__)

/* Marks an event, once; NULL is ignored. */
void vms_mark(struct vms_finding *finding, const struct vms_event *event);
/* Takes the group's stretch as the finding's, and marks its worst, first and last. */
void vms_mark_group(struct vms_finding *finding, const struct vms_group *group);

/* If `cause` was found, as a warning or worse, makes the finding a symptom of it or of its own cause. */
bool vms_blame(const struct vms_inquiry *in, struct vms_finding *finding, enum vms_topic cause);

/* Sets the finding's weight from the time that it explains. */
void vms_explains(const struct vms_inquiry *in, struct vms_finding *finding, int64_t ns);

/* The time that a finding explains; 0 if it was not made. */
static inline int64_t vms_explained_by(const struct vms_inquiry *in, enum vms_topic topic) {
    return in->found[topic] ? in->found[topic]->explains_ns : 0;
}

/* How bad a group of stops is for the goal: by the longest and how rare they are, or by their share of the
 * time. */
enum vms_severity vms_severity_of_stops(const struct vms_inquiry *in, const struct vms_group *stops);

/* In a long log, adds when the finding's stretch began and ended. */
void vms_tell_when(const struct vms_inquiry *in, struct vms_finding *finding);

/* All the time that collecting took from the program, apart from start-up, exit and snapshots. */
int64_t vms_lost_ns(const struct vms_inquiry *in);

/* That, or the collector's share of the processors if it is more. */
static inline int64_t vms_most_to_save_ns(const struct vms_inquiry *in) {
    return vms_max(vms_lost_ns(in), vms_scale(in->stats->gc_cpu_share * (double)in->stats->span_ns, 1));
}

/* Whether the goal is time, and collecting took too little of it for anyone to wait on. */
static inline bool vms_is_not_worth_tuning(const struct vms_inquiry *in) {
    return in->goal.is_time && vms_most_to_save_ns(in) < VMS_FELT_STOP_NS;
}

/* `ns` as a share of the whole time; NAN where that means nothing. */
double vms_share_of_log(const struct vms_inquiry *in, int64_t ns);
/* How many of `count` happen in a second; NAN likewise. */
double vms_per_second(const struct vms_inquiry *in, int64_t count);

/* Adds " They paused the program for 1.2 s, 4.0% of the time.", or as much of that as is known, and
 * weighs the finding by it. */
void vms_tell_cost(const struct vms_inquiry *in, struct vms_finding *finding, const struct vms_group *group);

/* Whether all that is known of the stream is the last few collections in a crash report. */
bool vms_is_crash_report(const struct vms_inquiry *in);

/* Whether the log holds too little to judge the share of time that collections take. */
bool vms_is_brief(const struct vms_inquiry *in);

#endif
