/* load.h - from paths, or from bytes as they come, to a timeline. */
#ifndef VMS_READ_LOAD_H
#define VMS_READ_LOAD_H

#include "timeline/timeline.h"

/* Without `all_phases`, only pauses at least this long keep their phases, for findings to blame. */
#define VMS_LONG_PAUSE_NS (50 * VMS_MS)

/* All zero is the default. */
struct vms_load_options {
    const char *format; /* A reader's name; NULL to go by content. */
    bool all_phases;
    /* Called now and then, with the bytes done and in all (absent for a pipe). May be NULL. */
    void (*progress)(void *context, int64_t done_bytes, int64_t total_bytes);
    void *context;
};

/* Reads files, folders, rotated sets and "-" into a zeroed timeline, and settles it. Damage becomes
 * warnings. Fails on a path that does not exist or past a limit; finding no records is not a failure.
 * Free the timeline either way. */
bool vms_load(const char *const *paths, size_t count, const struct vms_load_options *options,
              struct vms_timeline *timeline, struct vms_error *err);

/* The same for one file's bytes. */
bool vms_load_memory(const char *name, struct vms_span bytes, const struct vms_load_options *options,
                     struct vms_timeline *timeline, struct vms_error *err);

#endif
