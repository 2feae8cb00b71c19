/* run.h - what `vmscope run` measured of a whole command, which no log gives. */
#ifndef VMS_TIMELINE_RUN_H
#define VMS_TIMELINE_RUN_H

#include "base/stamp.h"

/* Figures may be absent. */
struct vms_run {
    const char *command; /* Quoted as a shell would need it. */
    struct vms_stamp started;
    int64_t wall_ns, user_ns, system_ns, peak_rss_bytes;
    int64_t exit_status, signal;
    /* The title of a runtime whose log was on, or NULL. With one, no records means no collections. */
    const char *logged;
    const char *goal;    /* That `run` judged it by, as --goal takes it; or NULL. */
    uint32_t file;       /* Index into the timeline's files. */
    bool has_lost_log;   /* Its run.json names a log that could not be written in full. */
    bool has_uncaptured; /* A process was left alone, with its log off. */
    bool is_cut;         /* The timeline was narrowed by time, so these figures cover more than it does. */
};

static inline int64_t vms_run_cpu_ns(const struct vms_run *run) {
    return vms_add(run->user_ns, run->system_ns);
}

#endif
