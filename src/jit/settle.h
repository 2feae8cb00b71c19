/* settle.h - fills in the tallied fields of a profile: labels, execution counts, exits and inlining. */
#ifndef VMS_JIT_SETTLE_H
#define VMS_JIT_SETTLE_H

#include "jit/profile.h"

#define VMS_JIT_ANONYMOUS "(anonymous)"

/* Call it once. False when out of memory. */
bool vms_jit_settle(struct vms_jit_profile *profile);

/* "cart.js:4:15" for "/app/cart.js:4:15". */
const char *vms_jit_short_place(const struct vms_jit_place *place);

#endif
