/* suggest.h - "did you mean": the known name nearest to a mistyped one. */
#ifndef VMS_BASE_SUGGEST_H
#define VMS_BASE_SUGGEST_H

#include "base/span.h"

/* Set `typed` and zero the rest; offer each known name; `best` stays NULL if none is near. */
struct vms_suggestion {
    struct vms_span typed;
    const char *best;
    size_t distance;
};

void vms_suggest(struct vms_suggestion *suggestion, const char *known);

/* Insertions, deletions, changes and swaps between two names, ignoring case. SIZE_MAX past 64 bytes. */
size_t vms_edit_distance(struct vms_span a, struct vms_span b);

#endif
