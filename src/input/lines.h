/* lines.h - cuts bytes into the lines that the program wrote.
 *
 * Colour codes, log shippers' envelopes, trailing white space and blank lines are gone by the time a line
 * is handed on, and lines that a shipper split are whole again. The result does not depend on how the
 * bytes were split into calls.
 */
#ifndef VMS_INPUT_LINES_H
#define VMS_INPUT_LINES_H

#include "base/error.h"
#include "base/stamp.h"

struct vms_line {
    struct vms_span text;     /* Never empty. Leading spaces are the program's own. */
    struct vms_span origin;   /* Who wrote it, if an envelope says: "web-1", "node[699]", "pid 4321". */
    struct vms_stamp arrival; /* When an envelope says it arrived. */
    int64_t number;           /* In its file, from 1. */
    bool unterminated;        /* The input ended with no newline, so a last number may have lost digits. */
};

/* The line is valid only during the call. Return false to stop. */
typedef bool vms_line_handler(void *context, const struct vms_line *line);

struct vms_lines;

struct vms_lines *vms_lines_new(vms_line_handler *handle, void *context);

/* Where a block's lines end. Finding that needs no state, so the thread that reads a large file does it. */
enum {
    VMS_INDEXED_LINES = 8192
};
struct vms_line_index {
    size_t count; /* There may be more lines after these. */
    struct vms_line_end {
        uint32_t at;       /* Of the newline. */
        uint32_t bare_len; /* Its length once trimmed; or 0 if it needs more than trimming. */
    } ends[VMS_INDEXED_LINES];
};

/* At most VMS_MAX_LINE_BYTES of `bytes` are looked at. */
void vms_index_lines(struct vms_span bytes, struct vms_line_index *index);

/* `index` is that of `bytes`, or NULL. False if the handler stopped (`err` untouched), or with
 * VMS_ERR_NOT_TEXT for an overlong line. */
bool vms_lines_feed(struct vms_lines *lines, struct vms_span bytes, const struct vms_line_index *index,
                    struct vms_error *err);

/* Hands on a last line that has no newline, and counts from 1 again for the next file. */
bool vms_lines_end_file(struct vms_lines *lines, struct vms_error *err);

void vms_lines_free(struct vms_lines *lines);

#endif
