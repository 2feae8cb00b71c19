/* forms.c - the text, short line, JSON and TOTALS of SpiderMonkey in 2013, for the scripts that read them.
 *
 * Their oddities are kept: times are whole microseconds, text rounds where JSON truncates, "Compartments
 * Collected" counts zones, and what is not known is 0.
 */
#include "state.h"

#include <errno.h>

#define LISTED_SLICE_NS (42 * NS_PER_MS)
#define LISTED_PHASE_NS (100 * NS_PER_US)

/* A list of labelled values. The two syntaxes share most of their fields, and the order of them. */
struct fields {
    struct text *text;
    const struct vms_recorder *rec;
    bool json;
    bool begun;
};

/* "MMU (20ms)" is "mmu_20ms", and "+Chunks" is "added_chunks". */
static void put_as_key(struct text *text, const char *label) {
    char key[NAME_BYTES + sizeof "removed_"];
    struct text words = {.bytes = key, .capacity = sizeof key - 1};
    if (*label == '+' || *label == '-')
        put(&words, *label++ == '+' ? "added_" : "removed_");
    for (; *label; label++) {
        char c = (char)(*label == ' ' ? '_' : *label >= 'A' && *label <= 'Z' ? *label - 'A' + 'a' : *label);
        if (c != '(' && c != ')')
            put_bytes(&words, &c, 1);
    }
    key[words.used] = '\0';
    vms_rec_put_quoted(text, key);
}

static void put_label(struct fields *fields, const char *label) {
    if (fields->begun)
        put(fields->text, ", ");
    fields->begun = true;
    (fields->json ? put_as_key : vms_rec_put_plain)(fields->text, label);
    put(fields->text, ": ");
}

static struct fields inner(const struct fields *fields, const char *opening) {
    put(fields->text, opening);
    return (struct fields){.text = fields->text, .rec = fields->rec, .json = fields->json};
}

static void add_number(struct fields *fields, const char *label, int64_t number, const char *unit) {
    put_label(fields, label);
    vms_rec_put_number(fields->text, (uint64_t)larger(number, 0));
    if (!fields->json)
        put(fields->text, unit);
}

static double whole_us_as_ms(int64_t ns) {
    int64_t us = larger(ns, 0) / NS_PER_US;
    return (double)us / 1000;
}

static void add_time(struct fields *fields, const char *label, int64_t ns, const char *unit) {
    put_label(fields, label);
    if (fields->json) {
        vms_rec_put_fixed(fields->text, (uint64_t)larger(ns, 0) / (NS_PER_MS / 10), 1);
    } else {
        vms_rec_put_rounded(fields->text, whole_us_as_ms(ns), 1);
        put(fields->text, unit);
    }
}

static void add_words(struct fields *fields, const char *label, const char *words) {
    put_label(fields, label);
    (fields->json ? vms_rec_put_quoted : vms_rec_put_plain)(fields->text, words);
}

static void add_reason(struct fields *fields, int reason) {
    add_words(fields, "Reason", reason >= 0 ? fields->rec->config.reasons[reason].name : "UNKNOWN");
}

static void add_phase(struct fields *fields, size_t phase, int64_t ns) {
    if (fields->json || ns >= LISTED_PHASE_NS)
        add_time(fields, fields->rec->phases[phase].name, ns, "ms");
}

static void put_slice_phases(struct fields list, const struct slice *slice) {
    for (size_t phase = 0; phase < list.rec->config.phase_count; phase++)
        add_phase(&list, phase, slice->phase_ns[phase]);
}

static void put_cycle_phases(struct fields list) {
    for (size_t phase = 0; phase < list.rec->config.phase_count; phase++)
        add_phase(&list, phase, list.rec->cycle.phases[phase][VMS_REC_INCLUSIVE]);
}

