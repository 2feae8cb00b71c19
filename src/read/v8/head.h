/* head.h - the start of a V8 record: "[4121:0x5a1c000]    1234 ms: ".
 *
 * Node 0.10 has no address, Node 4 may repeat it as "[I:0x...]", Node 24 adds a third number, Windows drops
 * the 0x, and the oldest lines have the time alone.
 */
#ifndef VMS_READ_V8_HEAD_H
#define VMS_READ_V8_HEAD_H

#include "base/number.h"

struct vms_v8_id {
    int64_t pid; /* Absent if the record has no id. */
    uint64_t address;
};

struct vms_v8_head {
    struct vms_v8_id id;
    int64_t end_ns; /* Of the pause, since the isolate was created. */
};

bool vms_v8_take_id(struct vms_span *text, struct vms_v8_id *id);

/* What follows the id: "    1234 ms: ". */
VMS_INLINE bool vms_v8_take_time(struct vms_span *text, int64_t *end_ns) {
    struct vms_span rest = *text;
    vms_skip(&rest, vms_leading_spaces(rest.at, rest.len));
    if (!vms_take_scaled(&rest, VMS_MS, end_ns) || !vms_take(&rest, " ms:"))
        return false;
    vms_skip_spaces(&rest);
    *text = rest;
    return true;
}

/* Moves past the first head, wherever it is. Returns where that began, or NULL. */
const char *vms_v8_find_head(struct vms_span *text, struct vms_v8_head *head);

#endif
