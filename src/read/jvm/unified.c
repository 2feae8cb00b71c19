/* unified.c - the syntax of -Xlog, from JDK 9 on.
 *
 *     [2.871s][info][gc,heap     ] GC(0) Old regions: 0->5
 *     [2.871s][info][gc          ] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 6M->6M(64M) 61.426ms
 *
 * Every decoration is optional, so lines are told apart by their messages. A line is stamped when it is
 * written, which for a step is its end. Most lines are details that need no time, and their brackets are
 * stepped over unread.
 */
#include "read/jvm/header.h"
#include "read/jvm/preview.h"
#include "read/jvm/runs.h"
#include "read/jvm/safepoints.h"
#include "read/reader.h"
#include "read/signatures.h"

#include <inttypes.h>

/* Ids are taken a little before they are logged, and some are never used. */
enum {
    MOST_IDS_SKIPPED = 3
};

enum {
    PARTS_OF_A_RUN = 10 /* A line this close to the last, for the time run, comes straight after it. */
};

struct unified {
    struct vms_processes runs;
    struct vms_jvm_layout last;
    bool has_brackets, has_pids;
};

static bool is_stall(const struct vms_jvm_parts *parts) {
    return vms_starts_with(parts->message.text, "Allocation Stall (");
}

/* JDK 8 says the same of its safepoints, but never behind brackets. */
static bool is_safepoint(const struct vms_jvm_parts *parts) {
    struct vms_jvm_safepoint safepoint;
    return (parts->brackets.len || vms_starts_with(parts->message.text, "Safepoint ")) &&
           vms_jvm_read_safepoint(parts->message.text, &safepoint);
}

static bool recognises_line(struct vms_span text) {
    struct vms_jvm_parts parts = vms_jvm_split(text);
    struct vms_jvm_decorations decorations;
    if (vms_known(parts.message.id) || vms_jvm_opens_run(parts.message.text) ||
        vms_jvm_is_locker_warning(text))
        return true;
    if (!parts.brackets.len)
        return is_safepoint(&parts);
    return vms_jvm_read_decorations(parts.brackets, &decorations) &&
           (vms_jvm_are_gc_tags(decorations.tags) || is_stall(&parts) || is_safepoint(&parts));
}

static bool is_another_run(struct vms_jvm_run *run, int64_t id,
                           const struct vms_jvm_decorations *decorations) {
    if (vms_jvm_find_cycle(&run->jvm, id))
        return false;
    return vms_jvm_clock_restarted(&run->jvm, decorations->uptime_ns, decorations->wall) ||
           (id == 0 && run->highest_id > 1 && run->jvm.cycles.closed_id != 0);
}

static bool follows_last_line(const struct vms_jvm_run *run, int64_t id) {
    if (!vms_known(run->highest_id))
        return false;
    /* A line with no id goes by the last pause, which may be one behind a cycle that has begun. */
    if (!vms_known(id))
        return run->jvm.last_pause_id >= run->highest_id - 1;
    return id >= run->highest_id && id - run->highest_id - 1 <= MOST_IDS_SKIPPED;
}

/* A date that goes back while the ids go on is a step of the clock; with the ids, it is an earlier piece. */
static int64_t follow_time(struct vms_jvm_run *run, int64_t id, const struct vms_jvm_decorations *decorations,
                           struct vms_place place) {
    struct vms_jvm *jvm = &run->jvm;
    if (!vms_known(decorations->uptime_ns) && follows_last_line(run, id))
        vms_jvm_allow_for_step(jvm, decorations->wall, place);
    return vms_jvm_time(jvm, decorations->uptime_ns, decorations->wall);
}

/* The first line after a header with an id or a safepoint says whether the JVM has really restarted. A new
 * one counts from 0, and its clock does not start where the last one's stopped. */
