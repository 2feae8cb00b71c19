/* heap.h - reading dumps and profiles, the same way for every command. */
#ifndef VMS_CLI_HEAP_H
#define VMS_CLI_HEAP_H

#include "cli/command.h"
#include "read/models.h"

/* Loads the `wanted` models from the operands, or from stdin, into zeroed models. `strings` keeps the start
 * of dumped strings. Progress, warnings and the reason for a failure go to stderr. Free the models either
 * way. */
bool vms_heap_read(const struct vms_arguments *arguments, unsigned wanted, bool strings,
                   struct vms_models *models);

#endif
