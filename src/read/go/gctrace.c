/* gctrace.c - reads GODEBUG=gctrace=1: each line becomes two pauses, the marking between them, and a cycle.
 *
 * A line names no process, but each process counts its cycles from 1 on a clock of its own. That is enough to
 * tell apart restarts, and the compilers and programs that `go run` and `go test` start side by side.
 */
#include "read/go/line.h"
#include "read/notice.h"
#include "read/processes.h"
#include "read/reader.h"
#include "read/release.h"

#include <inttypes.h>
#include <stdio.h>

enum word {
    SWEEP_TERMINATION,
    CONCURRENT_MARK,
    MARK_TERMINATION,
    CYCLE,
    ALLOCATION,
    FORCED,
    PERIODIC,
    WORD_COUNT
};

static const char *const words[WORD_COUNT] = {
    "sweep termination", "concurrent mark", "mark termination", "cycle", "allocation", "forced", "periodic"};

struct process {
    struct vms_stream *stream;
    struct vms_go_cycle last; /* The cycle last read; all zero before the first. */
    int64_t cycles;           /* How many were read. */
    bool newest_first;        /* As log viewers export them. */
};

struct gctrace {
    struct vms_processes processes;
    vms_name names[WORD_COUNT];
    int64_t streams;
    int64_t broken; /* Lines reported as damage since the last whole one. */
    bool periodic;  /* "GC forced" announced the next cycle: the timer's, despite the word. */
};

/* One line on its way to the sink. */
struct emission {
    struct vms_sink *out;
    struct vms_stream *stream;
    const struct vms_go_cycle *cycle;
    const vms_name *names;
    struct vms_event shared; /* What its four events have in common. */
    struct vms_stamp arrival;
};

static int64_t end_of(const struct vms_go_cycle *cycle) {
    return cycle->start_ns + cycle->sweep_termination_ns + cycle->mark_ns + cycle->mark_termination_ns;
}

static struct process *open_process(struct gctrace *state, struct vms_sink *out) {
    static const struct vms_process_type type = {.size = sizeof(struct process)};
    struct process *process = vms_process_open(&state->processes, &type, vms_span_of(""), out);
    if (!process)
        return NULL;
    char name[32] = "";
    if (state->streams++)
        snprintf(name, sizeof name, "process %" PRId64, state->streams);
    process->stream = vms_sink_stream(out, name);
    for (size_t i = 0; i < WORD_COUNT; i++)
        state->names[i] = vms_sink_name(out, vms_span_of(words[i]));
    return process;
}

/* A start is rounded down to a millisecond, so it can seem to come before the previous cycle's end. */
static bool can_follow(const struct vms_go_cycle *earlier, const struct vms_go_cycle *later) {
    return later->number > earlier->number && later->start_ns + VMS_MS > earlier->start_ns;
}

/* How much must be explained away if `cycle` follows `last` in one process: 0 if nothing. */
static int64_t doubt(const struct vms_go_cycle *last, const struct vms_go_cycle *cycle, int64_t broken) {
    int64_t lost = vms_max(cycle->number - last->number - 1 - broken, 0);
    return 2 * vms_min(lost, INT32_MAX) + (cycle->start_ns + VMS_MS <= end_of(last)) +
           (cycle->start_bytes < last->live_bytes) + (cycle->processors != last->processors);
}

/* The process that most likely wrote `cycle`, or a new one. NULL when out of memory. */
static struct process *process_of(struct gctrace *state, const struct vms_go_cycle *cycle,
                                  struct vms_sink *out) {
    struct process *latest = vms_process_latest(&state->processes), *best = NULL;
    int64_t least = INT64_MAX;
    for (struct process *process = latest; process && least > 0; process = vms_process_before(process)) {
        if (!process->cycles || process->newest_first || !can_follow(&process->last, cycle))
            continue;
        int64_t its = doubt(&process->last, cycle, process == latest ? state->broken : 0);
        if (its < least) {
            least = its;
            best = process;
        }
    }
    if (best)
        return vms_process_wrote(&state->processes, best);

    bool steps_back =
        latest && (latest->newest_first || (latest->cycles == 1 && cycle->number == latest->last.number - 1));
    if (steps_back && can_follow(cycle, &latest->last)) {
        latest->newest_first = true;
        return latest;
    }
    return open_process(state, out);
}