static void settle_header(struct vms_jvm_run *run, int64_t id,
                          const struct vms_jvm_decorations *decorations) {
    struct vms_jvm_run *earlier = run->earlier;
    struct vms_jvm *jvm = &earlier->jvm;
    int64_t uptime_ns = decorations->uptime_ns;
    bool follows = vms_known(id) ? id > 0 && (follows_last_line(earlier, id) || vms_jvm_find_cycle(jvm, id))
                                 : vms_known(jvm->now_ns) && uptime_ns >= jvm->now_ns &&
                                       uptime_ns - jvm->now_ns < jvm->now_ns / PARTS_OF_A_RUN;
    vms_jvm_settle_header(run, follows && !vms_jvm_clock_restarted(jvm, uptime_ns, decorations->wall));
}

static void follow_ids(struct vms_jvm_run *run, int64_t id, struct vms_place place) {
    struct vms_stream *stream = run->jvm.stream;
    if (vms_known(id) && vms_known(run->highest_id) && id - run->highest_id - 1 > MOST_IDS_SKIPPED) {
        vms_jvm_skip_gap(&run->jvm);
        vms_sink_missing(stream, id - run->highest_id - 1);
        vms_sink_warn(run->jvm.out, place, "GC(%" PRId64 ") to GC(%" PRId64 ") are missing before this line",
                      run->highest_id + 1, id - 1);
    } else if (!vms_known(run->highest_id) && id > MOST_IDS_SKIPPED && stream) {
        /* A header pasted above a later excerpt: the log does not cover the time between. */
        stream->covered_from_ns = VMS_ABSENT;
    }
    run->highest_id = vms_max(run->highest_id, id);
}

/* Details whose own pause was lost must not pass for the next one's. */
static void claim_details(struct vms_jvm_run *run, int64_t id) {
    if (run->details_id != id)
        run->jvm.details.event.known = 0;
    run->details_id = id;
}

/* "Pause Young (Normal)" from "Pause Young (Normal) 6X->6X(64X)". */
static struct vms_span without_figures(struct vms_span text) {
    const char *end = vms_find_char(text, '>');
    while (end > text.at && *end != ' ')
        end--;
    return vms_span_between(text.at, end);
}

static void take_pause(struct vms_jvm_run *run, struct vms_jvm_step *step) {
    struct vms_jvm *jvm = &run->jvm;
    int64_t id = step->message.id;
    if (vms_find_char(step->message.text, '>')) {
        vms_sink_warn(jvm->out, step->place, "cannot read the sizes of this pause; counted without them");
        step->message.text = without_figures(step->message.text);
    }
    if (run->phase_lines.count && (vms_starts_with(step->message.text, "Pause Full") ||
                                   vms_sink_wants_phases(jvm->out, step->duration_ns)))
        vms_jvm_read_phase_lines(&run->phase_lines, jvm->out, id, &jvm->phases);
    run->phase_lines.count = 0;
    claim_details(run, id);
    if (run->references_id == id)
        vms_record_set(&jvm->details, VMS_REFERENCES_NS, run->references_ns);
    run->references_id = -1;
    vms_jvm_take_step(jvm, step);
    vms_jvm_clear_phases(&jvm->phases);
    run->awaits_cpu_times = true;
}

static void begin_pause(struct vms_jvm_run *run, const struct vms_jvm_message *message,
                        struct vms_place place) {
    /* With sizes, it is the end of the pause that has begun, and that is one loss and not two. */
    if (run->begun_count && vms_find_char(message->text, '>'))
        vms_jvm_pause_ends(run, message->id);
    vms_jvm_pause_begins(run, message->id, place);
    run->phase_lines.count = 0;
}

