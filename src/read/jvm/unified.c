/* unified.c - the syntax of -Xlog, from JDK 9 on.
 *
 *     [2.871s][info][gc,heap     ] GC(0) Old regions: 0->5
 *     [2.871s][info][gc          ] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 6M->6M(64M) 61.426ms
 *
 * Every decoration is optional, so lines are told apart by their messages. A line is stamped when it is
 * written, which for a step is its end. Most lines are details that need no time, and their brackets are
 * stepped over unread.
 */
#include "read/jvm/failures.h"
#include "read/jvm/header.h"
#include "read/jvm/readers.h"
#include "read/jvm/runs.h"
#include "read/jvm/safepoints.h"

#include <inttypes.h>

/* Ids are taken a little before they are logged, and some are never used. */
enum {
    MOST_IDS_SKIPPED = 3
};

/* Where the last line's message began. Padding keeps the brackets one length for long stretches, and a
 * collection has a dozen lines or more, so most lines have the same "] GC(1234) " in the same place.
 * Comparing that in two words takes a quarter of the instructions of reading it. */
struct layout {
    size_t brackets_length; /* 0 if there is nothing to go by. */
    size_t message_at;
    int64_t id;
    uint64_t head, tail; /* The first and last eight bytes of "] GC(1234) ". */
};

struct unified {
    struct vms_jvm_runs runs;
    struct layout last;
    bool has_pids;
};

struct parts {
    struct vms_span brackets;
    struct vms_jvm_message message;
};

VMS_INLINE bool take_id(struct vms_span *text, int64_t *id) {
    struct vms_span rest = *text;
    int64_t number;
    if (!vms_take(&rest, "GC(") || !vms_take_int(&rest, &number) || !vms_take(&rest, ")"))
        return false;
    vms_take(&rest, " ");
    *id = number;
    *text = rest;
    return true;
}

VMS_INLINE void set_message(struct vms_jvm_message *message, struct vms_span text) {
    bool lettered =
        text.len > 2 && text.at[1] == ':' && (text.at[0] == 'y' || text.at[0] == 'Y' || text.at[0] == 'O');
    message->generation = lettered ? text.at[0] : '\0';
    message->text.at = text.at + (lettered ? 3 : 0);
    message->text.len = text.len - (lettered ? 3 : 0);
}

static struct parts split_at(struct vms_span text, size_t brackets_length) {
    struct parts parts = {.brackets = {text.at, brackets_length}, .message.id = VMS_ABSENT};
    vms_skip(&text, brackets_length);
    vms_take(&text, " ");
    if (take_id(&text, &parts.message.id))
        set_message(&parts.message, text);
    else
        parts.message.text = text;
    return parts;
}

