/* readers.h - the three forms in which Mono's SGen collector reports. */
#ifndef VMS_READ_MONO_READERS_H
#define VMS_READ_MONO_READERS_H

#include "read/reader.h"

extern const struct vms_reader vms_sgen_binary_reader;
extern const struct vms_reader vms_sgen_pause_times_reader;
extern const struct vms_reader vms_sgen_log_reader;

#endif
