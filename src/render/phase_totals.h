/* phase_totals.h - a stream's whole-run phase totals, as WebKit's parse-gc-phase-timings prints them. */
#ifndef VMS_RENDER_PHASE_TOTALS_H
#define VMS_RENDER_PHASE_TOTALS_H

#include "timeline/timeline.h"

#include <stdio.h>

/* False when out of memory. */
bool vms_render_phase_totals(FILE *out, const struct vms_timeline *timeline, const struct vms_stream *stream);

#endif
