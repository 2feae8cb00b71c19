#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool vms_fail(struct vms_error *err, enum vms_status status, const char *format, ...) {
    /* Through a copy, so that the old message may be one of the values. */
    struct vms_error filled = {.status = status};
    va_list values;
    va_start(values, format);
    vsnprintf(filled.message, sizeof filled.message, format, values);
    va_end(values);
    *err = filled;
    return false;
}

bool vms_fail_memory(struct vms_error *err) {
    return vms_fail(err, VMS_ERR_LIMIT, "out of memory; try fewer or smaller logs at a time");
}
