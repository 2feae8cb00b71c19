/* index.h - what can be worked out about a block's lines with no knowledge of the lines before.
 *
 * One thread must read a log's records, in order. The thread that fetches a large file does this work for it
 * whenever it is ahead. So any of it may be missing for any line, and no result may depend on that.
 *
 * On two cores, a summary of the benchmark's logs takes this much longer without each part. Previewers: 29%
 * on V8's short lines, 28% on Go's, 13% on G1's and on JavaScriptCore's phase timings, and 10% on Mono's
 * pause list. Opening envelopes: 20% on ART's. Finding strangers: 50% on JavaScriptCore's log amid other
 * output.
 */
#ifndef VMS_INPUT_INDEX_H
#define VMS_INPUT_INDEX_H

#include "input/envelope.h"
#include "input/line.h"

enum {
    VMS_INDEXED_LINES = 8192,
    VMS_PREVIEW_BYTES = 384 * 1024, /* For all the lines of a block. */
    VMS_MOST_RECOGNISERS = 32
};

/* The preview of a line that is not bare: what vms_unwrap makes of it. */
struct vms_opened_line {
    struct vms_span text;
    bool was_container;
    struct vms_span stranger; /* The line inside, if it is one; or empty. */
    struct vms_envelope envelope;
};

struct vms_line_index {
    size_t count; /* There may be more lines after these. */
    struct vms_line_end {
        const void *preview;      /* By `previewer` if it is bare, or else a vms_opened_line. May be NULL. */
        uint32_t at;              /* Of the newline. */
        uint32_t bare_len : 30;   /* Its length once trimmed; or 0 if it needs more than trimming. */
        uint32_t is_plain : 1;    /* It has no colour codes, carriage returns or no-break spaces inside it. */
        uint32_t is_stranger : 1; /* Of a bare line: see vms_line. */
    } ends[VMS_INDEXED_LINES];
    const struct vms_previewer *previewer;
    struct vms_envelope_history
        history; /* Opened lines are right only after this, which they leave as it is. */
};

/* Bare lines in a row. A handler that is given one of them may go on to the next ones itself. */
struct vms_line_batch {
    struct vms_line line;
    const char *bytes;               /* The block that the index describes. */
    const struct vms_line_end *end;  /* The index's entry for `line`. */
    const struct vms_line_end *last; /* Its last entry. */
};

VMS_INLINE void vms_batch_move_to(struct vms_line_batch *batch, size_t start,
                                  const struct vms_line_end *end) {
    batch->line.text = (struct vms_span){batch->bytes + start, end->bare_len};
    batch->line.is_stranger = end->is_stranger;
    batch->line.preview = end->preview;
    batch->end = end;
}

/* Makes `line` the next one, if that is bare too. */
VMS_INLINE bool vms_batch_next(struct vms_line_batch *batch) {
    const struct vms_line_end *end = batch->end;
    if (end == batch->last || !end[1].bare_len)
        return false;
    vms_batch_move_to(batch, end->at + 1, end + 1);
    batch->line.number++;
    return true;
}

/* At most VMS_MAX_LINE_BYTES of `bytes` are looked at. There are no previews or strangers yet. */
void vms_index_lines(struct vms_span bytes, struct vms_line_index *index);

typedef bool vms_recogniser(struct vms_span text);

/* What is worth doing to later lines. Zero it for nothing. */
struct vms_preview_plan {
    const struct vms_field_names *names; /* NULL to open no envelopes. */
    struct vms_envelope_history history;
    const struct vms_previewer *previewer;
    /* A line that none of these recognises is a stranger. The likeliest comes first. */
    vms_recogniser *recognisers[VMS_MOST_RECOGNISERS];
    size_t recogniser_count;
};

/* Adds to the index of `bytes`. It points into `room`, which has VMS_PREVIEW_BYTES, aligned as by malloc. */
void vms_preview_lines(const struct vms_preview_plan *plan, struct vms_span bytes,
                       struct vms_line_index *index, char *room);

#endif
