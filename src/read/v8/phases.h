/* phases.h - the phase tree in a name-value record.
 *
 * From Node 6 on, a.b is a part of a. The keys without a dot, and the few that V8 files under the wrong
 * parent, are listed in phases.c.
 */
#ifndef VMS_READ_V8_PHASES_H
#define VMS_READ_V8_PHASES_H

#include "read/sink.h"
#include "read/v8/layout.h"

/* What a layout's keys are as phases, worked out once. Set `is_planned` to false when the layout changes. */
struct vms_v8_phase_plan {
    bool is_planned;
    const struct vms_stream *stream; /* Whose numbers `phase` holds. */
    struct vms_v8_timer {
        enum {
            VMS_V8_NO_TIMER,
            VMS_V8_TIMER,
            VMS_V8_OLD_TIMER /* Only in a full collection. */
        } use;
        enum vms_phase_site site;
        int parent; /* Its field, or -1. */
        struct vms_span name;
        uint32_t phase; /* 0 until it has taken time. */
    } timers[VMS_V8_MOST_FIELDS];
};

/* Attaches the phases in `fields` to the record, using `samples` as their store. */
void vms_v8_read_phases(struct vms_v8_phase_plan *plan, const struct vms_v8_fields *fields,
                        struct vms_record *record, struct vms_sample samples[VMS_V8_MOST_FIELDS],
                        struct vms_stream *stream, struct vms_sink *out);

#endif
