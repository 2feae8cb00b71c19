#include "cli/logs.h"

#include "cli/output.h"
#include "cli/study.h"
#include "cli/terminal.h"
#include "input/source.h"
#include "read/registry.h"
#include "timeline/narrow.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WARNINGS_SHOWN = 10
};

void vms_show_reading(void *context, int64_t done_bytes, int64_t total_bytes) {
    int64_t *next_ns = context, now_ns = vms_monotonic_ns();
    if (now_ns < *next_ns)
        return;
    *next_ns = now_ns + 100 * VMS_MS;
    char text[160];
    if (total_bytes > 0)
        snprintf(text, sizeof text, "reading: %s of %s (%.0f%%)", vms_format_size(done_bytes).text,
                 vms_format_size(total_bytes).text, 100.0 * (double)done_bytes / (double)total_bytes);
    else
        snprintf(text, sizeof text, "reading: %s", vms_format_size(done_bytes).text);
    vms_show_progress(text);
}

void vms_show_warnings(const char *const *warnings, size_t kept, int64_t count) {
    size_t shown = 0;
    for (; shown < kept && shown < WARNINGS_SHOWN; shown++)
        vms_say("warning: %s", warnings[shown]);
    if (count > (int64_t)shown)
        vms_say("warning: and %s more", vms_format_count(count - (int64_t)shown).text);
}

static bool read_moment(const struct vms_arguments *arguments, const struct vms_option *option,
                        struct vms_moment *moment, struct vms_error *err) {
    const char *text = vms_argument(arguments, option);
    *moment = (struct vms_moment){VMS_UNBOUNDED, 0};
    return !text || vms_parse_moment(text, moment) ||
           vms_fail(err, VMS_ERR_USAGE,
                    "--%s %s: not a time; try 90s, -5min, 10:15:00 or 2026-03-03T10:15:00Z", option->name,
                    text);
}

bool vms_logs_goal(const struct vms_arguments *arguments, struct vms_goal *goal, struct vms_error *err) {
    const char *text = vms_argument(arguments, &vms_option_goal);
    return !text || vms_parse_goal(vms_span_of(text), goal) ||
           vms_fail(err, VMS_ERR_USAGE, "--goal %s: not a goal; try pause, pause=50ms or time", text);
}

struct vms_field_names vms_logs_fields(const struct vms_arguments *arguments) {
    return (struct vms_field_names){.message = vms_argument(arguments, &vms_option_message_field),
                                    .time = vms_argument(arguments, &vms_option_time_field),
                                    .origin = vms_argument(arguments, &vms_option_host_field)};
}

bool vms_logs_narrow(const struct vms_arguments *arguments, struct vms_timeline *timeline,
                     struct vms_error *err) {
    struct vms_moment since, until;
    if (!read_moment(arguments, &vms_option_since, &since, err) ||
        !read_moment(arguments, &vms_option_until, &until, err))
        return false;
    if (!timeline->streams.count)
        return true;
    VMS_ARRAY(const char *) patterns = {0};
    bool narrowed = true;
    for (size_t i = 0; narrowed && i < arguments->all.count; i++)
        if (arguments->all.items[i].option == &vms_option_stream)
            narrowed = VMS_PUSH(patterns, arguments->all.items[i].value) || vms_fail_memory(err);
    narrowed =
        narrowed && (!patterns.count || vms_keep_streams(timeline, patterns.items, patterns.count, err));
    free(patterns.items);
    return narrowed && ((!since.kind && !until.kind) || vms_keep_time(timeline, since, until, err));
}

void vms_logs_complain_of_no_records(const struct vms_models *models, const char *const *paths,
                                     size_t count) {
    const char *name = count > 1 ? "these files" : vms_source_name(count ? paths[0] : "-");
    if (models->seen & VMS_JIT_PROFILE) {
        vms_say("%s hold%s JIT data and no GC records; read it with 'vmscope jit'", name,
                count > 1 ? "" : "s");
        return;
    }
    if (models->seen & VMS_HEAP && !(models->seen & VMS_TIMELINE)) {
        vms_say("%s hold%s a heap dump or profile and no GC records; read it with 'vmscope heap'", name,
                count > 1 ? "" : "s");
        return;
    }
    if (models->timeline.why_empty) {
        vms_say("no GC records in %s that can be read", name);
        return;
    }
    vms_say("no GC records in %s. To capture some, put 'vmscope run --'\n"
            "before your command, or turn the log on yourself:",
            name);
    for (const struct vms_runtime *const *runtime = vms_runtimes; *runtime; runtime++)
        if ((*runtime)->how_to_capture)
            fprintf(stderr, "  %-15s %s\n", (*runtime)->title, (*runtime)->how_to_capture);
    fputs("If the lines are inside JSON or CSV, name their field with --message-field.\n", stderr);
}

