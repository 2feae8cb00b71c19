/* nesting.h - lays an event's phases out inside it.
 *
 * Logs say how long a phase took but not when it began, so each is put straight after the one listed before
 * it, and cut to fit its parent: a viewer drops spans that do not nest.
 */
#ifndef VMS_RENDER_EXPORT_NESTING_H
#define VMS_RENDER_EXPORT_NESTING_H

#include "timeline/stream.h"

struct vms_nested {
    uint32_t phase;
    int64_t total_ns;           /* As the log gives it. */
    int64_t start_ns, drawn_ns; /* From the event's start. */
    int64_t filled_ns;          /* By its children. */
};

/* Zero it to start; it serves any number of events and streams. */
struct vms_nesting {
    VMS_ARRAY(struct vms_nested) phases; /* Parents first. */
    VMS_ARRAY(uint32_t) index_of;        /* By phase, from 1; all 0 between calls. */
};

/* Only the phases that ran inside the event. False when out of memory. */
bool vms_nest_phases(struct vms_nesting *nesting, const struct vms_stream *stream,
                     const struct vms_event *event);

void vms_nesting_free(struct vms_nesting *nesting);

#endif
