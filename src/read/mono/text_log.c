/* text_log.c - reads Mono's GC log (MONO_LOG_LEVEL=debug MONO_LOG_MASK=gc): from lines to pauses.
 *
 * There is a line for each collection, so a pause that holds two has two lines. The second amends the event
 * of the first. A pause's bridge lines come before it.
 */
#include "read/mono/heap.h"
#include "read/mono/live.h"
#include "read/notice.h"
#include "read/processes.h"
#include "read/reader.h"

/* Unloading an AppDomain asks for a major, a minor and a major. */
enum {
    UNLOAD_PAUSES = 3
};

struct process {
    struct vms_sgen_heap heap;
    struct vms_sgen_live live;
    struct vms_span last_reason; /* Nearly always the same: looking it up takes 9% more instructions. */
    vms_name last_cause;
    uint32_t last_flags;
    uint32_t collect_phase, graph_phase, lone_graph_phase;

    /* The last pause, while a line that follows may still belong to it. */
    struct vms_sgen_events events;
    enum vms_sgen_work work;
    int64_t pause_ns;
    bool looks_like_exit;
    /* The first pauses of the run of "user request" collections that is under way. */
    struct vms_sgen_events asked[UNLOAD_PAUSES];
    size_t asked_count;
    bool looks_like_unload;

    /* A minor with no pause of its own printed: the major that it overflowed into comes next. */
    bool has_overflowed;
    struct vms_record overflowed;

    int64_t bridge_objects, bridge_graph_ns; /* For the lines to come. */
    int64_t large_held_bytes;
    bool saw_collection, saw_request, forced_by_android, died;
};

static const struct {
    const char *reason;
    uint32_t flags;
} reasons[] = {
    {"user request", VMS_EXPLICIT},
    {"LOS overflow", VMS_FOR_LARGE_OBJECT},
    {"Degraded mode overflow", VMS_DEGRADED},
    {"Minor overflow", VMS_EVACUATION_FAILED},
    {"Excessive pinning", VMS_EVACUATION_FAILED},
    {"pinned alloc failure", VMS_LAST_RESORT},
    {"Forced finish concurrent collection", VMS_OUTRUN},
};

static void set_cause(struct process *process, struct vms_event *event, struct vms_span reason,
                      struct vms_sink *out) {
    if (!vms_span_equal(reason, process->last_reason)) {
        process->last_cause = vms_sink_name(out, reason);
        process->last_reason = vms_sink_name_text(out, process->last_cause);
        process->last_flags = 0;
        for (size_t i = 0; i < VMS_COUNT(reasons); i++)
            if (vms_span_is(reason, reasons[i].reason))
                process->last_flags = reasons[i].flags;
    }
    event->cause = process->last_cause;
    event->flags = process->last_flags;
    if (process->forced_by_android && event->flags & VMS_EXPLICIT) {
        event->cause = vms_sink_name(out, vms_span_of("too many Java references"));
        event->flags = 0;
        process->forced_by_android = false;
    }
}

static void set_sum(struct vms_record *record, enum vms_fact fact, int64_t a, int64_t b) {
    if (vms_known(a) && vms_known(b))
        vms_record_set(record, fact, a + b);
}

static void begin_collection(struct process *process, const struct vms_sgen_message *message,
                             struct vms_record *record, struct vms_sink *out) {
    vms_sink_begin(out, record, VMS_PAUSE, VMS_OTHER, message->line);
    record->event.duration_ns = vms_or(message->pause_ns, message->work_ns);
    if (message->topic != VMS_SGEN_SAYS_FINISH)
        set_cause(process, &record->event, message->reason, out);
    vms_record_set(record, VMS_LARGE_AFTER, message->large.used_bytes);
    vms_record_set(record, VMS_COMMITTED_BEFORE, message->held_before_bytes);
    set_sum(record, VMS_COMMITTED_AFTER, message->major.held_bytes, message->large.held_bytes);
    if (message->topic == VMS_SGEN_SAYS_MINOR) {
        int64_t used_bytes = vms_sgen_live_minor(&process->live, process->heap.stream, message, out);
        vms_record_set(record, VMS_PROMOTED, message->promoted_bytes);
        vms_record_set(record, VMS_OLD_AFTER, used_bytes);
        set_sum(record, VMS_HEAP_AFTER, used_bytes, message->large.used_bytes);
    }
}