/* Profiles and dumps are of the whole run, so they say nothing sure about a part of it. */
static bool wants_heap(const struct vms_arguments *arguments, unsigned flags) {
    return !(flags & VMS_WITHOUT_ANALYSIS) && !vms_argument(arguments, &vms_option_since) &&
           !vms_argument(arguments, &vms_option_until);
}

bool vms_can_read_again(const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct stat file;
        /* A path into an archive is no file of its own. */
        bool can =
            stat(paths[i], &file) == 0 ? S_ISREG(file.st_mode) || S_ISDIR(file.st_mode) : errno == ENOTDIR;
        if (!can || strcmp(paths[i], "-") == 0)
            return false;
    }
    return count > 0;
}

/* A dump that is too large to read must not cost the user the logs beside it. */
static bool load(const char *const *paths, size_t count, struct vms_load_options *options,
                 struct vms_models *models, struct vms_error *err) {
    if (vms_load(paths, count, options, models, err))
        return true;
    if (!(options->wanted & models->seen & VMS_HEAP) || !vms_can_read_again(paths, count))
        return false;
    struct vms_error first = *err;
    vms_models_free(models);
    if (options->originals)
        vms_originals_free(options->originals);
    options->wanted &= ~(unsigned)VMS_HEAP;
    if (!vms_load(paths, count, options, models, err))
        return false;
    vms_timeline_warn(&models->timeline, "%s; the dumps and profiles are left out", first.message);
    return true;
}

/* What troubles every model is among the timeline's warnings already. */
static void add_heap_warnings(struct vms_models *models) {
    struct vms_timeline *timeline = &models->timeline;
    for (size_t i = 0; i < models->heap.warnings.count; i++) {
        bool is_told = false;
        for (size_t j = 0; j < timeline->warnings.count; j++)
            is_told |= strcmp(timeline->warnings.items[j], models->heap.warnings.items[i]) == 0;
        if (!is_told)
            vms_timeline_warn(timeline, "%s", models->heap.warnings.items[i]);
    }
}

/* A report is read by people who did not see it made, so it says what it was given and does not show. */
static void warn_of_parts_left_out(const struct vms_arguments *arguments, struct vms_models *models) {
    bool is_narrowed =
        vms_argument(arguments, &vms_option_since) || vms_argument(arguments, &vms_option_until);
    if (is_narrowed && models->seen & VMS_HEAP)
        vms_timeline_warn(&models->timeline, "--since and --until leave out heap dumps and profiles");
    if (is_narrowed && models->jit.engine)
        vms_timeline_warn(&models->timeline,
                          "--since and --until do not apply to the JIT, whose figures are of the whole run");
    if (models->jit.fault.status && models->timeline.streams.count)
        vms_timeline_warn(&models->timeline, "the JIT's profile could not be read, and is left out");
}

/* Saved runs are judged as they were when they were made, if they all agree on a goal that this build knows.
 */
static void take_saved_goal(const struct vms_timeline *timeline, bool tells, struct vms_goal *goal) {
    const char *text = timeline->runs.count ? timeline->runs.items->goal : NULL;
    for (size_t i = 1; text && i < timeline->runs.count; i++)
        if (!timeline->runs.items[i].goal || strcmp(timeline->runs.items[i].goal, text) != 0)
            return;
    for (size_t i = 0; text && i < timeline->streams.count; i++)
        if (!timeline->streams.items[i]->run && !timeline->runs.items->is_cut)
            return;
    struct vms_goal saved;
    if (!text || !vms_parse_goal(vms_span_of(text), &saved))
        return;
    *goal = saved;
    if (tells && (saved.is_time || saved.limit_ns))
        vms_say("judged with --goal %s, as this run was when it was saved", text);
}

