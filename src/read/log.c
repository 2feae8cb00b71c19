#include "read/log.h"

#include "base/json.h"
#include "base/limits.h"
#include "input/archive.h"
#include "input/codec.h"
#include "read/dispatch.h"

#include <stdlib.h>

struct vms_log {
    struct vms_dispatch dispatch;
    struct vms_lines *lines;
    bool chosen;                  /* Whether the current file is known to be lines or not. */
    struct vms_awake file_reader; /* If it is not. */
    struct vms_buffer waiting;    /* The head, until then; and later what the file reader has not used. */
    int64_t offset;               /* Of `waiting` in the file. */
    bool is_finite;
    size_t streams_before;
};

struct vms_log *vms_log_open(const char *name, const struct vms_load_options *options,
                             struct vms_models *models, struct vms_error *err) {
    struct vms_log *log = calloc(1, sizeof *log);
    if (!log || !(log->lines = vms_lines_new(&options->fields, vms_dispatch_line, &log->dispatch))) {
        free(log);
        vms_fail_memory(err);
        return NULL;
    }
    log->dispatch.sink =
        (struct vms_sink){.models = models,
                          .timeline = &models->timeline,
                          .options = options,
                          .err = err,
                          .log_name = vms_arena_copy(&models->timeline.arena, vms_span_of(name))};
    log->streams_before = models->timeline.streams.count;
    vms_dispatch_start(&log->dispatch);
    return log;
}

bool vms_log_begin_file(struct vms_log *log, const char *path) {
    struct vms_sink *sink = &log->dispatch.sink;
    struct vms_timeline *timeline = sink->timeline;
    struct vms_file file = {.path = vms_arena_copy(&timeline->arena, vms_span_of(path))};
    if (timeline->files.count >= VMS_MAX_FILES)
        vms_sink_refuse(sink, "more than the limit of %d files", VMS_MAX_FILES);
    else if (!VMS_PUSH(timeline->files, file))
        vms_sink_out_of_memory(sink);
    else
        sink->file = (uint32_t)timeline->files.count - 1;
    sink->file_stopped = log->chosen = log->is_finite = false;
    log->waiting.count = 0;
    log->offset = 0;
    return !sink->failed;
}

void vms_log_file_is_finite(struct vms_log *log) {
    log->is_finite = true;
}

static const char *current_path(const struct vms_log *log) {
    return log->dispatch.sink.timeline->files.items[log->dispatch.sink.file].path;
}

static bool is_going(const struct vms_log *log) {
    return !log->dispatch.sink.failed && !log->dispatch.sink.file_stopped;
}

static void note_line_failure(struct vms_log *log, bool succeeded, const struct vms_error *err) {
    if (succeeded || !is_going(log))
        return;
    vms_sink_refuse(&log->dispatch.sink, "%s", err->message);
    log->dispatch.sink.err->status = err->status;
}

static void feed_lines(struct vms_log *log, struct vms_span bytes, const struct vms_line_index *index) {
    struct vms_error err = {0};
    note_line_failure(log, vms_lines_feed(log->lines, bytes, index, &err), &err);
}

static size_t offer_bytes(struct vms_log *log, struct vms_span bytes, bool last) {
    struct vms_sink *sink = &log->dispatch.sink;
    sink->format = log->file_reader.format;
    size_t used = sink->format->reader->take_bytes(log->file_reader.state, bytes, log->offset, last, sink);
    log->offset += (int64_t)used;
    return used;
}

static bool hold(struct vms_log *log, struct vms_span bytes) {
    if (log->waiting.count + bytes.len > VMS_MAX_DOCUMENT_BYTES)
        vms_sink_refuse(&log->dispatch.sink, "larger than the %d MB that can be read as one document",
                        (int)(VMS_MAX_DOCUMENT_BYTES / VMS_MB));
    else if (!VMS_RESERVE(log->waiting, bytes.len + VMS_JSON_PADDING) ||
             !vms_buffer_add(&log->waiting, bytes))
        vms_sink_out_of_memory(&log->dispatch.sink);
    else
        memset(log->waiting.items + log->waiting.count, 0, VMS_JSON_PADDING);
    return is_going(log);
}

static void offer_waiting(struct vms_log *log) {
    vms_buffer_drop_front(&log->waiting, offer_bytes(log, vms_buffer_span(&log->waiting), false));
}

static void feed_file_reader(struct vms_log *log, struct vms_span bytes) {
    /* A record left over from the last block is finished from a small copy; the rest is read where it lies.
     */
    enum {
        STITCH_BYTES = 4096
    };
    if (log->waiting.count) {
        size_t stitched =
            bytes.len < STITCH_BYTES || log->waiting.count > STITCH_BYTES ? bytes.len : STITCH_BYTES;
        if (!hold(log, (struct vms_span){bytes.at, stitched}))
            return;
        offer_waiting(log);
        if (log->waiting.count <= stitched && stitched < bytes.len) {
            stitched -= log->waiting.count;
            log->waiting.count = 0;
        }
        vms_skip(&bytes, stitched);
    }
    if (!log->waiting.count && bytes.len && is_going(log))
        vms_skip(&bytes, offer_bytes(log, bytes, false));
    if (is_going(log))
        hold(log, bytes);
}

static const struct vms_format *find_file_reader(const struct vms_dispatch *dispatch, struct vms_span head) {
    const struct vms_format *last = NULL;
    bool reads_lines = false;
    for (const struct vms_format *format = dispatch->formats;
         format < dispatch->formats + dispatch->format_count; format++) {
        reads_lines |= format->reader->take_line != NULL;
        if (format->reader->take_bytes && (last = format)->reader->recognises_file(head))
            return format;
    }
    return reads_lines ? NULL : last; /* --format leaves nothing else to try. */
}

