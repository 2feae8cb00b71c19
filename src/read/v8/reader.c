/* reader.c - finds V8's records in a line, and mends those that threads tore or a terminal wrapped. */
#include "read/reader.h"
#include "read/v8/isolates.h"
#include "read/v8/name_value.h"

#include <stdlib.h>

enum {
    MOST_WAITING = 16,
    LONGEST_WRAPPED = 256
};

/* A head, with where it stood. */
struct owner {
    struct vms_v8_isolate *isolate;
    int64_t end_ns;
    struct vms_place place;
    bool is_bare; /* Nothing but another head followed it, so a body is owed. */
};

struct reader {
    struct vms_v8_isolates isolates; /* First, for close_isolate. */
    struct vms_v8_phrases phrases;
    struct vms_v8_layouts layouts;

    /* The last id read, as it was written: most lines repeat it. Without it, short lines take 17% more
     * instructions. */
    char id_text[48];
    size_t id_len;
    struct vms_v8_id id;

    /* A name-value record's head and body are separate writes, so other output can come between them. */
    struct owner waiting[MOST_WAITING];
    size_t waiting_count;

    /* A short record that ended before its pause, and may go on in the next line. */
    struct owner wrapped_owner;
    char wrapped[LONGEST_WRAPPED];
    size_t wrapped_len;
};

static void report_cut(struct owner owner, struct vms_sink *out) {
    vms_sink_damage(out, owner.isolate->stream, owner.place, "record cut short; skipped");
}

static struct owner stop_waiting(struct reader *reader, size_t index) {
    struct owner owner = reader->waiting[index];
    VMS_REMOVE(reader->waiting, reader->waiting_count, index);
    return owner;
}

/* A thread writes in order, so once its isolate has another head, an earlier one will get no body. */
static void give_up_on(struct reader *reader, const struct vms_v8_isolate *isolate, struct vms_sink *out) {
    for (size_t i = reader->waiting_count; i-- > 0;) {
        if (!isolate || reader->waiting[i].isolate == isolate) {
            struct owner owner = stop_waiting(reader, i);
            if (owner.is_bare)
                report_cut(owner, out);
        }
    }
}

static void wait_for_body(struct reader *reader, struct owner owner, struct vms_sink *out) {
    if (reader->waiting_count == MOST_WAITING)
        give_up_on(reader, reader->waiting[0].isolate, out);
    reader->waiting[reader->waiting_count++] = owner;
}

/* Whether the body's own times add up to the head's, to within the clock's rounding. */
static bool adds_up(const struct owner *owner, const struct vms_record *record, int64_t mutator_ns) {
    return vms_known(owner->isolate->end_ns) && vms_known(owner->end_ns) && vms_known(mutator_ns) &&
           llabs(owner->end_ns - owner->isolate->end_ns - mutator_ns - record->event.duration_ns) <=
               3 * VMS_MS / 2;
}

/* Gives a body to the waiting head that it fits, or, if it has no head of its own, to the oldest. */
static void claim_body(struct reader *reader, struct owner *owner, const struct vms_record *record,
                       int64_t mutator_ns, struct vms_sink *out) {
    bool has_head = vms_known(owner->end_ns);
    if (has_head && adds_up(owner, record, mutator_ns))
        return;
    size_t best = 0;
    while (best < reader->waiting_count && !adds_up(&reader->waiting[best], record, mutator_ns))
        best++;
    if (best == reader->waiting_count && has_head)
        return;
    struct owner displaced = *owner;
    *owner = stop_waiting(reader, best < reader->waiting_count ? best : 0);
    displaced.is_bare = true;
    if (has_head)
        wait_for_body(reader, displaced, out);
}

