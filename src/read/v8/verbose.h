/* verbose.h - the lines that --trace-gc-verbose adds after each record:
 *
 *   [929:0x55cd771d1000] Old space,    used:    384 KB, available:    174 KB, committed:    572 KB
 */
#ifndef VMS_READ_V8_VERBOSE_H
#define VMS_READ_V8_VERBOSE_H

#include "read/v8/isolates.h"

/* `text` follows the id. Adds what it says to the isolate's last record and stream. */
void vms_v8_read_verbose(struct vms_v8_isolate *isolate, struct vms_span text, struct vms_sink *out);

#endif
