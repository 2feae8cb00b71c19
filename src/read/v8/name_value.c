#include "read/v8/name_value.h"

#include "base/limits.h"
#include "read/v8/fields.h"

#include <stdlib.h>

enum meaning {
    IGNORED,
    PAUSE,
    MUTATOR,
    CODE,
    REASON,
    COLLECTOR_REASON,
    REDUCES_MEMORY,
    OLD_SWEEP, /* Marks the layout of Node 0.10 and 4, where evacuation is a part of sweeping. */
    SIZE,
    TIME,
    OLD_TIME, /* Of a full collection only; young records describe a cycle that is yet to finish. */
    OLD_COUNT,
};

static const struct meant {
    const char *key;
    enum meaning meaning;
    enum vms_fact fact;
} meanings[] = {
    {"pause", PAUSE, 0},
    {"mutator", MUTATOR, 0},
    {"gc", CODE, 0},
    {"reason", REASON, 0},
    {"collector_reason", COLLECTOR_REASON, 0},
    {"reduce_memory", REDUCES_MEMORY, 0},
    {"sweepns", OLD_SWEEP, 0},
    {"total_size_before", SIZE, VMS_HEAP_BEFORE},
    {"total_size_after", SIZE, VMS_HEAP_AFTER},
    {"start_object_size", SIZE, VMS_HEAP_BEFORE},
    {"end_object_size", SIZE, VMS_HEAP_AFTER},
    {"start_memory_size", SIZE, VMS_COMMITTED_BEFORE},
    {"end_memory_size", SIZE, VMS_COMMITTED_AFTER},
    {"holes_size_before", SIZE, VMS_HOLES_BEFORE},
    {"holes_size_after", SIZE, VMS_HOLES_AFTER},
    {"start_holes_size", SIZE, VMS_HOLES_BEFORE},
    {"end_holes_size", SIZE, VMS_HOLES_AFTER},
    {"promoted", SIZE, VMS_PROMOTED},
    {"semi_space_copied", SIZE, VMS_SURVIVED},
    {"new_space_survived", SIZE, VMS_SURVIVED},
    {"new_space_capacity", SIZE, VMS_YOUNG_CAPACITY},
    {"scavenge", TIME, VMS_SCAVENGE_NS},
    {"mark", TIME, VMS_MARK_NS},
    {"sweep", TIME, VMS_SWEEP_NS},
    {"evacuate", TIME, VMS_COMPACT_NS},
    {"compact", TIME, VMS_COMPACT_NS},
    {"external", TIME, VMS_EXTERNAL_NS},
    {"external_prologue", TIME, VMS_EXTERNAL_NS},
    {"external_epilogue", TIME, VMS_EXTERNAL_NS},
    {"external_weak_global_handles", TIME, VMS_EXTERNAL_NS},
    {"external.mc_prologue", TIME, VMS_EXTERNAL_NS},
    {"external.mc_epilogue", TIME, VMS_EXTERNAL_NS},
    {"external.prologue", TIME, VMS_EXTERNAL_NS},
    {"external.epilogue", TIME, VMS_EXTERNAL_NS},
    {"external.weak_global_handles", TIME, VMS_EXTERNAL_NS},
    {"heap.external.prologue", TIME, VMS_EXTERNAL_NS},
    {"heap.external.epilogue", TIME, VMS_EXTERNAL_NS},
    {"heap.external.weak_global_handles", TIME, VMS_EXTERNAL_NS},
    {"heap.external_weak_global_handles", TIME, VMS_EXTERNAL_NS},
    {"stepstook", OLD_TIME, VMS_STEPS_NS},
    {"steps_took", OLD_TIME, VMS_STEPS_NS},
    {"incremental", OLD_TIME, VMS_STEPS_NS},
    {"longest_step", OLD_TIME, VMS_LONGEST_STEP_NS},
    {"incremental_longest_step", OLD_TIME, VMS_LONGEST_STEP_NS},
    {"incremental_walltime_duration", OLD_TIME, VMS_MARKING_WALL_NS},
    {"stepscount", OLD_COUNT, VMS_STEPS},
    {"steps_count", OLD_COUNT, VMS_STEPS},
    {"incremental_steps_count", OLD_COUNT, VMS_STEPS},
};