/* `collect_ns` is the collector's own part of the pause, or absent. */
static void emit_pause(struct process *process, enum vms_sgen_work work, struct vms_record *record,
                       int64_t collect_ns, struct vms_sink *out) {
    struct vms_sample samples[2];
    size_t count = 0;
    if (vms_known(collect_ns))
        samples[count++] = (struct vms_sample){.phase = process->collect_phase, .ns = collect_ns};
    if (process->bridge_graph_ns > 0)
        samples[count++] = (struct vms_sample){.phase = vms_known(collect_ns) ? process->graph_phase
                                                                              : process->lone_graph_phase,
                                               .ns = process->bridge_graph_ns};
    /* The stops of a concurrent major hold marking too, which `collect_ns` leaves out. */
    if ((work == VMS_SGEN_NURSERY || work == VMS_SGEN_FULL) && vms_known(collect_ns) &&
        collect_ns < record->event.duration_ns)
        vms_record_set(record, VMS_TIME_TO_STOP_NS, record->event.duration_ns - collect_ns);
    record->samples = samples;
    record->sample_count = vms_sink_wants_phases(out, record->event.duration_ns) ? count : 0;
    process->events =
        (struct vms_sgen_events){.pause = vms_sgen_emit_pause(&process->heap, work, record, out)};
    record->samples = NULL;
    record->sample_count = 0;
    process->work = work;
    process->pause_ns = record->event.duration_ns;
    process->bridge_graph_ns = VMS_ABSENT;
}

/* The last pause turns out to have held another collection, which the record describes. */
static void extend_pause(struct process *process, enum vms_sgen_work work, const struct vms_record *record,
                         struct vms_sink *out) {
    vms_sink_amend(out, process->heap.stream, process->events.pause, VMS_TIME_TO_STOP_NS, VMS_ABSENT);
    struct vms_event *pause = vms_sink_event(process->heap.stream, process->events.pause);
    process->work = work;
    if (pause) {
        pause->title = process->heap.titles[work];
        pause->cause = record->event.cause;
        pause->flags = (pause->flags & VMS_ALSO_YOUNG) | record->event.flags;
    }
}

static void note_lower_bound(const struct process *process, struct vms_sink *out) {
    vms_sink_note(out, process->heap.stream,
                  "Mono prints no length for a pause in which a minor overflows into a major. The "
                  "collector's own time stands in for it, and is a little short.");
}

/* The major that should follow an overflowed minor has not come. */
static void flush_overflowed(struct process *process, struct vms_sink *out) {
    if (!process->has_overflowed)
        return;
    process->has_overflowed = false;
    emit_pause(process, VMS_SGEN_NURSERY, &process->overflowed, VMS_ABSENT, out);
    note_lower_bound(process, out);
}

static void read_minor(struct process *process, const struct vms_sgen_message *message,
                       struct vms_sink *out) {
    struct vms_sgen_heap *heap = &process->heap;
    struct vms_record record;
    flush_overflowed(process, out);
    begin_collection(process, message, &record, out);
    if (message->overflow && process->work == VMS_SGEN_FULL) {
        extend_pause(process, VMS_SGEN_OVERFLOW, &record, out);
        process->events.minor = vms_sgen_emit_inner(heap, VMS_YOUNG, &record, out);
    } else if (!vms_known(message->pause_ns)) {
        process->overflowed = record;
        process->has_overflowed = true;
    } else {
        enum vms_sgen_work work = vms_span_is(message->reason, "Concurrent start") ? VMS_SGEN_START
                                  : heap->cycle.number                             ? VMS_SGEN_UPDATE
                                                                                   : VMS_SGEN_NURSERY;
        emit_pause(process, work, &record, message->work_ns, out);
        if (work != VMS_SGEN_NURSERY)
            process->events.minor = vms_sgen_emit_inner(heap, VMS_YOUNG, &record, out);
    }
}

/* Returns the major collection's event. */
static vms_serial emit_major(struct process *process, const struct vms_sgen_message *message,
                             struct vms_record *record, struct vms_sink *out) {
    struct vms_sgen_heap *heap = &process->heap;
    if (message->overflow && process->has_overflowed) {
        process->has_overflowed = false;
        vms_serial minor = vms_sgen_emit_inner(heap, VMS_YOUNG, &process->overflowed, out);
        if (!vms_known(message->pause_ns))
            record->event.duration_ns += process->overflowed.event.duration_ns;
        emit_pause(process, VMS_SGEN_OVERFLOW, record, VMS_ABSENT, out);
        process->events.minor = minor;
        note_lower_bound(process, out);
        return process->events.pause;
    }
    flush_overflowed(process, out);
    if (message->topic == VMS_SGEN_SAYS_FINISH) {
        emit_pause(process, VMS_SGEN_FINISH, record, VMS_ABSENT, out);
        return process->events.cycle = vms_sgen_emit_cycle(heap, message->work_ns, record, out);
    }
    bool after_finish = process->work == VMS_SGEN_FINISH && message->pause_ns == process->pause_ns;
    if (after_finish || (message->overflow && process->work == VMS_SGEN_NURSERY)) {
        extend_pause(process, after_finish ? VMS_SGEN_FINISH_AND_FULL : VMS_SGEN_OVERFLOW, record, out);
        return process->events.full = vms_sgen_emit_inner(heap, VMS_FULL, record, out);
    }
    emit_pause(process, message->overflow ? VMS_SGEN_OVERFLOW : VMS_SGEN_FULL, record, message->work_ns, out);
    if (!vms_known(message->pause_ns))
        note_lower_bound(process, out);
    return process->events.pause;
}