static void take_step(struct vms_jvm_run *run, const struct vms_jvm_parts *parts,
                      const struct vms_line *line) {
    struct vms_jvm *jvm = &run->jvm;
    struct vms_place place = vms_sink_place(jvm->out, line->number);
    bool is_pause = vms_starts_with(parts->message.text, "Pause ");
    struct vms_jvm_step_figures own;
    const struct vms_jvm_step_figures *figures = vms_jvm_step_figures_of(line, parts, &own);
    bool timed = vms_known(figures->duration_ns);
    if (is_pause && !timed) {
        begin_pause(run, &parts->message, place);
        return;
    }
    struct vms_jvm_step step = {
        .message = {figures->name, parts->message.id, parts->message.generation},
        .figures = vms_span_between(vms_span_end(figures->name), vms_span_end(parts->message.text)),
        .duration_ns = figures->duration_ns,
        .heap = figures->heap,
        .is_pause = is_pause,
        .below_info = figures->decorations.below_info,
        .place = place,
        .arrival = line->arrival};
    if (is_pause)
        vms_jvm_pause_ends(run, step.message.id);
    if (is_another_run(run, step.message.id, &figures->decorations))
        vms_jvm_restart(run, &figures->decorations);
    step.start_ns = follow_time(run, step.message.id, &figures->decorations, step.place);
    if (timed && vms_known(step.start_ns))
        step.start_ns -= step.duration_ns;
    follow_ids(run, step.message.id, step.place);
    if (step.is_pause) {
        take_pause(run, &step);
    } else {
        /* CMS prints CPU times after its concurrent phases too. */
        run->awaits_cpu_times &= !timed || step.message.id != run->details_id;
        vms_jvm_take_step(jvm, &step);
    }
}

VMS_INLINE bool is_step(const struct vms_jvm *jvm, struct vms_span text) {
    if (vms_starts_with(text, "Pause "))
        return true;
    /* Settings and statistics have a colon: "Concurrent refinement threads: 2". */
    if (vms_starts_with(text, "Concurrent "))
        return !vms_find_char(text, ':');
    return jvm->collector->is_step && jvm->collector->is_step(text);
}

VMS_INLINE bool is_worth_reading(struct vms_jvm *jvm, const struct vms_jvm_message *message) {
    enum vms_jvm_worth worth =
        jvm->collector->worth_of ? jvm->collector->worth_of(message->text) : VMS_JVM_STEP;
    if (worth == VMS_JVM_ONLY_A_PHASE)
        return vms_sink_wants_phases(jvm->out, 0) || !vms_jvm_find_cycle(jvm, message->id);
    return worth == VMS_JVM_STEP;
}

/* "    Reference Processing: 3.65ms", or with no colon. Some pauses print both. */
VMS_INLINE bool tells_of_references(struct vms_span text) {
    vms_skip_spaces(&text);
    vms_take(&text, "Phase 1: ");
    return vms_starts_with(text, "Reference Processing");
}

static void take_references(struct vms_jvm_run *run, struct vms_span text, int64_t id) {
    int64_t ns;
    if (!vms_jvm_cut_duration(&text, &ns))
        return;
    run->references_ns = run->references_id == id ? vms_max(run->references_ns, ns) : ns;
    run->references_id = id;
}

VMS_INLINE void take_detail(struct vms_jvm_run *run, const struct vms_jvm_parts *parts,
                            const struct vms_line *line) {
    struct vms_jvm *jvm = &run->jvm;
    int64_t id = parts->message.id;
    struct vms_jvm_change change;
    /* A concurrent cycle's lines come in between a pause's. */
    if (id != run->details_id && !vms_jvm_find_cycle(jvm, id)) {
        claim_details(run, id);
        run->awaits_cpu_times = false;
    }
    if (jvm->collector->take_detail(jvm, &parts->message))
        return;
    struct vms_span text = parts->message.text;
    if (vms_starts_with(text, "Metaspace: ") && vms_jvm_metaspace_of(line, parts, &change)) {
        vms_jvm_set_metaspace(&jvm->details, change);
    } else if (!vms_starts_with(text, "Using ")) {
        if (tells_of_references(text))
            take_references(run, text, id);
        vms_jvm_keep_phase_line(&run->phase_lines, jvm->out, parts->brackets, &parts->message);
    }
}

