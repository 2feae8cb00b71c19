/* reader.c - reads the log that the probe writes (format.h). Each collection is one pause. */
#include "read/reader.h"
#include "read/processes.h"
#include "read/python/extras.h"
#include "read/python/format.h"
#include "read/release.h"

#include <stdio.h>

enum {
    GENERATIONS = 3,
    LARGEST_RELEASE_PART = 999,
};

/* In the order that they are written. */
#define NUMBERS(X)                                                                                           \
    X(n)                                                                                                     \
    X(at_ns)                                                                                                 \
    X(ns)                                                                                                    \
    X(generation)                                                                                            \
    X(collected)                                                                                             \
    X(uncollectable) X(blocks) X(threshold) X(format) X(epoch_ns) X(earlier) X(exit_ns) X(removed_ns)
#define WORDS(X) X(scope) X(cause) X(from) X(version) X(collector) X(error)

/* One line. What it does not give is absent or empty. */
struct entry {
    int64_t pid;
#define X(key) int64_t key;
    NUMBERS(X)
#undef X
#define X(key) struct vms_span key;
    WORDS(X)
#undef X
};

struct process {
    struct vms_stream *stream;
    struct vms_place place; /* Of its last line. */
    /* Of the numbers of its collections: the last read, the range, and how many are accounted for. */
    int64_t last, lowest, highest, seen;
    bool has_heading;
};

struct reader {
    struct vms_processes processes;
    vms_name titles[GENERATIONS], allocation;
};

VMS_INLINE bool take_number(struct vms_span *text, int64_t *number) {
    return vms_take_int(text, number) && (!text->len || vms_peek(*text) == ' ');
}

VMS_INLINE bool take_word(struct vms_span *text, struct vms_span *word) {
    return vms_peek(*text) != ' ' && vms_take_word(text, word);
}

