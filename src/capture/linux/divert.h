/* divert.h - moves a runtime's records from C's stdout and stderr into its log.
 *
 * Records are printed in pieces, and by several threads at once. Each thread's pieces are gathered, and
 * written as one line to a regular file: none is torn, and none waits on the program's own pipes.
 */
#ifndef VMS_CAPTURE_LINUX_DIVERT_H
#define VMS_CAPTURE_LINUX_DIVERT_H

#include "base/span.h"
#include "timeline/switch.h"

#include <stdarg.h>
#include <stdio.h>

/* Looks at one call of a printer. Returns the length printed if nothing more is to be done with it, or -1 if
 * the C library must print it. `values` is left as it was. */
int vms_divert_print(enum vms_printer printer, FILE *stream, const char *format, va_list values);

/* The same for fwrite; false if the C library must write it. */
bool vms_divert_write(FILE *stream, struct vms_span bytes);

#endif
