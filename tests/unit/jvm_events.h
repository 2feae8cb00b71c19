/* jvm_events.h - short ways to look at what a JVM log was read as. Each is about the log's first stream. */
#ifndef VMS_TESTS_JVM_EVENTS_H
#define VMS_TESTS_JVM_EVENTS_H

#include "support.h"

#include <stdio.h>
#include <stdlib.h>

static inline const struct vms_event *nth(const struct loaded *log, enum vms_type type, size_t index) {
    return event_at(stream_at(log, 0), type, index);
}

static inline int64_t fact_of(const struct loaded *log, enum vms_type type, size_t index,
                              enum vms_fact fact) {
    return vms_fact(stream_at(log, 0), nth(log, type, index), fact);
}

/* Events of that type that have all of `flags`. */
static inline size_t count_of(const struct loaded *log, enum vms_type type, unsigned flags) {
    const struct vms_stream *stream = stream_at(log, 0);
    size_t count = 0;
    for (size_t i = 0; i < stream->events.count; i++) {
        const struct vms_event *event = &stream->events.items[i];
        bool of_type = type <= VMS_COLLECTION ? event->type & type : event->type == type;
        count += of_type && (event->flags & flags) == flags;
    }
    return count;
}

static inline void assert_named(const struct loaded *log, const struct vms_event *event, const char *title,
                                const char *cause) {
    assert_string_equal(vms_name_text(&log->timeline, event->title), title);
    assert_string_equal(vms_name_text(&log->timeline, event->cause), cause);
}

/* Every figure for the live heap, in order and in MB, as "18 20". */
static inline void assert_live(const struct loaded *log, const char *expected) {
    const struct vms_stream *stream = stream_at(log, 0);
    char figures[256] = "";
    for (size_t i = 0; i < stream->events.count; i++) {
        int64_t bytes = vms_fact(stream, &stream->events.items[i], VMS_LIVE);
        size_t used = strlen(figures);
        if (vms_known(bytes))
            snprintf(figures + used, sizeof figures - used, used ? " %d" : "%d", (int)(bytes / VMS_MB));
    }
    assert_string_equal(figures, expected);
}

static inline int64_t pause_phase(const struct loaded *log, size_t index, const char *path) {
    return phase_ns(log, stream_at(log, 0), nth(log, VMS_PAUSE, index), path);
}

/* A log that must give no warning. */
static inline struct loaded *load_clean(const char *text) {
    struct loaded *log = load_text(text);
    if (log->timeline.warnings.count)
        fail_msg("%s", log->timeline.warnings.items[0]);
    return log;
}

#endif