static enum vms_v8_outcome take_name_value(struct reader *reader, struct owner owner, struct vms_span *text,
                                           const struct vms_line *line, struct vms_sink *out) {
    struct vms_record record;
    struct vms_v8_name_value extra;
    vms_sink_begin(out, &record, VMS_PAUSE_AND_COLLECTION, VMS_OTHER, line);
    if (vms_v8_read_name_value(&reader->layouts, text, line->unterminated, &record, &extra, out) !=
        VMS_V8_READ)
        return VMS_V8_CUT;
    /* Programs print pause= and gc= too. */
    if (!vms_known(owner.end_ns) && record.event.kind == VMS_OTHER)
        return VMS_V8_NO_RECORD;
    if (reader->waiting_count)
        claim_body(reader, &owner, &record, extra.mutator_ns, out);
    if (extra.lost_sizes && vms_known(owner.end_ns))
        vms_sink_warn(out, record.event.place, "record cut short; its pause counts, but its sizes are lost");
    struct vms_sample samples[VMS_V8_MOST_FIELDS];
    struct vms_stream *stream =
        vms_v8_place(&reader->isolates, owner.isolate, owner.end_ns, &record, "v8-nvp", out);
    if (stream && vms_sink_wants_phases(out, record.event.duration_ns))
        vms_v8_read_phases(extra.phase_plan, &extra.fields, &record, samples, stream, out);
    if (stream)
        vms_v8_emit(owner.isolate, &record, line, out);
    return VMS_V8_READ;
}

VMS_INLINE enum vms_v8_outcome take_short(struct reader *reader, const struct owner *owner,
                                          struct vms_span *text, const struct vms_line *line,
                                          struct vms_sink *out) {
    struct vms_record record;
    vms_record_init(&record, VMS_PAUSE_AND_COLLECTION, VMS_OTHER, owner->place, line->arrival);
    enum vms_v8_outcome outcome = vms_v8_read_short(&reader->phrases, line, text, &record, out);
    if (outcome == VMS_V8_READ &&
        vms_v8_place(&reader->isolates, owner->isolate, owner->end_ns, &record, "v8-trace", out))
        vms_v8_emit(owner->isolate, &record, line, out);
    return outcome;
}

static void give_up_wrapped(struct reader *reader, struct vms_sink *out) {
    if (reader->wrapped_len)
        report_cut(reader->wrapped_owner, out);
    reader->wrapped_len = 0;
}

static void close_isolate(struct vms_processes *table, void *isolate, struct vms_sink *out) {
    struct reader *reader = (struct reader *)table;
    if (reader->wrapped_owner.isolate == isolate)
        give_up_wrapped(reader, out);
    give_up_on(reader, isolate, out);
    vms_v8_close_isolate(&reader->isolates, isolate, out);
}

/* NULL when out of memory. */
VMS_INLINE struct vms_v8_isolate *isolate_of(struct reader *reader, struct vms_v8_id id,
                                             struct vms_sink *out) {
    static const struct vms_process_type type = {sizeof(struct vms_v8_isolate), close_isolate};
    struct vms_v8_isolate *isolate = vms_process_of(&reader->isolates.table, VMS_KEY(id));
    if (!isolate && (isolate = vms_process_open(&reader->isolates.table, &type, VMS_KEY(id), out)))
        *isolate = vms_v8_new_isolate(id);
    return isolate;
}

/* Whether the line completes the record before it. The break may have taken a space with it, and the
 * grammar needs none, so the two are joined as they are. */
static bool take_wrapped(struct reader *reader, const struct vms_line *line, struct vms_sink *out) {
    char joined[2 * LONGEST_WRAPPED];
    struct vms_span more = {line->text.at,
                            line->text.len < LONGEST_WRAPPED ? line->text.len : LONGEST_WRAPPED};
    struct vms_span text = vms_span_between(
        joined,
        vms_copy_span(vms_copy_span(joined, (struct vms_span){reader->wrapped, reader->wrapped_len}), more));
    struct vms_v8_head head;
    bool mended = !vms_v8_find_head(&more, &head) &&
                  take_short(reader, &reader->wrapped_owner, &text, line, out) == VMS_V8_READ;
    if (mended)
        reader->wrapped_len = 0;
    give_up_wrapped(reader, out);
    return mended;
}

