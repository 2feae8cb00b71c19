/* fate.h - how a command or process ended, which decides what its figures are worth. */
#ifndef VMS_ANALYSE_FATE_H
#define VMS_ANALYSE_FATE_H

#include "timeline/timeline.h"

enum vms_fate {
    VMS_FATE_UNKNOWN, /* As of a bare log. */
    VMS_FATE_FINISHED,
    VMS_FATE_STOPPED, /* It was asked to end, as a service is: by Ctrl-C, `kill` or `timeout`. */
    VMS_FATE_FAILED, /* It chose a status other than 0, which some tools do when they have done their work. */
    VMS_FATE_CRASHED,
};

/* Either may be absent. */
enum vms_fate vms_fate_of(int64_t exit_status, int64_t signal);

/* The signal that ended it, or that its status passes on; absent if there is none. */
int64_t vms_signal_of(int64_t exit_status, int64_t signal);

/* Of one process among a command's. A broken pipe is how one that feeds another is told to stop. */
enum vms_fate vms_fate_of_process(const struct vms_observed *process);

/* Of its process, or failing that of its command. The signal may be absent. */
struct vms_stream_end {
    enum vms_fate fate;
    int64_t signal;
};
struct vms_stream_end vms_end_of_stream(const struct vms_stream *stream);

/* Processes that were cut short in a way that may be the command's habit: see is_lost in doubts.c. Whether
 * such an end is seen before the command's own is chance, so those whose end was not seen are counted too. */
struct vms_losses {
    int64_t seen, possible; /* The second includes the first. */
};

static inline bool vms_lost_more(struct vms_losses losses, int64_t usual) {
    return losses.seen > 0 && losses.possible > usual;
}

/* "exited with status 1", "was killed by signal 9" */
const char *vms_fate_words(int64_t exit_status, int64_t signal, struct vms_arena *arena);

#endif
