/* follow.h - the bytes of a growing log, through rotation and truncation; or of a pipe, until it closes. */
#ifndef VMS_INPUT_FOLLOW_H
#define VMS_INPUT_FOLLOW_H

#include "input/source.h"

/* Set `path` and zero the rest. */
struct vms_follower {
    const char *path;
    struct vms_source *source;
    /* The last bytes read, and where they end. A file that was emptied and has grown again has others there.
     */
    char tail[64];
    size_t tail_len;
    int64_t tail_end;
};

enum vms_news {
    VMS_NEWS_BYTES,
    VMS_NEWS_NOTHING,  /* All that there is has been read. */
    VMS_NEWS_NEW_FILE, /* The bytes from now on start a file: the first, or one that took the last one's
                          place. */
    VMS_NEWS_END,
    VMS_NEWS_FAILURE,
};

/* Never waits. */
enum vms_news vms_follow(struct vms_follower *follower, char *into, size_t size, size_t *count,
                         struct vms_error *err);

/* Returns when there may be news, or after `ns`. */
void vms_follower_wait(const struct vms_follower *follower, int64_t ns);

void vms_follower_close(struct vms_follower *follower);

#endif