/* What follows a head and is no whole record: a cut one, a timed note, or other output before the body. */
static void take_no_record(struct reader *reader, struct owner owner, struct vms_span text, bool is_cut,
                           struct vms_sink *out) {
    struct vms_span rest = text;
    struct vms_v8_head next;
    const char *next_head = vms_v8_find_head(&rest, &next);
    if (is_cut && !next_head && text.len <= LONGEST_WRAPPED) {
        reader->wrapped_owner = owner;
        memcpy(reader->wrapped, text.at, reader->wrapped_len = text.len);
    } else if (is_cut) {
        report_cut(owner, out);
    } else {
        owner.is_bare = next_head ? next_head == text.at : text.len <= strlen("GC: {\"pause\"");
        wait_for_body(reader, owner, out);
    }
}

/* Returns what follows the record. */
VMS_INLINE struct vms_span take_body(struct reader *reader, const struct owner *owner, struct vms_span body,
                                     const struct vms_line *line, struct vms_sink *out) {
    if (reader->waiting_count)
        give_up_on(reader, owner->isolate, out);
    bool is_name_value = vms_v8_at_name_value(&body);
    struct vms_span rest = {body.at, body.len}; /* A copy, so that `body` can stay in registers. */
    if (is_name_value) {
        if (take_name_value(reader, *owner, &rest, line, out) != VMS_V8_READ)
            report_cut(*owner, out);
    } else {
        enum vms_v8_outcome outcome = take_short(reader, owner, &rest, line, out);
        if (outcome != VMS_V8_READ)
            take_no_record(reader, *owner, rest, outcome == VMS_V8_CUT, out);
    }
    return rest;
}

/* Programs number their lines too, so an id with no address counts only before a time and a record. */
static bool starts_record(struct vms_span text) {
    int64_t end_ns;
    return vms_v8_take_time(&text, &end_ns) && (vms_v8_at_name_value(&text) || vms_v8_may_be_short(text));
}

/* How long the id that the text starts with is, or 0. The id is then the reader's. */
static size_t read_new_id(struct reader *reader, struct vms_span text) {
    struct vms_span rest = text;
    if (!vms_v8_take_id(&rest, &reader->id))
        return 0;
    size_t len = text.len - rest.len;
    reader->id_len = len <= sizeof reader->id_text ? len : 0;
    memcpy(reader->id_text, text.at, reader->id_len);
    return len;
}

/* The isolate that the line starts with, or NULL. */
VMS_INLINE struct vms_v8_isolate *take_id(struct reader *reader, struct vms_span *text,
                                          struct vms_sink *out) {
    bool is_repeat = reader->id_len && text->len > reader->id_len + 2 &&
                     vms_same_bytes(text->at, reader->id_text, reader->id_len) &&
                     text->at[reader->id_len + 1] != '[';
    size_t len = is_repeat ? reader->id_len : read_new_id(reader, *text);
    if (!len || (!reader->id.address && !starts_record((struct vms_span){text->at + len, text->len - len})))
        return NULL;
    vms_skip(text, len);
    return isolate_of(reader, reader->id, out);
}

/* Programs print "12 ms:" too, so a head with no address must be followed by a record. */
static bool find_record(struct vms_span *text, struct vms_v8_head *head) {
    while (vms_v8_find_head(text, head))
        if (head->id.address || vms_v8_at_name_value(text) || vms_v8_may_be_short(*text))
            return true;
    return false;
}

static bool find_bare_body(struct vms_span *text) {
    const char *at = vms_find(*text, "pause=");
    if (!at && (at = vms_find(*text, "GC: {\"pause\":")))
        at += strlen("GC: ");
    if (at)
        *text = vms_span_between(at, vms_span_end(*text));
    return at && vms_find(*text, "mutator");
}

