/* phases.h - the phase tree in a name-value record.
 *
 * From Node 6 on, a.b is a part of a. The keys without a dot, and the few that V8 files under the wrong
 * parent, are listed in phases.c.
 */
#ifndef VMS_READ_V8_PHASES_H
#define VMS_READ_V8_PHASES_H

#include "read/sink.h"

/* No version has a third of this many timers. */
enum {
    VMS_V8_MOST_PHASES = 256
};

/* The orders of keys seen lately. Zero it to start. */
struct vms_v8_layouts {
    struct vms_v8_layout *items[64];
    size_t made;
};

/* Attaches the phases in `fields` to the record, using `samples` as their store. */
void vms_v8_read_phases(struct vms_v8_layouts *layouts, struct vms_span fields, struct vms_record *record,
                        struct vms_sample samples[VMS_V8_MOST_PHASES], struct vms_stream *stream,
                        struct vms_sink *out);

void vms_v8_layouts_free(struct vms_v8_layouts *layouts);

#endif
