/* made_up.h - timelines built event by event, for testing rules on cases that no captured log holds. */
#ifndef VMS_TESTS_MADE_UP_H
#define VMS_TESTS_MADE_UP_H

#include "support.h"

#include <stdlib.h>

static const struct vms_runtime plain_runtime = {.id = "plain", .title = "Plain"};

static inline struct loaded *empty_log(void) {
    struct loaded *log = calloc(1, sizeof *log);
    assert_true(log && VMS_PUSH(log->timeline.files, (struct vms_file){.path = "gc.log"}));
    return log;
}

static inline struct vms_stream *add_stream(struct loaded *log, const struct vms_runtime *runtime,
                                            const char *name) {
    struct vms_stream *stream = vms_timeline_add_stream(&log->timeline, runtime, "made-up", "gc.log", name);
    assert_non_null(stream);
    return stream;
}

/* A stop-the-world collection. An old one shows the live heap. A negative time stands for no clock. */
static inline struct vms_record collection(enum vms_kind kind, double second, double pause_ms,
                                           double before_mb, double after_mb) {
    struct vms_record record;
    vms_record_init(&record, VMS_PAUSE_AND_COLLECTION, kind, (struct vms_place){0}, (struct vms_stamp){0});
    record.event.start_ns = vms_scale(second, VMS_SECOND);
    record.event.duration_ns = vms_scale(pause_ms, VMS_MS);
    vms_record_set(&record, VMS_HEAP_BEFORE, vms_scale(before_mb, VMS_MB));
    vms_record_set(&record, VMS_HEAP_AFTER, vms_scale(after_mb, VMS_MB));
    if (kind != VMS_YOUNG)
        vms_record_set(&record, VMS_LIVE, vms_scale(after_mb, VMS_MB));
    return record;
}

/* Events are on lines 1, 2, 3... */
static inline void add(struct vms_stream *stream, struct vms_record record, unsigned flags) {
    record.event.flags = (uint16_t)flags;
    record.event.place.position = stream->events.count + 1;
    assert_true(vms_stream_add(stream, &record));
}

static inline const struct vms_diagnosis *diagnose(struct loaded *log) {
    struct vms_error err;
    assert_true(vms_timeline_settle(&log->timeline, &err));
    assert_true(vms_analyse(&log->timeline, &log->analysis, &err));
    return &log->analysis.diagnosis;
}

static inline const struct vms_finding *finding_of(const struct loaded *log, const char *id) {
    for (size_t i = 0; i < log->analysis.diagnosis.count; i++)
        if (strcmp(log->analysis.diagnosis.findings[i].id, id) == 0)
            return &log->analysis.diagnosis.findings[i];
    return NULL;
}

static inline double evidence_of(const struct vms_finding *finding, const char *key) {
    for (size_t i = 0; i < finding->evidence_count; i++)
        if (strcmp(finding->evidence[i].key, key) == 0)
            return finding->evidence[i].value;
    fail_msg("%s has no evidence %s", finding->id, key);
    return 0;
}

#endif