/* A clean exit runs a major that reads like GC.Collect(). If this one proves to be the last, it was that
 * one if it let go of the large objects, or if the program ran until then without asking for any. */
static bool looks_like_exit(const struct process *process, const struct vms_sgen_message *message,
                            bool asked) {
    if (message->large.held_bytes == 0 && (asked || process->large_held_bytes > 0))
        return true;
    return asked && process->saw_collection && !process->saw_request;
}

static void read_major(struct process *process, const struct vms_sgen_message *message,
                       struct vms_sink *out) {
    struct vms_record record;
    begin_collection(process, message, &record, out);
    if (message->topic == VMS_SGEN_SAYS_FINISH && !vms_known(message->pause_ns)) {
        vms_sink_damage(out, process->heap.stream, record.event.place, "a finish with no pause; skipped");
        return;
    }
    bool asked = record.event.flags & VMS_EXPLICIT;
    vms_serial major = emit_major(process, message, &record, out);
    vms_sgen_live_major(&process->live, process->heap.stream, major, message, out);
    process->looks_like_exit = looks_like_exit(process, message, asked);
    process->saw_request |= asked;
}

/* The start's minor has made the pause; this line says why the cycle began. */
static void read_start(struct process *process, const struct vms_sgen_message *message,
                       struct vms_sink *out) {
    struct vms_sgen_heap *heap = &process->heap;
    struct vms_event why;
    set_cause(process, &why, message->reason, out);
    if (process->work == VMS_SGEN_START)
        vms_sgen_blame(heap, &(struct vms_sgen_events){.pause = process->events.pause}, why.cause, why.flags);
    else
        vms_sgen_begin_cycle(heap, VMS_ABSENT);
    heap->cycle.cause = why.cause;
    heap->cycle.flags = why.flags;
    vms_sgen_live_start(&process->live, heap->stream, why.flags & VMS_DEGRADED, out);
}

static void emit_bridge(struct process *process, const struct vms_sgen_message *message,
                        struct vms_sink *out) {
    struct vms_record record;
    vms_sink_begin(out, &record, VMS_BRIDGE, VMS_OTHER, message->line);
    record.event.title = vms_sink_name(out, vms_span_of("bridge"));
    record.event.duration_ns = message->bridge_ns;
    vms_record_set(&record, VMS_BRIDGE_OBJECTS, process->bridge_objects);
    process->bridge_objects = VMS_ABSENT;
    vms_sink_emit(out, process->heap.stream, &record);
}

static void emit_notice(struct process *process, const struct vms_sgen_message *message, const char *title,
                        uint32_t flags, struct vms_sink *out) {
    vms_emit_notice(out, process->heap.stream, message->line, vms_span_of(title), flags);
}

/* Those three, with no other request next to them, are far likelier an unload than the program's calls. */
static void end_requests(struct process *process, struct vms_sink *out) {
    for (size_t i = 0;
         process->looks_like_unload && process->asked_count == UNLOAD_PAUSES && i < UNLOAD_PAUSES; i++)
        vms_sgen_blame(&process->heap, &process->asked[i], vms_sink_name(out, vms_span_of("domain unload")),
                       0);
    process->asked_count = 0;
}

static void follow_requests(struct process *process, const struct vms_sgen_message *message,
                            struct vms_sink *out) {
    if (!vms_span_is(message->reason, "user request")) {
        if (message->topic != VMS_SGEN_SAYS_FINISH)
            end_requests(process, out);
        return;
    }
    size_t index = process->asked_count++;
    if (index >= UNLOAD_PAUSES)
        return;
    process->asked[index] = process->events;
    process->looks_like_unload =
        (index == 0 || process->looks_like_unload) && (message->topic == VMS_SGEN_SAYS_MINOR) == (index == 1);
}

static void read_collection(struct process *process, const struct vms_sgen_message *message,
                            struct vms_sink *out) {
    process->looks_like_exit = false;
    if (message->topic == VMS_SGEN_SAYS_MINOR)
        read_minor(process, message, out);
    else
        read_major(process, message, out);
    follow_requests(process, message, out);
    process->saw_collection = true;
    process->large_held_bytes = message->large.held_bytes;
    if (message->bridge_ns > 0)
        emit_bridge(process, message, out);
}