/* Keys that are not known are passed over, so that the format can grow. */
static bool take_field(struct vms_span *text, struct entry *entry) {
#define X(key)                                                                                               \
    if (vms_take(text, #key "="))                                                                            \
        return take_number(text, &entry->key);
    NUMBERS(X)
#undef X
#define X(key)                                                                                               \
    if (vms_take(text, #key "="))                                                                            \
        return take_word(text, &entry->key);
    WORDS(X)
#undef X
    struct vms_span word;
    return vms_take_word(text, &word) && vms_find_char(word, '=');
}

/* Takes a collection's fields as far as they are in the order that the probe writes them. Looking each key up
 * takes 5% more instructions. */
VMS_INLINE bool take_usual_fields(struct vms_span *text, struct entry *entry) {
#define TAKE(key, take) (!vms_take(text, " " #key "=") || take(text, &entry->key))
    return TAKE(n, take_number) && TAKE(at_ns, take_number) && TAKE(ns, take_number) &&
           TAKE(generation, take_number) && TAKE(scope, take_word) && TAKE(collected, take_number) &&
           TAKE(uncollectable, take_number) && TAKE(blocks, take_number) && TAKE(threshold, take_number);
#undef TAKE
}

/* `text` follows the opening. */
static bool read_entry(struct vms_span text, struct entry *entry) {
    *entry = (struct entry){.pid = VMS_ABSENT,
#define X(key) .key = VMS_ABSENT,
                            NUMBERS(X)
#undef X
    };
    /* Another bracket opens the next entry, and shows that this one was cut. */
    const char *next = vms_find_char(text, '[');
    struct vms_span rest = next ? vms_span_between(text.at, next) : text, fields;
    if (!vms_take_int(&rest, &entry->pid) || !vms_take_through(&rest, "]", &fields))
        return false;
    struct vms_span usual = fields; /* Only inline functions see this one, so it stays in registers. */
    if (!take_usual_fields(&usual, entry))
        return false;
    for (fields = usual; vms_take(&fields, " ");)
        if (!take_field(&fields, entry))
            return false;
    return !fields.len;
}

static void close_process(struct vms_processes *table, void *state, struct vms_sink *out) {
    (void)table;
    const struct process *process = state;
    int64_t missing = process->highest ? process->highest - process->lowest - (process->seen - 1) : 0;
    vms_sink_missing(process->stream, missing);
    if (missing > 0)
        vms_sink_damage(out, process->stream, process->place, "%s of this process's collections %s missing",
                        vms_format_count(missing).text, missing == 1 ? "is" : "are");
}

/* Pids are used again. A log that is newest first has its heading after its first collection. */
static bool starts_anew(const struct process *process, const struct entry *entry) {
    if (vms_known(entry->format))
        return process->has_heading || process->last != 1;
    return entry->n == 1 && process->lowest == 1 && process->last != 1;
}

static struct process *process_of(struct reader *reader, const struct entry *entry, struct vms_sink *out) {
    static const struct vms_process_type type = {sizeof(struct process), close_process};
    struct process *process = vms_process_of(&reader->processes, VMS_KEY(entry->pid));
    if (process && !starts_anew(process, entry))
        return process;
    if (process)
        vms_process_close(&reader->processes, process, out);
    if (!(process = vms_process_open(&reader->processes, &type, VMS_KEY(entry->pid), out)))
        return NULL;
    process->stream = vms_process_stream(out, entry->pid);
    for (int i = 0; i < GENERATIONS; i++) {
        char title[sizeof "generation -2147483648"];
        snprintf(title, sizeof title, "generation %d", i);
        reader->titles[i] = vms_sink_name(out, vms_span_of(title));
    }
    reader->allocation = vms_sink_name(out, vms_span_of("allocation"));
    return process;
}

static void take_heading(struct process *process, const struct entry *entry, struct vms_sink *out) {
    struct vms_stream *stream = process->stream;
    process->has_heading = true;
    stream->covered_from_ns = 0;
    if (entry->collector.len)
        stream->collector = vms_sink_text(out, entry->collector);
    if (entry->version.len)
        stream->version = vms_sink_text(out, entry->version);
    struct vms_span version = entry->version;
    int64_t major, minor;
    if (vms_take_int(&version, &major) && vms_take(&version, ".") && vms_take_int(&version, &minor) &&
        vms_max(major, minor) <= LARGEST_RELEASE_PART)
        vms_bound_release(stream, (int)VMS_RELEASE(major, minor), (int)VMS_RELEASE(major, minor));
    if (entry->epoch_ns > 0 && entry->epoch_ns < INT64_MAX / 2)
        stream->wall_origin = (struct vms_stamp){entry->epoch_ns, 1, VMS_STAMP_UTC};
}

static enum vms_kind kind_of(struct vms_span scope) {
    return vms_span_is(scope, "young")       ? VMS_YOUNG
           : vms_span_is(scope, "middle")    ? VMS_MIDDLE
           : vms_span_is(scope, "increment") ? VMS_MIXED
           : vms_span_is(scope, "all")       ? VMS_FULL
                                             : VMS_OTHER;
}

static void set_cause(const struct reader *reader, const struct entry *entry, struct vms_event *event,
                      struct vms_sink *out) {
    if (vms_span_is(entry->cause, "explicit")) {
        char words[VMS_MAX_NAME_BYTES];
        snprintf(words, sizeof words, "gc.collect%s%.*s", entry->from.len ? VMS_CALLED_FROM : "()",
                 (int)entry->from.len, entry->from.len ? entry->from.at : "");
        event->cause = vms_sink_name(out, vms_span_of(words));
        event->flags |= VMS_EXPLICIT;
    } else {
        event->cause = entry->cause.len ? vms_sink_name(out, entry->cause) : reader->allocation;
        event->flags |= vms_span_is(entry->cause, "exit") ? VMS_LIFECYCLE : 0;
    }
}

static void take_collection(const struct reader *reader, struct process *process, const struct entry *entry,
                            const struct vms_line *line, struct vms_sink *out) {
    if (entry->n == process->last) {
        vms_sink_warn(out, process->place, "this collection was in the line before; counted once");
        return;
    }
    struct vms_record record;
    vms_sink_begin(out, &record, VMS_PAUSE_AND_COLLECTION, kind_of(entry->scope), line);
    record.event.start_ns = entry->at_ns;
    record.event.duration_ns = entry->ns;
    record.event.title = reader->titles[entry->generation];
    record.event.flags = process->last && entry->n - 1 > process->last ? VMS_AFTER_GAP : 0;
    set_cause(reader, entry, &record.event, out);
    vms_record_set(&record, VMS_FREED_OBJECTS, entry->collected);
    vms_record_set(&record, VMS_HELD_OBJECTS, entry->blocks);
    vms_record_set(&record, VMS_YOUNG_THRESHOLD, entry->threshold);
    vms_record_set(&record, VMS_PYTHON_UNCOLLECTABLE, entry->uncollectable);
    vms_sink_emit(out, process->stream, &record);
    process->lowest = process->last ? vms_min(process->lowest, entry->n) : entry->n;
    process->highest = vms_max(process->highest, entry->n);
    process->last = entry->n;
    process->seen++;
}

static void take_exit(struct process *process, const struct entry *entry, const struct vms_line *line,
                      struct vms_sink *out) {
    if (!(process->stream->gaps & VMS_LACKS_END))
        process->stream->covered_until_ns = entry->exit_ns;
    if (!vms_span_is(entry->error, "MemoryError"))
        return;
    struct vms_record record;
    vms_sink_begin(out, &record, VMS_NOTICE, VMS_OTHER, line);
    record.event.start_ns = entry->exit_ns;
    record.event.title = vms_sink_name(out, entry->error);
    record.event.flags = VMS_OUT_OF_MEMORY | VMS_SYSTEM_REFUSED; /* Python has no limit of its own. */
    vms_sink_emit(out, process->stream, &record);
}

static void take_removal(struct process *process, const struct entry *entry, struct vms_sink *out) {
    process->stream->gaps |= VMS_LACKS_END;
    process->stream->covered_until_ns = entry->removed_ns;
    vms_sink_damage(out, process->stream, process->place,
                    "the program emptied gc.callbacks after %s, so its later collections are missing",
                    vms_format_duration(entry->removed_ns).text);
}

static bool is_time(int64_t ns) {
    return ns >= 0 && ns <= VMS_SCALED_MAX;
}

static bool is_collection(const struct entry *entry) {
    return entry->n > 0 && is_time(entry->at_ns) && is_time(entry->ns) && entry->generation >= 0 &&
           entry->generation < GENERATIONS && entry->scope.len;
}

static bool is_whole(const struct entry *entry) {
    return is_collection(entry) || vms_known(entry->format) || is_time(entry->exit_ns) ||
           is_time(entry->removed_ns);
}

static void take_whole(struct reader *reader, const struct entry *entry, const struct vms_line *line,
                       struct vms_sink *out) {
    struct vms_place place = vms_sink_place(out, line->number);
    if (entry->format > VMS_PYTHON_FORMAT) {
        vms_sink_stop_file(out, place,
                           "this Python log is of a newer format than this vmscope reads; upgrade it");
        return;
    }
    struct process *process = process_of(reader, entry, out);
    if (!process || !process->stream)
        return;
    process->place = place;
    if (is_collection(entry))
        take_collection(reader, process, entry, line, out);
    else if (vms_known(entry->format))
        take_heading(process, entry, out);
    else if (is_time(entry->exit_ns))
        take_exit(process, entry, line, out);
    else
        take_removal(process, entry, out);
}

static void report_broken(struct reader *reader, const struct entry *entry, const struct vms_line *line,
                          struct vms_sink *out) {
    struct process *process = vms_process_find(&reader->processes, VMS_KEY(entry->pid));
    if (process)
        process->seen++; /* It is not to be reported again as missing. */
    vms_sink_damage(out, process ? process->stream : NULL, vms_sink_place(out, line->number),
                    "python-gc line cut short or broken; skipped");
}

static bool recognises_line(struct vms_span text) {
    return vms_take_through(&text, VMS_PYTHON_OPENING, NULL) && vms_is_digit(vms_peek(text));
}

static bool take_line(void *state, const struct vms_line *line, struct vms_sink *out) {
    bool taken = false;
    /* Files that were joined may lack a line's end between them. */
    for (struct vms_span text = line->text;
         vms_take(&text, VMS_PYTHON_OPENING) || vms_take_through(&text, VMS_PYTHON_OPENING, NULL);
         taken = true) {
        struct entry entry;
        if (read_entry(text, &entry) && is_whole(&entry))
            take_whole(state, &entry, line, out);
        else
            report_broken(state, &entry, line, out);
    }
    return taken;
}

static void finish(void *state, struct vms_sink *out) {
    struct reader *reader = state;
    vms_processes_finish(&reader->processes, out);
}

const struct vms_reader vms_python_reader = {
    .name = "python-gc",
    .state_size = sizeof(struct reader),
    .recognises_line = recognises_line,
    .take_line = take_line,
    .finish = finish,
};
