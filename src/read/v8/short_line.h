/* short_line.h - the body of a --trace-gc record:
 *
 *   Mark-Compact 17.0 (30.9) -> 11.0 (31.9) MB, pooled: 0 MB, 6.61 / 0.00 ms  (+ 9.1 ms in 14 steps since
 *   start of marking, ...) (average mu = 0.9, current mu = 0.9) allocation failure; scavenge might not
 * succeed
 */
#ifndef VMS_READ_V8_SHORT_LINE_H
#define VMS_READ_V8_SHORT_LINE_H

#include "read/v8/terms.h"

enum vms_v8_outcome {
    VMS_V8_NO_RECORD,
    VMS_V8_CUT,  /* It began as a record, and gave no pause. */
    VMS_V8_READ, /* The record has its pause, and whatever else was whole. */
};

/* The titles and endings lately seen. A log repeats a handful, so most lines need no search. Without
 * the titles these lines take 21% more instructions, and without the endings 51%. */
struct vms_v8_phrases {
    struct vms_v8_title {
        struct vms_span text;
        vms_name name;
        enum vms_kind kind;
    } titles[4];
    struct vms_v8_ending {
        char text[96];
        size_t len;
        struct vms_v8_reasons reasons;
    } endings[8];
    size_t titles_added, endings_added;
};

extern const struct vms_previewer vms_v8_short_previewer;

/* Fills the record but for its start, and moves `text` to where a record glued on begins, or to its end. If
 * `text` lies in `line`, it must end where that does. */
enum vms_v8_outcome vms_v8_read_short(struct vms_v8_phrases *phrases, const struct vms_line *line,
                                      struct vms_span *text, struct vms_record *record, struct vms_sink *out);

/* Whether the text starts with a known title, or with any title and sizes. */
bool vms_v8_may_be_short(struct vms_span text);

/* Whether the text holds a record's sizes, wherever its start went. */
bool vms_v8_holds_sizes(struct vms_span text);

#endif
