/* reader.c - sorts the recorder's lines into streams and events, and notices what is missing.
 * docs/recorder-format.md defines them.
 *
 *     {"vmscope_recorder":1,"type":"slice","pid":7,"id":81,"seq":2,"cycle":1,"start_ns":1330551,...}
 */
#include "read/reader.h"
#include "base/limits.h"
#include "read/processes.h"
#include "read/recorder/entry.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define VERSION_KEY "\"vmscope_recorder\""
/* It cannot occur inside a record, where a string's quotes are escaped. */
#define OPENING "{" VERSION_KEY

enum {
    NEWEST_VERSION = 1
};

struct recorder {
    struct vms_stream *stream;
    int64_t first_sequence, next_sequence;
    int64_t damage_seen; /* The state's damaged_records, at its latest record. */
    bool lost_records, warned_of_gap, warned_of_repeats;
    bool has_inner_nursery;
    bool after_gap;              /* For the next event. */
    int64_t cycle;               /* The latest that has had a slice. */
    unsigned cycle_flags;        /* Those of its first slice, which say why it ran. */
    int64_t numbered, uncounted; /* The latest cycle with the runtime's number, and how far that was ahead. */
};

struct state {
    struct vms_processes recorders; /* By pid and id. */
    vms_entry_samples samples;
    int64_t damaged_records; /* Each may explain one missing record, which then needs no second warning. */
};

static bool is_type(const struct vms_entry *entry, const char *type) {
    return vms_span_is(vms_json_text(entry->members[ENTRY_TYPE]), type);
}

/* NULL if the load is ending. */
static struct recorder *recorder_of(struct state *state, const struct vms_entry *entry,
                                    struct vms_sink *out) {
    static const struct vms_process_type type = {.size = sizeof(struct recorder)};
    int64_t pid = vms_entry_int(entry, ENTRY_PID), sequence = vms_entry_int(entry, ENTRY_SEQUENCE);
    const int64_t identity[] = {pid, vms_entry_int(entry, ENTRY_ID)};
    struct recorder *recorder = vms_process_of(&state->recorders, VMS_KEY(identity));
    if (!recorder && !(recorder = vms_process_open(&state->recorders, &type, VMS_KEY(identity), out)))
        return NULL;
    if (!recorder->stream || is_type(entry, "start"))
        *recorder = (struct recorder){.stream = vms_process_stream(out, pid),
                                      .first_sequence = sequence,
                                      .next_sequence = sequence,
                                      .damage_seen = state->damaged_records};
    return recorder->stream ? recorder : NULL;
}

/* False for a record that has been read already, as when two pasted pieces overlap. */
static bool follow_sequence(struct state *state, struct recorder *recorder, const struct vms_entry *entry,
                            struct vms_sink *out) {
    int64_t sequence = vms_entry_int(entry, ENTRY_SEQUENCE), missing = sequence - recorder->next_sequence;
    struct vms_place place = entry->record.event.place;
    if (missing < 0 && sequence >= recorder->first_sequence && !recorder->lost_records) {
        if (!recorder->warned_of_repeats)
            vms_sink_warn(out, place, "this record has been read already; repeats are skipped");
        recorder->warned_of_repeats = true;
        return false;
    }
    bool is_explained = missing >= 0 && missing <= state->damaged_records - recorder->damage_seen;
    if (!is_explained && !recorder->warned_of_gap) {
        vms_sink_damage(out, recorder->stream, place,
                        "record %" PRId64 " follows record %" PRId64 ": some are missing or moved", sequence,
                        recorder->next_sequence - 1);
        recorder->warned_of_gap = true;
    }
    vms_sink_missing(recorder->stream, is_explained ? 0 : missing);
    if (missing)
        recorder->lost_records = recorder->after_gap = true;
    recorder->damage_seen = state->damaged_records;
    recorder->next_sequence = sequence + 1;
    return true;
}

