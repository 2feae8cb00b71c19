/* legacy.c - the syntax of -verbose:gc and -XX:+PrintGCDetails, in JDK 8 and earlier.
 *
 * Finds the stamps, brackets, sizes and durations in each line, and hands them to records.h. All other text,
 * such as tenuring tables and the program's own output, is stepped over.
 */
#include "read/jvm/header.h"
#include "read/jvm/records.h"
#include "read/jvm/safepoints.h"
#include "read/reader.h"
#include "read/signatures.h"

#define NO_STAMPS ((struct vms_jvm_stamps){.uptime_ns = VMS_ABSENT, .id = VMS_ABSENT})

enum {
    LONGEST_BRACKET = 512,
    LONGEST_HEADER_LINE = 128
};

struct legacy {
    struct vms_jvm_records records;
    bool rotated; /* The last line said that a new file begins, so the header that follows is no restart. */
    /* A header may only have been pasted in, so the run that it interrupts is kept until the next record. */
    struct vms_jvm_records earlier;
    bool repeats_memory;
    char
        memory[LONGEST_HEADER_LINE]; /* The last header's figures, which differ from one start to the next. */
};

/* One line being scanned. */
struct scan {
    struct vms_jvm_records *records;
    const struct vms_line *line;
    struct vms_span rest;
    struct vms_jvm_stamps stamps;
    bool ours;
};

static bool recognises_line(struct vms_span text) {
    if (vms_jvm_is_vm_line(text) || vms_starts_with(text, "CommandLine flags: -XX:") ||
        vms_jvm_is_stopped_time(text) || vms_jvm_is_refusal(text) || vms_jvm_is_thrown_error(text))
        return true;
    for (struct vms_span rest = text; vms_take_through(&rest, "[", NULL);) {
        if (!vms_jvm_begins_record(rest))
            continue;
        /* "[GC (" alone could be anyone's. */
        bool stamped =
            rest.at - text.at > 3 && vms_is_digit(rest.at[-4]) && memcmp(rest.at - 3, ": ", 2) == 0;
        return stamped || vms_find(rest, " secs]") || vms_find(rest, " ms]") || vms_find(rest, "[ParNew") ||
               vms_find(rest, "[DefNew") || vms_find(rest, "(Allocation Failure)") ||
               vms_find(rest, "(young)");
    }
    return false;
}

/* "1.907: ". It always has three decimals; with more, two stamps have run together. */
VMS_INLINE bool take_uptime(struct vms_span *text, int64_t *ns) {
    struct vms_span rest = *text;
    int64_t read;
    if (!vms_take_time(&rest, VMS_SECOND, &read) || rest.at - text->at < 5 || vms_is_digit(rest.at[-4]) ||
        !vms_is_digit(rest.at[-3]) || !vms_is_digit(rest.at[-2]) || !vms_take(&rest, ":"))
        return false;
    *ns = read;
    *text = rest;
    return true;
}

/* ", 0.0482061 secs]", or Shenandoah's ", 3.341 ms]". */
static bool take_duration(struct scan *scan) {
    struct vms_span rest = scan->rest;
    int64_t ns;
    if (!vms_ends_with(vms_span_between(scan->line->text.at, rest.at), ", ") ||
        !vms_take_time(&rest, VMS_SECOND, &ns))
        return false;
    bool seven_decimals = rest.at - scan->rest.at >= (ptrdiff_t)strlen("0.0000000");
    if (!vms_take(&rest, " secs]")) {
        if (!vms_jvm_is_timed_in_ms(scan->records) || !vms_take(&rest, " ms]"))
            return false;
        ns /= VMS_SECOND / VMS_MS;
    }
    scan->rest = rest;
    if (vms_jvm_close_bracket(scan->records, ns, scan->line)) {
        scan->ours |= scan->records->jvm.collector != NULL;
    } else if (seven_decimals && (rest.len == 0 || vms_starts_with(rest, " [Times"))) {
        struct vms_jvm *jvm = vms_jvm_records_process(scan->records);
        vms_sink_damage(jvm->out, jvm->stream, vms_sink_place(jvm->out, scan->line->number),
                        "a record ends here, but its start is missing or not understood; skipped");
        scan->ours = true;
    }
    return true;
}

