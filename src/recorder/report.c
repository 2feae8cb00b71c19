/* report.c - telling the embedder, or else the user, that something failed. */
#include "state.h"

#include <errno.h>

/* strerror may lock and allocate to translate, and a write can fail while the world is stopped. */
static const char *cause_of(int error) {
    switch (error) {
    case ENOENT:
        return "no such folder";
    case ENOTDIR:
        return "part of the path is not a folder";
    case EISDIR:
        return "it is a folder";
    case EACCES:
    case EPERM:
        return "permission denied";
    case EROFS:
        return "the file system is read-only";
    case ENOSPC:
    case EDQUOT:
        return "no space left";
    case EFBIG:
        return "the file would be too large";
    case ENAMETOOLONG:
        return "the path is too long";
    case EMFILE:
        return "too many open files";
    case EBADF:
    case EPIPE:
        return "it has been closed";
    case ENXIO:
    case EAGAIN:
        return "nothing is reading it";
    case ENOMEM:
        return "out of memory";
    default:
        return NULL;
    }
}

void vms_rec_report(const struct vms_rec_config *config, const char *what, const char *subject, int error) {
    char message[512], shortened[400];
    struct text text = {.bytes = message, .capacity = sizeof message - 1};
    if (!config->on_error)
        put(&text, "vmscope recorder: ");
    put(&text, what);
    if (subject) {
        put(&text, " ");
        vms_rec_copy_name(shortened, sizeof shortened, subject);
        vms_rec_put_plain(&text, shortened);
    }
    const char *cause = cause_of(error);
    if (cause) {
        put(&text, ": ");
        put(&text, cause);
    } else if (error) {
        put(&text, ": errno ");
        vms_rec_put_number(&text, (unsigned)error);
    }

    message[text.used] = config->on_error ? '\0' : '\n';
    if (config->on_error)
        config->on_error(config->context, message);
    else
        vms_rec_write_to_stderr(message, text.used + 1);
}