/* Names a file that may hold records, in a form that cannot be read. */
static void pass_over_if_packed(struct vms_log *log, struct vms_span head) {
    struct vms_sink *sink = &log->dispatch.sink;
    const char *packing = vms_unread_packing(current_path(log), head);
    if (!packing && !(packing = vms_archive_format(head)))
        return;
    sink->file_stopped = true;
    vms_models_warn(sink->models,
                    vms_arena_printf(&sink->timeline->arena, "%s: it is in %s", current_path(log), packing),
                    "passed over, so unpack it first");
}

static void choose_readers(struct vms_log *log) {
    struct vms_span waiting = vms_buffer_span(&log->waiting);
    struct vms_span head = {waiting.at, waiting.len < VMS_HEAD_BYTES ? waiting.len : VMS_HEAD_BYTES};
    log->chosen = true;
    if (!log->file_reader.state && (log->file_reader.format = find_file_reader(&log->dispatch, head))) {
        log->file_reader.state = vms_dispatch_wake(&log->dispatch, log->file_reader.format);
        log->dispatch.sink.file_stopped = !log->file_reader.state;
    }
    if (log->file_reader.state) {
        log->dispatch.sink.timeline->files.items[log->dispatch.sink.file].binary = true;
        offer_waiting(log);
        return;
    }
    if (is_going(log))
        pass_over_if_packed(log, head);
    log->waiting.count = 0;
    struct vms_error err = {0};
    if (is_going(log))
        note_line_failure(log, vms_lines_begin_file(log->lines, waiting, !log->is_finite, &err), &err);
}

bool vms_log_feed(struct vms_log *log, struct vms_span bytes, const struct vms_line_index *index) {
    if (!is_going(log))
        return !log->dispatch.sink.failed;
    if (!log->chosen) {
        if (hold(log, bytes) && log->waiting.count >= VMS_HEAD_BYTES)
            choose_readers(log);
    } else if (log->file_reader.state) {
        feed_file_reader(log, bytes);
    } else {
        feed_lines(log, bytes, index);
    }
    return !log->dispatch.sink.failed;
}

void vms_log_plan_previews(const struct vms_log *log, struct vms_preview_plan *plan) {
    if (log->file_reader.state)
        return;
    vms_lines_plan_previews(log->lines, plan);
    vms_dispatch_plan_previews(&log->dispatch, plan);
}

static void choose_without_more(struct vms_log *log) {
    if (!log->chosen && log->waiting.count && is_going(log))
        choose_readers(log);
}

bool vms_log_idle(struct vms_log *log) {
    choose_without_more(log);
    struct vms_error err = {0};
    if (is_going(log))
        note_line_failure(log, vms_lines_flush(log->lines, &err), &err);
    return !log->dispatch.sink.failed;
}

bool vms_log_file_stopped(const struct vms_log *log) {
    return log->dispatch.sink.file_stopped;
}

size_t vms_log_held_bytes(const struct vms_log *log) {
    return log->waiting.count + vms_lines_held_bytes(log->lines);
}

static void warn_of_lines(const struct vms_log *log, const struct vms_lines_report *report) {
    struct vms_timeline *timeline = log->dispatch.sink.timeline;
    const struct vms_arrangement *arrangement = &report->arrangement;
    const char *path = current_path(log);
    timeline->damaged += report->lost_entries;
    if (report->lost_entries)
        vms_timeline_warn(timeline, "%s:%lld: %s; skipped%s", path, (long long)report->first_lost_line,
                          report->first_problem, report->lost_entries > 1 ? ", as were later entries" : "");
    if (report->first_untimed_line)
        vms_timeline_warn(
            timeline,
            "%s:%lld: the entry has no time that can be read, so it stays where it is, which is "
            "wrong if the export is newest first; use ISO 8601, or give --time-field",
            path, (long long)report->first_untimed_line);
    /* Otherwise the stamps are the program's own, on lines between its collector's. */
    if (!report->is_mostly_stamped)
        return;
    if (arrangement->has_guessed_ties)
        vms_timeline_warn(
            timeline,
            "%s: it is newest first, and its lines that share a timestamp are taken to be so too; "
            "to be sure of their order, export it oldest first",
            path);
    if (arrangement->repeats)
        vms_timeline_warn(timeline, "%s:%lld: %s line%s came twice, from here on; counted once", path,
                          (long long)arrangement->first_repeat_line,
                          vms_format_count(arrangement->repeats).text, vms_plural(arrangement->repeats));
    if (arrangement->step_line)
        vms_timeline_warn(timeline,
                          "%s:%lld: the timestamps step back by %s, as when a clock is set back or logs are "
                          "joined out of order; the lines are read as they stand",
                          path, (long long)arrangement->step_line,
                          vms_format_duration(arrangement->step_ns).text);
}

bool vms_log_end_file(struct vms_log *log) {
    choose_without_more(log);
    struct vms_error err = {0};
    struct vms_lines_report report = {0};
    if (log->chosen && log->file_reader.state && is_going(log) && hold(log, vms_span_of("")))
        offer_bytes(log, vms_buffer_span(&log->waiting), true);
    else if (!log->dispatch.sink.failed)
        note_line_failure(log, vms_lines_end_file(log->lines, &report, &err), &err);
    if (log->dispatch.sink.timeline->streams.count > log->streams_before)
        warn_of_lines(log, &report);
    return !log->dispatch.sink.failed;
}

bool vms_log_close(struct vms_log *log) {
    vms_dispatch_finish(&log->dispatch);
    bool read = !log->dispatch.sink.failed;
    vms_lines_free(log->lines);
    free(log->waiting.items);
    free(log);
    return read;
}
