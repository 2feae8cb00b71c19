#include "capture/linux/log_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* Out of the way of programs that count on getting the lowest free number, yet within the first table. */
enum {
    HIGH_DESCRIPTOR = 60
};

static bool is_open(const struct vms_log_file *log) {
    struct stat file;
    return log->pid && fstat(log->descriptor, &file) == 0 && file.st_dev == log->device &&
           file.st_ino == log->inode;
}

bool vms_log_file_open(struct vms_log_file *log, const char *capture_folder, const struct vms_switch *row,
                       pid_t pid) {
    if (is_open(log)) {
        if (log->pid == pid)
            return true;
        close(log->descriptor); /* The parent's, from before a fork. */
    }
    *log = (struct vms_log_file){0};
    int low =
        open(vms_log_path(capture_folder, row, pid).text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (low < 0)
        return false;
    int high = fcntl(low, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    if (high >= 0)
        close(low);
    int descriptor = high >= 0 ? high : low;
    struct stat file;
    if (fstat(descriptor, &file) != 0) {
        close(descriptor);
        return false;
    }
    *log = (struct vms_log_file){descriptor, file.st_dev, file.st_ino, pid};
    return true;
}

static size_t write_stamp(char *text, size_t size) {
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    if (!gmtime_r(&now.tv_sec, &parts))
        return 0;
    size_t len = strftime(text, size, "%Y-%m-%dT%H:%M:%S", &parts);
    return len + (size_t)snprintf(text + len, size - len, ".%09ldZ ", now.tv_nsec);
}

void vms_log_file_add(struct vms_log_file *log, const char *capture_folder, const struct vms_switch *row,
                      pid_t pid, struct vms_span line) {
    char stamp[64];
    struct iovec parts[] = {{stamp, row->stamped ? write_stamp(stamp, sizeof stamp) : 0},
                            {(char *)line.at, line.len}};
    if (vms_log_file_open(log, capture_folder, row, pid) &&
        writev(log->descriptor, parts, VMS_COUNT(parts)) == (ssize_t)(parts[0].iov_len + line.len))
        return;
    char mark[VMS_CAPTURE_PATH_MAX + 8];
    snprintf(mark, sizeof mark, "%s" VMS_LOST_SUFFIX, vms_log_path(capture_folder, row, pid).text);
    mknod(mark, S_IFREG | 0666, 0);
}
