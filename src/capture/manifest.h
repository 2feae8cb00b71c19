/* manifest.h - writes the file that makes a folder of logs a saved run. read/run/ reads it. */
#ifndef VMS_CAPTURE_MANIFEST_H
#define VMS_CAPTURE_MANIFEST_H

#include "base/error.h"
#include "timeline/run.h"

/* `lost_log` (may be NULL) names a log that could not be written in full. */
bool vms_write_manifest(const char *folder, const struct vms_run *run, const char *lost_log,
                        struct vms_error *err);

#endif