static void take_number(struct scan *scan) {
    struct vms_span *rest = &scan->rest;
    struct vms_span after = *rest, sizes = *rest;
    size_t digits = vms_take_digits(&after).len;
    char next = vms_peek(after);
    struct vms_jvm_change change = VMS_JVM_NO_CHANGE;
    if (next == '-' && digits == 4 && vms_take_stamp(rest, &scan->stamps.wall))
        return;
    if ((next == '.' || next == ',') && take_uptime(rest, &scan->stamps.uptime_ns))
        return;
    scan->stamps = NO_STAMPS;
    if ((next == '.' || next == ',') && take_duration(scan))
        return;
    if (vms_jvm_take_change(rest, &change)) {
        vms_jvm_take_sizes(scan->records, change);
    } else if (vms_jvm_take_size(&sizes, &change.after) && vms_take(&sizes, "(") &&
               vms_jvm_take_size(&sizes, &change.capacity) && vms_take(&sizes, "),")) {
        vms_jvm_take_sizes(scan->records, change);
        *rest = sizes;
    } else {
        while (digits < rest->len && (vms_is_digit(rest->at[digits]) || rest->at[digits] == '.'))
            digits++;
        vms_skip(rest, digits);
    }
}

/* "Eden: 24.0M(24.0M)->0.0B(21.0M) Survivors: 0.0B->3072.0K Heap: 24.0M(64.0M)->23.5M(64.0M)]". */
static void take_g1_sizes(struct scan *scan) {
    struct vms_jvm_records *records = scan->records;
    struct vms_jvm_change eden, survivors, heap;
    records->has_g1_details = true;
    if (records->pause.state != VMS_JVM_CLOSED || !vms_jvm_take_change(&scan->rest, &eden) ||
        !vms_take(&scan->rest, " Survivors: ") || !vms_jvm_take_change(&scan->rest, &survivors) ||
        !vms_take(&scan->rest, " Heap: ") || !vms_jvm_take_change(&scan->rest, &heap) ||
        !vms_take(&scan->rest, "]"))
        return;
    records->pause.step.heap = heap;
    vms_jvm_set_young(
        &records->jvm,
        (struct vms_jvm_change){eden.before + survivors.before, eden.after + survivors.after,
                                vms_known(eden.capacity) ? eden.capacity + survivors.after : VMS_ABSENT});
}

static void take_cpu_times(struct scan *scan) {
    struct vms_jvm_records *records = scan->records;
    struct vms_span times = scan->rest;
    if (!vms_take_through(&scan->rest, "]", &times))
        vms_skip(&scan->rest, scan->rest.len);
    if (!records->awaits_cpu_times)
        return;
    vms_jvm_flush_pause(records);
    struct vms_jvm_cpu_times cpu;
    if (vms_jvm_read_cpu_times(times, &cpu))
        vms_jvm_take_cpu_times(&records->jvm, cpu);
    records->awaits_cpu_times = false;
}

static void open_bracket(struct scan *scan) {
    struct vms_jvm_records *records = scan->records;
    struct vms_jvm_change heap;
    /* So that a huge line of brackets that never close is not searched to its end for each. */
    struct vms_span text = {scan->rest.at, (size_t)vms_min((int64_t)scan->rest.len, LONGEST_BRACKET)};
    struct vms_span jdk6 = text; /* "[ 12M->3M(64M)]" */
    if (vms_jvm_is_native_image(text)) {
        vms_name_unread_format(records->jvm.out, scan->line);
        vms_skip(&scan->rest, scan->rest.len);
    } else if (vms_take(&scan->rest, "Times: ")) {
        take_cpu_times(scan);
    } else if (vms_take(&scan->rest, "Eden: ")) {
        take_g1_sizes(scan);
    } else if (records->pause.state == VMS_JVM_CLOSED && vms_take(&jdk6, " ") &&
               vms_jvm_take_change(&jdk6, &heap)) {
        records->pause.step.heap = heap;
    } else {
        bool ours = vms_jvm_open_bracket(records, &text, &scan->stamps, scan->line);
        vms_skip(&scan->rest, (size_t)(text.at - scan->rest.at));
        if (!ours)
            return;
    }
    scan->ours = true;
}

