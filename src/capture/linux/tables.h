/* tables.h - every runtime's switches, for helpers that do not link the readers. The build writes the list.
 */
#ifndef VMS_CAPTURE_LINUX_TABLES_H
#define VMS_CAPTURE_LINUX_TABLES_H

#include "timeline/switch.h"

/* Ends with NULL. */
extern const struct vms_switch *const vms_switch_tables[];

#endif