struct vms_v8_key {
    struct vms_span spelling;   /* With its punctuation: ` mutator=`. */
    struct vms_v8_key *next[2]; /* In a young record, and in any other. */
    enum meaning meaning;
    enum vms_fact fact;
};

static struct meant meaning_of(struct vms_span key) {
    for (size_t i = 0; i < VMS_COUNT(meanings); i++)
        if (vms_span_is(key, meanings[i].key))
            return meanings[i];
    return (struct meant){.meaning = vms_starts_with(key, "background.") ? TIME : IGNORED,
                          .fact = VMS_BACKGROUND_NS};
}

/* The slow way, when the key is not the one expected. NULL where the fields end. */
static struct vms_v8_key *look_up_key(struct vms_v8_keys *keys, struct vms_span text, bool json,
                                      struct vms_sink *out) {
    struct vms_span rest = text, name;
    if (!vms_v8_take_key(&rest, json, &name))
        return NULL;
    uint32_t number = vms_names_add(&keys->spellings, vms_span_between(text.at, rest.at));
    if (number && number <= keys->by_number.count)
        return keys->by_number.items[number - 1];
    struct vms_v8_key *key = VMS_NEW(&keys->arena, struct vms_v8_key, 1);
    if (number > VMS_MAX_NAMES)
        vms_sink_refuse(out, "more than the limit of %d distinct keys", VMS_MAX_NAMES);
    if (!number || number > VMS_MAX_NAMES || !key || !VMS_PUSH(keys->by_number, key)) {
        vms_sink_out_of_memory(out);
        return NULL;
    }
    struct meant meant = meaning_of(name);
    *key = (struct vms_v8_key){vms_names_text(&keys->spellings, number), .meaning = meant.meaning,
                               .fact = meant.fact};
    return key;
}

/* What a record says beside its facts. */
struct reading {
    struct vms_record *record;
    struct vms_v8_name_value *extra;
    const char *end; /* Of the line. */
    struct vms_span code, reason, collector_reason;
    bool is_old, has_old_layout, reduces_memory, has_mutator;
};

VMS_INLINE void apply(struct reading *reading, const struct vms_v8_key *key, struct vms_span value) {
    struct vms_record *record = reading->record;
    int64_t number;
    switch (key->meaning) {
    case SIZE:
        vms_record_set(record, key->fact, vms_v8_number(value, reading->end, 1));
        break;
    case TIME:
    case OLD_TIME:
        if (key->meaning == TIME || reading->is_old)
            vms_record_add(record, key->fact, vms_v8_number(value, reading->end, VMS_MS));
        break;
    case OLD_COUNT:
        if (reading->is_old &&
            (number = vms_v8_number(value, reading->end, 1)) > 0) /* Node 22 always prints 0. */
            vms_record_set(record, key->fact, number);
        break;
    case PAUSE:
        record->event.duration_ns = vms_v8_number(value, reading->end, VMS_MS);
        break;
    case MUTATOR:
        reading->extra->mutator_ns = vms_v8_number(value, reading->end, VMS_MS);
        reading->has_mutator = value.len && !vms_is_letter(value.at[0]);
        break;
    case CODE:
        reading->code = value;
        reading->is_old = value.len == 2;
        break;
    case REASON:
        reading->reason = value;
        break;
    case COLLECTOR_REASON:
        reading->collector_reason = value;
        break;
    case REDUCES_MEMORY:
        reading->reduces_memory = vms_peek(value) == '1' || vms_peek(value) == 't';
        break;
    case OLD_SWEEP:
        reading->has_old_layout = true;
        break;
    case IGNORED:
        break;
    }
}

/* Whether a value that nothing follows is whole. Only the oldest layouts end in one that matters; otherwise a
 * terminal may have wrapped the line inside it. */