static void take_note(struct scan *scan) {
    struct vms_span note = scan->rest;
    struct vms_event *event = &scan->records->jvm.details.event;
    if (scan->records->pause.state != VMS_JVM_OPEN)
        return;
    if (vms_starts_with(note, "concurrent mode failure)"))
        event->flags |= VMS_EVACUATION_FAILED | VMS_OUTRUN;
    else if (vms_starts_with(note, "promotion failed)") || vms_starts_with(note, "to-space "))
        event->flags |= VMS_EVACUATION_FAILED;
}

static void take_safepoint(struct scan *scan) {
    struct vms_jvm_safepoint safepoint;
    if (!vms_jvm_read_safepoint((struct vms_span){scan->rest.at - 1, scan->rest.len + 1}, &safepoint))
        return;
    struct vms_jvm *jvm = vms_jvm_records_process(scan->records);
    vms_jvm_flush_pause(scan->records);
    vms_jvm_time(jvm, scan->stamps.uptime_ns, scan->stamps.wall);
    vms_jvm_take_safepoint(jvm, &safepoint, scan->line);
    scan->ours = true;
}

static bool scan_line(struct vms_jvm_records *records, struct vms_span text, const struct vms_line *line) {
    struct scan scan = {records, line, text, NO_STAMPS, false};
    while (scan.rest.len) {
        char c = scan.rest.at[0];
        if (vms_is_digit(c)) {
            take_number(&scan);
            continue;
        }
        vms_skip(&scan.rest, 1);
        if (c == ' ' || c == ':' || (c == '#' && vms_take_int(&scan.rest, &scan.stamps.id)))
            continue;
        if (c == '[')
            open_bracket(&scan);
        else if (c == ']')
            vms_jvm_close_bracket(records, VMS_ABSENT, line);
        else if (c == '(')
            take_note(&scan);
        else if (c == 'T' && vms_starts_with(scan.rest, "otal time for"))
            take_safepoint(&scan);
        scan.stamps = NO_STAMPS;
    }
    vms_jvm_end_line(records);
    return scan.ours;
}

/* The line less any prefix. A row's indentation is the first run of spaces that a bracket follows. */
static struct vms_span past_prefix(struct vms_span line) {
    const char *at = vms_peek(line) == ' ' ? NULL : vms_find(line, "   [");
    if (!at || vms_find(vms_span_between(line.at, at), "[GC"))
        return line;
    while (at[-1] == ' ')
        at--;
    return vms_span_between(at, vms_span_end(line));
}

/* "   [Parallel Time: 76.1 ms, GC Workers: 2]" and "      [Object Copy (ms): Min: 70.3, Avg: 71.2, ...]"
 * follow a young pause of G1. Moves past the row, as another thread's record may come after it. */
static bool take_g1_phase(struct vms_jvm_records *records, struct vms_span *text) {
    struct vms_jvm *jvm = &records->jvm;
    struct vms_span row = past_prefix(*text), name;
    size_t indent = vms_leading_spaces(row.at, row.len);
    vms_skip(&row, indent);
    if (!vms_take(&row, "[") || !vms_is_letter(vms_peek(row)) || vms_starts_with(row, "Eden: ") ||
        vms_starts_with(row, "Times: ") || vms_jvm_begins_record(row))
        return false;
    const char *next = vms_find_char(row, '[');
    struct vms_span after = next ? row : vms_span_between(vms_span_end(row), vms_span_end(row));
    if (next && !vms_take_through(&after, "]", NULL))
        return false;
    *text = after;
    struct vms_span value = row;
    int64_t ns;
    if (vms_take(&value, "Ref Proc: ") && vms_take_time(&value, VMS_MS, &ns))
        vms_record_set(&jvm->details, VMS_REFERENCES_NS, ns);
    if (!vms_sink_wants_phases(jvm->out, records->pause.step.duration_ns))
        return true;
    value = row;
    if (!vms_take_through(&value, ":", &name))
        return true;
    vms_skip_spaces(&value);
    if (vms_take_time(&value, VMS_MS, &ns) && vms_take(&value, " ms"))
        vms_jvm_add_row(&jvm->phases, jvm->out, indent, name, ns);
    else
        vms_jvm_add_worker_row(&jvm->phases, jvm->out, indent, row);
    return true;
}

/* "   1:          4109        4387632  [B": the names of array classes would open brackets. */
static bool is_histogram_row(struct vms_span text) {
    int64_t number;
    return vms_take_int(&text, &number) && vms_take(&text, ":  ");
}