VMS_INLINE void begin(struct vms_record *record, const struct emission *to, enum vms_type type,
                      enum word title, int64_t start_ns, int64_t duration_ns) {
    vms_record_init(record, type, VMS_MAJOR, to->shared.place, to->arrival);
    record->event.start_ns = start_ns;
    record->event.duration_ns = duration_ns;
    record->event.cycle = to->shared.cycle;
    record->event.title = to->names[title];
    record->event.cause = to->shared.cause;
    record->event.flags = to->shared.flags & ~VMS_AFTER_GAP;
}

static void emit_marking(const struct emission *to) {
    const struct vms_go_cycle *cycle = to->cycle;
    struct vms_record record;
    struct vms_sample samples[3];
    begin(&record, to, VMS_CONCURRENT, CONCURRENT_MARK, cycle->start_ns + cycle->sweep_termination_ns,
          cycle->mark_ns);
    if (vms_sink_wants_phases(to->out, cycle->mark_ns)) {
        const struct {
            const char *name;
            enum vms_phase_site site;
            int64_t ns;
        } parts[VMS_COUNT(samples)] = {{"assists", VMS_BETWEEN, cycle->assist_ns},
                                       {"mark workers", VMS_IN_BACKGROUND, cycle->background_ns},
                                       {"idle processors", VMS_IN_BACKGROUND, cycle->idle_ns}};
        for (size_t i = 0; i < VMS_COUNT(samples); i++)
            samples[i] = (struct vms_sample){
                .phase = vms_sink_phase(to->out, to->stream, 0, vms_span_of(parts[i].name), parts[i].site),
                .ns = parts[i].ns};
        record.samples = samples;
        record.sample_count = VMS_COUNT(samples);
    }
    vms_sink_emit(to->out, to->stream, &record);
}

static void emit_cycle(const struct emission *to) {
    const struct vms_go_cycle *cycle = to->cycle;
    int64_t end_ns = end_of(cycle);
    struct vms_record record;

    begin(&record, to, VMS_PAUSE, SWEEP_TERMINATION, cycle->start_ns, cycle->sweep_termination_ns);
    record.event.role = VMS_START;
    record.event.flags = to->shared.flags;
    vms_sink_emit(to->out, to->stream, &record);

    emit_marking(to);

    begin(&record, to, VMS_PAUSE, MARK_TERMINATION, end_ns - cycle->mark_termination_ns,
          cycle->mark_termination_ns);
    record.event.role = VMS_FINISH;
    vms_sink_emit(to->out, to->stream, &record);

    begin(&record, to, VMS_COLLECTION, CYCLE, cycle->start_ns, end_ns - cycle->start_ns);
    record.event.flags = to->shared.flags;
    /* The heap grows until marking ends; all of it that was not marked is then garbage. */
    vms_record_set(&record, VMS_HEAP_BEFORE, cycle->peak_bytes);
    vms_record_set(&record, VMS_HEAP_AFTER, cycle->live_bytes);
    vms_record_set(&record, VMS_LIVE, cycle->live_bytes);
    vms_record_set(&record, VMS_GOAL, cycle->goal_bytes);
    vms_record_set(&record, VMS_STACKS, cycle->stack_bytes);
    vms_record_set(&record, VMS_ASSIST_NS, cycle->assist_ns);
    vms_record_set(&record, VMS_BACKGROUND_NS, cycle->background_ns);
    vms_record_set(&record, VMS_GC_CPU_NS, cycle->stopped_cpu_ns + cycle->assist_ns + cycle->background_ns);
    vms_record_set(&record, VMS_ID, cycle->number);
    vms_sink_emit(to->out, to->stream, &record);
}

/* Whether cycles are missing between the two; reports those that were not already reported as broken. */
static bool check_gap(const struct gctrace *state, const struct emission *to, int64_t previous) {
    int64_t low = vms_min(previous, to->cycle->number), high = vms_max(previous, to->cycle->number);
    int64_t lost = high - low - 1;
    vms_sink_missing(to->stream, lost - state->broken);
    if (lost > state->broken)
        vms_sink_damage(to->out, to->stream, to->shared.place,
                        "%s cycle%s missing between gc %" PRId64 " and gc %" PRId64
                        ": lost, or shredded by other output",
                        vms_format_count(lost).text, lost == 1 ? " is" : "s are", low, high);
    return lost > 0;
}