/* The runtime's own count shows cycles that the recorder was never told of. */
static void follow_numbers(struct recorder *recorder, const struct vms_entry *entry, struct vms_sink *out) {
    int64_t number = vms_record_get(&entry->record, VMS_ID), cycle = vms_entry_int(entry, ENTRY_CYCLE);
    if (number < 0 || cycle <= 0)
        return;
    int64_t uncounted = number - cycle;
    if (recorder->numbered && uncounted > recorder->uncounted) {
        recorder->after_gap = true;
        vms_sink_note(out, recorder->stream,
                      "The runtime counted collections that the recorder did not see.");
    } else if (cycle == 1 && uncounted > 0) {
        char sentence[128];
        snprintf(sentence, sizeof sentence, "Recording began after the runtime's collection %" PRId64 ".",
                 uncounted);
        vms_sink_note(out, recorder->stream, sentence);
    }
    recorder->numbered = cycle;
    recorder->uncounted = uncounted;
}

static void describe(struct vms_entry *entry, enum vms_type type, enum vms_kind kind, const char *title,
                     struct vms_sink *out) {
    struct vms_event *event = &entry->record.event;
    event->type = type;
    event->kind = kind;
    event->title = vms_sink_name(out, vms_span_of(title));
    if (kind == VMS_YOUNG)
        vms_record_set(&entry->record, VMS_LIVE, VMS_ABSENT);
}

static void join_cycle(struct recorder *recorder, struct vms_entry *entry) {
    struct vms_event *event = &entry->record.event;
    int64_t cycle = vms_entry_int(entry, ENTRY_CYCLE);
    if (cycle != recorder->cycle)
        recorder->cycle_flags = 0;
    recorder->cycle = cycle;
    recorder->cycle_flags |= vms_entry_int(entry, ENTRY_SLICE) == 0 ? event->flags : 0;
    event->flags |= recorder->cycle_flags;
    event->cycle = cycle > 0 ? (uint32_t)((cycle - 1) % UINT32_MAX + 1) : 0;
}

static void describe_slice(struct recorder *recorder, struct vms_entry *entry, struct vms_sink *out) {
    struct vms_event *event = &entry->record.event;
    bool young = vms_entry_is(entry, ENTRY_YOUNG);
    describe(entry, VMS_PAUSE, young ? VMS_YOUNG : VMS_MAJOR, young ? "Young slice" : "Slice", out);
    join_cycle(recorder, entry);
    event->role = vms_entry_int(entry, ENTRY_SLICE) == 0 ? VMS_START
                  : vms_entry_is(entry, ENTRY_LAST)      ? VMS_FINISH
                                                         : VMS_UPDATE;
    if (vms_entry_is(entry, ENTRY_ABANDONED) || vms_has(event, VMS_MOZ_RESET_REASON))
        event->flags |= VMS_ABORTED;
}

/* False if it is of no type that stands for an event. */
static bool describe_event(struct recorder *recorder, struct vms_entry *entry, struct vms_sink *out) {
    bool young = vms_entry_is(entry, ENTRY_YOUNG);
    if (is_type(entry, "slice")) {
        describe_slice(recorder, entry, out);
    } else if (is_type(entry, "cycle")) {
        describe(entry, VMS_COLLECTION, young ? VMS_YOUNG : VMS_MAJOR, young ? "Young cycle" : "Cycle", out);
        join_cycle(recorder, entry);
        follow_numbers(recorder, entry, out);
    } else if (is_type(entry, "collection")) {
        describe(entry, VMS_PAUSE_AND_COLLECTION, young ? VMS_YOUNG : VMS_FULL,
                 young ? "Young collection" : "Collection", out);
        follow_numbers(recorder, entry, out);
    } else if (is_type(entry, "nursery")) {
        recorder->has_inner_nursery |= vms_entry_is(entry, ENTRY_IN_SLICE);
        describe(entry, vms_entry_is(entry, ENTRY_IN_SLICE) ? VMS_COLLECTION : VMS_PAUSE_AND_COLLECTION,
                 VMS_YOUNG, "Nursery", out);
    } else {
        return false;
    }
    return true;
}

static void emit_event(struct state *state, struct recorder *recorder, struct vms_entry *entry,
                       struct vms_sink *out) {
    struct vms_event *event = &entry->record.event;
    if (event->start_ns < 0 || event->duration_ns < 0) {
        vms_sink_damage(out, recorder->stream, event->place, "record has no start or duration; skipped");
        recorder->after_gap = true;
        return;
    }
    if (recorder->after_gap)
        event->flags |= VMS_AFTER_GAP;
    recorder->after_gap = false;
    vms_entry_add_phases(entry, &state->samples, recorder->stream, out);
    vms_sink_emit(out, recorder->stream, &entry->record);
}

