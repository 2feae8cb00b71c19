#include "capture/capture.h"

#include "base/json_writer.h"
#include "base/system.h"
#include "capture/launch.h"
#include "capture/linux/heap/last_round.h"
#include "capture/linux/held_file.h"
#include "capture/run_file.h"
#include "capture/switches.h"
#include "read/registry.h"
#include "read/run/format.h"
#include "read/run/heap_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SIGNAL_PROBE "vmscope-signal-probe"

static bool fail_on(struct vms_error *err, const char *doing, const char *path) {
    return vms_fail(err, VMS_ERR_IO, "cannot %s %s: %s", doing, path, strerror(errno));
}

static const char *absolute(struct vms_arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? vms_arena_copy(arena, vms_span_of(resolved)) : NULL;
}

static bool find_helpers(struct vms_capture *capture, struct vms_error *err) {
    static const char *const places[] = {"helpers", INSTALLED_HELPERS};
    char program[PATH_MAX];
    if (!vms_system_program_path(program, sizeof program))
        return fail_on(err, "find", "this program's own path");
    *strrchr(program, '/') = '\0';
    for (size_t i = 0; i < VMS_COUNT(places); i++) {
        capture->helpers =
            absolute(&capture->arena, vms_arena_printf(&capture->arena, "%s/%s", program, places[i]));
        if (capture->helpers &&
            access(vms_arena_printf(&capture->arena, "%s/" SIGNAL_PROBE, capture->helpers), X_OK) == 0)
            return true;
    }
    return vms_fail(err, VMS_ERR_IO,
                    "the capture helpers are not in %s/%s; install vmscope whole, not the program alone",
                    program, INSTALLED_HELPERS);
}

/* Runtimes split their options at spaces, commas and colons, and expand %. So they are only ever given paths
 * through the temporary folder, whose name has none of those. */
static bool needs_no_quoting(const char *path) {
    enum {
        OUR_PART = 32
    };
    for (const char *c = path; *c; c++)
        if (!vms_is_letter(*c) && !vms_is_digit(*c) && !strchr("/._-", *c))
            return false;
    return path[0] == '/' && strlen(path) < VMS_CAPTURE_FOLDER_MAX - OUR_PART;
}

bool vms_capture_open(struct vms_capture *capture, struct vms_error *err) {
    if (!find_helpers(capture, err))
        return false;
    const char *parent = getenv("TMPDIR");
    if (!parent || !needs_no_quoting(parent))
        parent = "/tmp";
    char folder[VMS_CAPTURE_FOLDER_MAX];
    snprintf(folder, sizeof folder, "%s/vmscope-XXXXXX", parent);
    if (!mkdtemp(folder))
        return vms_fail(err, VMS_ERR_IO, "cannot make a temporary folder in %s: %s; set TMPDIR to another",
                        parent, strerror(errno));
    capture->temporary = vms_arena_copy(&capture->arena, vms_span_of(folder));
    if (vms_signal_probe_start(&capture->probe,
                               vms_arena_printf(&capture->arena, "%s/" SIGNAL_PROBE, capture->helpers),
                               folder, err))
        return true;
    rmdir(folder);
    return false;
}

void vms_capture_close(struct vms_capture *capture) {
    vms_signal_probe_stop(&capture->probe);
    vms_arena_free(&capture->arena);
}

bool vms_capture_make_folder(const char *path, struct vms_error *err) {
    char parent[PATH_MAX];
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/')) && slash[1];) {
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, 0777);
    }
    DIR *listing = mkdir(path, 0777) == 0 || errno == EEXIST ? opendir(path) : NULL;
    if (!listing)
        return fail_on(err, "make the folder", path);
    bool empty = true;
    for (const struct dirent *entry; empty && (entry = readdir(listing));)
        empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
    closedir(listing);
    if (!empty)
        return vms_fail(err, VMS_ERR_USAGE, "%s is not empty; save to a new folder, so that runs do not mix",
                        path);
    return access(path, W_OK) == 0 || fail_on(err, "write in", path);
}

/* Makes the folder that VMS_CAPTURE_VARIABLE names, and the one for the logs. */
static bool prepare_folders(struct vms_capture *capture, const char *save, const char **links,
                            const char **logs, struct vms_error *err) {
    struct vms_arena *arena = &capture->arena;
    *links = vms_arena_printf(arena, "%s/%d", capture->temporary, ++capture->runs);
    *logs = save ? save : vms_arena_printf(arena, "%s/run-%d", capture->temporary, capture->runs);
    if (!vms_capture_make_folder(*logs, err))
        return false;
    const char *target = absolute(arena, *logs);
    if (!target || mkdir(*links, 0700) != 0 || symlink(target, vms_logs_folder(*links).text) != 0 ||
        symlink(capture->helpers, vms_arena_printf(arena, "%s/helpers", *links)) != 0)
        return fail_on(err, "write in", capture->temporary);
    return true;
}

