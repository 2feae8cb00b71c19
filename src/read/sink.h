/* sink.h - where readers put what they read.
 *
 * Nothing here needs checking. Past a limit, or out of memory, the sink notes the failure and the load ends
 * after the current line; until then every call accepts a NULL stream and does nothing.
 */
#ifndef VMS_READ_SINK_H
#define VMS_READ_SINK_H

#include "input/lines.h"
#include "read/models.h"

struct vms_sink;

/* An emitted event, for amending it later. 0 is none. */
typedef size_t vms_serial;

/* A new stream of the calling reader's runtime and format, or NULL. The name is what the log itself says
 * ("pid 4121"), and may be empty; the origin and file are added where they tell streams apart. */
struct vms_stream *vms_sink_stream(struct vms_sink *out, const char *name);

/* The JIT profile of the calling reader's format, for it to add to; or NULL. Ask again in each file. */
struct vms_jit_profile *vms_sink_jit(struct vms_sink *out);

/* A new allocation profile or heap dump from the current file, for the reader to fill; or NULL. */
struct vms_heap_profile *vms_sink_heap_profile(struct vms_sink *out);
struct vms_heap_graph *vms_sink_heap_graph(struct vms_sink *out);

/* The table that their words, functions and stacks go in. */
struct vms_code *vms_sink_code(struct vms_sink *out);

/* Memory that lasts for the whole load, zeroed at first and the same for the same key and size; or NULL. It
 * is for a format whose files continue or repeat one another. The key is at most 64 bytes. */
void *vms_sink_shared(struct vms_sink *out, struct vms_span key, size_t size);

/* Whether any of these models is to be filled: for a reader that feeds several. */
bool vms_sink_wants(const struct vms_sink *out, unsigned models);
/* Whether the user asked to see the contents of dumped strings. */
bool vms_sink_wants_strings(const struct vms_sink *out);

/* A line number or byte offset in the current file. Line 0 stands for the file as a whole. */
struct vms_place vms_sink_place(const struct vms_sink *out, int64_t position);

/* vms_record_init for an event that ends at `line`. */
VMS_INLINE void vms_sink_begin(const struct vms_sink *out, struct vms_record *record, enum vms_type type,
                               enum vms_kind kind, const struct vms_line *line) {
    vms_record_init(record, type, kind, vms_sink_place(out, line->number), line->arrival);
}

/* Adds the event. One whose times or sizes are absurd (base/limits.h) is reported as damage instead. */
vms_serial vms_sink_emit(struct vms_sink *out, struct vms_stream *stream, const struct vms_record *record);

/* An earlier event, whose type, flags, kind, role, cycle and names may be changed; valid until the next
 * emit. NULL if it is no longer kept. */
struct vms_event *vms_sink_event(struct vms_stream *stream, vms_serial serial);

/* Sets a fact of an earlier event, or with VMS_ABSENT removes it. Prefer this to holding a record back:
 * someone may be watching the log. */
void vms_sink_amend(struct vms_sink *out, struct vms_stream *stream, vms_serial serial, enum vms_fact fact,
                    int64_t value);

/* The same for every fact that `more` has. */
void vms_sink_amend_all(struct vms_sink *out, struct vms_stream *stream, vms_serial serial,
                        const struct vms_record *more);

/* The text's number; it is cut at VMS_MAX_NAME_BYTES. Costs a hash, and no allocation once known. */
vms_name vms_sink_name(struct vms_sink *out, struct vms_span text);
struct vms_span vms_sink_name_text(const struct vms_sink *out, vms_name name);

/* A copy of the text that lasts as long as the timeline. Equal texts share one. */
const char *vms_sink_text(struct vms_sink *out, struct vms_span text);

/* Whether to attach phase samples to an event this long. A summary wants them only for long pauses, so
 * skip the work of parsing them when it says no; samples attached anyway are dropped. */
bool vms_sink_wants_phases(const struct vms_sink *out, int64_t duration_ns);

/* The number of the phase of that name under `parent` (0 for a root), which is added if new. 0 on failure;
 * samples of phase 0 are dropped. */
uint32_t vms_sink_phase(struct vms_sink *out, struct vms_stream *stream, uint32_t parent,
                        struct vms_span name, enum vms_phase_site site);

void vms_sink_phase_total(struct vms_sink *out, struct vms_stream *stream,
                          const struct vms_phase_total *total);
void vms_sink_space(struct vms_sink *out, struct vms_stream *stream, struct vms_span name, int64_t used_bytes,
                    int64_t committed_bytes);
void vms_sink_run(struct vms_sink *out, const struct vms_run *run);

/* A sentence on what the stream's figures leave out. Repeats are dropped. */
void vms_sink_note(struct vms_sink *out, struct vms_stream *stream, const char *sentence);

/* Counts a record that could not be read, and warns "FILE:LINE: ...". The stream may be NULL. Warnings go to
 * the models that the calling reader feeds. */
void vms_sink_damage(struct vms_sink *out, struct vms_stream *stream, struct vms_place place,
                     const char *format, ...) VMS_PRINTF(4, 5);

/* Adds to the records that the log's numbering shows to be absent; the caller warns of them. */
static inline void vms_sink_missing(struct vms_stream *stream, int64_t count) {
    if (stream && count > 0)
        stream->missing = vms_add(stream->missing, count);
}

/* Warns without counting a record as lost. */
void vms_sink_warn(struct vms_sink *out, struct vms_place place, const char *format, ...) VMS_PRINTF(3, 4);

/* The same for the current file as a whole, of what matters only to its profiles and dumps. */
void vms_sink_warn_of_heap(struct vms_sink *out, const char *message);

/* Warns, and reads no more of the current file. What came before is kept. */
void vms_sink_stop_file(struct vms_sink *out, struct vms_place place, const char *format, ...)
    VMS_PRINTF(3, 4);

/* Ends the whole load: the reader is past a limit of its own, or out of memory. */
void vms_sink_refuse(struct vms_sink *out, const char *format, ...) VMS_PRINTF(2, 3);
void vms_sink_out_of_memory(struct vms_sink *out);

/* Whether --format named the calling reader. */
bool vms_sink_is_forced(const struct vms_sink *out);

/* How many lines of the current log, up to the one in hand, the first wanted model's readers have left. */
int64_t vms_sink_foreign_lines(const struct vms_sink *out);

/* A JSON parser that readers share: its values last only until the reader returns. NULL on failure. */
struct vms_json_parser *vms_sink_json(struct vms_sink *out);

#endif