/* Of a start or an end: the log covers the time between, however long the program ran without collecting. */
static int64_t boundary_ns(const struct vms_entry *entry) {
    int64_t ns = vms_entry_int(entry, ENTRY_TIME);
    return ns >= 0 && ns <= VMS_SCALED_MAX ? ns : VMS_ABSENT;
}

static const char *kept_text(struct vms_json value, struct vms_sink *out) {
    struct vms_span text = vms_json_text(value);
    text.len = text.len < VMS_MAX_NAME_BYTES ? text.len : VMS_MAX_NAME_BYTES;
    return text.len ? vms_sink_text(out, text) : NULL;
}

static void read_start(struct recorder *recorder, const struct vms_entry *entry, struct vms_sink *out) {
    struct vms_stream *stream = recorder->stream;
    stream->collector = kept_text(entry->members[ENTRY_COLLECTOR], out);
    stream->version = kept_text(entry->members[ENTRY_COLLECTOR_VERSION], out);
    int64_t origin_us = vms_entry_int(entry, ENTRY_WALL_ORIGIN);
    if (origin_us > 0 && origin_us < INT64_MAX / 2 / VMS_US)
        stream->wall_origin = (struct vms_stamp){origin_us * VMS_US, VMS_US, VMS_STAMP_UTC};
    stream->covered_from_ns = boundary_ns(entry);
}

static void read_note(struct recorder *recorder, const struct vms_entry *entry, struct vms_sink *out) {
    const char *note = kept_text(entry->members[ENTRY_NOTE], out);
    if (note)
        vms_sink_note(out, recorder->stream, note);
}

static int64_t misuses_of(const struct vms_entry *entry, const char *kind) {
    return vms_json_int(vms_json_member(entry->members[ENTRY_MISUSES], kind));
}

/* The count is of all the recorder's outputs, so it is no fault of a log that has every record. */
static void report_failed_writes(struct recorder *recorder, const struct vms_entry *entry,
                                 struct vms_sink *out) {
    int64_t failures = misuses_of(entry, "output_failed");
    if (failures <= 0 || (!recorder->first_sequence && !recorder->lost_records))
        return;
    vms_sink_note(out, recorder->stream,
                  "The recorder could not write all of its log, so collections may be missing.");
    vms_sink_missing(recorder->stream, recorder->first_sequence);
    if (recorder->first_sequence)
        vms_sink_damage(out, recorder->stream, entry->record.event.place,
                        "%" PRId64 " of this recorder's writes failed, and the records before record %" PRId64
                        " are missing",
                        failures, recorder->first_sequence);
}

/* A pause that was never ended has swallowed the pauses of the collections that seemed to be inside it. */
static void report_swallowed_pauses(struct recorder *recorder, const struct vms_entry *entry,
                                    struct vms_sink *out) {
    if (misuses_of(entry, "unbalanced_pause") > 0 &&
        (misuses_of(entry, "nested") > 0 || recorder->has_inner_nursery))
        vms_sink_damage(
            out, recorder->stream, entry->record.event.place,
            "the collector's calls to begin and end pauses do not match, so pauses may be missing");
}

static void read_end(struct recorder *recorder, const struct vms_entry *entry, struct vms_sink *out) {
    /* The other misuses cost nothing that is read here. */
    static const struct {
        const char *key, *note;
    } consequences[] = {
        {"unbalanced_phase", "The collector left phases unbalanced, so some phase times are estimates."},
        {"misplaced_phase", "Some phases ran outside their parents, and are shown under them all the same."},
        {"unbalanced_pause", "The collector left pauses unbalanced, so some are missing or cut short."},
        {"nested", "Some collections began inside another pause. They count as part of it, or are missing if "
                   "it never ended."},
        {"clock_stepped", "The collector's clock stepped back, so some times are too short."},
    };
    for (size_t i = 0; i < VMS_COUNT(consequences); i++)
        if (misuses_of(entry, consequences[i].key) > 0)
            vms_sink_note(out, recorder->stream, consequences[i].note);
    report_failed_writes(recorder, entry, out);
    report_swallowed_pauses(recorder, entry, out);
    const char *why_early = kept_text(entry->members[ENTRY_EARLY], out);
    bool has_no_pauses = vms_entry_int(entry, ENTRY_PAUSES) == 0;
    /* A stream that has events is whole as far as it goes. One without must not pass for an idle one. */
    if (why_early)
        vms_sink_damage(out, has_no_pauses ? recorder->stream : NULL, entry->record.event.place,
                        "the program ran on unrecorded, so collections may be missing. %s", why_early);
    else if (has_no_pauses)
        vms_sink_warn(out, entry->record.event.place, "this recorder was on, but its collector never ran");
    recorder->stream->covered_until_ns = boundary_ns(entry);
}

