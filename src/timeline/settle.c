/* settle.c - vms_timeline_settle: from what readers left to what analyses may rely on. */
#include "timeline/settle.h"

#include "base/units.h"

#include <stdlib.h>

static bool is_empty(const struct vms_stream *stream) {
    return !stream->events.count && !stream->phase_totals.count;
}

/* A header that is repeated opens a stream too. So this is said once, and only of a log with no events. */
static void warn_of_idle_logs(struct vms_timeline *timeline) {
    struct vms_names covered = {0};
    for (size_t i = 0; i < timeline->streams.count; i++) {
        const struct vms_stream *stream = timeline->streams.items[i];
        if (!is_empty(stream) || stream->damaged || stream->forgotten)
            vms_names_add(&covered, vms_span_of(stream->log));
    }
    for (size_t i = 0; i < timeline->streams.count; i++) {
        const struct vms_stream *stream = timeline->streams.items[i];
        if ((stream->collector || stream->version) && !vms_names_find(&covered, vms_span_of(stream->log))) {
            vms_timeline_explain(
                timeline, vms_arena_printf(
                              &timeline->arena,
                              "%s: the log is on, but the %s (%s) has not collected yet. Read it again once "
                              "the program has done more work; if the log is rotated, name its whole folder",
                              stream->log, stream->runtime->title,
                              stream->collector ? stream->collector : stream->version));
            vms_names_add(&covered, vms_span_of(stream->log));
        }
    }
    vms_names_free(&covered);
}

/* One heap's pauses cannot take longer than its command did. If they do, no figure of it can be trusted. */
static bool set_aside_if_impossible(struct vms_timeline *timeline, const struct vms_stream *stream) {
    if (!stream->run || !vms_known(stream->run->wall_ns))
        return false;
    int64_t total_ns = 0, pauses = 0;
    for (size_t i = 0; i < stream->events.count; i++) {
        if (vms_is_pause(&stream->events.items[i])) {
            total_ns = vms_add(total_ns, stream->events.items[i].duration_ns);
            pauses++;
        }
    }
    if (total_ns <= stream->run->wall_ns)
        return false;
    timeline->damaged += pauses;
    vms_timeline_warn(
        timeline,
        "%s: left out, since its pauses add up to more than the %s that the command ran. The log "
        "is damaged, unless its process outlived the command; if it did, name this file alone",
        stream->log, vms_format_duration(stream->run->wall_ns).text);
    return true;
}

static void drop_unusable_streams(struct vms_timeline *timeline) {
    size_t kept = 0;
    for (size_t i = 0; i < timeline->streams.count; i++) {
        struct vms_stream *stream = timeline->streams.items[i];
        if (is_empty(stream) || set_aside_if_impossible(timeline, stream))
            vms_stream_free(stream);
        else
            timeline->streams.items[kept++] = stream;
    }
    timeline->streams.count = kept;
}

static bool is_patchy(const struct vms_stream *stream) {
    const int64_t records_per_loss = 10;
    int64_t lost = vms_add(stream->damaged, stream->missing), records = (int64_t)stream->forgotten;
    if (lost < 2) /* Any log that is still being written may end in half a record. */
        return false;
    VMS_EACH_EVENT (event, stream)
        records += vms_is_collection(event) || event->type == VMS_SAFEPOINT;
    return lost > vms_add(records, lost) / records_per_loss;
}

static void find_gaps(struct vms_stream *stream) {
    stream->is_patchy = is_patchy(stream);
    if (!vms_stream_has(stream, VMS_HEAP_BEFORE) && !vms_stream_has(stream, VMS_HEAP_AFTER) &&
        !vms_stream_has(stream, VMS_LIVE))
        stream->gaps |= VMS_LACKS_SIZES;
    if (!stream->phases.count && !stream->phase_totals.count && !vms_stream_has(stream, VMS_MARK_NS) &&
        !vms_stream_has(stream, VMS_SCAVENGE_NS))
        stream->gaps |= VMS_LACKS_PHASES;
    if (!stream->events.count)
        stream->gaps |= VMS_LACKS_PAUSES;
    for (size_t i = 0; vms_stream_has(stream, VMS_SUMMED) && i < stream->events.count; i++)
        if (vms_fact(stream, &stream->events.items[i], VMS_SUMMED) > 1)
            stream->gaps |= VMS_LACKS_SINGLE_PAUSES;
}

static bool spans_files(const struct vms_timeline *timeline) {
    const struct vms_event *first = NULL;
    for (size_t i = 0; timeline->files.count > 1 && i < timeline->streams.count; i++) {
        const struct vms_stream *stream = timeline->streams.items[i];
        for (const struct vms_event *event = stream->events.items;
             event && event < stream->events.items + stream->events.count; event++) {
            first = first ? first : event;
            if (event->place.file != first->place.file)
                return true;
        }
    }
    return false;
}

/* The streams that share one name. */
struct namesakes {
    const char *first_log;
    bool in_several_logs;
    int seen;
};

static struct namesakes *namesakes_of(struct vms_names *names, struct namesakes *all, const char *name) {
    return &all[vms_names_add(names, vms_span_of(name))];
}

/* A name gets its log in front if another log has it too, and a number after if its own log has it twice. */
static bool make_names_unique(struct vms_timeline *timeline) {
    size_t count = timeline->streams.count;
    struct vms_names names = {0};
    struct namesakes *all = calloc(2 * count + 1, sizeof *all);
    if (!all)
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct vms_stream *stream = timeline->streams.items[i];
        struct namesakes *same =
            namesakes_of(&names, all, *stream->name ? stream->name : vms_base_name(stream->log));
        same->in_several_logs |= same->first_log && strcmp(same->first_log, stream->log) != 0;
        same->first_log = stream->log;
    }
    for (size_t i = 0; i < count; i++) {
        struct vms_stream *stream = timeline->streams.items[i];
        const char *name = *stream->name ? stream->name : vms_base_name(stream->log);
        if (namesakes_of(&names, all, name)->in_several_logs)
            name =
                *stream->name ? vms_arena_printf(&timeline->arena, "%s %s", stream->log, name) : stream->log;
        int seen = ++namesakes_of(&names, all, name)->seen;
        stream->name = seen > 1 ? vms_arena_printf(&timeline->arena, "%s #%d", name, seen) : name;
    }
    bool named = !names.arena.failed;
    vms_names_free(&names);
    free(all);
    return named;
}

bool vms_timeline_settle(struct vms_timeline *timeline, struct vms_error *err) {
    bool settled = vms_join_crash_reports(timeline);
    for (size_t i = 0; settled && i < timeline->streams.count; i++)
        if (!is_empty(timeline->streams.items[i]))
            settled = vms_settle_clock(timeline->streams.items[i]);
    settled = settled && vms_drop_repeated_processes(timeline) && vms_join_runs(timeline);
    if (!timeline->runs.count)
        warn_of_idle_logs(timeline);
    drop_unusable_streams(timeline);
    timeline->spans_files = spans_files(timeline);
    for (size_t i = 0; settled && i < timeline->streams.count; i++)
        find_gaps(timeline->streams.items[i]);
    return (settled && make_names_unique(timeline) && !timeline->arena.failed) || vms_fail_memory(err);
}
