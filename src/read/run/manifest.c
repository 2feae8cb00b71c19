/* manifest.c - reads a saved run's run.json. The logs beside it are read as any others are.
 *
 *     {"vmscope_run": 1, "command": "node app.js", "wall_ms": 3012.5, "peak_rss_bytes": 91226112, ...}
 */
#include "read/run/format.h"
#include "read/run/values.h"
#include "read/sink_state.h"

static bool recognises_file(struct vms_span head) {
    return vms_run_file_has_key(head, "\"" VMS_RUN_VERSION_KEY "\":");
}

static void note_lost_log(struct vms_span name, struct vms_sink *out) {
    struct vms_timeline *timeline = out->timeline;
    const char *loss =
        vms_arena_printf(&timeline->arena, "%.*s could not be written in full", VMS_SPAN_ARGS(name));
    vms_sink_warn(out, vms_sink_place(out, 0), "%s (was the disk full?), so collections are missing", loss);
    timeline->unread = timeline->unread ? timeline->unread : loss;
}

static void emit_run(struct vms_json root, struct vms_sink *out) {
    struct vms_run run = {.command = vms_sink_text(out, vms_json_text(vms_json_member(root, "command"))),
                          .wall_ns = vms_run_duration_ns(root, "wall_ms"),
                          .user_ns = vms_run_duration_ns(root, "user_ms"),
                          .system_ns = vms_run_duration_ns(root, "system_ms"),
                          .peak_rss_bytes = vms_run_natural(root, "peak_rss_bytes"),
                          .exit_status = vms_run_natural(root, "exit_status"),
                          .signal = vms_run_natural(root, "signal"),
                          .file = vms_sink_place(out, 0).file};
    struct vms_span logged = vms_json_text(vms_json_member(root, "logged"));
    struct vms_span lost = vms_json_text(vms_json_member(root, "incomplete_log"));
    run.logged = logged.len && !lost.len ? vms_sink_text(out, logged) : NULL;
    run.has_lost_log = lost.len > 0;
    struct vms_span goal = vms_json_text(vms_json_member(root, "goal"));
    run.goal = goal.len ? vms_sink_text(out, goal) : NULL;
    struct vms_span started = vms_json_text(vms_json_member(root, "started"));
    vms_take_stamp(&started, &run.started);
    struct vms_span left_alone = vms_json_text(vms_json_member(root, "left_alone"));
    run.has_uncaptured = left_alone.len > 0;
    vms_sink_run(out, &run);

    if (lost.len)
        note_lost_log(lost, out);
    if (left_alone.len)
        vms_timeline_warn(out->timeline, "%s: %.*s", out->timeline->files.items[out->file].path,
                          VMS_SPAN_ARGS(left_alone));
}

static size_t take_bytes(void *state, struct vms_span bytes, int64_t offset, bool last,
                         struct vms_sink *out) {
    (void)state, (void)offset;
    struct vms_json root;
    if (last && vms_run_file_parse(bytes, VMS_RUN_VERSION_KEY, "its time and memory", &root, out))
        emit_run(root, out);
    return last ? bytes.len : 0;
}

const struct vms_reader vms_run_manifest_reader = {
    .name = "saved-run", .recognises_file = recognises_file, .take_bytes = take_bytes};
