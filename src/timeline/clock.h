/* clock.h - decides which clock a stream has, and puts its events on it and in order. */
#ifndef VMS_TIMELINE_CLOCK_H
#define VMS_TIMELINE_CLOCK_H

#include "timeline/stream.h"

/* False when out of memory. */
bool vms_settle_clock(struct vms_stream *stream);

#endif
