/* arrange.h - puts stamped lines in the order they were written, and marks those that came twice. */
#ifndef VMS_INPUT_ARRANGE_H
#define VMS_INPUT_ARRANGE_H

#include "base/stamp.h"

struct vms_held_line {
    struct vms_stamp arrival; /* That of the line before, if it has none of its own. */
    int64_t number;
    uint32_t at; /* Of its origin and then its text, among those of all the lines. */
    uint32_t text_len;
    uint32_t writer;     /* Set by arranging, if the stamps ever fall: a number for its origin. */
    uint32_t place, run; /* Arranging's own. Like `writer`, they start at 0. */
    uint8_t origin_len;
    bool is_stamped : 1, unterminated : 1, is_stranger : 1;
    bool goes_on : 1; /* It stays after the line before it. */
    bool is_repeat : 1;
};

VMS_INLINE struct vms_span vms_held_origin(const struct vms_held_line *line, const char *texts) {
    return (struct vms_span){texts + line->at, line->origin_len};
}

VMS_INLINE struct vms_span vms_held_text(const struct vms_held_line *line, const char *texts) {
    return (struct vms_span){texts + line->at + line->origin_len, line->text_len};
}

/* What is known of one file's order. Zero it to start. */
struct vms_arrangement {
    bool is_export; /* A service chose the order, so only the stamps say anything. */
    bool
        has_guessed_ties; /* It was newest first, and nothing showed the order of lines that share a stamp. */
    int64_t repeats, first_repeat_line;
    /* The first place where the stamps go back and stay back. Lines are not moved past it. */
    int64_t step_line, step_ns;
};

/* `lines` are as they came; each writer's end up together. False when out of memory. */
bool vms_arrange(struct vms_held_line *lines, size_t count, const char *texts, bool stamps_fall,
                 struct vms_arrangement *arrangement);

#endif
