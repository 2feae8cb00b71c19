/* file.h - the path and descriptor of an output.
 *
 * The program owns the descriptors and the signals, and may be stopped. So these use bare system calls, write
 * only to what they opened, and raise no signal. Those that return an int return 0 or an errno value.
 */
#ifndef VMS_RECORDER_FILE_H
#define VMS_RECORDER_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PATH_BYTES = 4096
};

/* What tells an open file from one that the program has since opened under the same descriptor. */
struct identity {
    uint64_t device, inode;
    int tag;
    bool is_pipe;
};

struct file {
    int fd;                   /* -1 while it is closed. */
    bool is_lazy;             /* It is closed after each write, unless it is a pipe. */
    bool is_stalled;          /* Its reader has stopped reading, so writes no longer wait for room. */
    struct identity identity; /* Of a file that was opened here. */
    char pattern[PATH_BYTES]; /* An absolute path, maybe with %p; empty for a standard stream. */
};

int vms_rec_file_set_path(struct file *file, const char *path);

/* The path that this process uses. False if it is too long. */
bool vms_rec_file_path(const struct file *file, char path[PATH_BYTES]);

/* Opens it, unless it is open. With `may_wait`, a named pipe that has no reader yet is waited for. */
int vms_rec_file_open(struct file *file, bool may_wait);

/* It must be open. A lazy file is closed afterwards. */
int vms_rec_file_write(struct file *file, const char *bytes, size_t count);

/* Leaves a standard stream open. */
void vms_rec_file_close(struct file *file);

/* Makes an empty file named PATH.lost. */
void vms_rec_file_mark_loss(const struct file *file);

void vms_rec_write_to_stderr(const char *bytes, size_t count);

#endif
