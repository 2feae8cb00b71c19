/* line.h - one line as the program wrote it, with what its envelopes said. */
#ifndef VMS_INPUT_LINE_H
#define VMS_INPUT_LINE_H

#include "base/stamp.h"

/* The part of reading a line that depends on its text alone, so that another thread can do it (index.h). */
struct vms_previewer {
    size_t size; /* Of a result. */
    /* Returns false if the result need not be kept, as when the line is not its format's. */
    bool (*preview)(struct vms_span text, void *result);
};

struct vms_line {
    struct vms_span text;     /* Never empty. Leading spaces are the program's own. */
    struct vms_span origin;   /* Who wrote it, if an envelope says: "web-1", "node[699]", "pid 4321". */
    struct vms_stamp arrival; /* When an envelope says it arrived. */
    int64_t number;           /* In its file, from 1. */
    bool unterminated;        /* The input ended with no newline, so a last number may have lost digits. */
    bool is_stranger;         /* It is already known that no reader would wake for it. */
    const void *preview;      /* May be NULL. */
    const struct vms_previewer *previewer; /* That made it. */
    struct vms_line_batch *batch;          /* That it is one of; or NULL. See index.h. */
};

/* What `previewer` makes of the line. It is put in `own`, unless another thread has done the work. Only for a
 * previewer that sets its result even when it returns false. */
VMS_INLINE const void *vms_preview_of(const struct vms_line *line, const struct vms_previewer *previewer,
                                      void *own) {
    if (line->preview && line->previewer == previewer)
        return line->preview;
    previewer->preview(line->text, own);
    return own;
}

/* The line is valid only during the call. Return false to stop. A handler that goes on through the line's
 * batch changes `line` to each later one. */
typedef bool vms_line_handler(void *context, const struct vms_line *line);

#endif