static void read_message(struct process *process, const struct vms_sgen_message *message,
                         struct vms_sink *out) {
    switch (message->topic) {
    case VMS_SGEN_SAYS_MINOR:
    case VMS_SGEN_SAYS_MAJOR:
    case VMS_SGEN_SAYS_FINISH:
        read_collection(process, message, out);
        break;
    case VMS_SGEN_SAYS_START:
        read_start(process, message, out);
        break;
    case VMS_SGEN_SAYS_SWEEP:
        vms_sgen_live_sweep(&process->live, process->heap.stream, message, out);
        break;
    case VMS_SGEN_SAYS_BRIDGE_GRAPH:
        process->bridge_objects = message->bridge_objects;
        process->bridge_graph_ns = message->work_ns;
        break;
    case VMS_SGEN_SAYS_BRIDGE_DONE:
        emit_bridge(process, message, out);
        break;
    case VMS_SGEN_SAYS_BRIDGE_WAIT:
        emit_notice(process, message, "a thread waits for the bridge", 0, out);
        break;
    case VMS_SGEN_SAYS_DEGRADED:
        emit_notice(process, message, "degraded allocation", VMS_DEGRADED, out);
        break;
    case VMS_SGEN_SAYS_JAVA_REFERENCES:
        emit_notice(process, message, "too many Java references", 0, out);
        process->forced_by_android = true;
        break;
    case VMS_SGEN_SAYS_OUT_OF_MEMORY:
        if (!process->died)
            emit_notice(process, message, "out of memory", VMS_OUT_OF_MEMORY, out);
        process->died = true;
        break;
    }
}

static void end_process(struct vms_processes *table, void *state, struct vms_sink *out) {
    struct process *process = state;
    (void)table;
    flush_overflowed(process, out);
    process->asked_count -= process->looks_like_exit && process->asked_count;
    end_requests(process, out);
    if (process->looks_like_exit)
        vms_sgen_blame(&process->heap, &process->events, vms_sink_name(out, vms_span_of("exit")),
                       VMS_LIFECYCLE);
}

static void start_process(struct process *process, struct vms_span pid, struct vms_sink *out) {
    int64_t number = VMS_ABSENT;
    vms_take_int(&pid, &number);
    *process = (struct process){.work = VMS_SGEN_OTHER, .bridge_objects = VMS_ABSENT};
    vms_sgen_open(&process->heap, number, 0, out);
    struct vms_stream *stream = process->heap.stream;
    process->collect_phase = vms_sink_phase(out, stream, 0, vms_span_of("collect"), VMS_IN_EVENT);
    struct vms_span graph = vms_span_of("bridge graph");
    process->graph_phase = vms_sink_phase(out, stream, process->collect_phase, graph, VMS_IN_EVENT);
    process->lone_graph_phase = vms_sink_phase(out, stream, 0, graph, VMS_IN_EVENT);
}

/* Child processes share their parent's output. A crash message has no header, and is the last speaker's.
 * NULL when out of memory. */
static struct process *process_of(struct vms_processes *processes, const struct vms_sgen_message *message,
                                  struct vms_sink *out) {
    static const struct vms_process_type type = {sizeof(struct process), end_process};
    if (!message->pid.len && message->topic == VMS_SGEN_SAYS_OUT_OF_MEMORY && processes->count)
        return vms_process_latest(processes);
    struct vms_span key = message->pid.len ? message->pid : vms_span_of("none");
    struct process *process = vms_process_of(processes, key);
    if (!process && (process = vms_process_open(processes, &type, key, out)))
        start_process(process, message->pid, out);
    return process;
}

static bool take_line(void *processes, const struct vms_line *line, struct vms_sink *out) {
    struct vms_sgen_message message;
    if (!vms_sgen_parse_message(line->text, &message))
        return false;
    message.line = line;
    struct process *process = process_of(processes, &message, out);
    if (!process)
        return true;
    if (message.damage == VMS_SGEN_UNREADABLE) {
        vms_sink_damage(out, process->heap.stream, vms_sink_place(out, line->number),
                        "Mono GC line cut short or damaged; skipped");
        return true;
    }
    if (message.damage == VMS_SGEN_LOST_SIZES)
        vms_sink_warn(out, vms_sink_place(out, line->number),
                      "Mono GC line cut short; its sizes are left out");
    read_message(process, &message, out);
    return true;
}

static void finish(void *processes, struct vms_sink *out) {
    vms_processes_finish(processes, out);
}

static bool recognises_line(struct vms_span text) {
    struct vms_sgen_message message;
    return vms_sgen_parse_message(text, &message);
}

const struct vms_reader vms_sgen_log_reader = {
    .name = "sgen-log",
    .state_size = sizeof(struct vms_processes),
    .recognises_line = recognises_line,
    .take_line = take_line,
    .finish = finish,
};