static void skip_damaged(struct state *state, const struct vms_line *line, const char *problem,
                         struct vms_sink *out) {
    /* Whose it was is known only if there is no choice. */
    const struct recorder *only = state->recorders.count == 1 ? vms_process_latest(&state->recorders) : NULL;
    vms_sink_damage(out, only ? only->stream : NULL, vms_sink_place(out, line->number), "record %s; skipped",
                    problem);
    state->damaged_records++;
}

static void read_record(struct state *state, struct vms_span text, const struct vms_line *line,
                        struct vms_sink *out) {
    struct vms_json_parser *parser = vms_sink_json(out);
    struct vms_json object;
    if (!parser)
        return;
    if (vms_json_parse(parser, text, &object)) {
        skip_damaged(state, line, "cut short or garbled", out);
        return;
    }
    struct vms_entry entry;
    vms_entry_read(&entry, object, line, out);
    int64_t version = vms_entry_int(&entry, ENTRY_VERSION), sequence = vms_entry_int(&entry, ENTRY_SEQUENCE);
    if (version > NEWEST_VERSION) {
        vms_sink_stop_file(out, entry.record.event.place,
                           "recorder format %" PRId64
                           " is newer than this vmscope reads (%d); upgrade vmscope",
                           version, NEWEST_VERSION);
        return;
    }
    if (version < 1 || vms_entry_int(&entry, ENTRY_PID) < 0 || sequence < 0 || sequence == INT64_MAX ||
        !vms_json_text(entry.members[ENTRY_TYPE]).len) {
        skip_damaged(state, line, "lacks its version, type, pid or seq", out);
        return;
    }

    struct recorder *recorder = recorder_of(state, &entry, out);
    if (!recorder || !follow_sequence(state, recorder, &entry, out))
        return;
    if (describe_event(recorder, &entry, out))
        emit_event(state, recorder, &entry, out);
    else if (is_type(&entry, "start"))
        read_start(recorder, &entry, out);
    else if (is_type(&entry, "note"))
        read_note(recorder, &entry, out);
    else if (is_type(&entry, "end"))
        read_end(recorder, &entry, out);
}

static bool recognises_line(struct vms_span text) {
    return (vms_peek(text) == '{' || vms_ends_with(text, "}")) && vms_find(text, VERSION_KEY);
}

static bool is_cut_opening(struct vms_span text) {
    return text.len > 2 && text.len < strlen(OPENING) && memcmp(text.at, OPENING, text.len) == 0;
}

/* A record may follow, on the same line, the program's own output or the half record of a run that died. */
static bool take_line(void *state, const struct vms_line *line, struct vms_sink *out) {
    struct vms_span rest = vms_trim(line->text);
    const char *end = vms_span_end(rest), *opening = vms_find(rest, OPENING);
    if (!opening && vms_peek(rest) == '{' && vms_find(rest, VERSION_KEY ":")) {
        read_record(state, rest, line, out); /* Some tool has put its members in another order. */
        return true;
    }
    bool is_cut = is_cut_opening(vms_span_between(rest.at, opening ? opening : end));
    if (is_cut)
        skip_damaged(state, line, "cut short", out);
    for (const char *at = opening, *next; at; at = next) {
        next = vms_find(vms_span_between(at + 1, end), OPENING);
        read_record(state, vms_span_between(at, next ? next : end), line, out);
    }
    return opening || is_cut;
}

static void finish(void *state, struct vms_sink *out) {
    struct state *reader = state;
    vms_processes_finish(&reader->recorders, out);
    free(reader->samples.items);
}

const struct vms_reader vms_recorder_reader = {
    .name = "recorder",
    .state_size = sizeof(struct state),
    .recognises_line = recognises_line,
    .take_line = take_line,
    .finish = finish,
};
