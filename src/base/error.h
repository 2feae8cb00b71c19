/* error.h - what went wrong, in words for the user: where, what and, when known, what to do. */
#ifndef VMS_BASE_ERROR_H
#define VMS_BASE_ERROR_H

#include "base/span.h"

enum vms_status {
    VMS_OK,
    VMS_ERR_USAGE,
    VMS_ERR_IO,
    VMS_ERR_FORMAT,   /* Damaged input. What was read before it stays usable. */
    VMS_ERR_LIMIT,    /* Input past a limit in base/limits.h, or no memory left. */
    VMS_ERR_NOT_TEXT, /* A line past its limit: most likely no log at all. */
};

struct vms_error {
    enum vms_status status;
    char message[512];
};

/* Fills `err` and returns false. */
bool vms_fail(struct vms_error *err, enum vms_status status, const char *format, ...) VMS_PRINTF(3, 4);
bool vms_fail_memory(struct vms_error *err);

#endif
