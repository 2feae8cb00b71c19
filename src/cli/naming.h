/* naming.h - what a result file is called when the user gives no -o. */
#ifndef VMS_CLI_NAMING_H
#define VMS_CLI_NAMING_H

#include "cli/command.h"

/* What goes before the extension: the first LOG, so that the result lies beside it; or "vmscope" for input
 * with no name of its own, such as a pipe or the folder ".". */
struct vms_span vms_result_stem(const struct vms_arguments *arguments);

#endif
