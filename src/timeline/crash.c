#include "timeline/crash.h"

#include <stdlib.h>

/* No report holds more events than this. */
enum {
    MOST_REPORTED = 16
};

struct fingerprint {
    int64_t pid, start_ns, duration_ns;
};

static struct vms_span key_of(const struct vms_stream *stream, const struct vms_event *event,
                              struct fingerprint *print) {
    *print = (struct fingerprint){stream->pid, event->start_ns, event->duration_ns};
    return (struct vms_span){(const char *)print, sizeof *print};
}

static bool is_report(const struct vms_stream *stream) {
    if (!stream->events.count || stream->events.count > MOST_REPORTED)
        return false;
    for (size_t i = 0; i < stream->events.count; i++)
        if (!(stream->events.items[i].flags & (VMS_CRASH_REPORT | VMS_OUT_OF_MEMORY)))
            return false;
    return true;
}

/* The last pauses of every stream that is not a report. */
struct endings {
    struct vms_names pauses;
    VMS_ARRAY(struct vms_stream *) owners;
};

static bool add_ending(struct endings *endings, struct vms_stream *stream) {
    size_t count = stream->events.count;
    for (size_t i = count > MOST_REPORTED ? count - MOST_REPORTED : 0; i < count; i++) {
        struct fingerprint print;
        if (!vms_is_pause(&stream->events.items[i]))
            continue;
        uint32_t number = vms_names_add(&endings->pauses, key_of(stream, &stream->events.items[i], &print));
        if (!number || (number > endings->owners.count && !VMS_PUSH(endings->owners, stream)))
            return false;
    }
    return true;
}

static struct vms_stream *owner_of(const struct endings *endings, const struct vms_stream *report,
                                   size_t index) {
    struct fingerprint print;
    uint32_t number = vms_names_find(&endings->pauses, key_of(report, &report->events.items[index], &print));
    return number && number <= endings->owners.count ? endings->owners.items[number - 1] : NULL;
}

static bool join(const struct endings *endings, struct vms_stream *report) {
    struct vms_stream *owner = NULL;
    for (size_t i = 0; i < report->events.count && !owner; i++)
        owner = owner_of(endings, report, i);
    if (!owner || owner->runtime != report->runtime)
        return true;
    for (size_t i = 0; i < report->events.count; i++) {
        struct vms_record record;
        vms_stream_unpack(report, &report->events.items[i], &record);
        record.sample_count = 0;
        if (record.event.by_arrival)
            record.event.start_ns = VMS_ABSENT;
        if (owner_of(endings, report, i) != owner && !vms_stream_add(owner, &record))
            return false;
    }
    report->events.count = 0;
    return true;
}

bool vms_join_crash_reports(struct vms_timeline *timeline) {
    struct vms_stream **streams = timeline->streams.items;
    size_t count = timeline->streams.count;
    bool any = false, joined = true;
    for (size_t i = 0; i < count; i++)
        any |= is_report(streams[i]);
    struct endings endings = {0};
    for (size_t i = 0; any && joined && i < count; i++)
        joined = is_report(streams[i]) || add_ending(&endings, streams[i]);
    for (size_t i = 0; any && joined && i < count; i++)
        joined = !is_report(streams[i]) || join(&endings, streams[i]);
    vms_names_free(&endings.pauses);
    free(endings.owners.items);
    return joined;
}
