/* file.c - opening, checking and writing an output's descriptor, without harm to the program. */
#include "file.h"

#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

/* For room in a full pipe. A busy reader makes some sooner; one that has stopped costs the program this once.
 */
enum {
    PATIENCE_MS = 1000
};

/* The file may be opened again after the program has changed its folder. */
int vms_rec_file_set_path(struct file *file, const char *path) {
    struct text text = {.bytes = file->pattern, .capacity = PATH_BYTES - 1};
    char folder[PATH_BYTES];
    if (*path != '/' && getcwd(folder, sizeof folder)) {
        for (const char *at = folder; *at; at++)
            put_bytes(&text, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
        put(&text, "/");
    }
    put(&text, path);
    file->pattern[text.used] = '\0';
    return text.lost ? ENAMETOOLONG : 0;
}

bool vms_rec_file_path(const struct file *file, char path[PATH_BYTES]) {
    struct text text = {.bytes = path, .capacity = PATH_BYTES - 1};
    for (const char *at = file->pattern; *at; at++) {
        if (at[0] == '%' && at[1] == 'p') {
            vms_rec_put_number(&text, (uint64_t)getpid());
            at++;
        } else {
            put_bytes(&text, at, 1);
            at += at[0] == '%' && at[1] == '%';
        }
    }
    path[text.used] = '\0';
    return !text.lost;
}

/* An empty file takes no room, so it can be made on a disk that is full. */
void vms_rec_file_mark_loss(const struct file *file) {
    static const char suffix[] = ".lost";
    char path[PATH_BYTES + sizeof suffix];
    struct stat status;
    if (*file->pattern && vms_rec_file_path(file, path) &&
        (stat(path, &status) != 0 || S_ISREG(status.st_mode))) {
        memcpy(path + strlen(path), suffix, sizeof suffix);
        mknod(path, S_IFREG | 0666, 0);
    }
}

/* Asking for the file's times too, as fstat does, makes Linux stamp the next write finely: that doubled the
 * cost of a write on ext4. */
static bool find_inode(int fd, struct identity *identity) {
#ifdef STATX_INO
    struct statx brief;
    if (statx(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_INO | STATX_TYPE, &brief) == 0) {
        *identity = (struct identity){.device = makedev(brief.stx_dev_major, brief.stx_dev_minor),
                                      .inode = brief.stx_ino,
                                      .is_pipe = S_ISFIFO(brief.stx_mode)};
        return true;
    }
#endif
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    *identity = (struct identity){
        .device = status.st_dev, .inode = status.st_ino, .is_pipe = S_ISFIFO(status.st_mode)};
    return true;
}

/* A new file can get the inode of one that was removed. So on Linux an open file is also tagged, with a
 * signal that it will never send. */
static bool identify(int fd, bool is_new, struct identity *identity) {
    if (!find_inode(fd, identity))
        return false;
#ifdef F_SETSIG
    if (is_new)
        fcntl(fd, F_SETSIG, SIGURG);
    identity->tag = fcntl(fd, F_GETSIG);
#else
    (void)is_new;
#endif
    return true;
}

/* The program may have closed it, as with closefrom(3), and have opened a file of its own since. */
static void forget_unless_own(struct file *file) {
    struct identity now;
    if (*file->pattern && file->fd >= 0 &&
        !(identify(file->fd, false, &now) && now.device == file->identity.device &&
          now.inode == file->identity.inode && now.tag == file->identity.tag))
        file->fd = -1;
}

/* Not under a standard stream's number, even if that is free: the program would print to it. */
static int open_for_appending(const char *path, int flags) {
    int fd;
    do
        fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY | flags, 0666);
    while (fd < 0 && errno == EINTR);
    if (fd < 0 || fd > STDERR_FILENO)
        return fd;
    int higher = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(fd);
    return higher;
}

int vms_rec_file_open(struct file *file, bool may_wait) {
    forget_unless_own(file);
    if (file->fd >= 0)
        return 0;
    char path[PATH_BYTES];
    if (!vms_rec_file_path(file, path))
        return ENAMETOOLONG;
    file->fd = open_for_appending(path, may_wait ? 0 : O_NONBLOCK);
    if (file->fd < 0)
        return errno;
    if (may_wait)
        fcntl(file->fd, F_SETFL, O_APPEND | O_NONBLOCK);
    identify(file->fd, true, &file->identity);
    return 0;
}

static void close_own(struct file *file) {
    if (*file->pattern && file->fd >= 0) {
        close(file->fd);
        file->fd = -1;
    }
}

void vms_rec_file_close(struct file *file) {
    forget_unless_own(file);
    close_own(file);
}

/* In short waits, so that signals which interrupt them neither end the wait nor prolong it for ever. */
static bool wait_for_room(int fd, int patience_ms) {
    for (int waited_ms = 0; waited_ms < patience_ms; waited_ms++)
        if (poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, 1) > 0)
            return true;
    return false;
}

static int write_all(int fd, const char *bytes, size_t count, int patience_ms) {
    while (count) {
        ssize_t written = write(fd, bytes, count);
        int error = written < 0 ? errno : 0;
        if (error == EINTR || (error == EAGAIN && wait_for_room(fd, patience_ms)))
            continue;
        if (written <= 0)
            return error ? error : EIO;
        bytes += written;
        count -= (size_t)written;
    }
    return 0;
}

/* A write that passes `ulimit -f` would be cut in mid-line. */
static bool would_pass_limit(int fd, size_t count) {
    struct rlimit limit;
    struct stat status;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
           fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
           (rlim_t)status.st_size + count > limit.rlim_cur;
}

static void discard_signal(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    while (sigtimedwait(&only, NULL, &(struct timespec){0}) < 0 && errno == EINTR)
        continue;
}

/* A pipe with no reader raises SIGPIPE, and a file that another process has just filled to the limit raises
 * SIGXFSZ. Either would kill the program, so this thread blocks them, and takes back any that it caused. */
static int write_without_signals(int fd, const char *bytes, size_t count, int patience_ms) {
    if (would_pass_limit(fd, count))
        return EFBIG;
    sigset_t fatal, callers, pending;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &fatal, &callers);
    sigemptyset(&pending);
    if (sigismember(&callers, SIGPIPE) || sigismember(&callers, SIGXFSZ))
        sigpending(&pending);

    int error = write_all(fd, bytes, count, patience_ms);
    int raised = error == EPIPE ? SIGPIPE : error == EFBIG ? SIGXFSZ : 0;
    if (raised && !sigismember(&pending, raised))
        discard_signal(raised);
    sigprocmask(SIG_SETMASK, &callers, NULL);
    return error;
}

int vms_rec_file_write(struct file *file, const char *bytes, size_t count) {
    int error = write_without_signals(file->fd, bytes, count, file->is_stalled ? 0 : PATIENCE_MS);
    file->is_stalled = error == EAGAIN;
    /* Closing a pipe would tell its reader that the log has ended. */
    if (file->is_lazy && !file->identity.is_pipe)
        close_own(file);
    return error;
}

void vms_rec_write_to_stderr(const char *bytes, size_t count) {
    write_without_signals(STDERR_FILENO, bytes, count, 0);
}