/* Warns of GraalVM's "Pause Full GC (", where HotSpot says "Pause Full (". */
VMS_INLINE bool is_native_image(const struct vms_jvm *jvm, struct vms_span text,
                                const struct vms_line *line) {
    vms_take(&text, "Pause ");
    if (!vms_starts_with(text, "Full GC (") && !vms_starts_with(text, "Incremental GC ("))
        return false;
    vms_name_unread_format(jvm->out, line);
    return true;
}

/* A line with a GC id. */
VMS_INLINE void take_collection_line(struct vms_jvm_run *run, const struct vms_jvm_parts *parts,
                                     const struct vms_line *line) {
    struct vms_jvm *jvm = &run->jvm;
    struct vms_span text = parts->message.text;
    if (vms_jvm_collector_is_in_doubt(jvm)) {
        if (jvm->collector == &vms_jvm_unknown && is_native_image(jvm, text, line))
            return;
        vms_jvm_infer_collector(jvm, text);
    }
    if (is_step(jvm, text)) {
        if (!is_native_image(jvm, text, line) && is_worth_reading(jvm, &parts->message))
            take_step(run, parts, line);
    } else if (!vms_starts_with(text, "User=")) {
        take_detail(run, parts, line);
    } else if (run->awaits_cpu_times && parts->message.id == run->details_id) {
        struct vms_jvm_cpu_times cpu;
        if (vms_jvm_cpu_times_of(line, parts, &cpu))
            vms_jvm_take_cpu_times(jvm, cpu);
        run->awaits_cpu_times = false;
    }
}

static bool take_safepoint_line(struct vms_jvm_run *run, const struct vms_jvm_decorations *decorations,
                                struct vms_span text, const struct vms_line *line) {
    struct vms_jvm *jvm = &run->jvm;
    struct vms_jvm_safepoint safepoint;
    if (vms_take(&text, "Entering safepoint region: ")) {
        run->operation = vms_sink_name(jvm->out, text);
        return true;
    }
    if (!vms_jvm_read_safepoint(text, &safepoint))
        return false;
    if (run->earlier)
        settle_header(run, VMS_ABSENT, decorations);
    if (vms_jvm_clock_restarted(jvm, decorations->uptime_ns, decorations->wall))
        vms_jvm_restart(run, decorations);
    if (safepoint.operation.len) {
        vms_bound_release(jvm->stream, VMS_RELEASE(13, 0), 0);
    } else {
        vms_bound_release(jvm->stream, 0, VMS_LAST_OF(12));
        safepoint.operation = vms_sink_name_text(jvm->out, run->operation);
    }
    run->operation = 0;
    follow_time(run, VMS_ABSENT, decorations, vms_sink_place(jvm->out, line->number));
    vms_jvm_take_safepoint(jvm, &safepoint, line);
    return true;
}

/* Headers, stalls, triggers and the like. */
static bool take_message(struct vms_jvm_run *run, const struct vms_jvm_parts *parts,
                         const struct vms_jvm_decorations *decorations, const struct vms_line *line) {
    struct vms_jvm *jvm = &run->jvm;
    struct vms_span text = parts->message.text;
    bool tagged = vms_jvm_are_gc_tags(decorations->tags);
    if ((!vms_known(run->highest_id) && vms_jvm_take_header(jvm, text)) ||
        take_safepoint_line(run, decorations, text, line))
        return true;
    if (tagged || is_stall(parts))
        vms_jvm_infer_collector(jvm, text);
    bool is_pause = tagged && vms_starts_with(text, "Pause ") && vms_ends_with(text, "ms") &&
                    !vms_find(decorations->tags, "stats") && is_worth_reading(jvm, &parts->message);
    if (is_pause ||
        (jvm->collector->is_step && jvm->collector->is_step(text) && !vms_find(text, "Generation"))) {
        take_step(run, parts, line);
    } else if (vms_starts_with(text, "Metaspace (") && vms_find(text, " allocation failed")) {
        vms_jvm_time(jvm, decorations->uptime_ns, decorations->wall);
        vms_jvm_emit_out_of_memory(jvm, vms_sink_place(jvm->out, line->number), line->arrival, text);
    } else {
        return jvm->collector->take_detail(jvm, &parts->message);
    }
    return true;
}

