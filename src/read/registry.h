/* registry.h - every runtime that vmscope reads. */
#ifndef VMS_READ_REGISTRY_H
#define VMS_READ_REGISTRY_H

#include "timeline/runtime.h"

/* Ends with NULL. */
extern const struct vms_runtime *const vms_runtimes[];

#endif
