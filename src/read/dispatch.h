/* dispatch.h - offers each line to the readers, and keeps their state for each origin. See reader.h. */
#ifndef VMS_READ_DISPATCH_H
#define VMS_READ_DISPATCH_H

#include "read/sink_state.h"

enum {
    VMS_MOST_FORMATS = 32
};

/* A reader that has woken. */
struct vms_awake {
    const struct vms_format *format;
    void *state;
};

struct vms_origin {
    struct vms_span name;
    uint32_t woken;                      /* A bit for each format. */
    VMS_ARRAY(struct vms_awake) readers; /* The last taker first. */
};

struct vms_dispatch {
    struct vms_sink sink;
    struct vms_format formats[VMS_MOST_FORMATS]; /* All, or those that --format names. */
    size_t format_count;
    uint32_t line_formats; /* A bit for each of them that reads lines. */
    struct vms_origin bare, *current;
    struct vms_names origin_names;
    VMS_ARRAY(struct vms_origin) origins; /* In step with their names. */
};

/* Call it with `sink` set and the rest zeroed. */
void vms_dispatch_start(struct vms_dispatch *dispatch);

/* A vms_line_handler. */
bool vms_dispatch_line(void *context, const struct vms_line *line);

/* Fresh state for a reader of whole files, which is finished with the others. NULL on failure. */
void *vms_dispatch_wake(struct vms_dispatch *dispatch, const struct vms_format *format);

/* Finishes every reader, and frees everything. */
void vms_dispatch_finish(struct vms_dispatch *dispatch);

#endif
