/* timeline.h - everything that was read: the one model between readers and analyses. */
#ifndef VMS_TIMELINE_TIMELINE_H
#define VMS_TIMELINE_TIMELINE_H

#include "base/error.h"
#include "base/warnings.h"
#include "timeline/run.h"
#include "timeline/stream.h"

struct vms_file {
    const char *path;
    bool binary;        /* Places in it are byte offsets. */
    bool has_no_places; /* What it tells of was seen from outside a process, and is in no log. */
    bool is_bystander;  /* Only found in a folder, and holds no records. */
};

/* A process of a saved run, whether or not it collected. Analyses use a stream's `observed`. */
struct vms_watched {
    const struct vms_runtime *runtime; /* NULL if this build does not know it. */
    struct vms_observed observed;
};

/* Zero it to start. */
struct vms_timeline {
    VMS_ARRAY(struct vms_stream *) streams;
    VMS_ARRAY(struct vms_file) files;
    bool spans_files; /* Once settled: events come from more than one. */
    VMS_ARRAY(struct vms_run) runs;
    VMS_ARRAY(struct vms_watched) processes; /* Of each run, in the order that they started. */
    struct vms_warnings warnings;            /* The first VMS_MAX_WARNINGS. */
    int64_t warning_count;
    int64_t damaged;       /* Records skipped. */
    const char *unread;    /* The first input that could not be read, or not to its end, and why; or NULL. */
    const char *why_empty; /* The first warning to say why a log gave no events, if any did; or NULL. */
    struct vms_names names;
    struct vms_names texts; /* Notes, versions and the like, which need no number. */
    struct vms_arena arena;
};

/* "" for none. */
static inline const char *vms_name_text(const struct vms_timeline *timeline, vms_name name) {
    return vms_names_text(&timeline->names, name).at;
}

/* "line 188" or "byte 4096"; with the file's name first, as "gc.log.1:188", if events come from several. */
struct vms_place_words {
    char text[160];
};
struct vms_place_words vms_format_place(const struct vms_timeline *timeline, struct vms_place place);

/* An empty stream, with every figure absent. NULL when out of memory. */
struct vms_stream *vms_timeline_add_stream(struct vms_timeline *timeline, const struct vms_runtime *runtime,
                                           const char *format, const char *log, const char *name);

void vms_timeline_warn(struct vms_timeline *timeline, const char *format, ...) VMS_PRINTF(2, 3);
/* Puts a warning ahead of those from `index` on. The text must last as long as the timeline. */
void vms_timeline_warn_before(struct vms_timeline *timeline, size_t index, const char *text);

/* Warns that a log gave no events, and why. The text must last as long as the timeline. */
static inline void vms_timeline_explain(struct vms_timeline *timeline, const char *why) {
    vms_timeline_warn(timeline, "%s", why);
    timeline->why_empty = timeline->why_empty ? timeline->why_empty : why;
}

/* Readies what was read for analysis: drops empty streams, decides each one's clock and gaps, orders its
 * events, joins it to its run, and makes names unique. Readers must be done with it. */
bool vms_timeline_settle(struct vms_timeline *timeline, struct vms_error *err);

/* Fills a zeroed `copy` with all but the streams and processes. It borrows text from the original, so free it
 * first. False when out of memory. */
bool vms_timeline_copy_lists(const struct vms_timeline *timeline, struct vms_timeline *copy);

void vms_timeline_free(struct vms_timeline *timeline);

#endif
