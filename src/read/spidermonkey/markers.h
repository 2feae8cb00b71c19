/* markers.h - turns the GC markers of one thread of a Firefox profile into a stream. */
#ifndef VMS_READ_SPIDERMONKEY_MARKERS_H
#define VMS_READ_SPIDERMONKEY_MARKERS_H

#include "read/spidermonkey/json.h"

/* In the order that they are read when they end together. */
enum vms_moz_marker_type {
    VMS_MOZ_MINOR_MARKER,
    VMS_MOZ_SLICE_MARKER,
    VMS_MOZ_MAJOR_MARKER, /* Spans a cycle, and is not a pause. */
    VMS_MOZ_CYCLE_COLLECTOR_MARKER,
};

struct vms_moz_marker {
    enum vms_moz_marker_type type;
    int64_t start_ns, end_ns;
    struct vms_json data;
};

/* Sorts the markers, and emits them. `place` is the profile's own: a marker has none. */
void vms_moz_emit_markers(struct vms_moz_heap *heap, struct vms_moz_marker *markers, size_t count,
                          struct vms_place place, struct vms_sink *out);

#endif