VMS_INLINE uint64_t word_at(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

VMS_INLINE bool split_as_before(const struct layout *last, struct vms_span text, struct parts *parts) {
    if (!last->brackets_length || text.len <= last->message_at || text.at[0] != '[' ||
        word_at(text.at + last->brackets_length - 1) != last->head ||
        word_at(text.at + last->message_at - sizeof last->tail) != last->tail)
        return false;
    parts->brackets = (struct vms_span){text.at, last->brackets_length};
    parts->message.id = last->id;
    set_message(&parts->message, (struct vms_span){text.at + last->message_at, text.len - last->message_at});
    return true;
}

static void remember(struct layout *last, const struct parts *parts) {
    const char *start = parts->brackets.at,
               *message = parts->message.text.at - (parts->message.generation ? 3 : 0);
    size_t length = (size_t)(message - vms_span_end(parts->brackets)) + 1;
    last->brackets_length = 0;
    if (parts->brackets.len && length >= sizeof last->head && length <= 2 * sizeof last->head &&
        message[-1] == ' ')
        *last = (struct layout){parts->brackets.len, (size_t)(message - start), parts->message.id,
                                word_at(message - length), word_at(message - sizeof last->tail)};
}

static struct parts split(struct vms_span text) {
    vms_skip_spaces(&text);
    return split_at(text, vms_jvm_brackets_length(text));
}

/* On standard output a line can follow whatever the program wrote last:
 *     Exception in thread "main" [0.156s][info][gc] GC(2) Pause Full (G1 Compaction Pause) ...
 */
static bool split_glued(struct vms_span text, struct parts *parts) {
    const char *mark = vms_find(text, "GC(");
    if (!mark)
        return false;
    const char *end = mark > text.at && mark[-1] == ' ' ? mark - 1 : mark, *start = end;
    while (start > text.at && start[-1] == ']') {
        const char *open = memrchr(text.at, '[', (size_t)(start - text.at));
        struct vms_jvm_decorations decorations;
        if (!open || end - open > 400 || !vms_jvm_read_decorations(vms_span_between(open, end), &decorations))
            break;
        start = open;
    }
    *parts = split_at(vms_span_between(start, vms_span_end(text)), (size_t)(end - start));
    return vms_known(parts->message.id) && (start < end || vms_starts_with(parts->message.text, "Pause ") ||
                                            vms_jvm_zgc.claims(parts->message.text));
}

static bool recognises_line(struct vms_span text) {
    struct parts parts = split(text);
    if (vms_known(parts.message.id) || vms_jvm_opens_run(parts.message.text))
        return true;
    struct vms_jvm_decorations decorations;
    if (parts.brackets.len && vms_jvm_read_decorations(parts.brackets, &decorations) &&
        vms_jvm_has_gc_tags(&decorations))
        return true;
    return split_glued(text, &parts);
}

static bool is_another_run(struct vms_jvm_run *run, int64_t id,
                           const struct vms_jvm_decorations *decorations) {
    if (vms_jvm_find_cycle(&run->jvm, id))
        return false;
    return vms_jvm_clock_restarted(&run->jvm, decorations->uptime_ns, decorations->wall) ||
           (id == 0 && run->highest_id > 1 && run->jvm.cycles.closed_id != 0 && !run->jvm.wall_zero.kind);
}

static void follow_ids(struct vms_jvm_run *run, int64_t id, struct vms_place place) {
    if (vms_known(id) && vms_known(run->highest_id) && id - run->highest_id - 1 > MOST_IDS_SKIPPED) {
        run->jvm.next_flags |= VMS_AFTER_GAP;
        vms_sink_warn(run->jvm.out, place, "GC(%" PRId64 ") to GC(%" PRId64 ") are missing before this line",
                      run->highest_id + 1, id - 1);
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
    if (run->phase_lines.lines.count && (vms_starts_with(step->message.text, "Pause Full") ||
                                         vms_sink_wants_phases(jvm->out, step->duration_ns)))
        vms_jvm_read_phase_lines(&run->phase_lines, jvm->out, id, &jvm->phases);
    vms_jvm_clear_phase_lines(&run->phase_lines);
    claim_details(run, id);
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
    vms_jvm_clear_phase_lines(&run->phase_lines);
}

static void take_step(struct vms_jvm_run *run, const struct parts *parts, const struct vms_line *line) {
    struct vms_jvm *jvm = &run->jvm;
    struct vms_jvm_step step = {
        .message = parts->message,
        .duration_ns = VMS_ABSENT,
        .heap = VMS_JVM_NO_CHANGE,
        .is_pause = vms_starts_with(parts->message.text, "Pause "),
        .place = vms_sink_place(jvm->out, line->number),
        .arrival = line->arrival,
    };
    bool timed = vms_jvm_cut_duration(&step.message.text, &step.duration_ns);
    if (step.is_pause && !timed) {
        begin_pause(run, &step.message, step.place);
        return;
    }
    if (step.is_pause)
        vms_jvm_pause_ends(run, step.message.id);
    vms_jvm_cut_change(&step.message.text, &step.heap);
    step.figures = vms_span_between(vms_span_end(step.message.text), vms_span_end(parts->message.text));

    struct vms_jvm_decorations decorations;
    vms_jvm_read_decorations(parts->brackets, &decorations);
    if (is_another_run(run, step.message.id, &decorations))
        vms_jvm_restart(run, &decorations);
    step.below_info = decorations.below_info;
    step.start_ns = vms_jvm_time(jvm, decorations.uptime_ns, decorations.wall);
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

static bool is_unwanted(struct vms_jvm *jvm, const struct vms_jvm_message *message) {
    return jvm->collector->is_only_a_phase && jvm->collector->is_only_a_phase(message->text) &&
           !vms_sink_wants_phases(jvm->out, 0) && vms_jvm_find_cycle(jvm, message->id);
}

VMS_INLINE void take_detail(struct vms_jvm_run *run, const struct parts *parts) {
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
    if (vms_take(&text, "Metaspace: ") && vms_jvm_take_change(&text, &change))
        vms_jvm_set_metaspace(&jvm->details, change);
    else if (!vms_starts_with(text, "Using "))
        vms_jvm_keep_phase_line(&run->phase_lines, jvm->out, parts->brackets, &parts->message);
}

/* A line with a GC id. */
VMS_INLINE void take_collection_line(struct vms_jvm_run *run, const struct parts *parts,
                                     const struct vms_line *line) {
    struct vms_jvm *jvm = &run->jvm;
    struct vms_span text = parts->message.text;
    if (!jvm->collector_named)
        vms_jvm_infer_collector(jvm, text);
    if (is_step(jvm, text)) {
        if (text.at[0] == 'P' || !is_unwanted(jvm, &parts->message))
            take_step(run, parts, line);
    } else if (!vms_starts_with(text, "User=")) {
        take_detail(run, parts);
    } else if (run->awaits_cpu_times && parts->message.id == run->details_id) {
        vms_jvm_take_cpu_times(jvm, text);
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
    if (vms_jvm_clock_restarted(jvm, decorations->uptime_ns, decorations->wall))
        vms_jvm_restart(run, decorations);
    if (!safepoint.operation.len)
        safepoint.operation = vms_sink_name_text(jvm->out, run->operation);
    run->operation = 0;
    vms_jvm_time(jvm, decorations->uptime_ns, decorations->wall);
    vms_jvm_take_safepoint(jvm, &safepoint, line);
    return true;
}

/* A line with no GC id, which may not be the JVM's at all. */
static bool take_other_line(struct unified *unified, const struct parts *parts, const struct vms_line *line,
                            struct vms_sink *out) {
    struct vms_jvm_decorations decorations;
    struct vms_span text = parts->message.text;
    bool may_be_ours = vms_jvm_read_decorations(parts->brackets, &decorations);
    bool tagged = vms_jvm_has_gc_tags(&decorations), opens = may_be_ours && vms_jvm_opens_run(text);
    if (!tagged && !opens)
        decorations.pid_may_be_tid = true;
    if (!tagged && !opens && !unified->runs.count)
        return false;
    unified->has_pids |= (tagged || opens) && vms_known(decorations.pid);
    struct vms_jvm_run *run = vms_jvm_run_of(&unified->runs, out, &decorations, opens);
    if (!run)
        return true;
    struct vms_jvm *jvm = &run->jvm;
    if (opens && (vms_known(run->highest_id) || (jvm->collector_named && vms_jvm_is_banner(text))))
        vms_jvm_restart(run, &decorations);
    if (vms_jvm_take_out_of_memory(jvm, line))
        return true;
    if (!may_be_ours || (decorations.tags.len && !tagged))
        return false;
    if (opens)
        vms_jvm_time(jvm, decorations.uptime_ns, decorations.wall);
    if ((!vms_known(run->highest_id) && vms_jvm_take_header(jvm, text)) ||
        take_safepoint_line(run, &decorations, text, line))
        return true;
    if (tagged || parts->brackets.len)
        vms_jvm_infer_collector(jvm, text);
    if (jvm->collector->is_step && jvm->collector->is_step(text) && !vms_find(text, "Generation")) {
        take_step(run, parts, line);
    } else if (vms_starts_with(text, "Metaspace (") && vms_find(text, " allocation failed")) {
        vms_jvm_time(jvm, decorations.uptime_ns, decorations.wall);
        vms_jvm_emit_out_of_memory(jvm, vms_sink_place(out, line->number), line->arrival, text);
    } else if (tagged && vms_starts_with(text, "Pause ") && vms_ends_with(text, "ms") &&
               !vms_find(decorations.tags, "stats")) {
        take_step(run, parts, line);
    } else {
        return jvm->collector->take_detail(jvm, &parts->message) || tagged || opens;
    }
    return true;
}

static bool take_line(void *state, const struct vms_line *line, struct vms_sink *out) {
    struct unified *unified = state;
    struct parts parts;
    if (!split_as_before(&unified->last, line->text, &parts)) {
        parts = split(line->text);
        struct parts glued;
        if (!vms_known(parts.message.id)) {
            if (!split_glued(line->text, &glued))
                return take_other_line(unified, &parts, line, out);
            parts = glued;
        }
        remember(&unified->last, &parts);
    }

    struct vms_jvm_run *run = unified->runs.items[0];
    if (!run || unified->has_pids) {
        struct vms_jvm_decorations decorations;
        vms_jvm_read_decorations(parts.brackets, &decorations);
        unified->has_pids |= vms_known(decorations.pid);
        run = vms_jvm_run_of(&unified->runs, out, &decorations, false);
    }
    if (run) {
        run->jvm.out = out;
        take_collection_line(run, &parts, line);
    }
    return true;
}

static void finish(void *state, struct vms_sink *out) {
    struct unified *unified = state;
    vms_jvm_finish_runs(&unified->runs, out);
}

const struct vms_reader vms_jvm_unified_reader = {
    .name = "jvm-unified",
    .state_size = sizeof(struct unified),
    .recognises_line = recognises_line,
    .take_line = take_line,
    .finish = finish,
};
