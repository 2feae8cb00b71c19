/* warnings.h - a model's warnings: the first VMS_MAX_WARNINGS in words, and a count of them all. */
#ifndef VMS_BASE_WARNINGS_H
#define VMS_BASE_WARNINGS_H

#include "base/memory.h"

/* Zero it to start, and free `items` to end. */
struct vms_warnings {
    const char **items;
    size_t count, capacity;
};

/* Adds one to `total`. The text goes in `arena`, whose `failed` tells of no memory. */
void vms_add_warning(struct vms_warnings *kept, int64_t *total, struct vms_arena *arena, const char *format,
                     va_list values) VMS_PRINTF(4, 0);

#endif