static bool take_headless(struct reader *reader, const struct vms_line *line, struct vms_sink *out) {
    struct vms_span text = line->text;
    struct owner owner = {.end_ns = VMS_ABSENT, .place = vms_sink_place(out, line->number)};
    bool taken = false;
    while ((vms_v8_at_name_value(&text) || find_bare_body(&text)) &&
           (owner.isolate = isolate_of(reader, VMS_V8_HEADLESS, out))) {
        /* JSON with no "GC: " before it is the program's own, unless a head is waiting for it. */
        if ((text.at == line->text.at && *text.at == '{' && !reader->waiting_count) ||
            take_name_value(reader, owner, &text, line, out) != VMS_V8_READ)
            break;
        taken = true;
    }
    /* A report comes from a small ring buffer, and may begin anywhere in a record. */
    bool starts_report =
        reader->isolates.in_report && !reader->isolates.reported && vms_find(line->text, "current mu = ");
    if (taken || !(starts_report || vms_v8_holds_sizes(line->text)))
        return taken;
    vms_sink_damage(out, NULL, owner.place, "record has lost its start; skipped");
    return true;
}

/* Takes the records that follow other output, or another record, on their line. Returns whether there are
 * any. */
static bool take_later_records(struct reader *reader, struct vms_span text, const struct vms_line *line,
                               struct vms_sink *out) {
    bool taken = false;
    for (struct vms_v8_head head; text.len && find_record(&text, &head); taken = true) {
        struct owner owner = {.isolate = isolate_of(reader, head.id, out),
                              .end_ns = head.end_ns,
                              .place = vms_sink_place(out, line->number)};
        if (owner.isolate)
            text = take_body(reader, &owner, text, line, out);
    }
    return taken;
}

VMS_INLINE bool take_line(void *state, const struct vms_line *line, struct vms_sink *out) {
    struct reader *reader = state;
    if (reader->wrapped_len && take_wrapped(reader, line, out))
        return true;
    struct vms_span text = line->text;
    struct owner owner = {.isolate = take_id(reader, &text, out), .place = vms_sink_place(out, line->number)};
    bool taken = owner.isolate;
    if (owner.isolate && vms_v8_take_time(&text, &owner.end_ns))
        text = take_body(reader, &owner, text, line, out);
    else if (owner.isolate && (!text.len || vms_is_digit(vms_peek(vms_trim(text)))))
        report_cut(owner, out);
    else if (owner.isolate)
        vms_v8_read_verbose(owner.isolate, text, out);
    else
        taken = vms_v8_take_report_start(&reader->isolates, line, out);
    taken |= text.len && take_later_records(reader, text, line, out);
    if (!taken ||
        reader->isolates.in_report) /* A report's last record may be cut, with the error glued on. */
        taken |= vms_v8_take_fatal_error(&reader->isolates, line, out);
    return taken || take_headless(reader, line, out);
}

VMS_DEFINE_TAKE_BATCH

static bool recognises_line(struct vms_span text) {
    struct vms_span rest = text;
    struct vms_v8_head head;
    if (find_record(&rest, &head))
        return true;
    rest = text;
    return find_bare_body(&rest) || vms_v8_is_crash_line(text) || vms_v8_holds_sizes(text);
}

static void finish(void *state, struct vms_sink *out) {
    struct reader *reader = state;
    give_up_wrapped(reader, out);
    give_up_on(reader, NULL, out);
    vms_v8_isolates_finish(&reader->isolates, out);
    vms_v8_layouts_free(&reader->layouts);
}

const struct vms_reader vms_v8_trace_reader = {.name = "v8-trace",
                                               .state_size = sizeof(struct reader),
                                               .recognises_line = recognises_line,
                                               .take_line = take_line,
                                               .take_batch = take_batch,
                                               .previewer = &vms_v8_short_previewer,
                                               .finish = finish};

/* One log may hold both forms, so one reader takes both; this is its second name for --format. */
const struct vms_reader vms_v8_name_value_reader = {
    .name = "v8-nvp", .state_size = sizeof(struct reader), .take_line = take_line, .finish = finish};
