/* environment.h - the command's environment: vmscope's own, added to. */
#ifndef VMS_CAPTURE_ENVIRONMENT_H
#define VMS_CAPTURE_ENVIRONMENT_H

#include "capture/capture.h"

/* `links` is the folder for VMS_CAPTURE_VARIABLE. NULL on failure. */
char *const *vms_environment_for(struct vms_arena *arena, const struct vms_request *request,
                                 const char *links, const char *helpers, bool may_preload,
                                 struct vms_error *err);

#endif