static void add_heading(struct fields *fields) {
    const struct vms_recorder *rec = fields->rec;
    const int64_t *figures = rec->cycle.figures;
    add_time(fields, "Total Time", figures[VMS_REC_PAUSE_NS], "ms");
    add_number(fields, "Compartments Collected", figures[VMS_REC_ZONES_COLLECTED], "");
    add_number(fields, "Total Compartments", figures[VMS_REC_COMPARTMENTS], "");
    add_number(fields, "Total Zones", figures[VMS_REC_ZONES], "");
    add_number(fields, "MMU (20ms)", vms_rec_mmu_utilisation(&rec->cycle_mmu_20) / 10000, "%");
    add_number(fields, "MMU (50ms)", vms_rec_mmu_utilisation(&rec->cycle_mmu_50) / 10000, "%");
    add_time(fields, "SCC Sweep Total", figures[VMS_REC_SCC_TOTAL_NS], "ms");
    add_time(fields, "SCC Sweep Max Pause", figures[VMS_REC_SCC_MAX_NS], "ms");
    if (fields->json || rec->slice_count > 1)
        add_time(fields, "Max Pause", figures[VMS_REC_MAX_PAUSE_NS], "ms");
    else
        add_reason(fields, rec->slices[0].reason);
    if (fields->json || rec->is_nonincremental)
        add_words(fields, "Nonincremental Reason", rec->is_nonincremental ? rec->nonincremental : "none");
    add_number(fields, "Allocated", figures[VMS_REC_HEAP_BEFORE_BYTES] / (1 << 20), "MB");
    add_number(fields, "+Chunks", vms_rec_counted(rec, VMS_REC_CYCLE, VMS_REC_CHUNKS_ADDED), "");
    add_number(fields, "-Chunks", vms_rec_counted(rec, VMS_REC_CYCLE, VMS_REC_CHUNKS_REMOVED), "");
}

static void put_text_slice(const struct fields *cycle, const struct slice *slice) {
    struct fields line = inner(cycle, "\n    ");
    add_number(&line, "Slice", slice->index, "");
    add_time(&line, "Pause", slice->end_ns - slice->start_ns, "");
    struct fields aside = inner(cycle, " (");
    add_time(&aside, "When", slice->start_ns - cycle->rec->slices[0].start_ns, "ms");
    add_reason(&aside, slice->reason);
    if (slice->was_reset)
        add_words(&aside, "Reset", slice->reset);
    put_slice_phases(inner(cycle, "): "), slice);
}

static void put_message(struct text *text, const struct vms_recorder *rec) {
    struct fields cycle = {.text = text, .rec = rec};
    add_heading(&cycle);
    for (size_t i = 0; i < rec->slice_count && rec->slice_count > 1; i++) {
        const struct slice *slice = &rec->slices[i];
        if (i == 0 || i == rec->slice_count - 1 || slice->was_reset ||
            slice->end_ns - slice->start_ns >= LISTED_SLICE_NS)
            put_text_slice(&cycle, slice);
    }
    put_cycle_phases(inner(&cycle, "\n    Totals: "));
}

static int64_t timestamp_us(const struct vms_recorder *rec, int64_t ns) {
    return (int64_t)((rec->timestamp_origin_ns + (uint64_t)ns) / NS_PER_US);
}

static void put_json_slice(struct fields object, const struct slice *slice) {
    add_number(&object, "Slice", slice->index, "");
    add_time(&object, "Pause", slice->end_ns - slice->start_ns, "");
    add_time(&object, "When", slice->start_ns - object.rec->slices[0].start_ns, "");
    add_reason(&object, slice->reason);
    add_number(&object, "Page Faults", slice->page_faults, "");
    put(object.text, ".0");
    add_number(&object, "Start Timestamp", timestamp_us(object.rec, slice->start_ns), "");
    add_number(&object, "End Timestamp", timestamp_us(object.rec, slice->end_ns), "");
    if (slice->was_reset)
        add_words(&object, "Reset", slice->reset);
    put_label(&object, "Times");
    put_slice_phases(inner(&object, "{"), slice);
    put(object.text, "}}");
}

static void put_json(struct text *text, const struct vms_recorder *rec, uint64_t timestamp) {
    struct fields cycle = {.text = text, .rec = rec, .json = true};
    put(text, "{");
    put_label(&cycle, "Timestamp");
    vms_rec_put_number(text, timestamp);
    add_heading(&cycle);
    put_label(&cycle, "Slices");
    for (size_t i = 0; i < rec->slice_count; i++)
        put_json_slice(inner(&cycle, i ? ", {" : "[{"), &rec->slices[i]);
    put(text, "]");
    put_label(&cycle, "Totals");
    put_cycle_phases(inner(&cycle, "{"));
    put(text, "}}");
}

