/* reader.h - the JSON lines that libvmscope-recorder writes. docs/recorder-format.md defines them. */
#ifndef VMS_READ_RECORDER_READER_H
#define VMS_READ_RECORDER_READER_H

#include "read/reader.h"

extern const struct vms_reader vms_recorder_reader;

#endif
