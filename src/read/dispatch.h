/* dispatch.h - offers each line to the readers, and keeps their state for each origin. See reader.h. */
#ifndef VMS_READ_DISPATCH_H
#define VMS_READ_DISPATCH_H

#include "read/sink_state.h"

enum {
    VMS_MOST_FORMATS = VMS_MOST_RECOGNISERS
};

/* A reader that has woken. */
struct vms_awake {
    const struct vms_format *format;
    void *state;
};

/* Each line goes to the readers of the first model that is wanted and, if they leave it, to the others. So a
 * GC log costs the same, and reads the same, whatever else is wanted. */
enum vms_turn {
    VMS_FIRST_TURN,
    VMS_SECOND_TURN,
    VMS_TURNS
};

struct vms_origin {
    struct vms_span name;
    uint32_t woken;                                 /* A bit for each format. */
    VMS_ARRAY(struct vms_awake) readers[VMS_TURNS]; /* The last taker first. */
};

struct vms_dispatch {
    struct vms_sink sink;
    struct vms_format formats[VMS_MOST_FORMATS]; /* All, or those that --format names. */
    size_t format_count;
    uint32_t line_formats[VMS_TURNS]; /* A bit for each of them that is offered lines. */
    unsigned wanted;                  /* Models. */
    int64_t lines;
    struct vms_origin bare, *current;
    struct vms_names origin_names;
    VMS_ARRAY(struct vms_origin) origins; /* In step with their names. */
};

/* Call it with `sink` set and the rest zeroed. */
void vms_dispatch_start(struct vms_dispatch *dispatch);

/* A vms_line_handler. */
bool vms_dispatch_line(void *context, const struct vms_line *line);

/* What would help with the lines to come, if they are like those so far. */
void vms_dispatch_plan_previews(const struct vms_dispatch *dispatch, struct vms_preview_plan *plan);

/* Fresh state for a reader of whole files, which is finished with the others. NULL on failure, or if none of
 * its models is wanted. */
void *vms_dispatch_wake(struct vms_dispatch *dispatch, const struct vms_format *format);

/* Finishes every reader, and frees everything. */
void vms_dispatch_finish(struct vms_dispatch *dispatch);

#endif