static void set_run_aside(struct legacy *legacy) {
    struct vms_jvm_records *records = &legacy->records;
    if (records->jvm.collector && !legacy->earlier.jvm.collector) {
        vms_jvm_flush_pause(records);
        legacy->earlier = *records;
        *records = (struct vms_jvm_records){.jvm.out = records->jvm.out};
    }
    vms_jvm_finish_records(records);
    legacy->repeats_memory = false;
}

/* The run goes on if its header was the very same, and its clock goes on too. */
static void settle_header(struct legacy *legacy, struct vms_span text) {
    int64_t uptime_ns = VMS_ABSENT, last_ns = legacy->earlier.jvm.last_pause_end_ns;
    while (text.len && !take_uptime(&text, &uptime_ns))
        vms_skip(&text, !vms_take_digits(&text).len);
    if (legacy->repeats_memory && vms_known(last_ns) && uptime_ns >= last_ns - VMS_MS) {
        struct vms_jvm_records unused = legacy->records;
        legacy->records = legacy->earlier;
        legacy->earlier = unused;
    }
    vms_jvm_finish_records(&legacy->earlier);
}

/* "Memory: 4k page, physical 8148548k(5437260k free), swap 0k(0k free)" */
static void take_memory(struct legacy *legacy, struct vms_span text) {
    text.len = (size_t)vms_min((int64_t)text.len, LONGEST_HEADER_LINE - 1);
    legacy->repeats_memory = vms_span_is(text, legacy->memory);
    *vms_copy_span(legacy->memory, text) = '\0';
}

static bool take_header(struct legacy *legacy, struct vms_span text) {
    struct vms_jvm_records *records = &legacy->records;
    bool rotated = legacy->rotated;
    legacy->rotated = false;
    if (vms_ends_with(text,
                      "]")) /* As nearly every record does: searching them takes 17% more instructions. */
        return false;
    struct vms_span memory = text;
    if (vms_ends_with(text, "k free)") && vms_take_through(&memory, "Memory: ", NULL)) {
        take_memory(legacy, memory);
        return true;
    }
    bool vm_line = vms_jvm_is_vm_line(text);
    legacy->rotated = vms_find(text, "GC log file created");
    if (!vm_line && !vms_find(text, "CommandLine flags:") && !vms_starts_with(text, "region size "))
        return legacy->rotated;
    if (vm_line && !rotated)
        set_run_aside(legacy);
    return vms_jvm_take_legacy_header(vms_jvm_records_process(records), text);
}

static bool take_line(void *state, const struct vms_line *line, struct vms_sink *out) {
    struct legacy *legacy = state;
    struct vms_jvm_records *records = &legacy->records;
    struct vms_span text = line->text;
    records->jvm.out = out;
    struct vms_span unindented = text;
    vms_skip(&unindented, vms_leading_spaces(text.at, text.len));
    if (take_header(legacy, vms_trim(unindented)))
        return true;
    if (legacy->earlier.jvm.collector && recognises_line(text))
        settle_header(legacy, text);
    if (is_histogram_row(unindented))
        return false;
    bool ours = records->pause.state == VMS_JVM_CLOSED && take_g1_phase(records, &text);
    ours |= scan_line(records, text, line);
    if (!records->jvm.collector && !vms_jvm_is_refusal(text) && !vms_jvm_is_thrown_error(text))
        return ours;
    if (vms_starts_with(text, "Trigger: ") || vms_starts_with(text, "Cancelling GC: ")) {
        const struct vms_jvm_message message = {.text = text, .id = VMS_ABSENT};
        vms_jvm_infer_collector(&records->jvm, text);
        return records->jvm.collector->take_detail(&records->jvm, &message);
    }
    return ours || vms_jvm_take_out_of_memory(vms_jvm_records_process(records), line);
}

static void finish(void *state, struct vms_sink *out) {
    struct legacy *legacy = state;
    legacy->records.jvm.out = out;
    vms_jvm_finish_records(&legacy->earlier);
    vms_jvm_finish_records(&legacy->records);
}

const struct vms_reader vms_jvm_legacy_reader = {
    .name = "jvm-legacy",
    .state_size = sizeof(struct legacy),
    .recognises_line = recognises_line,
    .take_line = take_line,
    .finish = finish,
};
