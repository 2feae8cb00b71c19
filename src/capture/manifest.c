#include "capture/manifest.h"

#include "base/json_writer.h"
#include "read/run/format.h"

#include <errno.h>
#include <limits.h>

static void write_json(FILE *out, const struct vms_run *run, const char *lost_log) {
    struct vms_json_writer json = {.out = out, .indent_depth = 1};
    vms_json_begin_object(&json, NULL);
    vms_json_put_int(&json, VMS_RUN_VERSION_KEY, VMS_RUN_VERSION);
    vms_json_put_text(&json, "written_by", "vmscope " VMSCOPE_VERSION);
    vms_json_put_text(&json, "command", run->command);
    vms_json_put_text(&json, "started", vms_format_stamp(run->started).text);
    vms_json_put_ms(&json, "wall_ms", run->wall_ns);
    vms_json_put_ms(&json, "user_ms", run->user_ns);
    vms_json_put_ms(&json, "system_ms", run->system_ns);
    vms_json_put_int(&json, "peak_rss_bytes", run->peak_rss_bytes);
    vms_json_put_int(&json, "exit_status", run->exit_status);
    vms_json_put_int(&json, "signal", run->signal);
    vms_json_put_text(&json, "logged", run->logged);
    vms_json_put_text(&json, "incomplete_log", lost_log);
    vms_json_end_object(&json);
}

bool vms_write_manifest(const char *folder, const struct vms_run *run, const char *lost_log,
                        struct vms_error *err) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" VMS_RUN_MANIFEST, folder);
    FILE *out = fopen(path, "wx");
    if (!out)
        return vms_fail(err, VMS_ERR_IO, "cannot write %s: %s", path, strerror(errno));
    write_json(out, run, lost_log);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return true;
    vms_fail(err, VMS_ERR_IO, "cannot write %s: %s", path, strerror(errno));
    remove(path);
    return false;
}
