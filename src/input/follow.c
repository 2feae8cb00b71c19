#include "input/follow.h"

#include "base/number.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file cannot be waited on, so it is looked at this often. */
#define FILE_POLL_NS (100 * VMS_MS)

static bool is_file(const struct vms_follower *follower) {
    return vms_known(vms_source_size(follower->source)) && strcmp(follower->path, "-") != 0;
}

static void remember_tail(struct vms_follower *follower) {
    follower->tail_end = vms_source_position(follower->source);
    int64_t len = vms_min(follower->tail_end, sizeof follower->tail);
    ssize_t got =
        pread(vms_source_descriptor(follower->source), follower->tail, (size_t)len, follower->tail_end - len);
    /* If it was emptied this very moment, a length that cannot match makes the next look notice. */
    follower->tail_len = (size_t)len;
    if (got != len)
        memset(follower->tail, '\0', sizeof follower->tail);
}

static bool was_truncated(const struct vms_follower *follower) {
    char now[sizeof follower->tail];
    ssize_t len = (ssize_t)follower->tail_len;
    return pread(vms_source_descriptor(follower->source), now, follower->tail_len,
                 follower->tail_end - len) != len ||
           memcmp(now, follower->tail, follower->tail_len) != 0;
}

/* The writer may go on with the old file for a while after a rename, so the new one must have begun. */
static bool was_replaced(const struct vms_follower *follower) {
    struct stat named, open;
    return stat(follower->path, &named) == 0 && fstat(vms_source_descriptor(follower->source), &open) == 0 &&
           (named.st_ino != open.st_ino || named.st_dev != open.st_dev) && named.st_size > 0;
}

static enum vms_news reopen(struct vms_follower *follower, struct vms_error *err) {
    vms_follower_close(follower);
    if (!(follower->source = vms_source_open(follower->path, err)))
        return VMS_NEWS_FAILURE;
    vms_source_follow(follower->source);
    return VMS_NEWS_NEW_FILE;
}

enum vms_news vms_follow(struct vms_follower *follower, char *into, size_t size, size_t *count,
                         struct vms_error *err) {
    if (!follower->source || (is_file(follower) && was_truncated(follower)))
        return reopen(follower, err);
    /* Asked before the read, so that the old file's last bytes are not missed. */
    bool is_replaced = is_file(follower) && was_replaced(follower);
    if (!vms_source_read(follower->source, into, size, count, err))
        return VMS_NEWS_FAILURE;
    if (is_file(follower))
        remember_tail(follower);
    if (*count)
        return VMS_NEWS_BYTES;
    if (is_replaced)
        return reopen(follower, err);
    bool is_redirected_file = !is_file(follower) && vms_known(vms_source_size(follower->source));
    return vms_source_has_ended(follower->source) || is_redirected_file ? VMS_NEWS_END : VMS_NEWS_NOTHING;
}

void vms_follower_wait(const struct vms_follower *follower, int64_t ns) {
    struct pollfd pipe = {vms_source_descriptor(follower->source), POLLIN, 0};
    ns = vms_min(ns, is_file(follower) ? FILE_POLL_NS : VMS_HOUR);
    poll(&pipe, is_file(follower) ? 0 : 1, (int)vms_max((ns + VMS_MS - 1) / VMS_MS, 0));
}

void vms_follower_close(struct vms_follower *follower) {
    vms_source_close(follower->source);
    *follower = (struct vms_follower){.path = follower->path};
}
