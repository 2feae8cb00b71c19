/* capture.h - running a command with its runtimes' logs on, into a folder that can be read as a LOG.
 *
 * docs/run.md says how each runtime is reached, and gives the folder's format.
 */
#ifndef VMS_CAPTURE_CAPTURE_H
#define VMS_CAPTURE_CAPTURE_H

#include "base/memory.h"
#include "capture/linux/executable.h"
#include "capture/linux/supervise.h"

/* A private temporary folder, for any number of runs. Zero it to start. */
struct vms_capture {
    const char *temporary, *helpers;
    struct vms_signal_probe probe;
    int runs;
    struct vms_arena arena;
};

struct vms_request {
    const char *const *arguments;
    const char *const *variables; /* "NAME=value", over vmscope's own, and then NULL; or NULL. */
    const char *title;            /* What to record as the command; NULL for the arguments, quoted. */
    const char *save;             /* A new or empty folder; NULL for a temporary one. */
    const char *goal;             /* What to record as the goal, as --goal takes it; or NULL. */
    enum vms_streams streams;
    const struct vms_run_limits *limits; /* See vms_launch. */
    bool jit, phases, heap;
    bool go; /* Look for Go programs among its children, even though the command line names none. */
};

/* Lasts as long as the capture. */
struct vms_captured {
    const char *folder;
    bool ran;
    struct vms_ending ending;
    enum vms_obstacle obstacle; /* For saying why nothing was captured. */
    bool lost_records;          /* A log or the manifest could not be written in full. */
    const char *left_alone;     /* Why some process's log could not be turned on, in sentences; or NULL. */
    size_t still_running;       /* Processes with a log that had not ended when the command did. */
};

/* Close it even after a failure. */
bool vms_capture_open(struct vms_capture *capture, struct vms_error *err);

/* May fail before the command starts, or after it `ran`. */
bool vms_capture_run(struct vms_capture *capture, const struct vms_request *request,
                     struct vms_captured *captured, struct vms_error *err);

/* Makes the folder and its parents. Fails if it exists and holds anything. */
bool vms_capture_make_folder(const char *path, struct vms_error *err);

/* Removes the temporary folder, and the runs in it. */
void vms_capture_close(struct vms_capture *capture);

#endif
