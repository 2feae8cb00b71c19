/* json.h - what the engine's JSON has said of a cycle in the same words since 2013. */
#ifndef VMS_READ_SPIDERMONKEY_JSON_H
#define VMS_READ_SPIDERMONKEY_JSON_H

#include "base/json.h"
#include "read/spidermonkey/cycle.h"

/* The member times `unit`; absent unless it is a number, and not negative. */
static inline int64_t vms_moz_member(struct vms_json object, const char *key, int64_t unit) {
    return vms_scale(vms_json_double(vms_json_member(object, key)), unit);
}

/* Sets the cycle's facts. Its MMU is in percent, or else a fraction. */
void vms_moz_read_cycle_json(struct vms_moz_cycle *cycle, struct vms_json object, bool mmu_in_percent,
                             struct vms_sink *out);

#endif
