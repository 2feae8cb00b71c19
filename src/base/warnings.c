#include "base/warnings.h"

#include "base/limits.h"

void vms_add_warning(struct vms_warnings *kept, int64_t *total, struct vms_arena *arena, const char *format,
                     va_list values) {
    if (++*total > VMS_MAX_WARNINGS)
        return;
    const char *text = vms_arena_vprintf(arena, format, values);
    arena->failed |= !VMS_PUSH(*kept, text);
}
