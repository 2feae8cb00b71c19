#include "timeline/timeline.h"

#include "base/escape.h"

#include <stdio.h>
#include <stdlib.h>

struct vms_place_words vms_format_place(const struct vms_timeline *timeline, struct vms_place place) {
    struct vms_place_words words;
    const struct vms_file *file =
        place.file < timeline->files.count ? &timeline->files.items[place.file] : NULL;
    unsigned long long position = place.position;
    bool binary = file && file->binary;
    if (file && file->has_no_places)
        snprintf(words.text, sizeof words.text, "the time noted in %.60s", vms_base_name(file->path));
    else if (file && timeline->spans_files)
        snprintf(words.text, sizeof words.text, "%.*s%s%llu",
                 VMS_SPAN_ARGS(vms_text_fit(vms_span_of(vms_base_name(file->path)), 60)),
                 binary ? " byte " : ":", position);
    else
        snprintf(words.text, sizeof words.text, "%s %llu", binary ? "byte" : "line", position);
    return words;
}

struct vms_stream *vms_timeline_add_stream(struct vms_timeline *timeline, const struct vms_runtime *runtime,
                                           const char *format, const char *log, const char *name) {
    struct vms_stream *stream = malloc(sizeof *stream);
    if (!stream || !VMS_PUSH(timeline->streams, stream)) {
        free(stream);
        return NULL;
    }
    *stream = (struct vms_stream){.name = vms_arena_copy(&timeline->arena, vms_span_of(name)),
                                  .log = log,
                                  .runtime = runtime,
                                  .format = format,
                                  .covered_from_ns = VMS_ABSENT,
                                  .covered_until_ns = VMS_ABSENT,
                                  .pid = VMS_ABSENT,
                                  .heap_limit_bytes = VMS_ABSENT,
                                  .region_bytes = VMS_ABSENT,
                                  .cpus = VMS_ABSENT};
    return stream;
}

void vms_timeline_warn(struct vms_timeline *timeline, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vms_add_warning(&timeline->warnings, &timeline->warning_count, &timeline->arena, format, values);
    va_end(values);
}

void vms_timeline_warn_before(struct vms_timeline *timeline, size_t index, const char *text) {
    vms_timeline_warn(timeline, "%s", text);
    const char **items = timeline->warnings.items;
    if (index >= timeline->warnings.count)
        return;
    memmove(items + index + 1, items + index, (timeline->warnings.count - index - 1) * sizeof *items);
    items[index] = text;
}

bool vms_timeline_copy_lists(const struct vms_timeline *timeline, struct vms_timeline *copy) {
    copy->warning_count = timeline->warning_count;
    copy->damaged = timeline->damaged;
    copy->unread = timeline->unread;
    bool copied = true;
    for (size_t i = 0; i < timeline->names.texts.count; i++)
        copied = copied && vms_names_add(&copy->names, timeline->names.texts.items[i]);
    for (size_t i = 0; i < timeline->files.count; i++)
        copied = copied && VMS_PUSH(copy->files, timeline->files.items[i]);
    for (size_t i = 0; i < timeline->runs.count; i++)
        copied = copied && VMS_PUSH(copy->runs, timeline->runs.items[i]);
    for (size_t i = 0; i < timeline->warnings.count; i++)
        copied = copied && VMS_PUSH(copy->warnings, timeline->warnings.items[i]);
    return copied;
}

void vms_timeline_free(struct vms_timeline *timeline) {
    for (size_t i = 0; i < timeline->streams.count; i++)
        vms_stream_free(timeline->streams.items[i]);
    free(timeline->streams.items);
    free(timeline->files.items);
    free(timeline->runs.items);
    free(timeline->processes.items);
    free(timeline->warnings.items);
    vms_names_free(&timeline->names);
    vms_names_free(&timeline->texts);
    vms_arena_free(&timeline->arena);
    *timeline = (struct vms_timeline){0};
}
