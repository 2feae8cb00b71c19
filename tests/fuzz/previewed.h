/* previewed.h - reads a log in small blocks, with or without all that the pump's thread might do ahead. */
#ifndef VMS_TESTS_PREVIEWED_H
#define VMS_TESTS_PREVIEWED_H

#include "read/log.h"
#include "render/export/trace.h"

#include <stdlib.h>

/* How many lines had each kind of work done ahead. */
struct work_ahead {
    size_t parsed, opened, strangers;
};

static void count_work(const struct vms_line_index *index, struct work_ahead *work) {
    for (const struct vms_line_end *line = index->ends; line < index->ends + index->count; line++) {
        const struct vms_opened_line *opened = line->bare_len ? NULL : line->preview;
        work->parsed += line->preview && !opened;
        work->opened += opened != NULL;
        work->strangers += line->is_stranger || (opened && opened->stranger.len);
    }
}

static void feed_blocks(struct vms_log *log, struct vms_span bytes, size_t step, struct work_ahead *work) {
    static struct vms_line_index index;
    static _Alignas(max_align_t) char room[VMS_PREVIEW_BYTES];
    /* Enough foreign lines that strangers are looked for. */
    for (int i = 0; i < 200; i++)
        vms_log_feed(log, vms_span_of("other output\n"), NULL);
    vms_log_idle(log);
    struct vms_preview_plan plan = {0}, next = {0};
    while (bytes.len) {
        struct vms_span block = {bytes.at, bytes.len < step ? bytes.len : step};
        vms_skip(&bytes, block.len);
        /* A plan may be old by the time that it is used. */
        vms_log_plan_previews(log, &next);
        if (next.recogniser_count)
            plan = next;
        plan.previewer = next.previewer;
        if (work) {
            vms_index_lines(block, &index);
            vms_preview_lines(&plan, block, &index, room);
            count_work(&index, work);
        }
        plan.history = next.history;
        vms_log_feed(log, block, work ? &index : NULL);
    }
}

/* Every event with its figures, and every warning, as text to be freed. With no `work`, none is done ahead.
 */
static char *read_in_blocks(struct vms_span bytes, size_t step, struct work_ahead *work) {
    struct vms_models models = {0};
    struct vms_load_options options = {.all_phases = true};
    struct vms_error err;
    struct vms_log *log = vms_log_open("log", &options, &models, &err);
    vms_log_begin_file(log, "log");
    feed_blocks(log, bytes, step, work);
    vms_log_end_file(log);
    char *text;
    size_t len;
    FILE *out = open_memstream(&text, &len);
    if (vms_log_close(log) && vms_models_settle(&models, &err))
        vms_export_trace(out, &models.timeline);
    for (size_t i = 0; i < models.timeline.streams.count; i++)
        fprintf(out, "%zu phase totals\n", models.timeline.streams.items[i]->phase_totals.count);
    for (size_t i = 0; i < models.timeline.warnings.count; i++)
        fprintf(out, "%s\n", models.timeline.warnings.items[i]);
    fclose(out);
    vms_models_free(&models);
    return text;
}

static bool previews_change_nothing(struct vms_span bytes, size_t step, struct work_ahead *work) {
    char *plain = read_in_blocks(bytes, step, NULL), *previewed = read_in_blocks(bytes, step, work);
    bool is_same = strcmp(plain, previewed) == 0;
    free(plain);
    free(previewed);
    return is_same;
}

#endif
