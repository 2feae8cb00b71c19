#include "read/sink_state.h"

#include "base/json.h"
#include "base/limits.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_NOTES = 16,
    MOST_SPACES = 64,
    MESSAGE_BYTES = 400
};

static const char *file_name(const struct vms_sink *out) {
    const struct vms_timeline *timeline = out->timeline;
    return out->file < timeline->files.count ? timeline->files.items[out->file].path : out->log_name;
}

void vms_sink_refuse(struct vms_sink *out, const char *format, ...) {
    if (out->failed)
        return;
    char message[MESSAGE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    out->failed = !vms_fail(out->err, VMS_ERR_LIMIT, "%s: %s", file_name(out), message);
}

bool vms_sink_must_wait_turn(struct vms_sink *out) {
    if (out->options->is_apart)
        vms_sink_refuse(out, "it cannot be read apart from the other logs");
    return out->options->is_apart;
}

void vms_sink_out_of_memory(struct vms_sink *out) {
    out->failed = out->failed || !vms_fail_memory(out->err);
}

static void need(struct vms_sink *out, bool allocated) {
    if (!allocated)
        vms_sink_out_of_memory(out);
}

struct vms_jit_profile *vms_sink_jit(struct vms_sink *out) {
    struct vms_models *models = out->models;
    const char *format = out->format->reader->name;
    size_t i = 0;
    while (i < models->jit_drafts.count && models->jit_drafts.items[i]->format != format)
        i++;
    if (i == models->jit_drafts.count) {
        struct vms_jit_profile *draft = VMS_RESERVE(models->jit_drafts, 1) ? malloc(sizeof *draft) : NULL;
        need(out, draft);
        if (!draft)
            return NULL;
        *draft = (struct vms_jit_profile){.format = format, .code = &models->code};
        models->jit_drafts.items[models->jit_drafts.count++] = draft;
    }
    models->jit_drafts.items[i]->input = file_name(out);
    return models->jit_drafts.items[i];
}

static struct vms_heap_origin heap_origin(const struct vms_sink *out) {
    return (struct vms_heap_origin){.input = file_name(out),
                                    .format = out->format->reader->name,
                                    .runtime = out->format->runtime,
                                    .taken_ns = VMS_ABSENT,
                                    .progress = VMS_ABSENT};
}

struct vms_heap_profile *vms_sink_heap_profile(struct vms_sink *out) {
    struct vms_heap_profile *profile = vms_heap_add_profile(&out->models->heap, heap_origin(out));
    need(out, profile);
    return profile;
}

struct vms_heap_graph *vms_sink_heap_graph(struct vms_sink *out) {
    struct vms_heap_graph *graph = vms_heap_add_graph(&out->models->heap, heap_origin(out));
    need(out, graph);
    return graph;
}

struct vms_code *vms_sink_code(struct vms_sink *out) {
    return &out->models->code;
}

void *vms_sink_shared(struct vms_sink *out, struct vms_span key, size_t size) {
    if (vms_sink_must_wait_turn(out))
        return NULL;
    struct {
        size_t size;
        char key[64];
    } whole = {.size = size};
    memcpy(whole.key, key.at, key.len);
    void *memory =
        vms_map_entry(&out->models->shared, (struct vms_span){(const char *)&whole, sizeof size + key.len},
                      &out->timeline->arena, size);
    need(out, memory);
    return memory;
}

bool vms_sink_wants(const struct vms_sink *out, unsigned models) {
    return vms_models_or_timeline(out->options->wanted) & models;
}

bool vms_sink_wants_strings(const struct vms_sink *out) {
    return out->options->strings;
}

VMS_PRINTF(4, 0)
static void warn(struct vms_sink *out, struct vms_place place, bool is_damage, const char *format,
                 va_list values) {
    const struct vms_file *file = &out->timeline->files.items[place.file];
    struct vms_jit_profile *profile = out->format->models & VMS_JIT_PROFILE ? vms_sink_jit(out) : NULL;
    char where[32] = "", message[MESSAGE_BYTES] = "";
    bool is_of_heap = out->format->models & VMS_HEAP;
    if (profile || is_of_heap || out->timeline->warning_count < VMS_MAX_WARNINGS) {
        vsnprintf(message, sizeof message, format, values);
        if (file->binary || place.position)
            snprintf(where, sizeof where, file->binary ? ": byte %llu" : ":%llu",
                     (unsigned long long)place.position);
    }
    if (profile)
        vms_jit_warn(profile, "%s%s: %s", file->path, where, message);
    if (is_of_heap)
        vms_heap_warn(&out->models->heap, "%s%s: %s", file->path, where, message);
    if (out->format->models & VMS_TIMELINE) {
        out->timeline->damaged += is_damage;
        vms_timeline_warn(out->timeline, "%s%s: %s", file->path, where, message);
    }
}

void vms_sink_warn(struct vms_sink *out, struct vms_place place, const char *format, ...) {
    va_list values;
    va_start(values, format);
    warn(out, place, false, format, values);
    va_end(values);
}

void vms_sink_warn_of_heap(struct vms_sink *out, const char *message) {
    vms_heap_warn(&out->models->heap, "%s: %s", file_name(out), message);
}

void vms_sink_damage(struct vms_sink *out, struct vms_stream *stream, struct vms_place place,
                     const char *format, ...) {
    if (stream)
        stream->damaged++;
    va_list values;
    va_start(values, format);
    warn(out, place, true, format, values);
    va_end(values);
}

void vms_sink_stop_file(struct vms_sink *out, struct vms_place place, const char *format, ...) {
    out->file_stopped = true;
    va_list values;
    va_start(values, format);
    warn(out, place, true, format, values);
    va_end(values);
}

/* The origin, less a "pid N" at its end that the name repeats. */
static struct vms_span origin_for(const struct vms_sink *out, const char *name) {
    struct vms_span origin = vms_span_of(out->origin);
    const char *pid = strstr(out->origin, "pid ");
    if (pid && vms_starts_with(vms_span_of(name), pid) && !vms_is_digit(name[strlen(pid)]))
        return vms_trim_end(vms_span_between(origin.at, pid));
    return origin;
}

struct vms_stream *vms_sink_stream(struct vms_sink *out, const char *name) {
    if (out->timeline->streams.count >= VMS_MAX_STREAMS)
        vms_sink_refuse(out,
                        "more than the limit of %d streams (processes, workers, or restarts of the clock)",
                        VMS_MAX_STREAMS);
    if (out->failed)
        return NULL;
    char full[2 * VMS_MAX_NAME_BYTES];
    struct vms_span origin = origin_for(out, name);
    snprintf(full, sizeof full, "%.*s%s%s", VMS_SPAN_ARGS(origin), origin.len && *name ? " " : "", name);
    struct vms_stream *stream = vms_timeline_add_stream(out->timeline, out->format->runtime,
                                                        out->format->reader->name, out->log_name, full);
    need(out, stream);
    return stream;
}

struct vms_place vms_sink_place(const struct vms_sink *out, int64_t position) {
    return (struct vms_place){.file = out->file, .position = (uint64_t)position};
}

VMS_INLINE bool is_within(int64_t value, int64_t least, int64_t most) {
    return !vms_known(value) || (value >= least && value <= most);
}

/* The limit on sizes serves every fact: as a time it is 13 days. */
VMS_INLINE bool has_plausible_facts(const struct vms_record *record) {
    int64_t all_bits = 0;
    for (uint64_t left = record->event.known; left; left &= left - 1)
        all_bits |= record->facts[__builtin_ctzll(left)];
    return all_bits < VMS_MAX_SIZE_BYTES;
}

VMS_INLINE bool is_plausible(const struct vms_record *record) {
    const struct vms_event *event = &record->event;
    return has_plausible_facts(record) && is_within(event->start_ns, -VMS_SCALED_MAX, INT64_MAX / 2) &&
           (vms_is_pause(event) ? event->duration_ns >= 0 && event->duration_ns <= VMS_MAX_PAUSE_NS
                                : is_within(event->duration_ns, 0, VMS_SCALED_MAX));
}

vms_serial vms_sink_emit(struct vms_sink *out, struct vms_stream *stream, const struct vms_record *record) {
    if (!stream || out->failed)
        return 0;
    if (!is_plausible(record)) {
        vms_sink_damage(out, stream, record->event.place, "a time or size is beyond belief; skipped");
        return 0;
    }
    out->has_events = true;
    if (record->sample_count && !vms_sink_wants_phases(out, record->event.duration_ns)) {
        struct vms_record bare = *record;
        bare.sample_count = 0;
        need(out, vms_stream_add(stream, &bare));
    } else {
        need(out, vms_stream_add(stream, record));
    }
    return out->failed ? 0 : stream->forgotten + stream->events.count;
}

struct vms_event *vms_sink_event(struct vms_stream *stream, vms_serial serial) {
    if (!stream || serial <= stream->forgotten || serial - stream->forgotten > stream->events.count)
        return NULL;
    return &stream->events.items[serial - stream->forgotten - 1];
}

void vms_sink_amend(struct vms_sink *out, struct vms_stream *stream, vms_serial serial, enum vms_fact fact,
                    int64_t value) {
    struct vms_event *event = vms_sink_event(stream, serial);
    if (event && value < VMS_MAX_SIZE_BYTES)
        need(out, vms_stream_amend(stream, event, fact, value));
}

void vms_sink_amend_all(struct vms_sink *out, struct vms_stream *stream, vms_serial serial,
                        const struct vms_record *more) {
    struct vms_event *event = vms_sink_event(stream, serial);
    if (event && has_plausible_facts(more))
        need(out, vms_stream_amend_all(stream, event, more->event.known, more->facts));
}

static uint32_t intern(struct vms_sink *out, struct vms_names *names, struct vms_span text) {
    uint32_t number = vms_names_find(names, text);
    if (number || !text.len)
        return number;
    if (names->texts.count >= VMS_MAX_NAMES) {
        vms_sink_refuse(out, "more than the limit of %d distinct causes, titles and phase names",
                        VMS_MAX_NAMES);
        return 0;
    }
    number = vms_names_add(names, text);
    need(out, number);
    return number;
}

vms_name vms_sink_name(struct vms_sink *out, struct vms_span text) {
    if (text.len > VMS_MAX_NAME_BYTES)
        text.len = VMS_MAX_NAME_BYTES;
    return (vms_name)intern(out, &out->timeline->names, text);
}

struct vms_span vms_sink_name_text(const struct vms_sink *out, vms_name name) {
    return vms_names_text(&out->timeline->names, name);
}

const char *vms_sink_text(struct vms_sink *out, struct vms_span text) {
    return vms_names_text(&out->timeline->texts, intern(out, &out->timeline->texts, text)).at;
}

bool vms_sink_wants_phases(const struct vms_sink *out, int64_t duration_ns) {
    return out->options->all_phases || duration_ns >= VMS_LONG_PAUSE_NS;
}

uint32_t vms_sink_phase(struct vms_sink *out, struct vms_stream *stream, uint32_t parent,
                        struct vms_span name, enum vms_phase_site site) {
    if (!stream || out->failed)
        return 0;
    struct vms_phase phase = {.parent = parent, .name = vms_sink_name(out, name), .site = site};
    if (parent) {
        phase.site = vms_stream_phase(stream, parent)->site;
        phase.depth = vms_stream_phase(stream, parent)->depth + 1;
    }
    _Static_assert(sizeof phase == 8, "padding would spoil the key");
    struct vms_span key = {(const char *)&phase, sizeof phase};
    uint32_t number = vms_names_find(&stream->phase_index, key);
    if (number)
        return number;
    if (stream->phases.count >= VMS_MAX_PHASES || phase.depth >= VMS_MAX_PHASE_DEPTH)
        vms_sink_refuse(out, "a phase tree is past the limit of %d phases or %d levels", VMS_MAX_PHASES,
                        VMS_MAX_PHASE_DEPTH);
    else
        need(out, VMS_PUSH(stream->phases, phase) && (number = vms_names_add(&stream->phase_index, key)));
    return number;
}

void vms_sink_phase_total(struct vms_sink *out, struct vms_stream *stream,
                          const struct vms_phase_total *total) {
    if (stream && stream->phase_totals.count >= VMS_MAX_PHASES)
        vms_sink_refuse(out, "more than the limit of %d phases in one process", VMS_MAX_PHASES);
    else if (stream)
        need(out, VMS_PUSH(stream->phase_totals, *total));
}

void vms_sink_space(struct vms_sink *out, struct vms_stream *stream, struct vms_span name, int64_t used_bytes,
                    int64_t committed_bytes) {
    if (!stream)
        return;
    struct vms_space space = {vms_sink_name(out, name), used_bytes, committed_bytes, used_bytes};
    for (size_t i = 0; i < stream->spaces.count; i++) {
        if (stream->spaces.items[i].name == space.name) {
            space.peak_used_bytes = vms_max(used_bytes, stream->spaces.items[i].peak_used_bytes);
            stream->spaces.items[i] = space;
            return;
        }
    }
    if (stream->spaces.count == MOST_SPACES)
        vms_sink_refuse(out, "more than the limit of %d spaces in one heap", MOST_SPACES);
    else
        need(out, VMS_PUSH(stream->spaces, space));
}

void vms_sink_run(struct vms_sink *out, const struct vms_run *run) {
    need(out, VMS_PUSH(out->timeline->runs, *run));
}

void vms_sink_note(struct vms_sink *out, struct vms_stream *stream, const char *sentence) {
    if (!stream || stream->notes.count == MOST_NOTES)
        return;
    for (size_t i = 0; i < stream->notes.count; i++)
        if (strcmp(stream->notes.items[i], sentence) == 0)
            return;
    const char *kept = vms_sink_text(out, vms_span_of(sentence));
    need(out, VMS_PUSH(stream->notes, kept));
}

bool vms_sink_is_forced(const struct vms_sink *out) {
    return out->options->format != NULL;
}

int64_t vms_sink_foreign_lines(const struct vms_sink *out) {
    return out->foreign_lines;
}

struct vms_json_parser *vms_sink_json(struct vms_sink *out) {
    if (!out->json)
        out->json = vms_json_parser_new();
    need(out, out->json);
    return out->json;
}
