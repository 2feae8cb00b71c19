/* paths.h - from the paths that a user typed to logs: folders are opened, and rotated pieces grouped. */
#ifndef VMS_INPUT_PATHS_H
#define VMS_INPUT_PATHS_H

#include "base/error.h"
#include "base/names.h"

struct vms_piece {
    const char *path;
    int64_t number; /* From the name: 2 in gc.log.2, or a date's digits. Absent for the live file. */
    bool is_dated;
    double modified_s;
};

/* One file, or the pieces of one rotated log by rising number, with the live file last. */
struct vms_file_set {
    const char *name;
    VMS_ARRAY(struct vms_piece) pieces;
    bool was_named; /* By the user, and not just found in a folder. */
};

/* Zero it to start. */
struct vms_paths {
    VMS_ARRAY(struct vms_file_set) sets;
    int64_t total_bytes;    /* Absent if one is a pipe. */
    struct vms_names stems; /* In step with `sets`. */
    struct vms_names files_seen;
    struct vms_arena arena;
};

/* Folders are read in name order and to any depth, passing over hidden files. A path that does not exist
 * stands for its rotated pieces, if it has any. A file reached twice counts once. */
bool vms_paths_expand(struct vms_paths *paths, const char *const *typed, size_t count, struct vms_error *err);
void vms_paths_free(struct vms_paths *paths);

#endif
