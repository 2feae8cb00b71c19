/* log_file.h - one process's log, written from inside a program that knows nothing of it.
 *
 * The descriptor stays open, so the log survives a change of user or a shortage of descriptors. The program
 * may close it and reuse the number, so it is checked before each write.
 */
#ifndef VMS_CAPTURE_LINUX_LOG_FILE_H
#define VMS_CAPTURE_LINUX_LOG_FILE_H

#include "capture/switches.h"

#include <sys/types.h>

/* Zero it to start. */
struct vms_log_file {
    int descriptor;
    dev_t device;
    ino_t inode;
    pid_t pid;
};

/* Creates the log of process `pid` unless it is open. Fails once the run is over. */
bool vms_log_file_open(struct vms_log_file *log, const char *capture_folder, const struct vms_switch *row,
                       pid_t pid);

/* One write, so that threads' lines do not mix. A failure leaves an empty file named NAME-PID.log.lost. */
void vms_log_file_add(struct vms_log_file *log, const char *capture_folder, const struct vms_switch *row,
                      pid_t pid, struct vms_span line);

#endif
