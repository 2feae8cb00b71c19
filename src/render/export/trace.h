/* trace.h - every event as Trace Event JSON, which Perfetto and Chrome's tracing page open.
 *
 * A stream is a process, each type of event a thread, and heap sizes are counters.
 */
#ifndef VMS_RENDER_EXPORT_TRACE_H
#define VMS_RENDER_EXPORT_TRACE_H

#include "timeline/timeline.h"

#include <stdio.h>

/* False when out of memory. Write errors are left on `out`. */
bool vms_export_trace(FILE *out, const struct vms_timeline *timeline);

#endif