static void put_short(struct text *text, const struct vms_recorder *rec) {
    const int64_t times_ns[] = {rec->cycle.figures[VMS_REC_PAUSE_NS],
                                vms_rec_role_ns(rec, &rec->cycle, VMS_REC_MARK, 0),
                                vms_rec_role_ns(rec, &rec->cycle, VMS_REC_SWEEP, 0)};
    for (size_t i = 0; i < 3; i++) {
        vms_rec_put_fixed(text, (uint64_t)larger(times_ns[i], 0), 6);
        put(text, i < 2 ? " " : "\n");
    }
}

static void put_totals(struct text *text, const struct vms_recorder *rec) {
    struct fields list = {.text = text, .rec = rec};
    put(text, "TOTALS\n");
    for (size_t phase = 0; phase < rec->config.phase_count; phase++) {
        int64_t unfinished_ns = rec->in_cycle ? rec->cycle.phases[phase][VMS_REC_INCLUSIVE] : 0;
        add_phase(&list, phase, rec->lifetime.phases[phase][VMS_REC_INCLUSIVE] - unfinished_ns);
    }
    put(text, "\n\n-------\n");
}

void vms_rec_put_form(struct text *text, const struct vms_recorder *rec, enum vms_rec_form form) {
    if (!rec->slice_count && form != VMS_REC_TOTALS && form != VMS_REC_LINES)
        return;
    switch (form) {
    case VMS_REC_LINES:
        vms_rec_lines_end(text, rec, &(int64_t){0});
        break;
    case VMS_REC_TEXT:
        put(text, "GC(T+");
        vms_rec_put_rounded(text, whole_us_as_ms(rec->slices[0].start_ns) / 1000, 3);
        put(text, "s) ");
        put_message(text, rec);
        put(text, "\n");
        break;
    case VMS_REC_SHORT:
        put_short(text, rec);
        break;
    case VMS_REC_JSON:
        put_json(text, rec, (uint64_t)timestamp_us(rec, rec->cycle.figures[VMS_REC_END_NS]));
        break;
    case VMS_REC_MESSAGE:
        put_message(text, rec);
        break;
    case VMS_REC_TOTALS:
        put_totals(text, rec);
        break;
    }
}

static struct text over_buffer(char *buffer, size_t size) {
    return (struct text){.bytes = size ? buffer : NULL, .capacity = size ? size - 1 : 0};
}

static size_t terminate(const struct text *text) {
    if (text->bytes)
        text->bytes[text->used] = '\0';
    return text->used + text->lost;
}

size_t vms_rec_format(const struct vms_recorder *rec, enum vms_rec_form form, char *buffer, size_t size) {
    struct text text = over_buffer(buffer, size);
    if (rec)
        vms_rec_put_form(&text, rec, form);
    return terminate(&text);
}

size_t vms_rec_format_json(const struct vms_recorder *rec, uint64_t timestamp, char *buffer, size_t size) {
    struct text text = over_buffer(buffer, size);
    if (rec && rec->slice_count)
        put_json(&text, rec, timestamp);
    return terminate(&text);
}

struct printer {
    struct text text; /* First, so that its drain can find the printer. */
    FILE *stream;
    int error;
};

static void print(struct text *text) {
    struct printer *printer = (struct printer *)text;
    if (fwrite(text->bytes, 1, text->used, printer->stream) < text->used)
        printer->error = errno ? errno : EIO;
    text->used = 0;
}

int vms_rec_print(const struct vms_recorder *rec, enum vms_rec_form form, FILE *stream) {
    if (!rec)
        return 0;
    char buffer[1024];
    struct printer printer = {{.bytes = buffer, .capacity = sizeof buffer, .drain = print}, stream, 0};
    vms_rec_put_form(&printer.text, rec, form);
    print(&printer.text);
    return printer.error;
}
