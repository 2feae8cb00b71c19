/* phases.h - the phase tree of the 2013 engine, whose output lists phases flat, parents first. */
#ifndef VMS_READ_SPIDERMONKEY_2013_PHASES_H
#define VMS_READ_SPIDERMONKEY_2013_PHASES_H

#include "read/spidermonkey/cycle.h"

/* Adds a phase to the cycle's last slice, named as in text ("Mark Roots") or in JSON ("mark_roots"). Every
 * phase is added if `all`; otherwise only the slice's parts are set. */
void vms_moz_add_2013_phase(struct vms_moz_cycle *cycle, struct vms_span name, int64_t ns, bool all,
                            struct vms_sink *out);

#endif