static void take_cycle(struct gctrace *state, struct vms_go_cycle *cycle, const struct vms_line *line,
                       struct vms_sink *out) {
    struct process *process = process_of(state, cycle, out);
    if (!process || !process->stream)
        return;
    enum word cause = cycle->forced ? FORCED : state->periodic ? PERIODIC : ALLOCATION;
    struct emission to = {
        .out = out,
        .stream = process->stream,
        .cycle = cycle,
        .names = state->names,
        .shared = {.place = vms_sink_place(out, line->number),
                   .cycle = (uint32_t)(process->cycles + 1),
                   .cause = state->names[cause],
                   .flags = (cause == FORCED ? VMS_EXPLICIT : 0) | (cause == PERIODIC ? VMS_IDLE : 0)},
        .arrival = line->arrival};
    if (process->cycles++ && check_gap(state, &to, process->last.number))
        to.shared.flags |= VMS_AFTER_GAP;

    /* Within its millisecond, a cycle cannot have begun before the previous one ended. */
    int64_t previous_end_ns = end_of(&process->last);
    if (previous_end_ns < cycle->start_ns + VMS_MS && !process->newest_first)
        cycle->start_ns = vms_max(cycle->start_ns, previous_end_ns);
    if (cycle->processors > 0)
        process->stream->cpus = cycle->processors;
    if (process->cycles == 1 && vms_known(cycle->stack_bytes))
        vms_bound_release(process->stream, VMS_RELEASE(1, 18), 0);
    else if (process->cycles == 1)
        vms_bound_release(process->stream, 0, VMS_RELEASE(1, 17));
    emit_cycle(&to);
    process->last = *cycle;
    state->broken = 0;
}

static void report_broken(struct gctrace *state, const struct vms_line *line, struct vms_sink *out) {
    const struct process *latest = vms_process_latest(&state->processes);
    state->broken++;
    vms_sink_damage(out, latest ? latest->stream : NULL, vms_sink_place(out, line->number),
                    "gc line cut short or broken by other output; skipped");
}

static void take_death(struct gctrace *state, const struct vms_line *line, struct vms_sink *out) {
    struct process *process = vms_process_latest(&state->processes);
    if (!process && !(process = open_process(state, out)))
        return;
    struct vms_span message = line->text;
    vms_take_through(&message, "fatal error: ", NULL);
    /* Go has no limit of its own to die of: GOMEMLIMIT only makes it collect more. */
    vms_emit_notice(out, process->stream, line, message, VMS_OUT_OF_MEMORY | VMS_SYSTEM_REFUSED);
}

static bool recognises_line(struct vms_span text) {
    if (vms_span_is(text, "GC forced") || vms_span_is(text, "fatal error: runtime: out of memory"))
        return true;
    int64_t ns;
    return vms_go_find_cycle(&text) && vms_take_through(&text, "@", NULL) &&
           vms_take_scaled(&text, VMS_SECOND, &ns) && vms_take(&text, "s ");
}

/* The first record in some text. */
struct first_record {
    bool is_found, is_whole;
    struct vms_go_cycle cycle;
    struct vms_span rest;
};

static bool find_first_record(struct vms_span text, void *result) {
    struct first_record *first = result;
    first->is_found = text.len && vms_go_find_cycle(&text);
    first->is_whole = first->is_found && vms_go_take_cycle(&text, &first->cycle);
    first->rest = text;
    return first->is_found;
}

static const struct vms_previewer previewer = {sizeof(struct first_record), find_first_record};

static bool take_other_line(struct gctrace *state, const struct vms_line *line, struct vms_sink *out) {
    if (vms_ends_with(line->text, "GC forced"))
        return state->periodic = true;
    if (!vms_go_is_out_of_memory(line->text))
        return false;
    take_death(state, line, out);
    return true;
}

static bool take_line(void *context, const struct vms_line *line, struct vms_sink *out) {
    struct gctrace *state = context;
    struct first_record own, record = *(const struct first_record *)vms_preview_of(line, &previewer, &own);
    if (!record.is_found)
        return take_other_line(state, line, out);
    /* Two processes can both write before either ends its line. */
    do {
        if (record.is_whole)
            take_cycle(state, &record.cycle, line, out);
        else
            report_broken(state, line, out);
        state->periodic = false;
    } while (find_first_record(record.rest, &record));
    return true;
}

static void finish(void *context, struct vms_sink *out) {
    struct gctrace *state = context;
    vms_processes_finish(&state->processes, out);
}

const struct vms_reader vms_go_gctrace_reader = {
    .name = "go-gctrace",
    .state_size = sizeof(struct gctrace),
    .recognises_line = recognises_line,
    .take_line = take_line,
    .previewer = &previewer,
    .finish = finish,
};