/* A line with no GC id, which may not be the JVM's at all. */
static bool take_other_line(struct unified *unified, const struct vms_jvm_parts *parts,
                            const struct vms_line *line, struct vms_sink *out) {
    struct vms_jvm_decorations decorations;
    struct vms_span text = parts->message.text;
    bool plausible = vms_jvm_read_decorations(parts->brackets, &decorations) &&
                     (parts->brackets.len || !unified->has_brackets);
    bool tagged = vms_jvm_are_gc_tags(decorations.tags), opens = plausible && vms_jvm_opens_run(text);
    bool is_locked_out = vms_jvm_is_locker_warning(text);
    bool ours = tagged || opens || is_locked_out || (plausible && (is_stall(parts) || is_safepoint(parts)));
    if (!ours && !unified->runs.count)
        return false;
    decorations.pid_may_be_tid |= !ours;
    unified->has_pids |= ours && vms_known(decorations.pid);
    struct vms_jvm_run *run = vms_jvm_run_of(&unified->runs, out, &decorations, opens);
    if (!run)
        return true;
    if (opens && (run->has_exited || vms_known(run->highest_id) ||
                  (run->jvm.collector_named && vms_jvm_collector_of_banner(text))))
        vms_jvm_restart_at_header(run, &decorations);
    /* A service may collect only as it starts, and the hours from then until it exits count too. */
    bool exits = tagged && vms_find(decorations.tags, ",exit");
    run->has_exited |= exits;
    if (opens || exits || is_locked_out)
        vms_jvm_time(&run->jvm, decorations.uptime_ns, decorations.wall);
    if (opens || exits)
        vms_jvm_cover_now(&run->jvm);
    /* Under -Xlog:all, the JVM names the error as it makes spare ones. */
    if (decorations.tags.len && !tagged && vms_known(decorations.uptime_ns))
        return false;
    return vms_jvm_take_out_of_memory(&run->jvm, line) ||
           (plausible && take_message(run, parts, &decorations, line)) || ours;
}

VMS_INLINE bool take_line(void *state, const struct vms_line *line, struct vms_sink *out) {
    struct unified *unified = state;
    struct vms_jvm_parts parts;
    if (!vms_jvm_split_as_before(&unified->last, line->text, &parts)) {
        parts = vms_jvm_split(line->text);
        if (!vms_known(parts.message.id))
            return take_other_line(unified, &parts, line, out);
        vms_jvm_remember_layout(&unified->last, &parts);
        unified->has_brackets = parts.brackets.len > 0;
    }

    struct vms_jvm_run *run = vms_process_latest(&unified->runs);
    if (!run || unified->has_pids) {
        struct vms_jvm_decorations decorations;
        vms_jvm_read_decorations(parts.brackets, &decorations);
        unified->has_pids |= vms_known(decorations.pid);
        run = vms_jvm_run_of(&unified->runs, out, &decorations, false);
    }
    if (!run)
        return true;
    run->jvm.out = out;
    if (run->earlier) {
        struct vms_jvm_decorations decorations;
        vms_jvm_read_decorations(parts.brackets, &decorations);
        settle_header(run, parts.message.id, &decorations);
    }
    take_collection_line(run, &parts, line);
    return true;
}

VMS_DEFINE_TAKE_BATCH

static void finish(void *state, struct vms_sink *out) {
    struct unified *unified = state;
    vms_processes_finish(&unified->runs, out);
}

const struct vms_reader vms_jvm_unified_reader = {
    .name = "jvm-unified",
    .state_size = sizeof(struct unified),
    .recognises_line = recognises_line,
    .take_line = take_line,
    .take_batch = take_batch,
    .previewer = &vms_jvm_previewer,
    .finish = finish,
};
