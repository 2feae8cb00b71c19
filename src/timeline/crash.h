/* crash.h - joins a crash report to its process's own log, when the two were saved in different files.
 *
 * Process managers keep stdout and stderr apart, and V8's report on stderr repeats the last collections on
 * stdout. A pause reported in two forms counts once.
 */
#ifndef VMS_TIMELINE_CRASH_H
#define VMS_TIMELINE_CRASH_H

#include "timeline/timeline.h"

/* Leaves each report that it joined with no events. False when out of memory. */
bool vms_join_crash_reports(struct vms_timeline *timeline);

#endif