static bool analyse(const struct vms_arguments *arguments, struct vms_goal goal, unsigned flags,
                    struct vms_logs *logs, struct vms_error *err) {
    struct vms_models *models = &logs->models;
    bool has_heap = !vms_heap_is_empty(&models->heap) &&
                    (models->timeline.streams.count || flags & (VMS_MAY_BE_EMPTY | VMS_FOR_REPORT));
    const char *source_root = vms_argument(arguments, &vms_option_source_root);
    if (!vms_argument(arguments, &vms_option_goal))
        take_saved_goal(&models->timeline, !(flags & VMS_MAY_BE_EMPTY), &goal);
    if (flags & VMS_FOR_REPORT)
        warn_of_parts_left_out(arguments, models);
    if (has_heap && !vms_heap_study(models, &models->timeline, source_root, &logs->heap))
        return vms_fail_memory(err);
    add_heap_warnings(models);
    return vms_analyse_with_heap(goal, &models->timeline, has_heap ? &logs->heap : NULL, &logs->analysis,
                                 err);
}

bool vms_logs_read(const struct vms_arguments *arguments, const char *const *paths, size_t count,
                   unsigned flags, struct vms_logs *logs) {
    static const char *const standard_input[] = {"-"};
    *logs = (struct vms_logs){0};
    if (!count && isatty(STDIN_FILENO)) {
        vms_complain_of_usage(arguments->command, "name a log to read, or - for stdin");
        return false;
    }
    if (!vms_outputs_spare_named(arguments, paths, count))
        return false;
    struct vms_error err;
    int64_t next_progress_ns = vms_monotonic_ns() + VMS_NO_PROGRESS_NS;
    struct vms_load_options options = {.wanted = VMS_TIMELINE | (flags & VMS_WITH_JIT ? VMS_JIT_PROFILE : 0) |
                                                 (wants_heap(arguments, flags) ? VMS_HEAP : 0),
                                       .noticed = VMS_JIT_PROFILE,
                                       .format = vms_argument(arguments, &vms_option_format),
                                       .fields = vms_logs_fields(arguments),
                                       .all_phases = flags & (VMS_WITH_PHASES | VMS_FOR_REPORT),
                                       .originals = flags & VMS_FOR_REPORT ? &logs->originals : NULL,
                                       .progress = vms_show_reading,
                                       .context = &next_progress_ns};
    /* Narrowing the empty timeline checks the options before a long read. */
    struct vms_goal goal = {.is_time = flags & VMS_FOR_TIME};
    bool read = vms_logs_goal(arguments, &goal, &err) &&
                vms_logs_narrow(arguments, &logs->models.timeline, &err) &&
                load(count ? paths : standard_input, count ? count : 1, &options, &logs->models, &err);
    vms_show_progress("");
    read = read && vms_logs_narrow(arguments, &logs->models.timeline, &err) &&
           (flags & VMS_WITHOUT_ANALYSIS || analyse(arguments, goal, flags, logs, &err));
    if (!read) {
        vms_say("%s", err.message);
        return false;
    }
    const struct vms_timeline *timeline = &logs->models.timeline;
    vms_show_warnings(timeline->warnings.items, timeline->warnings.count, timeline->warning_count);
    if (flags & VMS_WITH_JIT &&
        !vms_jit_study(&logs->models, vms_argument(arguments, &vms_option_source_root), false, &logs->jit) &&
        logs->models.jit.engine)
        return false;
    if (logs->models.timeline.streams.count || flags & VMS_MAY_BE_EMPTY || logs->analysis.heap ||
        (flags & VMS_WITH_JIT && vms_has_jit(&logs->models)))
        return true;
    vms_logs_complain_of_no_records(&logs->models, paths, count);
    return false;
}

void vms_logs_free(struct vms_logs *logs) {
    vms_analysis_free(&logs->analysis);
    vms_heap_analysis_free(&logs->heap);
    vms_jit_analysis_free(&logs->jit);
    vms_originals_free(&logs->originals);
    vms_models_free(&logs->models);
}
