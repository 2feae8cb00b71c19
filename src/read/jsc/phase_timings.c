/* phase_timings.c - reads the phase totals that builds of 2015 and 2016 print as they exit.
 *
 *     [4312] MarkRoots (Parent: Collect) (Eden): 401.20ms (avg. 3.40, min. 0.91, max. 9.75, count 118)
 */
#include "read/processes.h"
#include "read/reader.h"

struct process {
    struct vms_stream *stream;
};

struct state {
    struct vms_processes processes; /* By pid. */
    /* A phase has three lines in a row, and without these they take 5% more instructions. */
    vms_name last_name, last_parent;
};

struct timing {
    bool is_found, is_whole;
    int64_t pid;
    struct vms_span name, parent;
    struct vms_phase_total total;
};

/* "4312] MarkRoots (Parent: " */
VMS_INLINE bool take_names(struct vms_span *text, struct timing *timing) {
    return vms_take_int(text, &timing->pid) && vms_take(text, "] ") &&
           vms_take_through(text, " ", &timing->name) && timing->name.len && vms_take(text, "(Parent: ");
}

/* The bracket may follow a prefix, which may have brackets of its own. */
VMS_INLINE bool take_opening(struct vms_span *text, struct timing *timing) {
    for (struct vms_span rest = *text; vms_take(&rest, "[") || vms_take_through(&rest, "[", NULL);) {
        *text = rest;
        if (take_names(text, timing))
            return true;
    }
    return false;
}

/* A phase that never ran has "nan", "-nan" or "inf" for a figure. */
VMS_INLINE bool take_figure(struct vms_span *text, const char *label, int64_t *ns) {
    if (!vms_take(text, label))
        return false;
    *ns = VMS_ABSENT;
    return vms_take_time(text, VMS_MS, ns) || vms_take(text, "nan") || vms_take(text, "-nan") ||
           vms_take(text, "inf");
}

VMS_INLINE bool take_figures(struct vms_span *text, struct timing *timing) {
    struct vms_phase_total *total = &timing->total;
    if (!vms_take_through(text, ")", &timing->parent))
        return false;
    if (vms_take(text, " (All)"))
        total->kind = VMS_KIND_COUNT;
    else if (vms_take(text, " (Eden)"))
        total->kind = VMS_YOUNG;
    else if (vms_take(text, " (Full)"))
        total->kind = VMS_FULL;
    else
        return false;
    return take_figure(text, ": ", &total->total_ns) && vms_known(total->total_ns) &&
           take_figure(text, "ms (avg. ", &total->mean_ns) && take_figure(text, ", min. ", &total->min_ns) &&
           take_figure(text, ", max. ", &total->max_ns) && vms_take(text, ", count ") &&
           vms_take_int(text, &total->count) && vms_take(text, ")");
}

static bool find_timing(struct vms_span text, void *result) {
    struct timing *timing = result;
    timing->is_found = take_opening(&text, timing);
    timing->is_whole = timing->is_found && take_figures(&text, timing);
    return timing->is_found;
}

static const struct vms_previewer previewer = {sizeof(struct timing), find_timing};

/* Every process prints its phases in the same order, so the first one again is a new process with that pid.
 */
static bool begins_again(const struct vms_stream *stream, const struct vms_phase_total *total) {
    if (!stream || !stream->phase_totals.count)
        return false;
    const struct vms_phase_total *first = &stream->phase_totals.items[0];
    return first->name == total->name && first->parent == total->parent && first->kind == total->kind;
}

static struct vms_stream *stream_of(struct state *state, const struct timing *timing, struct vms_sink *out) {
    static const struct vms_process_type type = {.size = sizeof(struct process)};
    struct process *process = vms_process_of(&state->processes, VMS_KEY(timing->pid));
    if (process && !begins_again(process->stream, &timing->total))
        return process->stream;
    if (!process && !(process = vms_process_open(&state->processes, &type, VMS_KEY(timing->pid), out)))
        return NULL;
    if ((process->stream = vms_process_stream(out, timing->pid)))
        process->stream->gaps |= VMS_LACKS_SINGLE_PAUSES;
    return process->stream;
}

/* The root phase "Collect" is the pause, so its totals are the process's. */
static void emit_pauses(struct vms_stream *stream, const struct vms_phase_total *total,
                        const struct vms_line *line, struct vms_sink *out) {
    struct vms_record record;
    vms_record_init(&record, VMS_PAUSE_AND_COLLECTION, total->kind, vms_sink_place(out, line->number),
                    (struct vms_stamp){0});
    record.event.title =
        vms_sink_name(out, vms_span_of(total->kind == VMS_YOUNG ? "EdenCollection" : "FullCollection"));
    record.event.duration_ns = total->total_ns;
    vms_record_set(&record, VMS_SUMMED, total->count);
    vms_record_set(&record, VMS_SUMMED_MAX_NS, total->max_ns);
    vms_sink_emit(out, stream, &record);
}

static vms_name name_of(struct vms_span text, vms_name *last, struct vms_sink *out) {
    if (!vms_span_equal(text, vms_sink_name_text(out, *last)))
        *last = vms_sink_name(out, text);
    return *last;
}

static bool take_line(void *opaque, const struct vms_line *line, struct vms_sink *out) {
    struct state *state = opaque;
    struct timing own, timing = *(const struct timing *)vms_preview_of(line, &previewer, &own);
    if (!timing.is_found)
        return false;
    if (!timing.is_whole) {
        vms_sink_damage(out, NULL, vms_sink_place(out, line->number),
                        "phase timing cut short or damaged; skipped");
        return true;
    }
    struct vms_phase_total *total = &timing.total;
    total->name = name_of(timing.name, &state->last_name, out);
    total->parent =
        vms_span_is(timing.parent, "nullptr") ? 0 : name_of(timing.parent, &state->last_parent, out);
    if (total->count == 0)
        total->min_ns = total->max_ns = VMS_ABSENT;
    struct vms_stream *stream = stream_of(state, &timing, out);
    vms_sink_phase_total(out, stream, total);
    if (!total->parent && vms_span_is(timing.name, "Collect") && total->kind != VMS_KIND_COUNT &&
        total->count)
        emit_pauses(stream, total, line, out);
    return true;
}

static void finish(void *opaque, struct vms_sink *out) {
    struct state *state = opaque;
    vms_processes_finish(&state->processes, out);
}

static bool recognises_line(struct vms_span text) {
    struct timing timing;
    return take_opening(&text, &timing);
}

const struct vms_reader vms_jsc_phases_reader = {
    .name = "jsc-phases",
    .state_size = sizeof(struct state),
    .recognises_line = recognises_line,
    .take_line = take_line,
    .previewer = &previewer,
    .finish = finish,
};