static bool may_end_record(const struct vms_v8_key *key, bool json, bool unterminated) {
    return !json && !unterminated && (key->meaning != SIZE || key->fact == VMS_PROMOTED);
}

VMS_INLINE void read_fields(struct vms_v8_keys *keys, struct vms_span *text, bool unterminated,
                            struct reading *reading, struct vms_sink *out) {
    bool json = vms_peek(*text) == '{';
    struct vms_span rest = *text;
    const char *whole_end = rest.at;
    for (struct vms_v8_key **expected = &keys->first; rest.len;) {
        struct vms_v8_key *key = *expected;
        if (!key || rest.len < key->spelling.len ||
            !vms_same_bytes(rest.at, key->spelling.at, key->spelling.len)) {
            /* A second record, glued on, starts again with its pause. */
            if (!(key = look_up_key(keys, rest, json, out)) || (key->meaning == PAUSE && rest.at != text->at))
                break;
            *expected = key;
        }
        vms_skip(&rest, key->spelling.len);
        struct vms_span value = vms_v8_take_value(&rest);
        if (!rest.len && !may_end_record(key, json, unterminated))
            break;
        if (key->meaning != IGNORED)
            apply(reading, key, value);
        whole_end = rest.at;
        expected = &key->next[reading->is_old];
    }
    reading->extra->fields = vms_span_between(text->at, whole_end);
    vms_take(&rest, "}");
    *text = rest;
}

static void name_record(const struct reading *reading, struct vms_sink *out) {
    struct vms_event *event = &reading->record->event;
    const char *known = vms_v8_title_of_code(reading->code);
    struct vms_span title = known ? vms_span_of(known) : reading->code;
    char text[48];
    event->kind = vms_v8_kind_of_title(title);
    if (known && reading->reduces_memory)
        title = vms_span_between(text, stpcpy(stpcpy(text, known), " (reduce)"));
    event->title = vms_sink_name(out, title);
    if (reading->reason.len)
        vms_v8_set_reasons(reading->record, vms_v8_reasons(out, reading->reason, reading->collector_reason));
}

/* The oldest layouts time no scavenge, and print the phases of a full collection as zeros in it. */
static void mend_old_layout(struct vms_record *record) {
    if (record->event.kind == VMS_YOUNG) {
        int64_t external_ns = vms_or(vms_record_get(record, VMS_EXTERNAL_NS), 0);
        vms_record_set(record, VMS_SCAVENGE_NS, vms_max(record->event.duration_ns - external_ns, 0));
    }
    /* Only 2011's `compact`, which comes with no steps, stands beside sweeping. */
    if (vms_has(&record->event, VMS_STEPS_NS) || record->event.kind == VMS_YOUNG)
        vms_record_set(record, VMS_COMPACT_NS, VMS_ABSENT);
}

enum vms_v8_outcome vms_v8_read_name_value(struct vms_v8_keys *keys, struct vms_span *text, bool unterminated,
                                           struct vms_record *record, struct vms_v8_name_value *extra,
                                           struct vms_sink *out) {
    const struct vms_span none = {"", 0};
    struct reading reading = {.record = record,
                              .end = vms_span_end(*text),
                              .extra = extra,
                              .code = none,
                              .reason = none,
                              .collector_reason = none};
    *extra = (struct vms_v8_name_value){.mutator_ns = VMS_ABSENT};
    read_fields(keys, text, unterminated, &reading, out);
    if (!vms_known(record->event.duration_ns) || !reading.has_mutator || !reading.code.len)
        return VMS_V8_CUT;
    name_record(&reading, out);
    if (reading.has_old_layout)
        mend_old_layout(record);
    extra->lost_sizes = !vms_has(&record->event, VMS_HEAP_AFTER);
    return VMS_V8_READ;
}

void vms_v8_keys_free(struct vms_v8_keys *keys) {
    vms_names_free(&keys->spellings);
    free(keys->by_number.items);
    vms_arena_free(&keys->arena);
}
