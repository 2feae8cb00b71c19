/* supervise.h - runs a command so that, to it and to its caller, vmscope is not there.
 *
 * The command stays in vmscope's process group, with its terminal, descriptors, signal mask and dispositions.
 */
#ifndef VMS_CAPTURE_LINUX_SUPERVISE_H
#define VMS_CAPTURE_LINUX_SUPERVISE_H

#include "base/error.h"
#include "capture/linux/watcher.h"
#include "timeline/run.h"

#include <sys/types.h>

#define VMS_SIGNAL_PROBE_VARIABLE "VMSCOPE_TEMPORARY_FOLDER"
#define VMS_SIGNAL_PROBE_NAME "signal-probe"

/* See signal_probe.c. Zero it to start. */
struct vms_signal_probe {
    pid_t pid;
    int socket;
};

bool vms_signal_probe_start(struct vms_signal_probe *probe, const char *program, const char *temporary_folder,
                            struct vms_error *err);
/* Returns once the folder is gone. */
void vms_signal_probe_stop(struct vms_signal_probe *probe);

enum vms_streams {
    VMS_HAND_OVER, /* vmscope keeps only stderr, so that others see the command close its ends. */
    VMS_SHARE,
    VMS_OUTPUT_TO_STDERR, /* These two give the command no input. */
    VMS_SILENCE,
};

struct vms_launch {
    char *const *arguments, *const *environment;
    enum vms_streams streams;
    struct vms_watcher *watcher; /* Works while vmscope waits. May be NULL. */
    /* With these the command is a trial: it is killed if it passes one or vmscope is interrupted, and so is
     * all that it leaves running. May be NULL. */
    const struct vms_run_limits *limits;
};

struct vms_ending {
    struct vms_run run; /* All but `command`, `goal` and `logged`. */
    int start_error;    /* The errno if the command could not be started; else 0. */
    int interruption;   /* The last of SIGINT, SIGTERM, SIGHUP or SIGQUIT that vmscope was sent; or 0. */
    enum vms_cut cut;
};

/* False, with start_error set, if the command did not start. */
bool vms_supervise(const struct vms_launch *launch, const struct vms_signal_probe *probe,
                   struct vms_ending *ending);

/* Dies of the signal, with no core file, so that a shell sees what it would have seen. Returns if it cannot.
 */
void vms_die_of(int signal_number);

#endif