static const char *why_left_alone(struct vms_arena *arena, const char *links) {
    char why[PATH_MAX];
    ssize_t len = readlink(vms_left_alone_mark(links).text, why, sizeof why);
    return len > 0 ? vms_arena_copy(arena, (struct vms_span){why, (size_t)len}) : NULL;
}

/* Notes which runtime logged, and removes the logs of processes that ended without collecting. Returns the
 * name of a log that could not be written in full, or NULL. */
static const char *note_and_prune_logs(struct vms_arena *arena, const struct vms_names *open_logs,
                                       struct vms_captured *captured) {
    const char *lost = NULL;
    bool is_awaited = false;
    DIR *listing = opendir(captured->folder);
    if (!listing)
        return NULL;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const struct vms_runtime *runtime = vms_runtime_of_log(entry->d_name);
        struct vms_span name = vms_span_of(entry->d_name);
        struct stat file;
        if (vms_ends_with(name, VMS_UNFINISHED_SUFFIX)) /* Its process was killed in mid-dump. */
            unlinkat(dirfd(listing), entry->d_name, 0);
        if (!runtime)
            continue;
        captured->ending.run.logged = runtime->title;
        if (vms_ends_with(name, VMS_LOST_SUFFIX))
            lost = vms_arena_copy(arena, (struct vms_span){name.at, name.len - strlen(VMS_LOST_SUFFIX)});
        else if (fstatat(dirfd(listing), entry->d_name, &file, 0) != 0 || file.st_size > 0)
            continue;
        else if (vms_names_find(open_logs, name))
            is_awaited = true;
        else
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
    if (lost || is_awaited || captured->left_alone)
        captured->ending.run.logged = NULL; /* Or a run with no records would be taken to have made none. */
    return lost;
}

/* The file that makes a folder of logs a saved run; read/run/ reads it. */
struct manifest {
    const struct vms_run *run;
    const char *lost_log; /* One that could not be written in full; or NULL. */
    const char *left_alone;
};

static void write_manifest(FILE *out, const void *subject) {
    const struct manifest *manifest = subject;
    const struct vms_run *run = manifest->run;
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
    vms_json_put_text(&json, "goal", run->goal);
    vms_json_put_text(&json, "logged", run->logged);
    vms_json_put_text(&json, "incomplete_log", manifest->lost_log);
    vms_json_put_text(&json, "left_alone", manifest->left_alone);
    vms_json_end_object(&json);
}

bool vms_capture_run(struct vms_capture *capture, const struct vms_request *request,
                     struct vms_captured *captured, struct vms_error *err) {
    struct vms_arena *arena = &capture->arena;
    const char *links, *program = request->arguments[0];
    *captured = (struct vms_captured){.obstacle = vms_obstacle_in(program)};
    if (!prepare_folders(capture, request->save, &links, &captured->folder, err))
        return false;
    if (strpbrk(capture->helpers, ":;$"))
        return vms_fail(
            err, VMS_ERR_USAGE,
            "the loader cannot take a library from %s; install vmscope under a path with no colon, "
            "semicolon or $",
            capture->helpers);

    struct vms_launch launch = {.arguments = vms_arguments_to_run(arena, request->arguments, links),
                                .environment = vms_environment_for(arena, request, links, capture->helpers,
                                                                   captured->obstacle != VMS_FOREIGN),
                                .streams = request->streams,
                                .limits = request->limits};
    const char *title = request->title ? request->title : vms_quote_command(arena, request->arguments);
    if (arena->failed)
        return vms_fail_memory(err);

    launch.watcher = vms_watcher_open(links, captured->folder, request->save);
    captured->ran = vms_supervise(&launch, &capture->probe, &captured->ending);
    struct vms_names open_logs = {0};
    bool watched = vms_watcher_close(launch.watcher, &open_logs) ||
                   fail_on(err, "write " VMS_RUN_PROCESSES " in", captured->folder);
    captured->ending.run.command = title;
    captured->ending.run.goal = request->goal;
    if (captured->ran && request->heap)
        vms_await_last_round(captured->folder, captured->ending.run.exit_status != 0);
    vms_rescue_held_lines(links);
    unlink(vms_logs_folder(links).text); /* From here on no process starts a log. */
    captured->left_alone = why_left_alone(arena, links);
    const char *lost = note_and_prune_logs(arena, &open_logs, captured);
    captured->still_running = open_logs.texts.count;
    vms_names_free(&open_logs);
    if (!captured->ran) {
        errno = captured->ending.start_error;
        return fail_on(err, "run", program);
    }
    bool written = vms_save_run_file(captured->folder, VMS_RUN_MANIFEST, write_manifest,
                                     &(struct manifest){&captured->ending.run, lost, captured->left_alone}) ||
                   fail_on(err, "write " VMS_RUN_MANIFEST " in", captured->folder);
    captured->lost_records = lost || !written;
    return written && watched;
}
