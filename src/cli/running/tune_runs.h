/* tune_runs.h - making and reading the runs that a search asks for, with progress on stderr. */
#ifndef VMS_CLI_RUNNING_TUNE_RUNS_H
#define VMS_CLI_RUNNING_TUNE_RUNS_H

#include "capture/apply.h"
#include "capture/capture.h"
#include "chart/overlay.h"
#include "tune/tuning.h"

/* Set `command`, `save`, `show_output` and `go`, and zero the rest. */
struct vms_tune_runs {
    struct vms_runner runner;
    const char *const *command;
    const char *save; /* May be NULL. */
    bool show_output, go;

    int interruption; /* The signal that ended it early; or 0. */
    struct vms_capture capture;
    struct vms_invocation invocations[VMS_MOST_CANDIDATES];
    const char *fresh[2][VMS_MOST_PAIRS]; /* Folders. */
    size_t attempt;
};

/* From here until it is closed, Ctrl-C ends the search and not vmscope. Close it even after a failure. */
bool vms_tune_runs_open(struct vms_tune_runs *runs, struct vms_error *err);
void vms_tune_runs_close(struct vms_tune_runs *runs);

/* Draws the first `pairs` of the fresh runs. */
bool vms_tune_runs_draw(const struct vms_tune_runs *runs, size_t pairs, struct vms_overlay *overlay,
                        struct vms_error *err);

#endif
