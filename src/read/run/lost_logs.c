#include "read/run/lost_logs.h"

#include "read/run/format.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

static bool has_mark_beside(const char *log) {
    char mark[PATH_MAX];
    struct stat file;
    snprintf(mark, sizeof mark, "%s" VMS_LOST_SUFFIX, log);
    return stat(mark, &file) == 0 && file.st_size == 0;
}

static struct vms_span folder_of(const char *path) {
    return vms_span_between(path, vms_base_name(path));
}

static bool is_told_by_manifest(const struct vms_timeline *timeline, const char *path) {
    for (size_t i = 0; i < timeline->runs.count; i++) {
        const struct vms_run *run = &timeline->runs.items[i];
        if (run->has_lost_log &&
            vms_span_equal(folder_of(timeline->files.items[run->file].path), folder_of(path)))
            return true;
    }
    return false;
}

void vms_warn_of_lost_logs(const struct vms_paths *found, struct vms_models *models) {
    struct vms_names told = {0}; /* A shell's * names both a log and its mark. */
    for (size_t i = 0; i < found->sets.count; i++) {
        const struct vms_file_set *set = &found->sets.items[i];
        const struct vms_piece *piece = set->pieces.items;
        struct vms_span log = vms_span_of(piece->path);
        bool is_lost = vms_cut(&log, VMS_LOST_SUFFIX)
                           ? set->bytes == 0
                           : set->was_named && !piece->bytes.at && has_mark_beside(piece->path);
        if (!is_lost || vms_names_find(&told, log) || is_told_by_manifest(&models->timeline, piece->path))
            continue;
        vms_names_add(&told, log);
        vms_models_warn(models,
                        vms_arena_printf(&models->timeline.arena, "%.*s could not be written in full",
                                         VMS_SPAN_ARGS(log)),
                        "records are missing");
    }
    vms_names_free(&told);
}
